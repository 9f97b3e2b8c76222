"""Export and import, as a backup of one SQLite file."""

import json
import os
from pathlib import Path

import pytest

from tests.cli.machine import sixtakes


def data_in(lines):
    return {(item["pk"], item["sk"]): item["data"] for item in map(json.loads, lines[1:-1])}


@pytest.fixture
def lines(live):
    alice, bob = live.players = live.people("Alice", "Bob")
    live.table = live.game(alice, bob, options="rounds=1")
    sixtakes("export", "backup")
    return Path("backup").read_text().splitlines()


def test_a_backup_is_private_and_restores_whole_however_often(lines):
    assert Path("backup").stat().st_mode & 0o777 == 0o600
    os.environ["SIXTAKES_DB"] = "restored.sqlite3"
    count = len(lines) - 2
    assert f"Imported {count} items" in sixtakes("import", "backup")
    assert f"Already there: {count}." in sixtakes("import", "backup")
    assert f"Exported {count} items" in sixtakes("export", "again")
    assert data_in(Path("again").read_text().splitlines()) == data_in(lines)


def test_what_is_newer_stays_unless_forced(live, lines):
    dealt = live.table.stage
    live.players[0].moves()
    assert "--force" in sixtakes("import", "backup") and live.table.stage.picks
    sixtakes("import", "backup", "--force")
    assert live.table.stage == dealt


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: lines[1:], "line 1: an export has one header"),
        (lambda lines: [lines[0], *lines[2:]], "are not the"),
        (lambda lines: lines * 2, "more follows"),
        (lambda lines: [*lines[:3], "{", *lines[3:]], "line 4: not a line"),
        (
            lambda lines: [x.replace('"format":', '"format":1') for x in lines],
            "line 2: it has been",
        ),
        (lambda lines: [lines[0].replace("1", "2"), *lines[1:]], "later release"),
        (lambda lines: [], "cut off"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(lines, spoil, complaint):
    Path("backup").write_text("\n".join(spoil(lines)))
    os.environ["SIXTAKES_DB"] = "restored.sqlite3"
    assert complaint in sixtakes("import", "backup", status=1)
    assert not Path("restored.sqlite3").exists()


def test_an_export_does_not_replace_the_database(live, lines):
    assert "is a database" in sixtakes("export", "games.sqlite3", status=1)
    assert live.table.stage


def test_a_damaged_item_is_named_and_spoils_neither_a_backup_nor_the_statistics(live, lines):
    name = f"person#{live.players[0].id}"
    with live.store.connection(AssertionError) as db:
        db.execute("UPDATE items SET data = x'00' WHERE pk = ?", (name,))
    assert name in sixtakes("export", "backup", status=1) and name in sixtakes("admin", "stats")
    os.environ["SIXTAKES_DB"] = "restored.sqlite3"
    assert f"Imported {len(lines) - 4} items" in sixtakes("import", "backup")


def test_an_erasure_reaches_an_older_copy(live, lines):
    os.environ["SIXTAKES_DB"] = "copy.sqlite3"
    sixtakes("import", "backup")
    sixtakes("admin", "forget", live.players[1].id)
    sixtakes("export", "later")
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    assert "--force" in sixtakes("import", "later", status=1)
    sixtakes("import", "later", "--force")
    assert "Bob" not in live.all_stored()


def test_a_merge_says_so_and_says_who_may_play(live, lines):
    sixtakes("admin", "maintenance", "on")
    said = sixtakes("import", "backup")
    assert "not in the file, and kept: 1." in said and "Maintenance is on" in said
