"""The backups that the bot makes by itself."""

import asyncio
import os
import shutil
import threading
import time
from pathlib import Path

import pytest
from filelock import FileLock

from cli import export_file
from cli.backups import Backups, back_up, back_up_before_upgrade, keep_backups
from cli.checks import storage
from cli.export_file import items_of
from cli.lost_database import stop_if_lost
from handlers.stored.kinds import value_of
from handlers.stored.repository import DAY
from infra.variables import SettingError
from tests.cli.machine import sixtakes

DATABASE = Path("games.sqlite3")
BACKUPS = Backups.of_database(DATABASE)


def aged(file, days):
    then = time.time() - days * DAY
    older = file.rename(file.with_stem(f"{file.stem}-{days}"))
    os.utime(older, (then, then))
    return older


def before_upgrade(live):
    live.store.formats = 0
    asyncio.run(back_up_before_upgrade(DATABASE, live.store))
    return BACKUPS.files[-1]


def all_in(file):
    return repr([(item.key, value_of(item)) for item in items_of(file)])


def test_an_erasure_reaches_every_backup_and_leaves_the_others_whole(live):
    alice, bob = live.people("Alice", "Bob")
    group = live.game(alice, bob, options="rounds=1")
    live.play(alice, bob)
    live.game(alice, bob)
    alice.says("/new easy")
    back_up(DATABASE)
    older = aged(BACKUPS.files[0], days=2)
    upgrade = before_upgrade(live)
    asyncio.run(back_up_before_upgrade(DATABASE, live.store))
    assert "Alice" in all_in(older) and BACKUPS.files == [older, upgrade]
    alice.says("/forget yes")
    back_up(DATABASE)
    assert BACKUPS.files[0] == older and len(BACKUPS.files) == 3
    assert not any("Alice" in all_in(file) for file in BACKUPS.files)
    assert not any(str(alice.id) in all_in(file) for file in (older, upgrade))
    sixtakes("import", older, "--force")
    bob.says("/top", group)
    assert "Bob" in group.last_text and "Alice" not in live.all_stored()


def test_backups_and_what_they_hold_are_kept_only_for_their_time(live, monkeypatch):
    live.person("Alice").says("/new easy")
    kept = {}
    for days in (8, 6):
        back_up(DATABASE)
        kept[days] = aged(BACKUPS.files[-1], days)
    upgrade = aged(before_upgrade(live), days=29)
    back_up(DATABASE)
    assert BACKUPS.files[:2] == [upgrade, kept[6]] and "table#" in all_in(upgrade)
    in_a_month = time.time() + 31 * DAY
    os.utime(upgrade, (in_a_month, in_a_month))
    monkeypatch.setattr(time, "time", lambda: in_a_month)
    asyncio.run(BACKUPS.tend(live.store))
    assert BACKUPS.files == [upgrade] and "table#" not in all_in(upgrade)
    assert "person#" in all_in(upgrade)


@pytest.mark.parametrize("step", ["lines_of", "os.fsync"])
def test_a_failed_export_leaves_no_file_and_spares_the_last(live, monkeypatch, step):
    def fail(*_):
        assert step != "lines_of" or not list(Path().glob("*.partial"))  # So a kill leaves none.
        raise OSError(28, "No space left on device")

    live.person("Alice")
    sixtakes("export", "games.jsonl")
    before = sorted(Path().iterdir()), Path("games.jsonl").read_bytes()
    monkeypatch.setattr(f"{export_file.__name__}.{step}", fail)
    assert "No space left" in sixtakes("export", "games.jsonl", status=1)
    assert (sorted(Path().iterdir()), Path("games.jsonl").read_bytes()) == before


def test_an_emptied_database_is_as_lost_as_a_missing_one_and_spoils_no_backup(live):
    live.person("Alice").says("/new easy")
    back_up(DATABASE)
    saved = BACKUPS.files[0].read_bytes()
    with live.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items")
    back_up(DATABASE)
    assert BACKUPS.files[0].read_bytes() == saved
    for command in ("run", "doctor"):
        assert f"sixtakes import {BACKUPS.files[0]}" in sixtakes(command, status=1)


def test_a_bot_whose_file_is_deleted_saves_its_games_and_stops(live):
    live.person("Alice").says("/new easy")
    lose(live, lambda: [Path(f"{DATABASE}{ending}").unlink() for ending in ("", "-wal", "-shm")])
    assert "table#" in all_in(BACKUPS.files[0])


def lose(live, how):
    async def watched():
        watching = asyncio.create_task(stop_if_lost(DATABASE, live.store, live.bot))
        await asyncio.sleep(0)
        how()
        await asyncio.wait_for(watching, 30)

    with pytest.raises(SettingError, match=r"sixtakes import \S+$") as stopped:
        asyncio.run(watched())
    return str(stopped.value)


