"""The way in for every update, from the webhook or from long polling."""

import logging
from contextlib import suppress

import telegram

from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.chat import membership
from handlers.chat.dispatch import dispatch
from handlers.chat.parse import requests
from handlers.chat.replies import Answer, EarlyReply, Manner, Reply, say, voice_for
from handlers.chat.request import Request
from handlers.languages import ENGLISH
from handlers.messages.refusals import failed_text, refusal_text, too_fast
from handlers.messages.speech.voice import Voice, lines
from handlers.stored.once import OldRepeat
from handlers.stored.retry import TryLater, identify
from handlers.tables.outcome import Refused
from handlers.tables.seats.admission import UnderMaintenance
from infra.faults import CallFailed
from infra.logs import count
from infra.rate import Verdict
from infra.telegram import ALLOWED_UPDATES, Message

log = logging.getLogger(__name__)

# An update that fails in a way that nobody foresaw, and whose sender cannot be told, is asked for
# again for this long. Meanwhile it holds back its chat's later updates.
TRIED_AGAIN_FOR = 120


async def handle_update(bot: Bot, data: object) -> Answer | None:
    """Returns the answer owed to a tap. Raises only `TryLater`, to ask for a repeat."""
    update = _parse(bot, data)
    if update is None:
        return None
    try:
        await identify(bot)
        if update.message and requests.names_another_bot(bot, update.message):
            await identify(bot, in_doubt=True)
        return await _route(bot, update)
    except OldRepeat:
        return Answer(update.callback_query.id) if update.callback_query else None
    except TryLater:
        raise
    except Exception:
        log.exception("An update could not be applied")
    return await _after_a_fault(bot, update)


async def _after_a_fault(bot: Bot, update: telegram.Update) -> Answer | None:
    """It would probably fail again, so its sender is told if they can be."""
    request = None
    with suppress(Exception):  # Reading it may be what failed, and that is in the log.
        request = _request_in(bot, update)
    if request:
        voice = _plain_voice(request)
        text = voice.finish(failed_text(voice))
        if request.tap:
            return Answer(request.tap.id, text, alert=True)
        if await _tell(request, text):
            return None
    news = update.message or update.my_chat_member
    if news and news.date and bot.now() < news.date.timestamp() + TRIED_AGAIN_FOR:
        raise TryLater("an update that failed, of which nobody could be told")
    count("UpdatesDropped")
    return None


async def apologise(bot: Bot, data: object, *, gave_up: bool) -> Answer | None:
    """Say that an update keeps having to wait."""
    update = _parse(bot, data)
    request = _request_in(bot, update) if update else None
    if request is None:
        return None
    voice = _plain_voice(request)
    waiting = voice.t("I cannot do that just now. I will keep trying.")
    text = voice.finish(failed_text(voice) if gave_up else waiting)
    if request.tap and not gave_up:
        return Answer(request.tap.id, text, alert=True)
    await _tell(request, text)
    return None


def _plain_voice(request: Request) -> Voice:
    """One that needs nothing from the store."""
    return Voice(request.bot.telegram.username, request.sender.language or ENGLISH)


async def _tell(request: Request, text: str) -> bool:
    bot = request.bot
    if bot.apologies.judge(request.address.chat, bot.clock()) is Verdict.ALLOWED:
        with suppress(CallFailed):
            await bot.telegram.send(request.address, Message(text))
            return True
    return False


def _parse(bot: Bot, data: object) -> telegram.Update | None:
    if not isinstance(data, dict) or not any(kind in data for kind in ALLOWED_UPDATES):
        return None
    try:
        update = telegram.Update.de_json(data, bot.telegram.client)
    except Exception as fault:
        # Only the type is logged, since the message may quote what someone typed.
        log.warning("Dropped an update that could not be parsed: %s", type(fault).__name__)
        return None
    return update if isinstance(update.update_id, int) else None


async def _route(bot: Bot, update: telegram.Update) -> Answer | None:
    message, request_id = update.message, requests.id_of(update, bot.now())
    if update.my_chat_member:
        await membership.bot_status_changed(bot, request_id, update.my_chat_member)
    elif message and await membership.handle_service_message(bot, request_id, message):
        return None
    request = _request_in(bot, update)
    return await say(request, await reply_to(request)) if request else None


def _request_in(bot: Bot, update: telegram.Update) -> Request | None:
    request_id = requests.id_of(update, bot.now())
    if update.callback_query:
        return requests.from_tap(bot, request_id, update.callback_query)
    return requests.from_message(bot, request_id, update.message) if update.message else None


async def reply_to(request: Request) -> Reply | None:
    bot, sender = request.bot, request.sender
    verdict = bot.rate_limit.judge(sender.id, bot.clock())
    if verdict is not Verdict.ALLOWED:
        # Saying so in a group would take a store call, to claim from its budget.
        if not request.tap and (request.in_group or verdict is Verdict.STILL_TOO_FAST):
            return None
        voice = _plain_voice(request)
        return Reply(voice, too_fast(voice))
    try:
        return await dispatch(request)
    except EarlyReply as early:
        return early.reply
    except Refusal as refusal:
        refused = refusal if isinstance(refusal, Refused) and request.tap else None
        voice = await voice_for(request, refused.view if refused else None)
        if refused and refused.is_double_tap and refused.why is not Why.BARRED:
            return Reply(voice, voice.t("Already done."), Manner.NOD)
        notice = voice.verbatim(refusal.notice) if isinstance(refusal, UnderMaintenance) else ""
        return Reply(voice, lines(refusal_text(voice, refusal.why), notice))
