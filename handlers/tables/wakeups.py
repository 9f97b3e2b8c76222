"""What a wake-up does: timers, computers' moves, a split's orders, /notify, and late deliveries.

Only the wake-up that the table names runs its timers and queues a successor, so long waits form a
chain, and chains never multiply.
"""

from contextlib import suppress
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from engine.computer.players import choose
from engine.computer.position import Level
from engine.table.actions import Abandon, Action, Pick, Precondition, TakeRow, Tick
from engine.table.events import Closing
from engine.table.refusals import Refusal
from engine.table.state import Game, Lobby, Split
from engine.table.timers import waits_until
from engine.table.views import position_of, view_of
from handlers.bot import Bot
from handlers.delivery.outbox import append
from handlers.delivery.reviews import send_review
from handlers.delivery.subscribers import tell_subscribers
from handlers.delivery.urgency import contact_with
from handlers.records.results import count_results
from handlers.records.seasons import crown
from handlers.stored.controls import CONTROLS, EVERYWHERE
from handlers.stored.retry import identify, persist
from handlers.stored.stored_table import TABLE_CHAT, SeasonOver, SeasonWait, StoredTable
from handlers.tables.changes.transitions import apply
from handlers.tables.commit import LEASE_SECONDS, TableWriter, thinkers
from handlers.tables.groups import note_deal
from handlers.tables.publishing import deliver, save_and_deliver
from handlers.tables.searches import stop_searches
from handlers.tables.seats.splits import tend_parts
from handlers.venues import TableKey
from infra.logs import about_table
from infra.wakeups import NUDGE, Wakeup

Thought: TypeAlias = tuple[Action, Precondition]


async def wake(bot: Bot, wakeup: Wakeup) -> None:
    key = TableKey.parse(wakeup.table)
    await identify(bot)
    if wakeup.review_for:
        await send_review(bot, key, wakeup.review_for)
        return
    writer = TableWriter(bot, key, is_wakeup=True)
    thoughts: list[Thought] = []
    was_lobby = announces = False

    async def attempt() -> StoredTable:
        nonlocal was_lobby, announces
        loaded = await writer.load()
        stage, is_named = loaded.value.table.stage, _answers_to(loaded.value, wakeup)
        if is_named and thinkers(loaded.value) and not thoughts:
            thoughts.extend(await _think(bot, loaded.value))
            loaded = await writer.load()  # People have probably picked meanwhile.
        elif (is_named or wakeup.token == NUDGE) and isinstance(stage, Split) and not thoughts:
            thoughts.append((await tend_parts(bot, key, stage), Precondition(stage.id)))
            loaded = await writer.load()
        stored = _acting_on(bot, key, loaded.value, thoughts)
        if _answers_to(stored, wakeup):
            was_lobby |= isinstance(stage, Lobby)
            announces = stored.announce_at is not None and stored.announce_at <= bot.now()
            if announces:  # If this one dies, another takes over then.
                stored = replace(stored, announce_at=bot.now() + LEASE_SECONDS)
            return await writer.save(loaded, await _catch_up(bot, key, stored))
        if loaded.version == wakeup.version:
            # The write that names this wake-up may still be on its way, and would then wait
            # for it in vain. A new version makes that write fail, and queue another.
            await writer.write(loaded)
        elif wakeup.token == NUDGE:
            return await writer.save(loaded, stored)
        return loaded.value

    with about_table(wakeup.table):
        stored = await persist(bot.rng, attempt)
        if writer.holds_lease(stored):
            await deliver(writer, stored)
        else:
            await count_results(bot, key, stored)
        if was_lobby:
            await note_deal(bot, key, view_of(stored.table))
            await stop_searches(bot, key, view_of(stored.table))
        if announces:
            await _announce(bot, key, stored)
        for wait in stored.due_season_waits:
            if wait.not_before <= bot.now():
                await _end_season(bot, key, wait)


async def _end_season(bot: Bot, key: TableKey, wait: SeasonWait) -> None:
    """If another table still plays in it, that one will do this."""
    season, awaited = await crown(bot, key.home, wait.season, told_at=str(key))

    def note(stored: StoredTable) -> StoredTable:
        if wait not in stored.season_waits:
            return stored
        waits = [other for other in stored.season_waits if other != wait]
        if (key, wait.game) in awaited:  # One of its parts has yet to be counted.
            waits.append(replace(wait, not_before=bot.now() + LEASE_SECONDS))
        elif season.told_at == str(key):
            news = append(stored.outbox, SeasonOver(wait.season), (TABLE_CHAT,))
            stored = replace(stored, outbox=news)
        return replace(stored, season_waits=tuple(waits))

    await save_and_deliver(bot, key, note)


async def _announce(bot: Bot, key: TableKey, read: StoredTable) -> None:
    due = await tell_subscribers(bot, key, read)

    def note(stored: StoredTable) -> StoredTable:
        is_same = (stored.table.last_id, stored.announce_at) == (
            read.table.last_id,
            read.announce_at,
        )
        return replace(stored, announce_at=due) if is_same else stored

    await save_and_deliver(bot, key, note)


def _answers_to(stored: StoredTable, wakeup: Wakeup) -> bool:
    return stored.wakeup is not None and stored.wakeup.token == wakeup.token


async def _think(bot: Bot, stored: StoredTable) -> list[Thought]:
    game = stored.table.stage
    assert isinstance(game, Game)
    thoughts: list[Thought] = []
    for player in thinkers(stored):
        position, seed = position_of(game, player), bot.rng.getrandbits(32)
        move = await bot.offload(partial(choose, position, Level.HARD, seed))
        action = TakeRow(player, move) if game.chooser else Pick(player, move)
        thoughts.append((action, Precondition(game.id, game.prompt.number)))
    return thoughts


def _acting_on(
    bot: Bot, key: TableKey, stored: StoredTable, thoughts: list[Thought]
) -> StoredTable:
    for action, expects in thoughts:
        with suppress(Refusal):  # The table moved on meanwhile.
            stored = apply(bot, key, stored, action, expects)
    return stored


async def _catch_up(bot: Bot, key: TableKey, stored: StoredTable) -> StoredTable:
    stored = replace(stored, wakeup=None)
    game, trouble = stored.table.stage, None
    is_due = isinstance(game, Lobby) and game.deals_at and bot.now() + 1 >= game.deals_at
    if is_due and (await CONTROLS.get(bot, EVERYWHERE)).maintenance:
        return apply(bot, key, stored, Abandon(Closing.MAINTENANCE))
    end = waits_until(game, contact_with(stored)) if isinstance(game, Game) else None
    # A second early, so that the deadline cannot pass between this look and the tick.
    if isinstance(game, Game) and end is not None and bot.now() + 1 >= end:
        trouble = await bot.trouble_with(game.awaited)
    return apply(bot, key, stored, Tick(trouble))
