"""The backups that the bot makes by itself: exports in one folder, which obey the store.

Whoever is erased from the store is erased from them, and what has expired is taken out. So one of
them can stand in for a store that is lost, along with its list of erasures.
"""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from cli.export_file import export_store, items_of, rewrite
from cli.jsonlines import UnreadableInput
from handlers.bot import silent_bot
from handlers.operating.archive import BadArchive
from handlers.operating.closure import closure_of
from handlers.operating.restore import contents_of
from handlers.operating.scrub import ErasureList, Scrubber
from handlers.stored.controls import EVERYWHERE
from handlers.stored.erasures import ERASURE_KEY, ERASURES
from handlers.stored.kinds import KINDS, formats_checksum, value_of
from handlers.stored.repository import DAY, NewerFormat
from infra.sqlite import SqliteQueue, SqliteStore
from infra.store import Item, OperatorsStore
from infra.variables import SettingError

log = logging.getLogger(__name__)

DAILY, BEFORE_UPGRADE, RESCUED = "daily", "before-upgrade", "rescued"
DAYS_KEPT = {DAILY: 7, BEFORE_UPGRADE: 30, RESCUED: 7}
REFRESHED_EVERY = 3600
LOOKS_EVERY = 5
# The backups of a large store get no more of the processor than one part in this many.
RESTS_FOR = 20


class Backups(NamedTuple):
    folder: Path

    @classmethod
    def of_database(cls, database: Path) -> Self:
        return cls(Path(f"{database}.backups"))

    @classmethod
    def of_stack(cls, name: str) -> Self:
        return cls(Path("backups", name))

    @property
    def files(self) -> list[Path]:
        """Oldest first."""
        found = (file for kind in DAYS_KEPT for file in self.folder.glob(f"{kind}-*.jsonl"))
        return sorted(found, key=lambda file: file.stat().st_mtime)

    @property
    def overdue(self) -> list[Path]:
        def days_kept(file: Path) -> int:
            return next(days for kind, days in DAYS_KEPT.items() if file.name.startswith(kind))

        return [file for file in self.files if age_of(file) > days_kept(file) * DAY]

    async def make_once(self, store: OperatorsStore, kind: str) -> Path:
        """One that no later backup replaces."""
        return await self._export(store, f"{kind}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}")

    async def make_daily(self, store: OperatorsStore) -> Path:
        return await self._export(store, f"{DAILY}-{datetime.now(UTC):%Y-%m-%d}")

    async def _export(self, store: OperatorsStore, name: str) -> Path:
        file = self.folder / f"{name}.jsonl"
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SettingError(f"Cannot make {self.folder}: {error.strerror}.") from None
        for fault in (await export_store(store, file, is_quiet=True)).damaged:
            log.error("Left out of a backup: %s", fault.partition("#")[0])
        return file

    async def tend(self, store: OperatorsStore) -> None:
        for file in (*self.overdue, *self.folder.glob("*.partial")):
            file.unlink()
        if not self.files:
            return
        erasures = contents_of(
            item for item in store.scan() if item.key.sk == ERASURES.kind
        ).erasures
        for file in self.files:
            try:
                _obey(file, erasures)
            except (BadArchive, UnreadableInput):
                # It may be a later release's, or the disk may recover. It still goes in its time.
                log.error("Cannot read the backup %s", file.name)


def age_of(file: Path) -> float:
    return time.time() - file.stat().st_mtime


def _obey(file: Path, erasures: ErasureList) -> None:
    own, now = contents_of(items_of(file)).erasures, int(time.time())
    with closing(SqliteStore(":memory:")) as nowhere:  # A table is edited by a bot, with no I/O.
        scrubber = Scrubber(silent_bot(nowhere, SqliteQueue(nowhere)), own, erasures)
        if all(_as_it_may_stay(item, scrubber, now) == item for item in _people_first(file)):
            return
        kept = (_as_it_may_stay(item, scrubber, now) for item in _people_first(file))
        rewrite(file, filter(None, kept))


def _people_first(file: Path) -> Iterator[Item]:
    """As the scrubber needs."""
    for are_people in (True, False):
        yield from (x for x in items_of(file) if x.key.pk.startswith("person#") == are_people)


def _as_it_may_stay(item: Item, scrubber: Scrubber, now: int) -> Item | None:
    if item.is_expired_at(now) or scrubber.is_of_someone_erased(item):
        return None
    try:
        scrubbed = scrubber.scrubbed(item, value := value_of(item))
    except NewerFormat:
        return item
    if scrubbed == value:
        return item
    packed = KINDS[item.key.sk].pack(item.name, scrubbed, item.version - 1, now)
    return packed._replace(expires_at=item.expires_at)


async def back_up_before_upgrade(database: Path, store: SqliteStore) -> None:
    """If the last release to write to this database had other formats."""
    if store.formats != formats_checksum() and store.holds():
        made = await Backups.of_database(database).make_once(store, BEFORE_UPGRADE)
        print(f"This release may change stored formats, so the games are saved as {made}.")
    store.formats = formats_checksum()


async def keep_backups(database: Path, store: SqliteStore) -> None:
    """Runs until cancelled. Today's is made afresh at the start, hourly, and after an erasure."""
    due, erased, obeyed = 0.0, None, None
    making: asyncio.Future[None] | None = None
    try:
        while True:
            began = time.monotonic()
            with _failure_logged():
                version = await _erasures_so_far(store)
                if (began >= due or version != erased) and is_worth_a_backup(store):
                    due, erased = began + REFRESHED_EVERY, version
                    making = asyncio.ensure_future(asyncio.to_thread(back_up, database))
                    await asyncio.shield(making)
                    obeyed = version
            await asyncio.sleep(max(LOOKS_EVERY, RESTS_FOR * (time.monotonic() - began)))
    finally:
        if making:
            await asyncio.wait([making])
        with _failure_logged():  # Nothing else would carry a last erasure to them.
            if await _erasures_so_far(store) != obeyed:
                await Backups.of_database(database).tend(store)


async def _erasures_so_far(store: SqliteStore) -> int:
    return (await ERASURE_KEY.peek(store, EVERYWHERE)).version


@contextmanager
def _failure_logged() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("Could not make a backup")


def back_up(database: Path) -> None:
    """With a connection of its own, so that the bot's writes go on."""

    async def work(store: SqliteStore) -> None:
        if is_worth_a_backup(store) and (await closure_of(store)).importing is None:
            await backups.make_daily(store)
            await backups.tend(store)

    backups = Backups.of_database(database)
    if database.exists():  # Opening it would make an empty one.
        with closing(SqliteStore(database)) as store:
            asyncio.run(work(store))


def is_worth_a_backup(store: SqliteStore) -> bool:
    """Such a store never empties by itself, so one that is empty beside backups has been lost."""
    return store.holds(lambda item: item.expires_at is None)
