"""Both sides, the draft, and the coach, as players meet them."""

import json
import re

import pytest
from msgspec.structs import replace

from engine.record import replay_record
from handlers.stored.stored_table import TABLES
from tests.engine.notation import read


def lay(world, group, rows, hands):
    def laid(stored):
        game = stored.table.stage
        game = replace(game, round=replace(game.round, rows=read(rows), hands=read(hands)))
        return replace(stored, table=replace(stored.table, stage=game))

    world.run(TABLES.update(world.bot, str(group.home), laid))


def cards_left(person):
    return [int(label) for label in person.last_message.labels if label.isdecimal()]


@pytest.mark.parametrize(("language", "mode"), [("en", "off"), ("ar", "on"), ("en", "brief")])
@pytest.mark.parametrize("typed", [False, True])
def test_a_whole_game_with_both_variants(world, language, mode, typed):
    alice, bob = world.people("Alice", "Bob", language=language)
    alice.says(f"/reader {mode}")
    group = world.lobby(alice, bob, options="sides=both draft=on rounds=2")
    alice.says("/bot normal", group)
    alice.says("/begin", group)
    world.play(alice, bob, typed=typed)
    assert world.stored(group).table.result and "(auto)" not in group.transcript
    bob.says("/record")
    content = bob.last_message.document.content
    assert json.loads(content)["sides"] == "both" and not replay_record(content).corrected


def test_choices_in_mid_turn_show_the_rows_as_they_stand(world):
    alice, bob, celia = people = world.people("Alice", "Bob", "Celia")
    celia.says("/reader brief")
    group = world.game(*people, options="sides=both advanced=off")
    lay(world, group, "10 | 20 | 30 | 40", "8 80 81 | 15 82 83 | 35 84 85")
    for person, card in zip(people, (8, 15, 35), strict=True):
        person.says(str(card))
    assert "Row 1: 8, 10" in bob.last_text and "Row 1: 8, 10" in group.last_text
    assert "equally near rows 1 and 2" in bob.last_text and bob.choices == [1, 2]
    assert bob.last_message.labels[:2] == ["Row 1, costs 0 ducks", "Row 2, costs 0 ducks"]
    bob.says("take 3")
    assert "only to one of the two rows" in bob.last_text
    bob.says("Row 2, costs 0 ducks")
    assert "Row 2: 15 to 20, 2 cards, 5 ducks." in celia.last_text and celia.choices == [3, 4]
    world.wait(91)
    assert "where it cost least" in celia.last_text and "went right of row 3" in celia.last_text
    assert "8, Alice: row 1, on the left\n15, Bob: row 2, on the left" in group.last_text
    alice.says("/rules")
    assert "The 58 then goes left of the 67" in alice.last_text


def test_a_draft_takes_wish_lists_and_tells_the_group_once(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob, options="draft=on helpers=off")
    told = len(group.messages)
    assert cards_left(alice) == list(range(1, 25)) and "It is your take" in alice.last_text
    bob.says("5, 6, 7 8")
    assert "Your wish list: 5, 6, 7, 8." in bob.last_text
    alice.taps(6)
    assert "Latest takes: Bob: 5." in alice.last_text and not {5, 6} & set(cards_left(alice))
    alice.says("5")
    assert "not among those left" in alice.last_text
    alice.says("8 9")
    assert group.stage.hand_of(bob.id) == (5, 7)
    bob.says("/cards")
    assert bob.last_text.startswith("Alice: 6, 8, 9\nYou: 5, 7")
    alice.taps("Finish my draft")
    assert len(group.messages) == told
    bob.says("/auto")
    assert len(group.messages) == told + 1 and re.search(r"\nBob: (\d+, ){9}\d+\n", group.last_text)
    assert {6, 8, 9} <= set(alice.choices) and len(alice.choices) == 10
    alice.moves()
    bob.taps("Who holds what")
    assert bob.account.last_tap.text.count(",") == 18


def test_a_missed_take_is_a_miss_and_the_first_take_moves_on_each_round(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob, options="draft=on rounds=2")
    bob.says("/auto")
    world.wait(91)
    assert "so the computer took" in alice.last_text
    world.wait(91)
    assert "Alice is away" in group.transcript
    alice.says("hello")
    world.play(alice, bob, until=lambda: group.stage.round_number == 2)
    assert group.stage.awaited == (bob.id,) and "It is your take" in bob.last_text
    old = next(message for message in bob.messages if "draft" in message.text)
    assert "Too late" in bob.taps(1, on=old).text


