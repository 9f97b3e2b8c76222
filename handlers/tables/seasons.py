"""Starting and ending a group's season, and what one more game does to it."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.season import points_for
from engine.table.events import Closing, GameEnded, Unfinished
from handlers.bot import Bot
from handlers.stored.once import RequestId, once
from handlers.stored.retry import persist
from handlers.stored.season import SEASONS, Entrant, Line, Played, Season, archive_name
from handlers.stored.stored_table import Person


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
            name = archive_name(home, old.number)
            own = tuple(title for title in old.titles if title.season == old.number)
            archived, over = replace(old, titles=own, updates=()), await SEASONS.load(bot, name)
            items.append(SEASONS.pack(name, archived, over.version, bot.now()))
        await bot.store.write(*items)
        return new

    return await persist(bot.rng, attempt)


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
    # A kicked player counts as unbeaten, or a kick would be a way to win points.
    places = [0 if each.kicked else each.place for each in standings]
    lines = tuple(
        Line(
            entered(each.player),
            each.place,
            each.total,
            points_for(each.place, places)
            if isinstance(ended, GameEnded) and not each.kicked
            else None,
        )
        for each in standings
    )
    played = Played(now, table, lines)
    if isinstance(ended, Unfinished):
        by = entered(ended.player) if ended.player else None
        played = replace(played, stopped=True, stopped_by=by)
    return replace(season, entrants=tuple(entrants), games=(*season.games, played))
