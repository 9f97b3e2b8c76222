"""Talking to one's table: a fixed phrase anywhere, and one's own words among friends."""

from collections.abc import Callable
from dataclasses import replace

from engine.table.actions import Say
from engine.table.events import Phrase
from engine.table.refusals import Refusal, Why
from handlers.chat.commands import settings
from handlers.chat.earlier_message import earlier_words
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act, choose_table, in_order, tables_of, which_table
from handlers.chat.yes_or_no import remember
from handlers.delivery.talk import pass_on
from handlers.messages.buttons import ButtonData, Label
from handlers.messages.phrases import phrase_keyboard, phrase_list, phrases
from handlers.messages.speech.voice import Voice, lines, sentences
from handlers.messages.talk import as_one_line, too_long_to_send
from handlers.stored.repository import DAY
from handlers.tables import service
from handlers.tables.changes.operations import Speak, Spoken
from handlers.tables.outcome import TableView
from infra.telegram import Words

# After this, a stray message is unlikely to be meant for the last game's players.
TALK_LASTS = DAY


async def say(request: Request) -> Reply | None:
    me, known = request.sender.id, in_order(await tables_of(request))
    if request.argument in ("on", "off"):  # In English alone, since "yes" and "no" are talk.
        return await settings.talk(request, hears=request.argument == "on")
    games = [t for t in known if t.key.venue.seats_others and (t.hand or t.is_out(me))]
    friends, voice = await _among_friends(request), await voice_for(request)
    named = typed.button_named(request.argument)
    match typed.numbers(named.argument if named and named.command == "say" else request.argument):
        case [number] if number in list(Phrase):
            return await _say_phrase(request, games, friends, Phrase(number), None)
        case [number, table] if number in list(Phrase) and table <= len(games):
            return await _say_phrase(request, games, friends, Phrase(number), table)
    text = request.words.text if request.tap else "".join(request.words.text.split(None, 1)[1:])
    if friends and as_one_line(text):
        if flaw := too_long_to_send(voice, Words(text)):
            return Reply(voice, flaw)
        if friends[1:]:  # The answer will name this message, which is then read again.
            raise await _which_friends(request, friends, request.message_id or 0)
        return await _say_now(request, friends[0], lambda _: Words(as_one_line(text)))
    if not (games or friends):
        raise await _nobody_to_hear(request)
    scene = await scene_for(request, max(games or friends, key=lambda table: table.active_at))
    listed = phrase_list(scene, is_refused=bool(as_one_line(text)))
    return Reply(scene.voice, listed, Manner.MESSAGE, phrase_keyboard(scene))


async def offer(request: Request, advice: str) -> Reply | None:
    """For words that mean nothing to the bot, and may be meant for friends."""
    words, friends = request.words, await _among_friends(request)
    is_talk = words.voice or (as_one_line(words.text) and not words.text.lstrip().startswith("/"))
    if not (friends and is_talk and request.message_id):
        return None
    voice = await voice_for(request)
    if flaw := too_long_to_send(voice, words):
        return Reply(voice, flaw)
    await remember(request, f"send {request.message_id}", "")
    question = voice.t("Shall I send that to your table? Tap the button, or answer yes.")
    sooner = "" if words.voice else voice.t("Words after /say go at once.")
    button = ButtonData("send", argument=str(request.message_id)).button(voice, Label.SEND_IT)
    return Reply(voice, lines(advice, sentences(question, sooner)), Manner.MESSAGE, [[button]])


async def send(request: Request) -> Reply | None:
    """Passes on an earlier message."""
    message, chosen, *_ = *typed.numbers(request.argument), None, None
    friends, voice = await _among_friends(request), await voice_for(request)
    if not message:
        return await say(replace(request, words=Words()))
    if not friends:
        raise await _nobody_to_hear(request)
    if not (1 <= (chosen or 0) <= len(friends) if chosen or friends[1:] else True):
        raise await _which_friends(request, friends, message)
    table = await _claim(request, friends[(chosen or 1) - 1], message)
    words = await earlier_words(request, voice, message)
    words = words._replace(text=typed.without_command(words.text, "say"))
    if flaw := too_long_to_send(voice, words):
        return Reply(voice, flaw)
    if not (words.voice or as_one_line(words.text)):
        return Reply(voice, voice.t("I cannot find that message. Please send it again."))
    said = words._replace(text=as_one_line(words.text))
    return await _deliver(request, table, message, lambda _: said, Manner.NOD)


async def _say_phrase(
    request: Request,
    games: list[TableView],
    friends: list[TableView],
    phrase: Phrase,
    chosen: int | None,
) -> Reply:
    """It goes with the turn's report. Outside a game there is none to wait for."""
    if not games and not friends:
        raise await _nobody_to_hear(request)
    if not games:
        table = max(friends, key=lambda table: table.active_at)
        return await _say_now(request, table, lambda hearer: Words(phrases(hearer)[phrase]))
    key = await choose_table(request, games, games, chosen, phrase.value)
    voice = await voice_for(request, (await act(request, key, Say(request.sender.id, phrase))).view)
    return Reply(voice, voice.t("The table will hear it when this turn ends."), Manner.NOTE)


async def _say_now(request: Request, table: TableView, words: Callable[[Voice], Words]) -> Reply:
    message = request.message_id or 0
    return await _deliver(
        request, await _claim(request, table, message), message, words, Manner.NOTE
    )


async def _claim(request: Request, table: TableView, message: int) -> TableView:
    """It is not noted as the request's effect, so that after a crash its repeat still sends."""
    if request.bot.allowance.is_short:  # Every send is then needed for a hand.
        raise Refusal(Why.TALKS_TOO_FAST)
    caller, speak = request.caller._replace(request_id=None), Speak(request.sender.id, message)
    return (await service.act(request.bot, table.key, caller, speak)).view


async def _deliver(
    request: Request,
    table: TableView,
    message: int,
    words: Callable[[Voice], Words],
    manner: Manner,
) -> Reply:
    me, scene = request.sender.id, await scene_for(request, table)
    voice, heard = scene.voice, await pass_on(request.bot, scene, me, table.company, words)
    if not heard:
        return Reply(voice, voice.t("That reached nobody. They may have muted talk."))
    await service.act(request.bot, table.key, request.caller, Spoken(me, message))
    text = voice.t("Sent to: {names}.", names=voice.names(heard))
    if table.game and me in table.game.away:
        return Reply(voice, lines(text, voice.t("You are still away. /back ends that.")))
    return Reply(voice, text, manner if len(heard) == len(table.company) - 1 else Manner.ANSWER)


async def _among_friends(request: Request) -> list[TableView]:
    """The tables where someone would hear them. One that is in use comes before any other."""
    me, now = request.sender.id, request.bot.now()
    tables = [t for t in await tables_of(request) if me in t.company and t.company[1:]]
    lately = [table for table in tables if now < table.active_at + TALK_LASTS]
    last = sorted(lately, key=lambda table: table.active_at)[-1:]
    return in_order([table for table in tables if table.stage]) or last


async def _which_friends(request: Request, tables: list[TableView], message: int) -> EarlyReply:
    return await which_table(
        replace(request, command="send"), tables, tables, message, is_move=False
    )


async def _nobody_to_hear(request: Request) -> EarlyReply:
    voice = await voice_for(request)
    return EarlyReply(
        voice, voice.t("Nobody would hear it. You are not at a table with other people.")
    )
