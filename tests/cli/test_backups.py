"""The backups that the bot makes by itself."""

import asyncio
import os
import time
from pathlib import Path

import pytest

from cli import export_file
from cli.backups import Backups, back_up, back_up_before_upgrade
from cli.export_file import items_of
from handlers.stored.kinds import value_of
from handlers.stored.repository import DAY
from tests.cli.machine import sixtakes

DATABASE = Path("games.sqlite3")
BACKUPS = Backups.of_database(DATABASE)


def aged(file, days):
    then = time.time() - days * DAY
    older = file.rename(file.with_stem(f"{file.stem}-{days}"))
    os.utime(older, (then, then))
    return older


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
    upgrade = asyncio.run(back_up_before_upgrade(DATABASE, live.store))
    assert (
        "Alice" in all_in(older)
        and asyncio.run(back_up_before_upgrade(DATABASE, live.store)) is None
    )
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
    upgrade = aged(asyncio.run(back_up_before_upgrade(DATABASE, live.store)), days=29)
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
