"""Games, wins, ducks and ratings: a person's, wherever they played."""

from msgspec import Struct
from msgspec.structs import replace

from engine.computer.position import Level
from engine.table.events import Tally
from handlers.stored.repository import Repository, fields_appended

RECENT_GAMES = 10
# A newcomer's doubt is 8.3. It falls to this in about four games of four, or twelve of two.
SURE_ENOUGH = 6


class Skill(Struct, frozen=True, array_like=True):
    mean: float
    doubt: float

    @property
    def rating(self) -> int:
        """A cautious estimate, scaled so that a newcomer would have 1000."""
        return round(1000 + 40 * (self.mean - 3 * self.doubt))

    @property
    def is_provisional(self) -> bool:
        return self.doubt > SURE_ENOUGH


class Stats(Struct, frozen=True, array_like=True):
    games: int = 0
    wins: int = 0
    tally: Tally = Tally()
    skill: Skill | None = None
    """None until they have finished a game against another person."""


class FirstTry(Struct, frozen=True, array_like=True):
    """At the latest daily deal that they have played."""

    day: int
    game: int
    ducks: int
    streak: int
    """Of days in a row, up to this one."""
    is_ranked: bool = True


class Career(Struct, frozen=True, array_like=True):
    stats: Stats = Stats()
    groups: tuple[int, ...] = ()
    """Every group whose league, season or bans name them, so that /forget needs no scan."""
    against: dict[Level, tuple[int, int]] = {}
    """Games with computers of a level, and those in which they came ahead of them all."""
    recent: tuple[tuple[int, int], ...] = ()
    """The rounds and the ducks of their latest games."""
    hinted: int = 0
    """The games that those two leave out, since they took hints in them."""
    daily: FirstTry | None = None

    def in_group(self, home: int) -> "Career":
        return self if home in self.groups else replace(self, groups=(*self.groups, home))


CAREERS = Repository("person", "career", Career, upgrades=[fields_appended])
