"""Every kind of item, by the second part of its key, and opening an item of any kind."""

import zlib
from typing import Any

from handlers.stored.controls import CLOSURE, CONTROLS, PAUSE
from handlers.stored.daily import DAYS, RANKINGS, SECRET
from handlers.stored.erasures import ERASURE_KEY, ERASURES
from handlers.stored.group import GROUPS
from handlers.stored.league import LEAGUES
from handlers.stored.operator import CHECKUP, TOLD
from handlers.stored.past_round import PAST_ROUNDS
from handlers.stored.profile import PROFILES
from handlers.stored.repository import NewerFormat, Repository
from handlers.stored.search import SEARCHES
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES
from handlers.stored.usage import USAGE
from infra.store import Item

_ALL: list[Repository[Any]] = [
    TABLES,
    PROFILES,
    CAREERS,
    GROUPS,
    LEAGUES,
    SEASONS,
    SEARCHES,
    CONTROLS,
    USAGE,
    PAST_ROUNDS,
    SECRET,
    DAYS,
    RANKINGS,
    TOLD,
    CHECKUP,
    ERASURES,
    ERASURE_KEY,
    CLOSURE,
    PAUSE,
]
KINDS = {repository.kind: repository for repository in _ALL}


class Damaged(Exception):
    pass


def value_of(item: Item, now: int = 0) -> object:
    if item.key.sk not in KINDS:
        raise NewerFormat
    try:
        return KINDS[item.key.sk].open(item, now).value
    except (zlib.error, ValueError, LookupError, TypeError):
        raise Damaged(f"the item {item.key.pk} ({item.key.sk}) is damaged") from None


def formats_checksum() -> int:
    """It differs between two releases if one stores what the other cannot open."""
    formats = sorted((name, kind.newest_format) for name, kind in KINDS.items())
    return zlib.crc32(repr(formats).encode()) >> 1
