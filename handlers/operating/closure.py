"""Closing the store, so that Telegram holds the updates and no timer runs, and opening it again."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from handlers.stored import gate
from handlers.stored.controls import CLOSURE, EVERYWHERE, Closure
from handlers.stored.kinds import Damaged, value_of
from handlers.stored.repository import NewerFormat
from handlers.stored.stored_table import TABLES, StoredTable
from infra.store import Conflict, Item, OperatorsStore, Store
from infra.wakeups import Wakeup, WakeupQueue

# By then no process takes the store for open, and the last write of one that did has landed.
SETTLES_IN = gate.TRUSTED_FOR + 7
# So that a timer which is queued just before the store opens does not find it closed.
WAKEUP_DELAY = 3


async def closure_of(store: Store) -> Closure:
    return (await CLOSURE.peek(store, EVERYWHERE)).value


async def set_closure(store: Store, closure: Closure) -> None:
    old, version = await CLOSURE.peek(store, EVERYWHERE)
    if closure != old:
        await store.write(CLOSURE.pack(EVERYWHERE, closure, version, int(time.time())))


async def close(store: OperatorsStore, *, is_in_use: bool) -> None:
    """Once this returns, nothing in the store changes. It can be run again."""
    if not (await closure_of(store)).is_closed:
        await set_closure(store, Closure(is_closed=True))
    await asyncio.sleep(SETTLES_IN * is_in_use)
    # Listed first, since SQLite refuses a write in a scan that a running bot has overtaken.
    for item, _ in list(live_tables(store)):
        with suppress(Damaged, NewerFormat):
            await _hold(store, item)


async def reopen(store: OperatorsStore, wakeups: WakeupQueue) -> None:
    """With the timers, whose wake-ups have been failing and may have been given up."""
    timers = [wakeup_for(item, stored) for item, stored in live_tables(store)]
    await open_with(store, wakeups, timers)


async def open_with(store: Store, queue: WakeupQueue, wakeups: Iterable[Wakeup]) -> None:
    """They are queued first, so that a kill cannot leave an open store without them."""
    for wakeup in wakeups:
        await queue.send(wakeup, WAKEUP_DELAY)
    await set_closure(store, Closure())


def wakeup_for(item: Item, stored: StoredTable) -> Wakeup:
    return Wakeup(item.name, stored.wakeup.token if stored.wakeup else 0)


def live_tables(store: OperatorsStore) -> Iterator[tuple[Item, StoredTable]]:
    for item in store.scan():
        with suppress(Damaged, NewerFormat):
            stored = value_of(item, int(time.time())) if item.key.sk == TABLES.kind else None
            if isinstance(stored, StoredTable) and (stored.table.stage or stored.wakeup):
                yield item, stored


def held(item: Item, stored: StoredTable) -> Item:
    """A live table with no expiry makes its reader ask whether the store is open."""
    return item._replace(expires_at=None) if stored.table.stage or stored.wakeup else item


async def _hold(store: Store, item: Item | None) -> None:
    while item and isinstance(stored := value_of(item, int(time.time())), StoredTable):
        if (kept := held(item, stored)) == item:
            return
        try:
            await store.write(kept._replace(version=item.version + 1))
            return
        except Conflict:
            item = await store.read(item.key)


def why_closed(closure: Closure) -> str | None:
    """With the way to open it."""
    if closure.importing is not None:
        return (
            "An import into this store has not finished, so the bot serves nobody. "
            "If it was stopped, run it again."
        )
    if closure.is_closed:
        return (
            "This store is closed, so the bot serves nobody. "
            "Import into it, or run `sixtakes admin open`."
        )
    return None
