"""How many games ended on a day, by venue. A day is several items, so tables seldom contend."""

import zlib
from datetime import UTC, datetime

from msgspec import Struct

from handlers.stored.repository import DAY, Repository

SHARDS = 16


class Usage(Struct, frozen=True, array_like=True):
    games: dict[str, tuple[int, int]] = {}
    """Those that were finished, and those that were not."""


def usage_names(now: int) -> list[str]:
    """Those of that day."""
    return [f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}/{shard}" for shard in range(SHARDS)]


def usage_name(table: str, now: int) -> str:
    return usage_names(now)[zlib.crc32(table.encode()) % SHARDS]


USAGE = Repository("day", "usage", Usage, lasts=lambda _: 400 * DAY)
