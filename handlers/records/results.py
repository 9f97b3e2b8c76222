"""What follows a game's result, exactly once.

The result waits in its table's item, until one transaction both counts it and takes it out.
"""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.players import PlayerId
from engine.round import Round
from engine.table.events import GameEnded, Standing, Unfinished
from handlers.bot import Bot
from handlers.records.daily import first_try_items
from handlers.records.ratings import with_game, with_progress
from handlers.records.seasons import named_in_season, season_of, with_season_game
from handlers.stored.controls import EVERYWHERE, PAUSE
from handlers.stored.days import shard_name
from handlers.stored.league import Member, Members, with_records
from handlers.stored.repository import DAY, Loaded
from handlers.stored.retry import TryLater, persist
from handlers.stored.season import SEASONS, Season
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES, Person, StoredTable
from handlers.stored.usage import USAGE, Usage
from handlers.venues import TableKey
from infra.logs import count
from infra.store import Item
from infra.wakeups import Wakeup

log = logging.getLogger(__name__)


class Result(NamedTuple):
    key: TableKey
    ended: GameEnded | Unfinished
    people: Mapping[PlayerId, Person]
    season: tuple[str, Loaded[Season]] | None
    """The one that it was dealt in, and its item's name."""
    was_warned: bool
    """Whether its lobby said that the season is full."""
    last_round: Round | None
    """Unless another game has ended since."""

    @property
    def finishers(self) -> Sequence[Standing]:
        """A daily deal has none, since its cards can be known from an earlier try."""
        is_a_game = isinstance(self.ended, GameEnded) and not self.key.venue.is_daily
        return self.ended.standings if is_a_game else ()

    @property
    def standings(self) -> list[Standing]:
        """Those to count: no computer, nobody who was kicked, and nobody who has been forgotten."""
        return [each for each in self.finishers if each.counts and each.player in self.people]


async def _careers(bot: Bot, result: Result) -> list[Item]:
    named = [standing.player for standing in result.standings]
    if result.season:  # /forget finds a season by way of the career, so a stopped game counts here.
        named += [player for player in named_in_season(result.ended) if player in result.people]
    loaded = {player: await CAREERS.load(bot, player) for player in dict.fromkeys(named)}
    before = {player: career.stats for player, (career, _) in loaded.items()}
    after = before | with_game(before, result.standings)
    items = []
    for player, (old, version) in loaded.items():
        career = replace(with_progress(old, player, result.finishers), stats=after[player])
        if result.key.venue.keeps_league:
            career = career.in_group(result.key.home)
        items.append(CAREERS.pack(player, career, version, bot.now()))
    return items


async def _league(bot: Bot, result: Result) -> list[Item]:
    if not result.standings or not result.key.venue.keeps_league:
        return []

    def records(members: Members) -> Members:
        after = with_game({p: each.stats for p, each in members.items()}, result.standings)
        return {
            p: members.get(p, Member())._replace(name=result.people[p].name, stats=stats)
            for p, stats in after.items()
        }

    _, pages = await with_records(bot, result.key.home, records)
    return pages


async def _season(bot: Bot, result: Result) -> list[Item]:
    if result.season is None or not named_in_season(result.ended):
        return []
    name, (season, version) = result.season
    season = with_season_game(
        season,
        result.ended,
        result.people,
        result.key.part or 1,
        bot.now(),
        was_warned=result.was_warned,
    )
    return [SEASONS.pack(name, season, version, bot.now())]


async def _daily(bot: Bot, result: Result) -> list[Item]:
    if not result.key.venue.is_daily:
        return []
    return await first_try_items(bot, result.key, result.ended, result.last_round)


async def _usage(bot: Bot, result: Result) -> list[Item]:
    name, venue = shard_name(bot.now() // DAY, str(result.key)), result.key.venue.name
    usage, version = await USAGE.load(bot, name)
    finished, unfinished = usage.games.get(venue, (0, 0))
    is_finished = isinstance(result.ended, GameEnded)
    counts = finished + is_finished, unfinished + (not is_finished)
    return [USAGE.pack(name, Usage({**usage.games, venue: counts}), version, bot.now())]


FOLLOW_A_RESULT: list[Callable[[Bot, Result], Awaitable[list[Item]]]] = [
    _careers,
    _league,
    _season,
    _daily,
    _usage,
]
"""Each gives the items that it would write, and all join one transaction."""


async def count_results(bot: Bot, key: TableKey, stored: StoredTable) -> None:
    """Never raises. What cannot be counted now is left to the table's wake-up."""
    try:
        while stored.uncounted:
            stored = await persist(bot.rng, lambda: _count_oldest(bot, key))
    except TryLater as fault:
        log.warning("Left a result to be counted later: %s", fault)
    except Exception:
        log.exception("Could not count a result")


async def _count_oldest(bot: Bot, key: TableKey) -> StoredTable:
    stored, version = await TABLES.load(bot, str(key))
    if not stored.uncounted:
        return stored
    if (await PAUSE.load(bot, EVERYWHERE)).value.until > bot.now():
        raise TryLater("an export is being made")
    ended = stored.uncounted[0]
    season = await season_of(bot, key.home, ended.began_at) if key.venue.keeps_league else None
    last, was_warned = stored.table.last_round, stored.past_the_season == ended.game
    is_latest = not any(isinstance(later, GameEnded) for later in stored.uncounted[1:])
    played = last.round if last and is_latest else None
    result = Result(key, ended, stored.people, season, was_warned, played)
    if key.part:  # Before the write, after which nothing would do it again.
        await bot.wakeups.send(Wakeup(str(key.whole), from_part=key.part), 0)
    items = [item for follow in FOLLOW_A_RESULT for item in await follow(bot, result)]
    stored = replace(stored, uncounted=stored.uncounted[1:])
    await bot.store.write(TABLES.pack(str(key), stored, version, bot.now()), *items)
    if isinstance(result.ended, GameEnded):
        count("GamesFinished")
    return stored
