"""Reading a whole store for an export, so that it holds each game exactly once.

A scan of DynamoDB is no snapshot. Counting a result and erasing a person each change many items
together, so if either happens meanwhile, the store is read again, with counting paused. The bot's
other writes come in an order that survives a crash, and are read here in the opposite order.
"""

import time
from collections.abc import Callable, Iterator

from handlers.stored.controls import CLOSURE, EVERYWHERE, PAUSE, Pause
from handlers.stored.days import shard_names
from handlers.stored.erasures import ERASURE_KEY
from handlers.stored.group import GROUPS
from handlers.stored.repository import DAY
from handlers.stored.season import SEASONS
from handlers.stored.stored_table import TABLES
from handlers.stored.usage import USAGE
from handlers.venues import TableKey
from infra.store import Item, OperatorsStore

MOST_TRIES = 5
SHORTEST_PAUSE = 60


class KeepsChanging(Exception):
    pass


async def read_whole(store: OperatorsStore, take: Callable[[Iterator[Item]], None]) -> None:
    """`take` may be called several times, and its last call gets every item."""
    if store.scan_is_snapshot:
        return take(_exported(store))
    now, tries = int(time.time()), 0
    try:
        while tries < MOST_TRIES:
            began, before = time.monotonic(), await _changes(store, now)
            take(item for n in range(3) for item in _exported(store) if _pass_of(item) == n)
            if await _changes(store, now) == before:
                return None
            tries, needed = tries + 1, SHORTEST_PAUSE + 3 * (time.monotonic() - began)
            await _pause(store, Pause(int(time.time() + needed)))
    finally:
        if tries:
            await _pause(store, Pause())
    raise KeepsChanging


def _exported(store: OperatorsStore) -> Iterator[Item]:
    """The last two say how this store stands, and are no part of what it holds."""
    return (item for item in store.scan() if item.key.sk not in (CLOSURE.kind, PAUSE.kind))


def _pass_of(item: Item) -> int:
    """A seat is written after its profile, a split after its tables, a season with its archive."""
    if item.key.sk == TABLES.kind:
        return 1 if TableKey.parse(item.name).part else 0
    is_archive = "/" in item.name
    return 1 if item.key.sk in (GROUPS.kind, SEASONS.kind) and not is_archive else 2


async def _changes(store: OperatorsStore, now: int) -> list[Item | None]:
    """One of these is written with every result that is counted, and with every erasure."""
    days = (USAGE.key(name) for day in (-1, 0, 1) for name in shard_names(now // DAY + day))
    return [await store.read(key) for key in (ERASURE_KEY.key(EVERYWHERE), *days)]


async def _pause(store: OperatorsStore, pause: Pause) -> None:
    _, version = await PAUSE.peek(store, EVERYWHERE)
    await store.write(PAUSE.pack(EVERYWHERE, pause, version, int(time.time())))
