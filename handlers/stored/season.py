"""A group's seasons, and its champions. The standings follow from a season's games.

The current or last season is under the group's id, and each earlier one in an item of its own.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.stored.once import Applied, queued_at
from handlers.stored.repository import Repository

MOST_GAMES = 1000
MOST_ENTRANTS = 1000
MOST_SEASONS = 100


class Entrant(Struct, frozen=True, array_like=True):
    """Blank for someone who has asked to be forgotten."""

    player: PlayerId = 0
    name: str = ""


class Line(Struct, frozen=True, array_like=True):
    entrant: int
    """Their place in the season's list, so that a name is stored once."""
    place: int
    ducks: int
    points: int | None
    """None if the game does not count for them."""


class Played(Struct, frozen=True, array_like=True):
    at: int
    table: int
    lines: tuple[Line, ...]
    stopped: bool = False
    stopped_by: int | None = None
    """An entrant, or None for an anonymous admin."""


class Title(Struct, frozen=True, array_like=True):
    season: int
    champions: tuple[Entrant, ...]
    points: int


class Rank(NamedTuple):
    place: int
    entrant: int
    points: int
    games: int


class Season(Struct, frozen=True, array_like=True):
    number: int = 0
    is_running: bool = False
    group_title: str = ""
    entrants: tuple[Entrant, ...] = ()
    games: tuple[Played, ...] = ()
    left_out: int = 0
    """How many games came after it was full."""
    titles: tuple[Title, ...] = ()
    updates: Applied = ()

    @property
    def is_full(self) -> bool:
        return len(self.games) >= MOST_GAMES or len(self.entrants) >= MOST_ENTRANTS

    def standings(self) -> list[Rank]:
        points, games = Counter[int](), Counter[int]()
        for line in (line for game in self.games for line in game.lines):
            if line.points is not None and self.entrants[line.entrant].player:
                points[line.entrant] += line.points
                games[line.entrant] += 1
        best_first = points.most_common()
        totals = [total for _, total in best_first]
        return [Rank(totals.index(total) + 1, who, total, games[who]) for who, total in best_first]

    def started(self, group_title: str) -> "Season":
        return Season(self.number + 1, True, group_title, titles=self.titles, updates=self.updates)

    def ended(self) -> "Season":
        best = [rank for rank in self.standings() if rank.place == 1]
        champions = tuple(self.entrants[rank.entrant] for rank in best)
        won = [Title(self.number, champions, best[0].points)] if best else []
        return replace(self, is_running=False, titles=(*self.titles, *won)[-MOST_SEASONS:])

    def without(self, player: PlayerId) -> "Season":
        def blanked(entrants: tuple[Entrant, ...]) -> tuple[Entrant, ...]:
            return tuple(Entrant() if each.player == player else each for each in entrants)

        titles = (replace(title, champions=blanked(title.champions)) for title in self.titles)
        return replace(self, entrants=blanked(self.entrants), titles=tuple(titles))


SEASONS = Repository("group", "season", Season, upgrades=[queued_at(7)])


def archive_name(home: int, number: int) -> str:
    return f"{home}/{number}"


async def season_numbered(bot: Bot, home: int, latest: Season, number: int) -> Season:
    """Blank if there is none, or an earlier release did not keep it."""
    return latest if number == latest.number else await SEASONS.get(bot, archive_name(home, number))


async def edit_seasons(bot: Bot, home: int, edit: Callable[[Season], Season]) -> list[Season]:
    """The latest goes first, so that no unedited copy of it can be archived afterwards."""
    latest = await SEASONS.update(bot, home, edit)
    earlier = (archive_name(home, number) for number in range(1, latest.number))
    return [*[await SEASONS.update(bot, name, edit) for name in earlier], latest]
