"""The picture over a hand, deadlines as dates, and a fast table's reports."""

import pytest

import handlers.picture

REJECTED = 400, {"ok": False, "description": "Bad Request: IMAGE_PROCESS_FAILED"}


def pictures_sent(world):
    """Whether each was an upload."""
    calls = (call for call in world.telegram.calls if call.method == "sendPhoto")
    return [not isinstance(call.parameters["photo"], str) for call in calls]


def test_a_turns_picture_is_uploaded_once_and_stands_over_each_sighted_hand(world, people):
    alice, bob, celia = people
    celia.says("/reader")
    group = world.game(*people)
    world.telegram.calls.clear()
    world.play(*people, until=lambda: group.stage.turn_number > 3)
    assert sum(pictures_sent(world)) == 3
    assert alice.prompt.photo and alice.prompt.photo == bob.prompt.photo == group.last_message.photo
    assert "Row 4" in alice.prompt.text and not any(message.photo for message in celia.messages)


def test_a_game_alone_has_pictures_unless_its_board_is_text(world):
    alice, bob = world.people("Alice", "Bob")
    alice.says("/new easy")
    bob.says("/new easy board=text")
    assert alice.prompt.photo and not bob.prompt.photo


@pytest.mark.parametrize("fault", ["drawing", "sending"])
def test_the_hand_arrives_though_its_picture_fails(world, people, monkeypatch, fault):
    if fault == "drawing":
        world.expects_errors = True
        monkeypatch.setattr(handlers.picture, "draw_table", None)
    else:
        world.wire.intercept = lambda method, _: REJECTED if method == "sendPhoto" else None
    group = world.game(*people)
    world.play(*people, until=lambda: group.stage.turn_number > 2)
    assert group.stage.turn_number == 3 and not people[0].prompt.photo


def test_a_hand_too_long_for_a_caption_comes_as_text(world):
    people = world.people(*(f"{letter}{'o' * 40}" for letter in "ABCDEFGHIJ"))
    group = world.game(*people, options="timer=off")
    world.telegram.throttle(people[9].chat, 300)
    while group.stage.turn_number < 5:
        world.play(*people[:9], until=lambda: group.stage.turn_number > 4)
        people[0].says("/skip", group)
    world.wait(320)
    hand = people[9].last_message
    assert (
        len(hand.text) > 1024
        and "turn 5" in hand.text
        and not hand.photo
        and people[1].prompt.photo
    )


def test_one_person_turns_pictures_off_and_on_again(world, people):
    alice, bob, _ = people
    group = world.game(*people)
    alice.says("/options pictures=off")
    world.play(*people, until=lambda: group.stage.turn_number > 1)
    assert bob.prompt.photo and not alice.prompt.photo
    alice.says("/options")
    alice.taps("Turn pictures on")
    assert alice.prompt.photo


@pytest.mark.parametrize(("timer", "is_dated"), [("90", False), ("10m", True), ("2d", True)])
def test_a_distant_deadline_is_a_date_in_telegrams_time(world, people, timer, is_dated):
    world.clock_lead = 120
    group = world.game(*people, options=f"timer={timer}")
    dates = [e["unix_time"] for e in people[0].prompt.entities if e["type"] == "date_time"]
    assert dates == [group.stage.prompt.deadline] * is_dated


def test_a_fast_tables_reports_use_what_replies_leave_unused(world, people):
    group = world.game(*people, options="rounds=2")
    world.wait(60)
    world.pace = 1.2
    for turn in range(1, 10):
        world.play(*people, until=lambda turn=turn: group.stage.turn_number != turn)
        assert turn in group.turns_told


def test_the_private_end_of_a_game_leads_to_a_rematch_and_to_the_group(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="rounds=1")
    world.play(*people)
    assert bob.last_message.labels == ["Play again", "Review", "Go to the group"]
    celia.does("leave", group)
    celia.taps("Play again")
    assert group.stage is None
    for person in (bob, alice, bob):
        person.taps("Play again")
    assert group.stage.players == (bob.id, alice.id)
