"""Bringing an export into a store, which stays closed until all of it is in.

A forced import makes the store what the file is. A plain one keeps whatever the store has newer,
and is refused if each has something newer than the other, since records cannot be added together.
Both obey every erasure that the store or the file knows of.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from engine.table.events import Resumed
from engine.table.seating import players_at
from engine.table.state import Game
from handlers.bot import Bot
from handlers.delivery.outbox import append
from handlers.operating.closure import close, closure_of, held, set_closure
from handlers.operating.opening import Damaged, value_of
from handlers.operating.rescue import rescued
from handlers.operating.scrub import ErasureList, Scrubber
from handlers.stored.controls import CLOSURE, PAUSE, Closure
from handlers.stored.erasures import ERASURE_KEY, ERASURES, Erasure
from handlers.stored.kinds import KINDS
from handlers.stored.repository import NewerFormat
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES, StoredTable
from infra.store import Item, Key, OperatorsStore
from infra.wakeups import NUDGE, Wakeup

Items: TypeAlias = Callable[[], Iterable[Item]]
"""Reads the file once more."""

# Timers are queued while the store is still closed, and should not come before it opens.
WAKEUP_DELAY = 3
_NEVER_REPLACED = (ERASURES.kind, ERASURE_KEY.kind, CLOSURE.kind, PAUSE.kind)


class Restored(Enum):
    WRITTEN = auto()
    ALREADY_THERE = auto()
    NEWER_KEPT = auto()
    EXPIRED = auto()
    MAY_BE_COUNTED = auto()
    SCRUBBED = auto()
    """Counted beside one of the others."""
    OTHER_KEPT = auto()
    OTHER_REMOVED = auto()


class Diverged(Exception):
    """The store and the file have each changed since they were the same."""


class OtherImport(Exception):
    """The store holds part of another file."""


class Contents(NamedTuple):
    checksum: int
    erasures: ErasureList


class _There(NamedTuple):
    version: int
    checksum: int | None
    """None if it is damaged or has expired, and so is as good as missing."""


def contents_of(items: Iterable[Item]) -> Contents:
    checksum, erasures = 0, ErasureList()
    for item in items:
        checksum = zlib.crc32(item.data, checksum)
        if item.key.sk == ERASURES.kind:
            erasures.add(item.name, ERASURES.open(item, 0).value)
    return Contents(checksum, erasures)


async def restore(
    bot: Bot, store: OperatorsStore, items: Items, file: Contents, *, force: bool, is_in_use: bool
) -> Counter[Restored]:
    before = await closure_of(store)
    resumes = before.importing == file.checksum
    if before.importing is not None and not resumes and not force:
        raise OtherImport
    await close(store, is_in_use=is_in_use)
    run = _Import(bot, store, file, replaces=force or before.replaces)
    if not run.replaces and not resumes and run.has_diverged(items):
        await set_closure(store, before)
        raise Diverged
    await set_closure(store, Closure(True, file.checksum, run.replaces))
    # People go first, for the scrubber. Tables go last, to see which records were kept.
    for stage in range(3):
        for item in items():
            if _stage_of(item.key) == stage and item.key.sk != ERASURES.kind:
                run.bring(item)
    await run.tend_the_rest()
    # Last, since the store's list says what its items have obeyed.
    for name, erasure in file.erasures.entries():
        await _note_obeyed(bot, name, erasure)
    for wakeup in run.wakeups:
        await bot.wakeups.send(wakeup, WAKEUP_DELAY)
    await set_closure(store, Closure())
    return run.done


async def _note_obeyed(bot: Bot, name: str, erasure: Erasure) -> None:
    there, version = await ERASURES.peek(bot.store, name)
    if (done := replace(erasure, is_done=True)) != there and there.at <= erasure.at:
        await bot.store.write(ERASURES.pack(name, done, version, bot.now()))


class _Import:
    def __init__(self, bot: Bot, store: OperatorsStore, file: Contents, *, replaces: bool) -> None:
        self._bot, self._store, self.replaces = bot, store, replaces
        self.done, self.wakeups = Counter[Restored](), list[Wakeup]()
        self._rest: dict[Key, _There] = {}
        """The store's own items, less each that the file's has replaced or equalled."""
        self._in_file: set[Key] = set()
        """Those of them that the file has too."""
        self._erasures = ErasureList()
        for item in store.scan():
            self._rest[item.key] = _There(item.version, self._note_stored(item))
        self._of_file = Scrubber(bot, file.erasures, self._erasures)
        self._of_store = Scrubber(bot, self._erasures, file.erasures)

    def _note_stored(self, item: Item) -> int | None:
        with suppress(NewerFormat):
            try:
                if isinstance(value := value_of(item), Erasure):
                    self._erasures.add(item.name, value)
            except Damaged:
                return None
            if rescued(item).is_expired_at(self._bot.now()):
                return None
        return zlib.crc32(item.data)

    def has_diverged(self, items: Items) -> bool:
        is_behind = is_ahead = False
        for item in items() if len(self._rest) > 1 else ():  # The one is the closure.
            there = self._rest.get(item.key, _There(0, None))
            differs = there.checksum not in (None, zlib.crc32(item.data))
            if differs and item.key.sk not in _NEVER_REPLACED:
                is_behind |= there.version <= item.version
                is_ahead |= there.version >= item.version
        return is_behind and is_ahead

    def bring(self, item: Item) -> None:
        item, there = rescued(item), self._rest.get(item.key, _There(0, None))
        outcome = self._outcome(item, there)
        self.done[outcome] += 1
        if outcome in (Restored.EXPIRED, Restored.NEWER_KEPT, Restored.MAY_BE_COUNTED):
            if outcome is Restored.NEWER_KEPT:
                self._in_file.add(item.key)
            return
        self._rest.pop(item.key, None)
        value = self._of_file.scrubbed(item, as_filed := value_of(item))
        self.done[Restored.SCRUBBED] += value != as_filed
        if isinstance(value, StoredTable) and outcome is Restored.WRITTEN and there.checksum:
            value = _announced(value)
        if outcome is Restored.WRITTEN or value != as_filed:
            self._write(item, value, as_filed, there.version)
        self._note_wakeup(item, value, has_changed=value != as_filed)

    def _outcome(self, item: Item, there: _There) -> Restored:
        if item.is_expired_at(self._bot.now()):
            return Restored.EXPIRED
        if there.checksum == zlib.crc32(item.data):
            return Restored.ALREADY_THERE
        if there.checksum is not None:
            is_forced = self.replaces and item.key.sk not in _NEVER_REPLACED
            is_newer = there.version >= item.version
            return Restored.NEWER_KEPT if is_newer and not is_forced else Restored.WRITTEN
        may_be_counted = not self.replaces and self._has_later_records(value_of(item))
        return Restored.MAY_BE_COUNTED if may_be_counted else Restored.WRITTEN

    def _has_later_records(self, stored: object) -> bool:
        """The store has lost this table, and may have counted the game that the file has in it."""
        if not isinstance(stored, StoredTable):
            return False
        careers = (self._rest.get(CAREERS.key(person)) for person in stored.people)
        is_uncounted = isinstance(stored.table.stage, Game) or bool(stored.uncounted)
        return is_uncounted and any(career and career.checksum for career in careers)

    async def tend_the_rest(self) -> None:
        for key in sorted(self._rest, key=_stage_of):
            if key.sk not in KINDS or key.sk in _NEVER_REPLACED:
                continue
            if (item := await self._store.read(key)) is None:
                continue
            kind, stored = KINDS[key.sk], None
            with suppress(Damaged, NewerFormat):
                stored = value_of(item, self._bot.now())
            if stored == kind.type() or (stored is None and not self.replaces):
                continue
            value = kind.type() if self.replaces else self._of_store.scrubbed(item, stored)
            if key not in self._in_file:
                self.done[Restored.OTHER_REMOVED if self.replaces else Restored.OTHER_KEPT] += 1
            if value != stored:
                self._write(item, value, stored, item.version)
                self._note_wakeup(item, value, has_changed=not self.replaces)

    def _write(self, item: Item, value: Any, as_it_came: object, over: int) -> None:
        if value != as_it_came:
            item = KINDS[item.key.sk].pack(item.name, value, item.version, self._bot.now())
        item = held(item, value) if isinstance(value, StoredTable) else item
        self._store.restore(item._replace(version=max(item.version, over + 1)), over)

    def _note_wakeup(self, item: Item, stored: object, *, has_changed: bool) -> None:
        """Also for a table that was there, since an earlier run may have stopped short of this."""
        if isinstance(stored, StoredTable) and (stored.wakeup or has_changed):
            token = stored.wakeup.token if stored.wakeup else NUDGE
            self.wakeups.append(Wakeup(item.name, token, 0))


def _stage_of(key: Key) -> int:
    return 0 if key.pk.startswith("person#") else 2 if key.sk == TABLES.kind else 1


def _announced(stored: StoredTable) -> StoredTable:
    """The hands that its players last saw are not those of this game, so they are sent again."""
    game = stored.table.stage
    if not isinstance(game, Game) or game.halt:
        return stored
    players = (p for p in players_at(game) if p in stored.people and not stored.people[p].blocked)
    return replace(stored, outbox=append(stored.outbox, Resumed(), tuple(players)))
