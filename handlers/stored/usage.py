"""How many games ended on a day, by venue."""

from msgspec import Struct

from handlers.stored.repository import DAY, Repository


class Usage(Struct, frozen=True, array_like=True):
    games: dict[str, tuple[int, int]] = {}
    """Those that were finished, and those that were not."""


USAGE = Repository("day", "usage", Usage, lasts=lambda _: 400 * DAY)
