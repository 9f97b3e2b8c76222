"""A table's wake-ups, one function for each purpose: timers, sending, a split, the coach."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from engine.computer.players import choose
from engine.computer.position import Level
from engine.table.actions import Action, Pick, Precondition, TakeRow
from engine.table.refusals import Refusal
from engine.table.state import Game, Lobby
from engine.table.views import position_of
from handlers.bot import Bot
from handlers.delivery.advice import send_hint, send_review
from handlers.delivery.outbox import append
from handlers.delivery.subscribers import tell_subscribers
from handlers.records.daily import result_of
from handlers.records.results import count_results
from handlers.records.seasons import crown
from handlers.stored.controls import CONTROLS, EVERYWHERE
from handlers.stored.retry import identify, persist
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLE_CHAT, TABLES, SeasonOver, SeasonWait, StoredTable
from handlers.tables.caller import THE_BOT
from handlers.tables.changes.operations import Alarm, TellResult
from handlers.tables.commit import LEASE_SECONDS, TableWriter, thinkers
from handlers.tables.deliver import deliver, save_and_deliver
from handlers.tables.seats.splits import tend_parts
from handlers.tables.service import act
from handlers.venues import TableKey
from infra.logs import about_table
from infra.wakeups import LONGEST_DELAY, Purpose, Wakeup

# Seconds, so that a review does not overtake the result that it follows.
AFTER_THE_RESULT = 2


async def wake_table(bot: Bot, wakeup: Wakeup) -> None:
    await identify(bot)
    with about_table(wakeup.table):
        await _FOR_PURPOSE[wakeup.purpose](bot, TableKey.parse(wakeup.table), wakeup)


async def _on_alarm(bot: Bot, key: TableKey, wakeup: Wakeup) -> None:
    """This is where a timer fires. An alarm that the table no longer names is dropped."""
    stored = await persist(bot.rng, partial(TableWriter(bot, key).answer, wakeup))
    if not stored.names(wakeup.token):
        return
    announces = stored.announce_at is not None and stored.announce_at <= bot.now()
    moves = (
        *await _think(bot, stored),
        *await tend_parts(bot, key, stored),
        *await _daily_result(bot, key, stored),
    )
    takeover_at = bot.now() + LEASE_SECONDS if announces else None
    await act(bot, key, THE_BOT, Alarm(wakeup.token, moves, announce_at=takeover_at))
    if announces:
        await _announce(bot, key, takeover_at)
    for wait in stored.due_season_waits:
        if wait.not_before <= bot.now():
            await _end_season(bot, key, wait)


async def _on_turn_to_send(bot: Bot, key: TableKey, wakeup: Wakeup) -> None:
    writer = TableWriter(bot, key, is_wakeup=True)
    await deliver(writer, await persist(bot.rng, partial(writer.answer, wakeup)))


async def _on_news_of_a_part(bot: Bot, key: TableKey, wakeup: Wakeup) -> None:
    for heard, expects in await tend_parts(bot, key, await TABLES.get(bot, str(key))):
        with suppress(Refusal):  # The split has ended meanwhile.
            await act(bot, key, THE_BOT, heard, expects)


async def _on_review(bot: Bot, key: TableKey, wakeup: Wakeup) -> None:
    await send_review(bot, key, wakeup)


async def _on_hint(bot: Bot, key: TableKey, wakeup: Wakeup) -> None:
    await send_hint(bot, key, wakeup.hint_for, wakeup.about)


_FOR_PURPOSE = {
    Purpose.ALARM: _on_alarm,
    Purpose.SEND: _on_turn_to_send,
    Purpose.SPLIT: _on_news_of_a_part,
    Purpose.REVIEW: _on_review,
    Purpose.HINT: _on_hint,
}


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


async def _announce(bot: Bot, key: TableKey, takeover_at: int | None) -> None:
    read = await TABLES.get(bot, str(key))
    if read.announce_at != takeover_at:
        return  # The lobby has closed, or another has opened.
    due: int | None = bot.now() + LONGEST_DELAY
    if (
        not isinstance(read.table.stage, Lobby)
        or not (await CONTROLS.get(bot, EVERYWHERE)).maintenance
    ):
        due = await tell_subscribers(bot, key, read)

    def note(stored: StoredTable) -> StoredTable:
        is_same = (stored.table.last_id, stored.announce_at) == (
            read.table.last_id,
            read.announce_at,
        )
        return replace(stored, announce_at=due) if is_same else stored

    await save_and_deliver(bot, key, note)


async def _daily_result(
    bot: Bot, key: TableKey, stored: StoredTable
) -> list[tuple[TellResult, Precondition]]:
    """Once the try has been counted. Its review follows."""
    if (report := stored.report) is None or report.told:
        return []
    await count_results(bot, key, stored)
    stored = await TABLES.get(bot, str(key))
    if stored.uncounted:
        return []
    first = (await CAREERS.get(bot, report.player)).daily
    if first is None:
        return [(TellResult(report.game, None), Precondition())]
    result = replace(await result_of(bot, first), is_fresh=first.game == report.game)
    if (ended := stored.table.result) and all(each.tally.rounds for each in ended.standings):
        review = Wakeup(str(key), review_for=report.player, asked_at=stored.table.active_at)
        await persist(bot.rng, lambda: bot.wakeups.send(review, AFTER_THE_RESULT))
    return [(TellResult(report.game, result), Precondition())]


async def _think(bot: Bot, stored: StoredTable) -> list[tuple[Action, Precondition]]:
    game, moves = stored.table.stage, list[tuple[Action, Precondition]]()
    for player in thinkers(stored):
        assert isinstance(game, Game)
        position, seed = position_of(game, player), bot.rng.getrandbits(32)
        move = await bot.offload(partial(choose, position, Level.HARD, seed))
        action = TakeRow(player, move) if game.chooser else Pick(player, move)
        moves.append((action, Precondition(game.id, game.prompt.number)))
    return moves
