"""Bringing an export into a store, which stays closed until all of it is in.

A forced import makes the store what the file is. A plain one overwrites nothing, and is refused if
it would mix the file's records with different ones, since those cannot be added together. Both
obey every erasure that the store or the file knows of.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from engine.table.events import Closed, Closing, Resumed
from engine.table.seats import players_at
from engine.table.state import Game
from handlers.bot import Bot
from handlers.delivery.outbox import append
from handlers.operating.closure import close, closure_of, held, open_with, set_closure, wakeup_for
from handlers.operating.rescue import rescued, without_strays
from handlers.operating.scrub import ErasureList, Scrubber
from handlers.stored.controls import CLOSURE, PAUSE, Closure
from handlers.stored.erasures import ERASURE_KEY, ERASURES, Erasure
from handlers.stored.group import Group
from handlers.stored.kinds import KINDS, Damaged, value_of
from handlers.stored.repository import NewerFormat
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLE_CHAT, TABLES, StoredTable
from handlers.tables.changes.transitions import tell
from infra.store import Item, Key, OperatorsStore
from infra.wakeups import Wakeup

Items: TypeAlias = Callable[[], Iterable[Item]]
"""Reads the file once more."""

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
    """The store differs from the file, and is no later state of it."""


class OtherImport(Exception):
    """The store holds part of another file."""


class Contents(NamedTuple):
    checksum: int
    erasures: ErasureList


class _There(NamedTuple):
    version: int = 0
    checksum: int | None = None
    """None if it is missing, has expired or is damaged."""
    is_damaged: bool = False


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
                await run.bring(item)
    await run.tend_the_rest()
    # Last, since the store's list says what its items have obeyed.
    for name, erasure in file.erasures.entries():
        await _note_obeyed(bot, name, erasure)
    await open_with(store, bot.wakeups, run.wakeups)
    return run.done


async def _note_obeyed(bot: Bot, name: str, erasure: Erasure) -> None:
    there, version = await ERASURES.peek(bot.store, name)
    if (done := replace(erasure, is_done=True)) != there and there.at <= erasure.at:
        await bot.store.write(ERASURES.pack(name, done, version, bot.now()))


class _Import:
    def __init__(self, bot: Bot, store: OperatorsStore, file: Contents, *, replaces: bool) -> None:
        self._bot, self._store, self.replaces = bot, store, replaces
        self.done, self.wakeups = Counter[Restored](), list[Wakeup]()
        self._erasures = ErasureList()
        self._rest = {item.key: self._note_stored(item) for item in store.scan()}
        """The store's own items, less each that the file's has replaced or equalled."""
        self._in_file: set[Key] = set()
        """Those of them that the file has too."""
        self._of_file = Scrubber(bot, file.erasures, self._erasures)
        self._of_store = Scrubber(bot, self._erasures, file.erasures)

    def _note_stored(self, item: Item) -> _There:
        with suppress(NewerFormat):
            try:
                if isinstance(value := value_of(item), Erasure):
                    self._erasures.add(item.name, value)
            except Damaged:
                return _There(item.version, is_damaged=True)
            if rescued(item).is_expired_at(self._bot.now()):
                return _There(item.version)
        return _There(item.version, zlib.crc32(item.data))

    def has_diverged(self, items: Items) -> bool:
        """A later state of the file has all that it has, and none of it older."""
        differs = is_behind = False
        for item in items() if len(self._rest) > 1 else ():  # The one is the closure.
            there = self._rest.get(item.key, _There())
            is_beside_the_point = item.key.sk in _NEVER_REPLACED or there.is_damaged
            if is_beside_the_point or there.checksum == zlib.crc32(item.data):
                continue
            if not rescued(item).is_expired_at(self._bot.now()) and not self._is_blanked(item):
                differs |= there.checksum is not None
                is_behind |= there.checksum is None or there.version <= item.version
        return differs and is_behind

    def _is_blanked(self, item: Item) -> bool:
        """Erasing leaves items that expire, after which their versions start again."""
        return self._of_file.is_of_someone_erased(item)

    async def bring(self, item: Item) -> None:
        item, there = rescued(item), self._rest.get(item.key, _There())
        value = self._of_file.scrubbed(item, as_filed := value_of(item))
        outcome = self._outcome(item, as_filed, there)
        self.done[outcome] += 1
        if outcome is Restored.NEWER_KEPT:
            self._in_file.add(item.key)
        if outcome not in (Restored.WRITTEN, Restored.ALREADY_THERE):
            return
        self._rest.pop(item.key, None)
        self.done[Restored.SCRUBBED] += value != as_filed
        if isinstance(value, Group):
            value = await without_strays(self._store, item, value)
        if isinstance(value, StoredTable) and outcome is Restored.WRITTEN and there.checksum:
            replaced = self._of_store.scrubbed(item, await self._value_at(item.key))
            value = _with_word_to_players(value, replaced)
        if outcome is Restored.WRITTEN or value != as_filed:
            self._write(item, value, as_filed, there.version)
        self._note_wakeup(item, value)

    def _outcome(self, item: Item, value: object, there: _There) -> Restored:
        if item.is_expired_at(self._bot.now()):
            return Restored.EXPIRED
        if there.checksum == zlib.crc32(item.data):
            return Restored.ALREADY_THERE
        if there.checksum is not None:
            is_forced = self.replaces and item.key.sk not in _NEVER_REPLACED
            return Restored.WRITTEN if is_forced else Restored.NEWER_KEPT
        may_be_counted = not self.replaces and self._has_later_records(value)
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
            blank, stored = KINDS[key.sk].type(), await self._value_at(key)
            if stored == blank or (stored is None and not self.replaces):
                continue
            item = Item(key, self._rest[key].version, 0, b"")
            scrubbed = self._of_store.scrubbed(item, stored)
            value = blank if self.replaces else scrubbed
            if self.replaces and isinstance(value, StoredTable):
                value = _with_word_to_players(value, scrubbed)
            if key not in self._in_file:
                self.done[Restored.OTHER_REMOVED if self.replaces else Restored.OTHER_KEPT] += 1
            if value != stored:
                self._write(item, value, stored, item.version)
            self._note_wakeup(item, value)

    async def _value_at(self, key: Key) -> object:
        with suppress(Damaged, NewerFormat):
            item = await self._store.read(key)
            return value_of(item, self._bot.now()) if item else KINDS[key.sk].type()
        return None

    def _write(self, item: Item, value: Any, as_it_came: object, over: int) -> None:
        if value != as_it_came:
            item = KINDS[item.key.sk].pack(item.name, value, item.version, self._bot.now())
        item = held(item, value) if isinstance(value, StoredTable) else item
        self._store.restore(item._replace(version=max(item.version, over + 1)), over)

    def _note_wakeup(self, item: Item, stored: object) -> None:
        """Also for a table that was there, since an earlier run may have stopped short of this."""
        if isinstance(stored, StoredTable) and (stored.wakeup or stored.outbox.pending):
            self.wakeups.append(wakeup_for(item, stored))


def _stage_of(key: Key) -> int:
    return 0 if key.pk.startswith("person#") else 2 if key.sk == TABLES.kind else 1


def _with_word_to_players(stored: StoredTable, replaced: object) -> StoredTable:
    """A lobby or game that is undone has been stopped, and a game that is back sends its hands."""
    game = stored.table.stage
    undone = replaced.table.stage if isinstance(replaced, StoredTable) else None
    if isinstance(replaced, StoredTable) and undone and undone.id != (game and game.id):
        players = tuple(player for player in players_at(undone) if player in replaced.people)
        # The table forgets them again once they have been told.
        people = {player: replaced.people[player] for player in players} | stored.people
        stored = replace(
            stored, people=people, chat=stored.chat if stored.chat.id else replaced.chat
        )
        news = Closed(Closing.STOPPED, players)
        group = (TABLE_CHAT,) if stored.chat.id < 0 else ()
        stored = tell(replace(stored, outbox=append(stored.outbox, news, group)), news, *players)
    if isinstance(game, Game) and not game.halt:
        return tell(stored, Resumed(), *players_at(game))
    return stored
