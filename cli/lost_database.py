"""A database that has gone from beside its backups. The bot stops, and says how to restore it."""

import asyncio
import logging
from contextlib import closing
from pathlib import Path

from cli.backups import RESCUED, Backups
from handlers.bot import Bot
from handlers.delivery.alerts import tell_operator
from infra.sqlite import SqliteStore
from infra.store import StoreUnavailable
from infra.variables import SettingError

log = logging.getLogger(__name__)

# Seconds. Less than a checkpoint waits, since that would write into an emptied file.
LOOKS_EVERY = 0.2


def check_not_lost(database: Path) -> None:
    """Or a restart would begin afresh, and its backups would in time push out the good ones."""
    backups = Backups.of_database(database)
    if backups.files and _is_blank(database):
        raise SettingError(
            f"{database} is missing or empty, but it has backups. Restore the newest: sixtakes "
            f"import {backups.files[-1]}. To begin afresh instead, delete {backups.folder}."
        )


def _is_blank(database: Path) -> bool:
    if not database.exists():
        return True
    with closing(SqliteStore(database)) as store:
        return not store.holds()


def _identity(file: Path) -> int | None:
    """None for one that is missing or has been emptied."""
    try:
        found = file.stat()
    except FileNotFoundError:
        return None
    return found.st_ino if found.st_size else None


async def stop_if_lost(database: Path, store: SqliteStore, bot: Bot) -> None:
    """A file that is deleted or replaced lives on only while it is open, so it is saved at once."""
    opened = _identity(database)
    while _identity(database) == opened:  # noqa: ASYNC110 - nothing announces a deletion.
        await asyncio.sleep(LOOKS_EVERY)
    log.error("The database's file was deleted, emptied or replaced, so the bot stops")
    await tell_operator(bot)
    backups, saved = Backups.of_database(database), "Its games are saved."
    try:
        await backups.make_once(store, RESCUED)
    except StoreUnavailable:  # Of an emptied file, only what SQLite has in memory is left.
        saved = "Its games can no longer be read."
    if not backups.files:
        raise SettingError(f"{saved} There is no backup.")
    raise SettingError(
        f"{saved} Move away what is left of {database}, with its -wal and -shm. "
        f"Then restore the newest backup: sixtakes import {backups.files[-1]}"
    )
