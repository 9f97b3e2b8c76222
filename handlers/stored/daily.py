"""What is stored about the daily deals: their secret, each day's scores, and a group's best."""

from msgspec import Struct
from msgspec.structs import replace

from engine.players import PlayerId
from engine.round import Round
from handlers.stored.repository import DAY, Repository

MOST_RANKED = 30
# More than any round can cost, so that it ranks last.
GAVE_UP = 999


class Secret(Struct, frozen=True, array_like=True):
    """It is in the store, so the deals outlast a new token and move with an export."""

    key: str = ""


class Day(Struct, frozen=True, array_like=True):
    """One shard. It names nobody, and does not grow with its players."""

    tries: dict[int, int] = {}
    """How many first tries took each number of ducks."""
    best: Round | None = None
    par: int | None = None
    """In the first shard only."""


class Ranking(Struct, frozen=True, array_like=True):
    """A group's best first tries at the latest deal that any of its people has played."""

    day: int = 0
    ducks: dict[PlayerId, int] = {}

    def with_try(self, player: PlayerId, day: int, ducks: int) -> "Ranking":
        if day < self.day:
            return self
        listed = {**(self.ducks if day == self.day else {}), player: ducks}
        return Ranking(day, dict(sorted(listed.items(), key=lambda it: it[1])[:MOST_RANKED]))

    def without(self, player: PlayerId) -> "Ranking":
        return replace(self, ducks={p: its for p, its in self.ducks.items() if p != player})


SECRET = Repository("bot", "deals", Secret)
# A deal that was begun can still be finished long after its day.
DAYS = Repository("day", "daily", Day, lasts=lambda _: 100 * DAY)
RANKINGS = Repository("group", "ranking", Ranking, lasts=lambda _: 2 * DAY)
