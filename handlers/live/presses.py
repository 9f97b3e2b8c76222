"""A page's button runs the chat's own command, as a tap in the private chat would."""

from dataclasses import replace

from engine.table.actions import Precondition
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.chat.parse.requests import request_from
from handlers.chat.replies import Manner
from handlers.chat.request import Request, Sender, Tap
from handlers.chat.updates import reply_to
from handlers.links import PRACTICE, page_name
from handlers.live.protocol import Press
from handlers.messages.page.buttons import COMMANDS
from handlers.messages.page.frames import Frame, Moved, Note
from handlers.messages.speech.voice import plain
from handlers.stored.once import RequestId
from handlers.stored.profile import PROFILES
from handlers.tables.caller import Caller
from handlers.tables.outcome import TableView
from handlers.tables.service import look
from handlers.venues import Door, TableKey
from infra.telegram import Address, Words


async def press(
    bot: Bot, key: TableKey, sender: Sender, caller: Caller, pressed: Press
) -> Frame | None:
    is_elsewhere = pressed.command == "find" and key.venue.door is not Door.SEARCH
    if pressed.command not in COMMANDS or is_elsewhere:
        return None
    is_for_any_game = pressed.command in ("again", "back", "find", "review") or pressed.text
    request = replace(
        request_of(bot, sender, caller),
        command=pressed.command,
        argument=pressed.argument,
        expects=Precondition(
            None if is_for_any_game else pressed.game,
            pressed.prompt if pressed.command == "skip" else None,
        ),
        tap=Tap("", f"{pressed.command}:{pressed.argument}", key, None, None),
        words=Words(pressed.text),
    )
    reply = await reply_to(request)
    if pressed.command == "again" and (table := await next_table(bot, key, caller)) != key:
        return Moved(page_name(table))
    if pressed.command == "learn" and reply and reply.keyboard:
        return Moved(PRACTICE)
    return Note(plain(reply.text)) if reply and reply.manner is not Manner.NOD else None


def request_of(bot: Bot, sender: Sender, caller: Caller) -> Request:
    # A socket repeats nothing. This id is one that Telegram never gives, and in no queue.
    request_id = RequestId(2**40 + bot.rng.getrandbits(32), at=bot.now())
    request = request_from(bot, request_id, sender, Address(sender.id), "")
    return replace(request, socket=caller.socket)


async def known_tables(bot: Bot, caller: Caller) -> list[TableView]:
    listed = map(TableKey.parse, (await PROFILES.get(bot, caller.id or 0)).tables)
    tables = [await look(bot, key, caller) for key in listed]
    return [table for table in tables if caller.id in table.people]


async def likeliest_table(bot: Bot, caller: Caller) -> TableKey:
    """For a page that was opened from the bot's profile, and so names none."""
    me = caller.id or 0
    if known := await known_tables(bot, caller):
        return max(known, key=lambda t: (bool(t.hand), t.has_seat(me), t.active_at)).key
    raise Refusal(Why.NO_GAME)


async def next_table(bot: Bot, key: TableKey, caller: Caller) -> TableKey:
    """Strangers play again at a new table, and a split's players at their lobby's."""
    others = [key.whole]
    if key.venue.door is Door.SEARCH:
        listed = map(TableKey.parse, (await PROFILES.get(bot, caller.id or 0)).tables)
        others = [other for other in listed if other.venue is key.venue]
    for other in others:
        if other != key and (await look(bot, other, caller)).has_seat(caller.id or 0):
            return other
    return key
