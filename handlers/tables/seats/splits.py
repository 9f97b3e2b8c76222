"""Passing the host's commands to a split game's tables, and hearing how they stand.

The lobby's table (`key.whole`) saves each command, and its wake-up passes them to the tables that
play (the parts). That is safe to repeat, since a part remembers its game and its last instruction.
"""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from engine.table.actions import Abandon, Action, DealIn, HeardFromParts, Precondition, Stop
from engine.table.events import Closing
from engine.table.refusals import Refusal
from engine.table.seats import is_all_away, is_deserted
from engine.table.split import Instruction, instructions
from engine.table.state import Game, Split
from handlers.bot import Bot
from handlers.stored.retry import persist
from handlers.stored.stored_table import TABLES, Chat, Person, StoredTable
from handlers.tables.changes.transitions import apply
from handlers.tables.commit import TableWriter
from handlers.tables.deliver import deliver
from handlers.tables.seats.index import relist_table
from handlers.venues import TableKey


async def tend_parts(
    bot: Bot, key: TableKey, source: StoredTable
) -> list[tuple[Action, Precondition]]:
    if not isinstance(whole := source.table.stage, Split):
        return []
    live = [k for k in key.parts(len(whole.parts)) if not whole.parts[k.part - 1].is_over]
    saved = [await _instruct(bot, part, whole) for part in live]
    await asyncio.gather(*(deliver(writer, stored) for writer, stored in saved))
    tables = {writer.key.part: stored.table for writer, stored in saved}
    over = {n: t.result for n, t in tables.items() if t.last_id == whole.id and t.stage is None}
    games = (table.stage for table in tables.values() if isinstance(table.stage, Game))
    seats = [seat for game in games for seat in game.seats]
    heard = HeardFromParts(
        whole.last_order,
        over,
        left=tuple(seat.player for seat in seats if seat.has_left),
        all_away=tuple(number for number, table in tables.items() if is_all_away(table)),
        returned=tuple(seat.player for seat in seats if seat.has_returned and not seat.has_left),
    )
    return [(heard, Precondition(whole.id))]


async def _instruct(bot: Bot, key: TableKey, known: Split) -> tuple[TableWriter, StoredTable]:
    """Each instruction is a write of its own, as a command is at any other table."""
    writer, listed = TableWriter(bot, key), set[int]()

    async def attempt() -> StoredTable:
        loaded = await writer.load()
        of_whole = await TABLES.load(bot, str(key.whole))
        stored, whole, along = loaded.value, of_whole.value.table.stage, []
        if not isinstance(whole, Split) or whole.id != known.id:
            return stored
        done = stored.last_order if stored.table.last_id == known.id else 0
        for order in instructions(whole, key.part, after=done)[:1]:
            newcomers = _named_in(order.action, of_whole.value, whole, key)
            await asyncio.gather(*(relist_table(bot, key, p) for p in newcomers.keys() - listed))
            listed.update(newcomers)
            stored = _with_people(stored, newcomers)
            stored = _obeying(bot, key, stored, of_whole.value, whole, order)
            # Rewriting the lobby's table fails if someone copied from it was just erased.
            along.append(TABLES.pack(str(key.whole), *of_whole, bot.now()))
        if is_deserted(stored.table, bot.now()):  # It must not hold the other tables up for a week.
            stored = apply(bot, key, stored, Abandon(Closing.EXPIRED))
        return (await writer.save(loaded, stored, *along)).value

    for _ in range(max(1, len(known.orders))):
        stored = await persist(bot.rng, attempt)
    return writer, stored


def _named_in(
    action: Action, source: StoredTable, whole: Split, key: TableKey
) -> dict[int, Person]:
    """Those whom the part must know."""
    named: tuple[int | None, ...] = (action.by.player,) if isinstance(action, Stop) else ()
    if isinstance(action, DealIn):
        named = (*action.players, *_watchers(source, whole, key))
    return {player: source.people[player] for player in named if player and player in source.people}


def _with_people(part: StoredTable, copies: dict[int, Person]) -> StoredTable:
    """A page, like a question, belongs to one table. So the lobby's are not copied."""
    people = dict(part.people)
    for player, copy in copies.items():
        here = people.get(player, Person())
        people[player] = replace(copy, page=here.page, asked_in=here.asked_in)
    return replace(part, people=people)


def _watchers(source: StoredTable, whole: Split, key: TableKey) -> tuple[int, ...]:
    """Those who asked in the lobby get the first table."""
    return tuple(w for w in source.watchers if key.part == 1 and w not in whole.playing)


def _obeying(
    bot: Bot,
    key: TableKey,
    stored: StoredTable,
    source: StoredTable,
    whole: Split,
    order: Instruction,
) -> StoredTable:
    stored = replace(stored, last_order=order.number)
    if isinstance(order.action, DealIn):
        chat = Chat(title=source.chat.title, language=source.chat.language)
        watchers = _watchers(source, whole, key)
        stored = replace(
            stored, chat=chat, watchers=watchers, past_the_season=source.past_the_season
        )
    with suppress(Refusal):  # It was meant for another part, or this one has moved on.
        stored = apply(bot, key, stored, order.action, order.expects)
    return stored