def test_a_draft_seats_six_and_needs_advanced_mode(world):
    people = world.people(*"ABCDEFG")
    group = world.lobby(*people, options="advanced=off")
    people[0].says("/options draft=on advanced=off", group)
    assert "needs advanced mode" in group.last_text
    people[0].says("/options draft=on", group)
    assert group.stage.options.advanced and "waiting list" in people[6].last_text


def test_a_review_comes_by_a_wake_up_and_stats_show_progress(world):
    alice = world.person("Alice")
    alice.says("/review")
    assert "none that you played in" in alice.last_text
    for _ in range(4):
        alice.says("/new easy quick")
        world.play(alice)
    heard = len(alice.messages)
    tap = alice.account.tap(alice.last_message, alice.last_message.buttons[1])
    assert world.run(world.respond(tap[0])) == 200 and len(alice.messages) == heard
    world.wait(0)
    first = alice.last_text
    assert re.search(r"turn \d\nYou played \d+\.\n\n(Row.*\n){4}\nYour hand: ", first)
    alice.says("review")
    assert "too fast" in alice.last_text
    world.wait(10)
    alice.says("review")
    assert alice.last_text == first
    alice.says("/stats")
    wins = alice.transcript.count("You win!")
    assert f"Against easy: ahead in {wins} of 4" in alice.last_text
    ducks = list(map(int, re.findall(r"\d\. You: (\d+)", alice.transcript)))
    assert (
        f"{sum(ducks[2:]) / 2:g} in your last 2 games, from {sum(ducks[:2]) / 2:g}."
        in alice.last_text
    )


def test_outside_a_draft_several_numbers_play_nothing(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob)
    alice.says("{} {}".format(*alice.choices))
    assert "What did you mean" in alice.last_text and not group.stage.picks


@pytest.mark.parametrize("options", ["", "sides=both"])
def test_a_review_finds_no_mistake_in_what_hints_advised(world, options):
    alice = world.person("Alice")
    alice.says(f"/new hard quick {options}")
    while alice.choices:
        alice.says("/hint")
        row, move = re.match(r"Try (row )?(\d+)", alice.last_text).groups()
        alice.says(f"take {move}" if row else move)
        world.wait(5)
        if "Play again" in alice.last_message.labels:
            break
    alice.says("/review")
    assert "Well played!" in alice.last_text


def test_a_review_is_of_the_round_that_ended_last(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob, options="rounds=2 timer=off")
    world.play(alice, bob, until=lambda: group.stage.round_number == 2)
    world.wait(60)
    alice.says("/new easy quick")
    world.play(alice, until=lambda: "Play again" in alice.last_message.labels)
    world.wait(60)
    bob.moves()
    alice.says("/review")
    assert alice.last_text.startswith("Against the computer\nYour round")


def test_at_two_drafts_nothing_is_guessed(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    first, second = (world.game(alice, other, options="draft=on") for other in (bob, celia))
    alice.says("7 8 9")
    assert re.findall("/.*", alice.last_text) == [f"/draft 7 8 9 table={n}" for n in (1, 2)]
    alice.says("/draft 7 8 9 table=2")
    assert (first.stage.hand_of(alice.id), second.stage.hand_of(alice.id)) == ((), (7,))
    alice.says("/auto")
    assert "At which table?" in alice.last_text
    alice.says("/auto 2")
    alice.says("/auto")
    assert all(group.stage.contender(alice.id).delegates for group in (first, second))


def test_a_card_and_its_table_are_not_taken_for_a_wish_list(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    plain, drafting = world.game(alice, bob), world.game(alice, celia, options="draft=on")
    card = plain.stage.hand_of(alice.id)[0]
    alice.says(f"{card} 1")
    assert f"/play {card} 1" in alice.last_text and not drafting.stage.hand_of(alice.id)


def test_a_pick_typed_in_the_last_round_is_no_take_in_the_next(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob, options="draft=on rounds=2")
    (late,) = bob.account.say("23")
    world.wait(2)
    world.play(alice, bob, until=lambda: group.stage.round_number == 2)
    world.run(world.respond(late))
    assert "Too late" in bob.last_text and not group.stage.hand_of(bob.id)
