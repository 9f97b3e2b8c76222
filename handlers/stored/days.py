"""The names of a day's items. A day is several, so that tables seldom contend for one."""

import zlib
from datetime import UTC, datetime

from handlers.stored.repository import DAY

SHARDS = 16


def date_of(day: int) -> str:
    """A day is counted from 1970, by UTC."""
    return f"{datetime.fromtimestamp(day * DAY, UTC):%Y-%m-%d}"


def shard_names(day: int) -> list[str]:
    return [f"{date_of(day)}/{shard}" for shard in range(SHARDS)]


def shard_name(day: int, table: str) -> str:
    return shard_names(day)[zlib.crc32(table.encode()) % SHARDS]
