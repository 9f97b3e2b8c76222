"""The store and the wake-up queue in one SQLite file, for a bot that runs as one process.

Every write is committed and synced before it returns, so a kill or a power cut loses nothing that
was acknowledged. Every query goes by an index, so none slows down as tables are added.
"""

import asyncio
import logging
import sqlite3
import threading
import time
from collections.abc import Awaitable, Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from infra.alerts import URGENT
from infra.logs import about_table
from infra.store import Conflict, Item, Key, StoreUnavailable
from infra.wakeups import LONGEST_DELAY, QueueUnavailable, Wakeup

log = logging.getLogger(__name__)

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, version INTEGER NOT NULL, format INTEGER NOT NULL,
    data BLOB NOT NULL, expires_at INTEGER, PRIMARY KEY (pk, sk)
);
CREATE INDEX IF NOT EXISTS items_by_expiry ON items (expires_at);
CREATE TABLE IF NOT EXISTS wakeups (
    id INTEGER PRIMARY KEY AUTOINCREMENT, due REAL NOT NULL, failures INTEGER NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS wakeups_by_due ON wakeups (due);
CREATE TABLE IF NOT EXISTS updates (
    id INTEGER PRIMARY KEY AUTOINCREMENT, update_id INTEGER NOT NULL UNIQUE, body BLOB
);
-- Changes nothing, but fails on a file that is read-only.
DELETE FROM wakeups WHERE 0;
"""

# A sweep deletes up to this many items that expired over an hour ago. The hour lets a writer
# who has just read an expired item follow its version.
SWEEP_BATCH = 500
SWEEP_AFTER = 3600
TIDY_EVERY = 0.5
BUSY_TIMEOUT = 5

CONCURRENT_WAKEUPS = 32
LONGEST_RETRY = 300
MOST_FAILURES = 300  # About a day of retries, as on SQS.


class SqliteStore:
    scan_is_snapshot = True

    def __init__(self, path: str | Path, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self._lock = threading.Lock()
        try:
            if str(path) != ":memory:":
                _create_private(Path(path))
            self._db = sqlite3.connect(
                path, BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
            )
            self._db.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise StoreUnavailable(f"Cannot open {path}: {error}") from error

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def connection(self, failure: type[Exception]) -> Iterator[sqlite3.Connection]:
        """Sole use of the database. Commits at the end, and reports SQLite's errors as given."""
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.OperationalError as error:
            raise failure(str(error)) from error

    async def read(self, key: Key) -> Item | None:
        with self.connection(StoreUnavailable) as db:
            row = db.execute(
                "SELECT version, format, data, expires_at FROM items WHERE pk = ? AND sk = ?", key
            ).fetchone()
        return Item(key, *row) if row else None

    async def write(self, *items: Item) -> None:
        with self.connection(StoreUnavailable) as db:
            db.execute("BEGIN IMMEDIATE")
            for item in items:
                _put(db, item, over=item.version - 1)
        if any(item.erases for item in items):
            self.checkpoint()

    @property
    def formats(self) -> int:
        """The checksum of the formats of the last release to run on it, or 0."""
        with self.connection(StoreUnavailable) as db:
            return int(db.execute("PRAGMA user_version").fetchone()[0])

    @formats.setter
    def formats(self, checksum: int) -> None:
        with self.connection(StoreUnavailable) as db:
            db.execute(f"PRAGMA user_version = {checksum:d}")

    def sweep(self) -> None:
        with self.connection(StoreUnavailable) as db:
            db.execute(
                "DELETE FROM items WHERE rowid IN"
                " (SELECT rowid FROM items WHERE expires_at < ? LIMIT ?)",
                (self.clock() - SWEEP_AFTER, SWEEP_BATCH),
            )

    def checkpoint(self) -> None:
        """Move the write-ahead log into the file. It waits for no reader, and may do only part."""
        with self.connection(StoreUnavailable) as db:
            db.execute("PRAGMA busy_timeout = 0")
            try:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT * 1000}")

    async def keep_tidy(self) -> None:
        """Sweep, and whenever nothing is being written, leave the file whole for a plain copy."""
        changes = None
        while True:
            await asyncio.sleep(TIDY_EVERY)
            with suppress(StoreUnavailable):  # Whoever needs the store reports that.
                self.sweep()
                if changes == self._db.total_changes:
                    self.checkpoint()
            changes = self._db.total_changes

    def scan(self) -> Generator[Item, None, None]:
        """One statement, so it sees one moment even while another process plays."""
        try:
            query = "SELECT pk, sk, version, format, data, expires_at FROM items"
            for pk, sk, *rest in self._db.execute(query):
                yield Item(Key(pk, sk), *rest)
        except sqlite3.Error as error:
            raise StoreUnavailable(str(error)) from error

    def holds(self, is_sought: Callable[[Item], bool] = lambda _: True) -> bool:
        """Whether it has any such item. It reads no further than the first."""
        with closing(self.scan()) as items:
            return any(map(is_sought, items))

    def restore(self, item: Item, over: int) -> None:
        with self.connection(StoreUnavailable) as db:
            # A sync for each item would take many minutes, and an import can be run again.
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("BEGIN IMMEDIATE")
            _put(db, item, over)


