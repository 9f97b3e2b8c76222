"""What a game leaves behind in its group."""

import pytest

from tests.world import visible


def sweeps(world):
    return [call for call in world.telegram.calls if call.method == "deleteMessages"]


def test_a_default_game_of_five_leaves_its_results(world):
    people = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.group(*people)
    before = len(group.messages)
    people[0].says("/new", group)
    for person in people[1:]:
        person.says("/join", group)
    people[0].says("/begin", group)
    people[1].says("our own talk", group)
    people[2].says("/auto", group)
    people[2].says("/back", group)
    world.play(*people)
    rounds = group.transcript.count("Ducks after round")
    world.wait(120)
    assert f"Round {rounds}, turn 1" in group.transcript
    world.wait(240)
    left = group.messages[before:]
    assert rounds > 2 and len(left) <= rounds + 2 and len(sweeps(world)) == rounds
    assert ", turn " not in group.transcript and group.transcript.count("Ducks after") == rounds
    assert [message for message in left if message.photo] == [group.last_message]
    assert "wins!" in group.last_text
    assert any(message.text == "our own talk" for message in group.chat.messages)
    assert world.stored(group).outbox.litter is None


def test_a_rounds_turns_stay_until_the_next_rounds_first(world, people):
    world.pace = 5
    group = world.game(*people, options="rounds=2")
    world.play(*people, until=lambda: group.stage.round_number == 2)
    assert group.turns_told == list(range(1, 11))
    world.play(*people, until=lambda: group.stage.turn_number == 2)
    assert group.turns_told == [] and "Round 2 is dealt" in group.transcript


@pytest.mark.parametrize(
    ("timer", "pace", "stays"), [("12h", 5, True), ("off", 300, True), ("off", 5, False)]
)
def test_a_slow_game_keeps_its_turns(world, people, timer, pace, stays):
    group = world.game(*people, options=f"rounds=1 timer={timer}")
    world.pace = pace
    world.play(*people)
    world.wait(3600)
    assert bool(group.turns_told) == stays


def test_a_sweep_that_fails_is_tried_again_and_holds_up_no_report(world, people):
    group = world.game(*people, options="rounds=2")
    failure = 502, {"ok": False, "error_code": 502, "description": "Bad Gateway"}
    world.wire.intercept = lambda method, _: method == "deleteMessages" and failure
    world.play(*people)
    world.wait(60)
    assert "Game over" in group.last_text and group.turns_told
    world.wire.intercept = None
    world.wait(400)
    assert ", turn " not in group.transcript


def test_after_an_upgrade_to_a_supergroup_no_id_of_the_old_chat_is_deleted(world, people):
    world.pace = 5
    group = world.game(*people, options="rounds=1", kind="group")
    world.play(*people, until=lambda: group.stage.turn_number == 6)
    people[0].does("migrate", group)
    group.chat.bot_status = "administrator"
    for number in range(8):
        people[1].says(f"chat {number}", group)
    world.play(*people)
    world.wait(400)
    assert sum(message.text.startswith("chat") for message in group.chat.messages) == 8
    assert ", turn " not in group.transcript


def test_a_hand_shows_everyones_ducks_but_not_to_a_listener(world, people):
    alice, bob, _ = people
    bob.says("/reader on")
    group = world.game(*people)
    world.play(*people, until=lambda: group.stage.turn_number == 6)
    ducks = {seat.player: seat.total for seat in group.stage.seats}
    line = next(x for x in visible(alice.prompt.text).splitlines() if x.startswith("Ducks:"))
    assert f"you {ducks[alice.id]}" in line and f"Bob {ducks[bob.id]}" in line
    assert "Ducks:" not in bob.transcript


@pytest.mark.parametrize("board", ["picture", "text"])
def test_a_win_has_its_picture_for_those_who_want_pictures(world, people, board):
    alice, bob, celia = people
    bob.says("/reader on")
    celia.says("/options pictures=off")
    world.invited(*people, options=f"rounds=1 board={board}")
    alice.says("/begin")
    world.play(*people)
    world.wait(5)
    assert [bool(person.last_message.photo) for person in people] == [board == "picture", 0, 0]
