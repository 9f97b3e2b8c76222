"""An export on disk: written whole or not at all, and read back item by item."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from cli.jsonlines import numbered_lines
from handlers.operating.archive import LONGEST_LINE, items_in, lines_of
from handlers.operating.rescue import rescued
from handlers.operating.snapshot import KeepsChanging, read_whole
from handlers.stored.kinds import Damaged, value_of
from handlers.stored.repository import NewerFormat
from infra.store import Item, OperatorsStore
from infra.variables import SettingError

PROGRESS_EVERY = 2


class Exported(NamedTuple):
    items: int
    damaged: list[str]


async def export_store(store: OperatorsStore, file: Path, *, is_quiet: bool = False) -> Exported:
    """The reading goes to a file with no name, so not even a kill leaves half of an export."""
    count, damaged = 0, list[str]()

    def sound(items: Iterable[Item]) -> Iterator[Item]:
        """One damaged item would make the whole file useless. One of a later release is kept."""
        nonlocal count, damaged
        count, damaged, now = 0, [], time.time()
        for item in items:
            try:
                with suppress(NewerFormat):
                    value_of(item)
                    item = rescued(item)
            except Damaged as fault:
                damaged.append(f"{fault}.")
                continue
            if not item.is_expired_at(now):
                count += 1
                yield item

    def take(items: Iterable[Item]) -> None:
        draft.seek(0)
        draft.truncate()
        draft.writelines(lines_of(sound(items) if is_quiet else shown(sound(items), "Exported")))

    try:
        with TemporaryFile(dir=file.parent) as draft:
            await read_whole(store, take)
            _put_in_place(draft, file)
    except OSError as error:
        raise SettingError(f"Cannot write {file}: {error.strerror or error}.") from None
    except KeepsChanging:
        raise SettingError(
            "The records changed during every try. "
            "Run it again, or first run `sixtakes admin close`."
        ) from None
    return Exported(count, damaged)


def rewrite(file: Path, items: Iterable[Item]) -> None:
    """It keeps its time, by which a backup's age is known."""
    before = file.stat()
    with TemporaryFile(dir=file.parent) as draft:
        draft.writelines(lines_of(items))
        _put_in_place(draft, file)
    os.utime(file, (before.st_atime, before.st_mtime))


def _put_in_place(draft: IO[bytes], file: Path) -> None:
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with open(partial, "xb", opener=lambda name, how: os.open(name, how, 0o600)) as out:
            draft.seek(0)
            shutil.copyfileobj(draft, out)
            out.flush()
            os.fsync(out.fileno())
        partial.replace(file)
    finally:
        with suppress(OSError):
            partial.unlink()


def items_of(file: Path, *, opening: bool = False) -> Iterator[Item]:
    return items_in(numbered_lines(str(file.absolute()), LONGEST_LINE), opening=opening)


def shown(items: Iterable[Item], verb: str) -> Iterator[Item]:
    """A line now and then, which suits a log and a screen reader as well as a terminal."""
    shown_at = time.monotonic()
    for count, item in enumerate(items):
        if time.monotonic() > shown_at + PROGRESS_EVERY:
            shown_at = time.monotonic()
            print(f"{verb} {count:,} items so far", file=sys.stderr, flush=True)
        yield item
