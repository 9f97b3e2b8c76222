import re

import pytest

from engine.cards import ducks_in
from engine.computer.position import Level
from engine.players import level_of
from tests.world import visible


@pytest.mark.parametrize("level", ["Easy", "Hard"])
def test_a_game_alone_takes_two_taps_and_one_message_a_turn(world, level):
    alice = world.person("Alice")
    alice.taps("Play the computer")
    alice.taps(level)
    seats = alice.stage.seats
    assert [level_of(seat.player) for seat in seats] == [None, *[Level(level.lower())] * 3]
    while alice.stage.turn_number < 9:
        before = len(alice.messages)
        assert alice.taps("Hint").text.startswith("Try ")
        alice.moves()
        assert len(alice.messages) == before + 1 and "(computer)" in alice.last_text


def test_a_game_alone_can_be_typed_to_its_end_and_played_again(world):
    alice = world.person("Alice")
    alice.says("/new limit=10")
    alice.says("/begin easy")
    world.play(alice, typed=True)
    assert "Game over" in alice.last_text
    alice.taps("Play again")
    assert "Limit: 10" in alice.last_text


def test_one_person_and_nine_computers(world):
    alice = world.person("Alice")
    group = world.lobby(alice, options="rounds=1")
    for level in ("easy", "", "hard") * 3:
        alice.says(f"/bot {level}", group)
    world.wait(60)
    assert "full" in alice.taps("Add computer", group).text
    alice.taps("Start", group)
    world.play(alice)
    assert "Game over" in alice.last_text and len(world.stored(group).table.result.standings) == 10


def test_a_computer_is_marked_and_can_be_removed(world):
    alice = world.person("Alice")
    group = world.lobby(alice)
    lobby = group.last_message
    alice.taps("Add computer", group)
    alice.says("/bot hard", group)
    assert lobby.text.count("(computer)") == 2
    alice.taps("Remove computer", group)
    alice.says("/kick 2", group)
    assert "(computer)" not in lobby.text
    alice.says("/bot brilliant", group)
    assert "Which level" in group.last_text


def test_a_tap_is_answered_before_any_computer_thinks(world, monkeypatch):
    alice, thoughts = world.person("Alice"), []
    alice.says("/new")
    monkeypatch.setattr(
        "handlers.tables.wakeups.choose", lambda seen, *_: thoughts.append(1) or seen.hand[0]
    )
    (tap,) = alice.account.tap(alice.last_message, "Hard")
    world.run(world.respond(tap))
    assert alice.account.last_tap.answered and alice.is_asked and thoughts == []
    world.wait(0)
    assert len(thoughts) == 3


@pytest.mark.parametrize("mode", ["off", "on", "brief"])
def test_a_review_names_a_dear_row_and_counts_what_was_taken_from_then_on(world, mode):
    alice, chosen = world.person("Alice"), {}
    alice.says(f"/reader {mode}")
    alice.says("/new normal quick")
    while alice.stage:
        game, move = alice.stage, alice.choices[0]
        if alice.must_take_row:
            costs = [ducks_in(row) for row in game.round.rows]
            move = costs.index(max(costs)) + 1
            chosen[game.turn_number] = move, max(costs), game.round.ducks[0]
        elif game.turn_number > 1:
            move = int(re.match(r"Try (\d+)", alice.taps("Hint").text or alice.last_text)[1])
        alice.moves(move)
    alice.says("/review")
    before, total = len(alice.messages) - 1, world.stored(alice).table.last_round.round.ducks[0]
    for word in ("answer", "next") * 3:
        alice.says(f"/try {word}")
    text = visible("\n".join(message.text for message in alice.messages[before:]))
    said = r"turn (\d+)\nFor your \d+ you chose row (\d) \((\d+) ducks.*?the end, you took: (\d+)"
    turn, row, ducks, since = map(int, re.search(said, text, re.DOTALL).groups())
    assert (row, ducks, total - since) == chosen[turn] and "Well played" not in text
