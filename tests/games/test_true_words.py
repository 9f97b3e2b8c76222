"""Messages that could mislead, and do not."""

import re

import pytest

from engine.computer.position import Level
from engine.players import level_of
from engine.table.events import GameEnded, Standing, Tally
from handlers.messages.speech.voice import Voice, plain
from handlers.messages.table import average, game_summary
from handlers.stored.stored_table import TABLES, Person


def ticks(person):
    labels = (label for message in person.messages for label in message.labels)
    return [int(label.split()[1]) for label in labels if label.startswith("✓")]


def test_the_tick_follows_the_pick_however_it_is_changed(world, people):
    alice = people[0]
    group = world.game(*people, options="timer=1h")
    world.play(*people, until=lambda: group.stage.turn_number > 1)
    hand, (first, second, third, fourth, *_) = alice.prompt, alice.choices
    alice.moves(first)
    story, old = hand.text.rpartition("\n\n")[0], ticks(alice)[:-1]
    world.wait(60)
    people[1].moves()
    for card in (second, third):
        alice.says(str(card))
        assert ticks(alice) == [*old, card] and f"You picked {card}." in hand.text
    assert hand.text.startswith(story)
    alice.says("/hand")
    alice.taps(fourth)
    assert ticks(alice) == [*old, fourth]
    assert world.run(world.store.read(TABLES.key(group.home))).format == TABLES.newest_format


def test_a_host_whom_start_only_seats_is_told_to_start(world, people):
    sam = world.person("Sam", started=False)
    group = world.group(*people, sam)
    sam.says("/new", group)
    people[0].says("/join", group)
    sam.does("follow", sam.taps("Start", group).url)
    assert "has not begun" in sam.last_text
    sam.taps("Start")
    assert sam.is_asked


def test_a_computers_pick_that_is_too_low_is_explained_once(world, people):
    group = world.game(*people)
    while not (game := group.stage).chooser:
        if game.halt:
            people[0].says("I am here")
        else:
            world.wait(game.prompt.deadline - world.now)
    chooser = next(person for person in people if person.id == game.chooser)
    assert "did not pick in time" in chooser.last_text and "is too low" in chooser.last_text
    chooser.moves()
    assert "did not pick" not in chooser.last_text


def test_a_busy_group_that_heard_someone_is_away_hears_that_they_are_back(world, people):
    group = world.game(*people, options="reports=round")
    people[2].does("block")
    people[2].does("unblock")
    people[2].says("/start")
    assert "Celia is away" in group.transcript and "Celia is back" in group.last_text


def test_the_standings_say_why_more_ducks_can_rank_higher():
    voice = Voice("Bot", people={n: Person(name) for n, name in enumerate("ABCD", 1)})
    standings = (
        Standing(1, 1, 40, Tally(4, 40, 1)),
        Standing(2, 2, 81, Tally(4, 81, 1)),
        Standing(3, 3, 50, Tally(3, 30, 1), left=True),
        Standing(4, 4, 68, Tally(3, 68, 1)),
    )
    assert plain(game_summary(voice, GameEnded(1, standings, None))).splitlines()[1:] == [
        "1. A: 40 ducks, 10 a round",
        "2. B: 81 ducks, 20.3 a round",
        "3. C: 50 ducks (left in round 4)",
        "4. D: 68 ducks, 22.7 a round (out after round 3)",
    ]
    assert [Voice("").decimal(average(ducks, 4)) for ducks in (79, 81, 0)] == ["19.8", "20.3", "0"]


def test_a_private_stop_says_what_it_will_do(world, people):
    world.game(*people)
    people[0].says("/stop")
    assert "ends it for everyone" in people[0].last_text


def test_someone_dropped_for_absence_is_told_why(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="rounds=3")
    world.pace = 20
    while celia.id in [seat.player for seat in group.stage.contenders]:
        world.play(alice, bob, until=lambda: group.stage.round_number == 3)
        world.wait(30)
    assert "away for a whole round" in celia.last_text and "Celia was away" in group.transcript


def test_a_notices_join_works_after_the_deal_and_says_what_to_do_after_the_game(world, people):
    alice, bob, celia = people
    group = world.group(*people)
    celia.says("/notify", group)
    alice.says("/new", group)
    notice = celia.last_message
    bob.says("/join", group)
    alice.says("/begin", group)
    celia.taps("Join", on=notice)
    assert "next game" in celia.last_text
    celia.says("/leave")
    alice.says("/stop", group)
    assert "/new@" in celia.taps("Join", on=notice).text


def test_at_five_tables_none_is_left_out(world, people):
    alice, bob, _ = people
    titles = [f"Club {letter}" for letter in "ABCDE"]
    for title in titles:
        world.game(alice, bob, title=title, options="timer=off")
    world.pace = 6
    for words in ("/rows", "/options", "/hand"):
        heard = len(alice.messages)
        alice.says(words)
        said = "\n".join(message.text for message in alice.messages[heard:])
        assert all(title in said for title in titles), words
    title, command = re.search(r"(Club .): (/hand \d)", said).groups()
    alice.says(command)
    assert alice.last_text.startswith(title) and len(alice.choices) == 10


def test_the_ducks_of_an_empty_hand(world, people):
    group = world.game(*people, options="rounds=20")
    while group.stage.turn_number < 10:
        person = next(person for person in people if person.is_asked)
        person.moves(person.choices[-1])
    people[0].says("c")
    assert "no cards left" in people[0].last_text


def test_a_rematch_seats_the_same_computer_players(world, people):
    alice, bob, _ = people
    group = world.lobby(alice, bob, options="rounds=1")
    for level in ("hard", "easy"):
        alice.says(f"/bot {level}", group)
    computers = group.stage.players[2:]
    alice.says("/begin", group)
    world.play(alice, bob)
    world.wait(60)
    bob.taps("Play again", group)
    assert group.stage.players == (bob.id, *computers)


@pytest.mark.parametrize(("button", "level"), [("Start", Level.EASY), ("Normal", Level.NORMAL)])
def test_a_rematch_alone_is_at_the_same_level_unless_another_is_chosen(world, button, level):
    alice = world.person("Alice")
    alice.says("/new rounds=1")
    alice.taps("Easy")
    world.play(alice)
    alice.taps("Play again")
    alice.taps(button)
    assert [level_of(seat.player) for seat in alice.stage.seats] == [None, *[level] * 3]


def test_a_listener_hears_that_a_rival_has_left_without_their_hand_again(world, people):
    alice, bob, celia = people
    bob.says("/reader")
    world.game(*people)
    heard = len(alice.messages)
    celia.says("/leave")
    assert (
        bob.last_text == "Friday Games\n\nCelia has left the game." and len(alice.messages) == heard
    )
