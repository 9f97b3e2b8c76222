"""The way in for every message from a page. The table itself pushes the view that follows."""

import logging
from contextlib import suppress
from dataclasses import replace

from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.delivery.to_pages import shut
from handlers.languages import ENGLISH, nearest_language
from handlers.links import PRACTICE, page_name, table_of_page
from handlers.live import moves, protocol
from handlers.live.practice import practise
from handlers.live.presses import press
from handlers.live.visitor import Dropped, Visitor, launched_by
from handlers.live.which_table import likeliest_table, next_table
from handlers.messages.page import words
from handlers.messages.page.frames import Frame, Moved, Note, Shut, encode
from handlers.messages.refusals import failed_text, too_fast
from handlers.messages.speech.voice import Voice
from handlers.stored.retry import TryLater, identify
from handlers.tables.caller import Caller, Purpose
from handlers.tables.changes.operations import ClosePage, OpenPage, Visit
from handlers.tables.outcome import Refused
from handlers.tables.service import act, look
from handlers.venues import TableKey
from infra.rate import Verdict
from infra.sockets import SocketGone

log = logging.getLogger(__name__)


async def handle_message(bot: Bot, socket: str, text: str) -> None:
    """It never raises. Nothing repeats a page's message, so a failure is told to the page."""
    await _handle(bot, socket, protocol.read(text))


async def handle_closing(bot: Bot, socket: str, last_text: str) -> None:
    """For a host that sees a socket end. It is as if its page had said that it was hidden."""
    if last := protocol.read(last_text):
        await _handle(bot, socket, protocol.Hidden(launch=last.launch, table=last.table))


async def _handle(bot: Bot, socket: str, message: protocol.Message | None) -> None:
    assert bot.sockets is not None
    try:
        answer = await _answer_or_apology(replace(bot, defers_sends=True), socket, message)
    except Dropped:
        await shut(bot.sockets, socket)
        return
    if isinstance(answer, Shut):
        await shut(bot.sockets, socket, answer)
    elif answer:
        with suppress(SocketGone):
            await bot.sockets.send(socket, encode(answer))


async def _answer_or_apology(
    bot: Bot, socket: str, message: protocol.Message | None
) -> Frame | None:
    if message is None:
        raise Dropped
    voice = Voice("", nearest_language(message.language) or ENGLISH)
    try:
        if (sender := launched_by(message.launch, bot.settings.token, bot.now())) is None:
            return Shut(words.open_again(voice))
        if bot.rate_limit.judge(sender.id, bot.clock()) is not Verdict.ALLOWED:
            return Shut(too_fast(voice))
        await identify(bot)
        caller = Caller(id=sender.id, socket=socket, seen=message.seen)
        return await _answer(bot, Visitor(sender, caller, voice), message)
    except Dropped:
        raise
    except Refusal as refusal:
        return Shut(words.turned_away(voice, refusal.why))
    except TryLater as fault:
        log.warning("Could not serve a page: %s", fault)
    except Exception:
        log.exception("A page's message could not be applied")
    return Note(failed_text(voice), message.id if isinstance(message, protocol.Move) else 0)


async def _answer(bot: Bot, visitor: Visitor, message: protocol.Message) -> Frame | None:
    """A refusal turns the page away."""
    me, caller = visitor.sender.id, visitor.caller
    if not message.table:
        return Moved(page_name(await likeliest_table(bot, caller)))
    if message.table == PRACTICE:
        return await practise(bot, visitor, message)
    try:
        key = table_of_page(message.table, me)
    except ValueError:
        raise Refusal(Why.NO_GAME) from None
    match message:
        case protocol.Hello():
            return await _greet(bot, key, visitor, message)
        case protocol.Press():
            visitor.check_is_open(await look(bot, key, caller))
            return await press(bot, key, visitor.sender, caller, message)
        case protocol.Hint():
            return await moves.hint(bot, key, visitor, message)
        case protocol.Move():
            return await moves.move(bot, key, visitor, message)
    action = ClosePage(me, caller.socket) if isinstance(message, protocol.Hidden) else Visit()
    try:
        table = (await act(bot, key, caller._replace(purpose=Purpose.UNATTENDED), action)).view
    except Refused as refused:
        table = refused.view
    visitor.check_is_open(table)
    return None


async def _greet(bot: Bot, key: TableKey, visitor: Visitor, hello: protocol.Hello) -> Moved | None:
    purpose = Purpose.PLAYING if hello.is_deliberate else Purpose.UNATTENDED
    caller = visitor.caller._replace(purpose=purpose)
    try:
        await act(bot, key, caller, OpenPage(visitor.sender.id, caller.socket))
    except Refusal as refusal:
        # A public table forgets them, and drops their page, as soon as they sit at the next.
        if refusal.why is Why.NOT_PLAYING and (table := await next_table(bot, key, caller)) != key:
            return Moved(page_name(table))
        raise
    return None