def _put(db: sqlite3.Connection, item: Item, over: int) -> None:
    row = db.execute("SELECT version FROM items WHERE pk = ? AND sk = ?", item.key).fetchone()
    if (row[0] if row else 0) != over:
        raise Conflict
    db.execute(
        "REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?)",
        (*item.key, item.version, item.format, item.data, item.expires_at),
    )


def _create_private(path: Path) -> None:
    """The file holds hands, so other users of the machine may not read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)


class SqliteQueue:
    """Wake-ups in the store's database. One `serve` at a time handles them."""

    def __init__(self, store: SqliteStore) -> None:
        self._store = store
        self._nudge: Callable[[], object] | None = None
        self.served_at = time.monotonic()
        """When a wake-up was last seen through, or none was found to be due."""

    async def send(self, wakeup: Wakeup, delay: int) -> None:
        with self._store.connection(QueueUnavailable) as db:
            db.execute(
                "INSERT INTO wakeups (due, failures, body) VALUES (?, 0, ?)",
                (self._store.clock() + delay, msgspec.json.encode(wakeup)),
            )
        if nudge := self._nudge:
            nudge()

    async def serve(self, handle: Callable[[Wakeup], Awaitable[None]]) -> None:
        """Hand over each wake-up when it is due, until cancelled."""
        changed = asyncio.Event()
        loop = asyncio.get_running_loop()
        running: set[int] = set()
        last_look = self._store.clock()
        self._hurry(later_than=last_look + LONGEST_DELAY + 1)

        async def run(row: int, failures: int, body: bytes) -> None:
            try:
                await self._attempt(handle, row, failures, body)
            except QueueUnavailable:
                log.exception("Could not record a wake-up's outcome, so it will run again")
                await asyncio.sleep(5)
            else:
                self.served_at = time.monotonic()
            running.remove(row)
            changed.set()

        self._nudge = lambda: loop.call_soon_threadsafe(changed.set)
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    changed.clear()
                    if (now := self._store.clock()) < last_look - 1:
                        self._hurry(later_than=now)
                    last_look = now
                    # Never longer than this: the clock jumps when a laptop wakes.
                    pause = 1.0
                    for row, due, failures, body in self._soonest():
                        if row in running or len(running) == CONCURRENT_WAKEUPS:
                            continue
                        if (wait := due - self._store.clock()) > 0:
                            pause = min(pause, wait)
                            break
                        running.add(row)
                        tasks.create_task(run(row, failures, body))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(pause):
                            await changed.wait()
        finally:
            self._nudge = None

    def _hurry(self, *, later_than: float) -> None:
        """If any is due later, the clock was set back. All then come now, as early is harmless."""
        with suppress(QueueUnavailable), self._store.connection(QueueUnavailable) as db:
            if db.execute("SELECT 1 FROM wakeups WHERE due > ?", (later_than,)).fetchone():
                db.execute("UPDATE wakeups SET due = ?", (self._store.clock(),))

    def _soonest(self) -> list[tuple[int, float, int, bytes]]:
        try:
            with self._store.connection(QueueUnavailable) as db:
                query = "SELECT id, due, failures, body FROM wakeups ORDER BY due LIMIT ?"
                rows = db.execute(query, (CONCURRENT_WAKEUPS,)).fetchall()
        except QueueUnavailable:
            log.exception("Could not read the wake-ups")
            return []
        if not rows or rows[0][1] > self._store.clock():
            self.served_at = time.monotonic()
        return rows

    async def _attempt(
        self, handle: Callable[[Wakeup], Awaitable[None]], row: int, failures: int, body: bytes
    ) -> None:
        wakeup = msgspec.json.decode(body, type=Wakeup)
        with about_table(wakeup.table):
            try:
                await handle(wakeup)
            except Exception:
                if failures < MOST_FAILURES:
                    log.exception("A wake-up failed and will be tried again")
                    self._postpone(row, failures)
                    return
                log.exception(
                    "Gave up on a wake-up. The table's next update will arm a new one", extra=URGENT
                )
        with self._store.connection(QueueUnavailable) as db:
            db.execute("DELETE FROM wakeups WHERE id = ?", (row,))

    def _postpone(self, row: int, failures: int) -> None:
        due = self._store.clock() + min(2**failures, LONGEST_RETRY)
        with self._store.connection(QueueUnavailable) as db:
            db.execute(
                "UPDATE wakeups SET due = ?, failures = ? WHERE id = ?", (due, failures + 1, row)
            )
