"""Which table a page belongs at, when it names none or its game is over."""

from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.stored.profile import PROFILES
from handlers.tables.caller import Caller
from handlers.tables.outcome import TableView
from handlers.tables.service import look
from handlers.venues import Door, TableKey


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
