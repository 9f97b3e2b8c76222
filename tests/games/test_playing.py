import re

import pytest

from tests.world import visible


def named(count):
    return ["Alice", "Bob", "Celia", "David", "Eve", "Farid", "Gus", "Hana", "Ivo", "Jo"][:count]


@pytest.mark.parametrize("count", [2, 4, 10])
def test_a_whole_game_is_told_in_full_within_the_message_budget(world, count):
    people = world.people(*named(count))
    group = world.game(*people, options="rounds=2")
    world.pace, before = 1, len(world.telegram.calls)
    world.play(*people)
    world.wait(120)
    turns = re.findall(r"Round (\d), turn (\d+)\n\d+, \w+:", group.all_told)
    assert turns == [(str(r), str(t)) for r in (1, 2) for t in range(1, 11)]
    assert "Game over" in group.last_text and all("Game over" in p.last_text for p in people)
    sent = [call for call in world.telegram.calls[before:] if call.chat_id]
    assert len(sent) <= 20 * (2 * count + 3)
    assert sum(call.chat_id == group.home for call in sent) <= 20 * 2


def test_when_all_pick_at_once_the_group_gets_at_most_twenty_a_minute(world):
    people = world.people(*named(4))
    group = world.game(*people, options="rounds=6 board=text")
    world.pace = 0
    while group.stage:
        world.play(*people)
        world.wait(1)  # The private chats have a limit too.
    world.wait(120)
    calls = [call for call in world.telegram.calls if call.method != "deleteMessages"]
    times = [call.at for call in calls if call.chat_id == group.home]
    assert len(times) > 20 and all(b - a >= 60 for a, b in zip(times, times[20:], strict=False))
    assert "Game over" in group.last_text


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_game_with_no_button_at_all(world, language):
    alice, bob = world.person("Alice", language), world.person("بدر", language, started=False)
    alice.says("/reader")
    group = world.group(alice, bob)
    alice.says("/new", group)
    bob.says("/join", group)
    bob.does("follow", re.search(r"https://\S+", group.last_text)[0])
    alice.says("Limit = ٥", group, reply_to=group.messages[1])
    alice.says("/begin", group)
    world.play(alice, bob, typed=True)
    assert world.stored(group).table.result and world.stored(group).table.last_options.limit == 5
    assert alice.account.last_tap is bob.account.last_tap is None


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_game_with_nothing_typed_after_new(world, language):
    alice, bob = world.people("Alice", "بدر", language=language)
    group = world.group(alice, bob)
    alice.says("/new", group)
    bob.does("tap", group.last_message, group.last_message.buttons[0])
    for data in (":on", ":length", ":limit=33", "begin:"):
        lobby = group.last_message
        alice.does("tap", lobby, next(b for b in lobby.buttons if data in b["callback_data"]))
    world.play(alice, bob)
    assert world.stored(group).table.result and world.stored(group).table.last_options.limit == 33


def test_a_pick_is_confirmed_in_place_and_can_be_changed(world):
    alice, bob, celia = world.people(*named(3))
    group = world.game(alice, bob, celia)
    hand, (first, second, *_) = alice.prompt, alice.choices
    alice.moves(first)
    assert f"You picked {first}" in hand.text and "Bob, Celia" in hand.text and "Row 4" in hand.text
    alice.moves(second)
    assert f"You picked {first}" not in hand.text and alice.last_message is hand
    bob.moves()
    celia.moves()
    assert f"\n{second}, Alice" in group.last_text and group.last_message.silent


def test_a_card_that_is_too_low_brings_a_row_keyboard(world):
    alice, bob = people = world.people(*named(2))
    group = world.game(alice, bob)
    world.pace = 6
    world.play(*people, until=lambda: any(person.must_take_row for person in people))
    chooser = next(person for person in people if person.must_take_row)
    assert chooser.choices == [1, 2, 3, 4]
    assert re.fullmatch(r"Row 2, \d cards?, \d+ ducks?", chooser.prompt.labels[1])
    assert f"Waiting for {chooser.name}" in group.last_text
    chooser.says("2")
    assert chooser.last_text.startswith("Row 2: ") and "take 2" in chooser.last_text
    assert group.stage.chooser == chooser.id
    chooser.says("Take 2")
    assert f"{chooser.name}: too low, takes row 2" in group.last_text


def test_typing_that_cannot_be_played_gets_a_reason_and_plays_nothing(world):
    alice, bob = world.people(*named(2))
    group = world.game(alice, bob)
    answers = {
        str(bob.choices[0]): "not in your hand",
        "9" * 200: "not in your hand",
        "1 or 2": "?",
        "take 1": "no row to choose",
        "take": "Which row?",
        f"{alice.choices[0]}{' ' * 400}x": "too long",
    }
    for text, answer in answers.items():
        alice.says(text)
        assert answer in alice.last_text, text
    alice.does("edit", alice.chat.messages[-2], str(alice.choices[0]))
    assert group.stage.picks == ()


def test_a_card_typed_before_its_turn_opened_plays_nothing(world):
    alice, bob = world.people(*named(2))
    group = world.game(alice, bob, options="advanced=off")
    late = alice.account.say(str(alice.choices[-1]))
    world.play(alice, bob, until=lambda: "turn 2" in alice.last_text)
    world.post(late)
    assert "Too late" in alice.last_text and group.stage.picks == ()


def test_a_sleeper_is_reminded_played_for_and_welcomed_back(world):
    alice, bob = world.people(*named(2))
    group = world.game(alice, bob)
    alice.moves(alice.choices[-1])
    world.wait(60)
    assert "Time is running out" in bob.last_text and "running out" not in alice.transcript
    while "is away" not in group.transcript:
        world.play(alice)
        world.wait(10)
    assert "Bob (auto)" in group.transcript
    bob.says("hello")
    assert "Welcome back" in bob.last_text and "Bob is back" in group.last_text


def test_a_slow_game_outlasts_the_queues_limit_and_the_tables_expiry(world):
    alice, bob = people = world.people(*named(2))
    group = world.game(alice, bob, options="timer=7d rounds=1")
    started, prompts = world.now, 0
    while group.stage:
        world.wait(5 * 86400)
        prompts += bob.id in group.stage.awaited
        for person in [person for person in people if person.id in group.stage.awaited]:
            person.moves()
    assert world.now - started > 40 * 86400
    assert bob.transcript.count("Time is running out") == prompts
    assert "(auto)" not in group.transcript and "Game over" in group.last_text


def test_the_picture_comes_with_the_report_and_text_comes_without_it(world, monkeypatch):
    alice, bob = world.people(*named(2))
    group = world.game(alice, bob)
    assert group.last_message.photo and "Row 4" in group.last_text
    assert not world.game(alice, bob, options="board=text").last_message.photo

    forbidding = world.lobby(alice, bob)
    forbidding.chat.bot_may_post_photos = False
    alice.says("/begin", forbidding)
    world.expects_errors = True
    monkeypatch.setattr("handlers.picture.draw_table", None)
    for chat in (forbidding, world.game(alice, bob)):
        assert not chat.last_message.photo and "Row 4" in visible(chat.last_text)
