"""An operator's commands, beside a bot that is running on the same file."""

import json
import re

import pytest

from tests.cli.machine import sixtakes, wakes_up


def test_stats_count_what_has_happened(live):
    alice, bob, celia = live.people("Alice", "Bob", "Celia")
    group = live.game(alice, bob, options="rounds=1")
    live.play(alice, bob)
    for words in ("/new", "/bot", "/begin", "/stop"):
        alice.says(words, group)
    celia.says("/new easy quick")
    found = json.loads(sixtakes("admin", "stats", "--json"))
    assert (found["people"], found["groups"], found["live_tables"]) == (3, 1, {"alone": 1})
    assert list(found["games"].values()) == [{"group": {"finished": 1, "unfinished": 1}}]
    assert 0 < found["allowance"]["sends_a_second"] < found["allowance"]["most"]
    assert "Live tables: 1 (alone 1)" in sixtakes("admin", "stats")


def test_a_table_is_listed_with_no_card_and_stopped_by_its_name(live):
    alice, bob = live.people("Alice", "Bob")
    group = live.game(alice, bob)
    before = sixtakes("admin", "tables")
    alice.moves()
    _, row = (after := sixtakes("admin", "tables")).splitlines()
    assert after == before.replace("a card from 2", "a card from 1")
    name = row.split()[0]
    assert re.fullmatch(rf"{name} +group +2 +a card from 1 +[\d: -]+ 0 +Friday Games", row)
    sixtakes("admin", "stop", name)
    assert all("stopped" in chat.last_text for chat in (alice, bob, group))
    assert "no lobby or game" in sixtakes("admin", "stop", name, status=1)
    assert sixtakes("admin", "tables") == "No table is live.\n"


def test_a_blocked_person_loses_their_seat_and_gets_no_other(live):
    alice, bob, celia = live.people("Alice", "Bob", "Celia")
    group = live.game(alice, bob, celia)
    sixtakes("admin", "block", bob.id)
    assert group.stage.contender(bob.id) is None
    for words in ("/new", "/invite", "/find"):
        bob.says(words)
        assert "operator has closed it" in bob.last_text
    assert "Unblocked" in sixtakes("admin", "unblock", bob.id)
    assert "was not blocked" in sixtakes("admin", "unblock", bob.id)
    bob.says("/new")
    assert bob.stage


def test_a_blocked_group_plays_no_more_but_its_members_do(live):
    alice, bob = live.people("Alice", "Bob")
    group = live.game(alice, bob)
    sixtakes("admin", "block", group.home)
    alice.says("/new", group)
    alice.says("/new")
    assert group.stage is None and alice.stage


def test_in_maintenance_a_game_finishes_and_none_begins(live):
    alice, bob = live.people("Alice", "Bob")
    playing, waiting = live.game(alice, bob, options="rounds=1"), live.lobby(bob, alice)
    sixtakes("admin", "maintenance", "on", "--notice", "Back at <b>six")
    bob.says("/begin", waiting)
    assert "Back at <b>six" in waiting.last_text
    live.play(alice, bob)
    assert live.stored(playing).table.result
    alice.says("/new")
    assert alice.stage is None and "is on" in sixtakes("admin", "maintenance")
    sixtakes("admin", "maintenance", "off")
    bob.says("/begin", waiting)
    assert waiting.stage.round_number == 1


def test_forget_by_id_erases_the_name(live):
    alice, bob = live.people("Alice", "Bob")
    live.game(alice, bob, options="rounds=1")
    live.play(alice, bob)
    sixtakes("admin", "forget", bob.id)
    assert "Alice" in live.all_stored() and "Bob" not in live.all_stored()


@pytest.mark.parametrize("words", ["admin stats", "admin block 5", "export out.jsonl"])
def test_with_no_database_none_is_made(machine, words):
    assert "no database" in sixtakes(*words.split(), status=1)
    assert list(machine.iterdir()) == []


def test_maintenance_tells_open_lobbies_and_announces_no_start_that_it_will_cancel(live):
    alice, bob, celia = live.people("Alice", "Bob", "Celia")
    group = live.lobby(alice, bob, options="start=10m")
    live.invited(celia)
    assert "Lobbies told: 2" in sixtakes("admin", "maintenance", "on", "--notice", "Back at six")
    wakes_up(live)
    live.wait(30)  # The world's clock starts that far behind.
    assert all(
        "cannot begin until that is over.\nBack at six" in c.last_text for c in (group, celia)
    )
    celia.says("/options start=5m")
    assert "closed for maintenance" in celia.last_text
    heard = len(bob.messages)
    live.wait(610)
    (closed,) = bob.messages[heard:]
    assert closed.text.endswith("cannot begin.\nBack at six") and group.stage is None
    sixtakes("admin", "maintenance", "off")
    wakes_up(live)
    assert "maintenance is over" in celia.last_text


@pytest.mark.parametrize("venue", ["group", "invitation"])
def test_whoever_joins_a_lobby_in_maintenance_is_told_once_that_it_cannot_begin(live, venue):
    alice, bob = live.people("Alice", "Bob")
    group = live.group(alice, bob) if venue == "group" else None
    link = (
        alice.says("/new start=10m", group) if group else live.invited(alice, options="start=10m")
    )
    sixtakes("admin", "maintenance", "on", "--notice", "Back at six")
    wakes_up(live)
    live.wait(30)
    for _ in range(2):
        bob.says("/join", group) if group else bob.does("follow", link)
    assert bob.transcript.count("cannot begin until that is over.\nBack at six") == 1


def test_the_blocked_are_listed_as_far_as_their_hashes_allow(live):
    alice, bob = live.people("Alice", "Bob")
    group = live.lobby(alice, bob)
    assert sixtakes("admin", "block") == "Nobody is blocked.\n"
    for who in (alice.id, bob.id, group.home, 12345):
        sixtakes("admin", "block", who)
    bob.says("/forget yes")
    *listed, rest = sixtakes("admin", "block").splitlines()[1:]
    assert list(map(str.split, listed)) == [[str(group.home), "group"], [str(alice.id), "person"]]
    assert rest.endswith("about them: 2.")
