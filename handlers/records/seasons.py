"""Starting and ending a group's season, and what one more game does to it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.season import points_for
from engine.table.events import Closing, GameEnded, Standing, Unfinished
from engine.table.state import Game, Split
from engine.table.views import view_of
from handlers.bot import Bot
from handlers.stored.group import GROUPS, Home
from handlers.stored.once import RequestId, once
from handlers.stored.repository import Loaded
from handlers.stored.retry import persist
from handlers.stored.season import SEASONS, Entrant, Line, Played, Season, archive_name
from handlers.stored.stored_table import TABLES, Person
from handlers.venues import TableKey


class Awaited(NamedTuple):
    table: TableKey
    game: int


async def change_season(
    bot: Bot, home: int, request: RequestId, change: Callable[[Season], Season]
) -> Season:
    """The season that a new one replaces is archived in the same write."""

    async def attempt() -> Season:
        old, version = await SEASONS.load(bot, home)
        if (new := once(request, change)(old)) == old:
            return old
        items = [SEASONS.pack(home, new, version, bot.now())]
        if old.number and new.number != old.number:
            own = tuple(title for title in old.titles if title.season == old.number)
            archived = replace(old, titles=own, updates=())
            items.append(
                await SEASONS.edited(bot, archive_name(home, old.number), lambda _: archived)
            )
        await bot.store.write(*items)
        return new

    return await persist(bot.rng, attempt)


async def season_of(bot: Bot, home: int, began_at: int) -> tuple[str, Loaded[Season]] | None:
    """The item that a game dealt then counts in, if any. For use inside `persist`."""
    name, loaded = str(home), await SEASONS.load(bot, home)
    while began_at < loaded.value.started_at and loaded.value.number > 1:
        name = archive_name(home, loaded.value.number - 1)
        loaded = await SEASONS.load(bot, name)
    return (name, loaded) if loaded.value.takes(began_at) else None


async def crown(
    bot: Bot, home: int, number: int, told_at: str = ""
) -> tuple[Season, list[Awaited]]:
    """Name an ended season's champion, unless some of its games have yet to be counted.

    Returns the season, and those games.
    """

    async def attempt() -> tuple[Season, list[Awaited]]:
        latest = await SEASONS.load(bot, home)
        name = str(home) if latest.value.number == number else archive_name(home, number)
        season, version = latest if name == str(home) else await SEASONS.load(bot, name)
        if season.ended_at is None:
            return season, []
        if awaited := await _games_of(bot, home, season):
            return season, awaited
        season = replace(season.crowned(), told_at=told_at)
        items = [SEASONS.pack(name, season, version, bot.now())]
        if name != str(home):
            listing = latest.value.with_titles(season.titles)
            items.append(SEASONS.pack(home, listing, latest.version, bot.now()))
        await bot.store.write(*items)
        return season, []

    return await persist(bot.rng, attempt)


async def _games_of(bot: Bot, home: int, season: Season) -> list[Awaited]:
    found = []
    for key in Home(home, (await GROUPS.load(bot, home)).value).tables:
        whole = (await TABLES.load(bot, str(key))).value
        parts = key.parts(len(view_of(whole.table).parts))
        for stored in (whole, *[(await TABLES.load(bot, str(part))).value for part in parts]):
            games = [(result.game, result.began_at) for result in stored.uncounted]
            stage = stored.table.stage
            if isinstance(stage, Split) or (
                isinstance(stage, Game) and sum(is_person(s.player) for s in stage.seats) > 1
            ):
                games.append((stage.id, stage.began_at))
            found += [Awaited(key, game) for game, began_at in games if season.takes(began_at)]
    return list(dict.fromkeys(found))


def named_in_season(ended: GameEnded | Unfinished) -> list[PlayerId]:
    """Nobody, for a game that a season leaves out: one that expired, or had only one person."""
    people = [standing.player for standing in ended.standings if is_person(standing.player)]
    if len(people) < 2 or (isinstance(ended, Unfinished) and ended.why is not Closing.STOPPED):
        return []
    return [*people, ended.player] if isinstance(ended, Unfinished) and ended.player else people


def with_season_game(
    season: Season,
    ended: GameEnded | Unfinished,
    people: Mapping[PlayerId, Person],
    table: int,
    now: int,
    *,
    was_warned: bool,
) -> Season:
    """A game is left out only if its lobby said that it would be."""
    if was_warned and season.is_full:
        return replace(season, left_out=season.left_out + 1)
    entrants = list(season.entrants)

    def entered(player: PlayerId) -> int:
        entrant = Entrant(player, people[player].name) if player in people else Entrant()
        known = (n for n, other in enumerate(entrants) if other.player == entrant.player)
        index = next(known, len(entrants))
        entrants[index : index + 1] = [entrant]  # Their name may have changed.
        return index

    standings = [standing for standing in ended.standings if is_person(standing.player)]
    scored = [each for each in standings if each.counts and not each.came_late]
    places = [each.place for each in scored]

    def line(each: Standing) -> Line:
        blank = Line(entered(each.player), each.place, each.total, None)
        if not (isinstance(ended, GameEnded) and each in scored and places[1:]):
            return blank
        points = Fraction() if each.forfeits else points_for(each.place, places)
        return replace(blank, points=points.numerator, divisor=points.denominator)

    lines = tuple(map(line, standings))
    played = Played(now, table, lines)
    if isinstance(ended, Unfinished):
        by = entered(ended.player) if ended.player else None
        played = replace(played, stopped=True, stopped_by=by)
    return replace(season, entrants=tuple(entrants), games=(*season.games, played))


async def running_season(bot: Bot, key: TableKey) -> Season | None:
    season = await SEASONS.get(bot, key.home) if key.venue.keeps_league else Season()
    return season if season.is_running else None