def test_what_is_saved_from_a_replaced_file_outlives_the_next_starts_backup(live):
    live.person("Alice").says("/reader on")
    live.store.checkpoint()
    copy = Path(shutil.copy(DATABASE, "copy"))
    live.person("Olga").says("/new easy")
    live.store.checkpoint()
    lose(live, lambda: copy.replace(DATABASE))
    back_up(DATABASE)
    saved, daily = map(all_in, BACKUPS.files)
    assert "Olga" in saved and "Olga" not in daily


def test_a_bot_whose_file_is_emptied_saves_its_games_and_stops(live):
    live.person("Alice").says("/new easy")
    lose(live, lambda: os.truncate(DATABASE, 0))
    assert "Alice" in all_in(BACKUPS.files[0])


def test_an_emptied_file_that_cannot_be_read_leads_to_the_last_backup(live):
    live.person("Alice").says("/new easy")
    back_up(DATABASE)
    live.store.checkpoint()
    with live.store.connection(AssertionError) as db:
        db.execute("PRAGMA shrink_memory")
    said = lose(live, lambda: os.truncate(DATABASE, 0))
    (daily,) = BACKUPS.files
    assert "no longer be read" in said and said.endswith(str(daily)) and "Alice" in all_in(daily)


@pytest.mark.parametrize("words", ["admin maintenance on", "admin forget 5", "export out.jsonl"])
def test_no_command_makes_a_lost_database_look_whole(live, monkeypatch, words):
    live.person("Alice").says("/new easy")
    back_up(DATABASE)
    Path("emptied").touch()
    BACKUPS.folder.rename("emptied.backups")
    monkeypatch.setenv("SIXTAKES_DB", "emptied")
    for _ in range(2):
        assert "Restore the newest" in sixtakes(*words.split(), status=1)


def test_an_erasure_just_before_a_stop_reaches_the_backups(live, monkeypatch):
    alice, bob = live.people("Alice", "Bob")
    live.game(alice, bob)
    made = threading.Event()
    monkeypatch.setattr("cli.backups.back_up", lambda path: (back_up(path), made.set()))
    monkeypatch.setattr("cli.backups.LOOKS_EVERY", 3600)
    with asyncio.Runner() as runner:  # Closing it cancels its tasks, as a stop does.
        keeping = runner.get_loop().create_task(keep_backups(DATABASE, live.store))
        runner.run(asyncio.to_thread(made.wait, 60))
        bob.says("/forget yes")
        assert "Bob" in all_in(BACKUPS.files[0]) and not keeping.done()
    assert "Bob" not in all_in(BACKUPS.files[0]) and "Alice" in all_in(BACKUPS.files[0])


def test_a_damaged_database_leads_to_its_backup(live, monkeypatch):
    Path("other.sqlite3").write_text("not a database " * 99)
    monkeypatch.setenv("SIXTAKES_DB", "other.sqlite3")
    assert "names the backup to restore" in sixtakes("doctor", status=1)


def test_a_new_release_writes_nothing_beside_an_old_bot_or_before_a_backup(live):
    live.person("Alice").says("/invite")
    live.store.formats, before = 0, live.all_stored()
    with FileLock(f"{DATABASE}.lock"):
        assert "Restart it with this one" in sixtakes("admin", "maintenance", "on", status=1)
        sixtakes("admin", "tables")
        sixtakes("export", "games.jsonl")
    assert live.all_stored() == before and not BACKUPS.files
    sixtakes("admin", "maintenance", "on")
    assert all_in(BACKUPS.files[0]) == all_in(Path("games.jsonl"))


def test_admin_forget_reaches_the_backups_of_a_stopped_bot(live):
    (alice := live.person("Alice")).says("/new easy")
    back_up(DATABASE)
    sixtakes("admin", "forget", alice.id)
    assert str(alice.id) not in all_in(BACKUPS.files[0])


def test_a_backup_that_cannot_be_read_is_left_alone(live):
    live.person("Alice").says("/new easy")
    back_up(DATABASE)
    BACKUPS.files[0].write_text("of a later release")
    unread = aged(BACKUPS.files[0], days=1)
    back_up(DATABASE)
    assert unread.read_text() == "of a later release"


def test_the_doctor_faults_a_running_bot_that_makes_no_backup(live, monkeypatch):
    monkeypatch.setattr(storage, "FOR_A_FIRST_BACKUP", 0)
    live.person("Alice").says("/new easy")
    with FileLock(f"{DATABASE}.lock"):
        assert "FAULT There is no backup" in sixtakes("doctor", status=1)
