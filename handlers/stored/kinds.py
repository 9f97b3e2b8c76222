"""Every kind of item, by the second part of its key."""

from typing import Any

from handlers.stored.controls import CLOSURE, CONTROLS, PAUSE
from handlers.stored.erasures import ERASURE_KEY, ERASURES
from handlers.stored.group import GROUPS
from handlers.stored.league import LEAGUES
from handlers.stored.profile import PROFILES
from handlers.stored.repository import Repository
from handlers.stored.search import SEARCHES
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES
from handlers.stored.usage import USAGE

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
    ERASURES,
    ERASURE_KEY,
    CLOSURE,
    PAUSE,
]
KINDS = {repository.kind: repository for repository in _ALL}
