"""Screen-reader mode, in full and in brief."""

import re
from random import Random

import pytest

from engine.cards import ducks_in
from engine.table.state import Game
from tests.world import World, visible

# Arabic says one and two with no numeral.
COUNTS = {"كرت واحد": "1", "بطة واحدة": "1", "كرتان": "2", "بطتان": "2"}
ROWS = {"en": r"^Row (?:ends|\d): (.*)", "ar": r"^(?:نهايات الصفوف|الصف \d): (.*)"}
HAND = {"en": r"^Hand: (.*)", "ar": r"^كروتك: (.*)"}


def numbers_after(pattern, text):
    found = " ".join(re.findall(pattern, text, re.MULTILINE))
    for words, number in COUNTS.items():
        found = found.replace(words, number)
    return list(map(int, re.findall(r"\d+", found)))


def heard_since(person, count):
    return [visible(message.text) for message in person.messages[count:]]


def until_a_row_is_chosen_by(world, group, people, wanted):
    """Whoever is wanted plays low, and the others high."""
    while group.stage.chooser != wanted.id:
        mover = next(person for person in people if person.id in group.stage.awaited)
        mover.moves(mover.choices[0 if mover is wanted else -1])


@pytest.mark.parametrize("language", ROWS)
@pytest.mark.parametrize("players", [2, 10])
def test_brief_messages_alone_give_all_that_a_pick_depends_on(language, players):
    rng, checked = Random(players), {"card": 0, "row": 0}
    with World(judge=None) as world:
        people = {p.id: p for p in world.people(*"ABCDEFGHIJ"[:players], language=language)}
        for person in people.values():
            person.says("/reader brief")
        group = world.game(*people.values(), options="rounds=2 board=text timer=off")
        while isinstance(game := group.stage, Game):
            person = people[game.awaited[0]]
            rows = [n for row in game.round.rows for n in (row[-1], len(row), ducks_in(row))]
            held = set(game.hand_of(person.id)) - set(game.picks if game.chooser else ())
            assert numbers_after(ROWS[language], person.last_text) == rows
            assert numbers_after(HAND[language], person.last_text) == sorted(held)
            checked["row" if game.chooser else "card"] += 1
            person.moves(
                rng.randint(1, 4) if game.chooser else rng.choice(sorted(held)), typed=True
            )
    assert checked["card"] == 18 * players and checked["row"] > 0


def test_anothers_choice_of_a_row_is_mentioned_only_if_it_takes_long(world, people):
    alice, bob, _ = people
    alice.says("/reader brief")
    group = world.game(*people, options="timer=1h")
    until_a_row_is_chosen_by(world, group, people, bob)
    count = len(alice.messages)
    world.wait(9)
    assert heard_since(alice, count) == []
    world.wait(3)
    assert "Waiting for Bob" in alice.last_text and len(alice.messages) == count + 1


def test_a_brief_message_names_its_table_only_for_someone_who_sits_at_several(world, people):
    alice, bob, celia = people
    alice.says("/reader brief")
    first = world.game(alice, bob, options="timer=off", title="Monday")
    assert "Monday" not in alice.last_text
    second = world.game(alice, celia, options="timer=off", title="Tuesday")
    assert alice.last_text.startswith("Tuesday")
    alice.says("/skip", first)
    assert alice.last_text.startswith("Monday")
    alice.says("/stop", second)
    alice.says("/who")
    alice.says("/stop", first)
    world.wait(60)
    world.game(alice, bob, title="Friday")
    assert "Friday" not in alice.last_text


@pytest.mark.parametrize("key", ["/last", "l", "L", "م", "Last turn"])
def test_the_last_turn_can_be_heard_whole(world, people, key):
    alice = people[0]
    alice.says("/reader brief")
    group = world.game(*people)
    world.play(*people, until=lambda: group.stage.turn_number > 1)
    alice.says(key)
    assert "Bob" in alice.last_text and "Celia" in alice.last_text
    assert set(group.stage.round.turns[0].cards) <= set(numbers_after(".*", alice.last_text))


def test_a_brief_rounds_end_is_the_place_and_the_leader(world, people):
    for person in people:
        person.says("/reader brief")
    group = world.game(*people, options="rounds=2")
    world.play(*people, until=lambda: group.stage.round_number == 2)
    totals = [seat.total for seat in group.stage.seats]
    for person, total in zip(people, totals, strict=True):
        place = 1 + sum(other < total for other in totals)
        assert f"Your place: {place} of 3, {total} duck" in person.last_text
        leads_alone = place == 1 and totals.count(total) == 1
        assert ("Leading: " in person.last_text) != leads_alone


def test_full_mode_says_once_a_game_that_a_card_can_change_and_offers_brief_once_ever(
    world, people
):
    alice = people[0]
    alice.says("/reader")
    for games in (1, 2):
        world.game(*people, options="rounds=2")
        world.play(*people)
        assert alice.transcript.count("You can change your card") == games
        assert sum("Brief mode" in message.labels for message in alice.messages[2:]) == 1
    assert re.search(r"Row 1: [\d, ]+ \(\d cards?, \d+ ducks?\)", alice.transcript)


def test_full_mode_repeats_the_ducks_only_when_they_change_and_the_instruction_only_if_asked(world):
    alice, said = world.person("Alice"), []
    alice.says("/reader")
    alice.says("/new easy")
    while alice.stage.round_number == 1:
        if not alice.must_take_row:
            assert ("Tap a card" in alice.last_text) == (alice.stage.turn_number == 1)
            said.append(("You have" in alice.last_text, ", you take row" in alice.last_text))
            alice.says("h")
            assert ("You have" in alice.last_text) == (alice.stage.turn_number > 1)
            assert "Tap a card" in alice.last_text
        alice.moves(alice.choices[-1])
    assert said[0] == (False, False) and set(said[1:]) == {(True, True), (False, False)}


def test_the_mode_changes_in_mid_game_and_is_forgotten_with_the_rest(world, people):
    alice = people[0]
    world.game(*people)
    alice.says("/reader brief")
    assert "Row ends" in alice.last_text
    alice.says("/reader on")
    assert "Your hand" in alice.last_text and "Row ends" not in alice.last_text
    alice.says("/reader brief")
    alice.says("/forget yes")
    alice.says("/new easy")
    assert "Row ends" not in alice.last_text and alice.last_message.photo


def test_a_brief_game_opens_with_its_goal_and_clock_and_a_pick_names_one_table_of_two(
    world, people
):
    alice, bob, celia = people
    alice.says("/reader brief")
    monday = world.game(alice, bob, options="limit=20 timer=10m", title="Monday")
    assert "Out at 20. Time for each move: 10 minutes." in alice.last_text
    tuesday = world.game(alice, celia, title="Tuesday")
    card = max(set(monday.stage.hand_of(alice.id)) - set(tuesday.stage.hand_of(alice.id)))
    alice.says(str(card))
    assert alice.last_text == f"Monday\nPicked {card}."


def test_after_a_round_the_last_turn_brings_the_ninth_too(world, people):
    group = world.game(*people, options="rounds=2")
    world.play(*people, until=lambda: group.stage.round_number == 2)
    people[0].says("L")
    *_, ninth, tenth = world.stored(group).table.last_round.round.turns
    told = numbers_after(r"^(\d+),", people[0].last_text)
    assert told == [*sorted(ninth.cards), *sorted(tenth.cards)]
