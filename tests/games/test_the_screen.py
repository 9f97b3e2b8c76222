"""What stands on a player's screen is true, and what they need to know is said."""

import re

import pytest

from engine.cards import ducks_in
from engine.table.views import view_of
from tests.games.test_many_players import seated_at, split_game
from tests.games.test_seasons import in_season, quick_game
from tests.world import visible


def until_a_row_is_asked(world, group, people, *, typed=False):
    """Returns the chooser, and the first of the others to have picked."""
    world.play(*people, typed=typed, until=lambda: group.stage.chooser)
    chooser = next(person for person in people if person.id == group.stage.chooser)
    return chooser, next(person for person in people if person is not chooser)


@pytest.mark.parametrize("board", ["picture", "text"])
def test_a_slow_choice_of_a_row_is_shown_on_the_hands_of_those_who_wait(world, people, board):
    group = world.game(*people, options=f"board={board}")
    chooser, first = until_a_row_is_asked(world, group, people)
    picks, heard = group.stage.picks, [len(person.messages) for person in people]
    assert "Waiting for:" not in first.last_text
    world.wait(9)
    assert "to choose a row" not in first.last_text
    world.wait(2)
    for person in (other for other in people if other is not chooser):
        assert f"Waiting for {chooser.name} to choose a row." in person.last_text
        assert all(f"\n{card}, " in person.last_text for card in picks)
        assert "You can change" not in person.last_text and not person.last_message.buttons
    assert [len(person.messages) for person in people] == heard
    chooser.moves()
    assert all(person.is_asked for person in people) and "Still to be" not in first.last_text


def test_whoever_typed_their_card_gets_it_as_a_message(world, people):
    group = world.game(*people)
    chooser, first = until_a_row_is_asked(world, group, people, typed=True)
    world.wait(11)
    assert f"Waiting for {chooser.name} to choose a row." in first.last_text


def test_a_quick_choice_costs_no_edit_and_a_crowded_bot_sheds_them(world, people, monkeypatch):
    group = world.game(*people)
    chooser, first = until_a_row_is_asked(world, group, people)
    monkeypatch.setattr(type(world.bot.allowance), "is_short", True)
    world.wait(30)
    assert "to choose a row" not in first.transcript
    monkeypatch.undo()
    chooser.moves()
    until_a_row_is_asked(world, group, people)[0].moves()
    world.wait(11)
    assert not any("Waiting for " in person.transcript for person in people)


@pytest.mark.parametrize("mode", ["brief", "on"])
def test_nobody_is_told_to_wait_for_a_computer_to_choose_a_row(world, mode):
    alice, tenth_turn_choices = world.person("Alice"), 0
    alice.says(f"/reader {mode}")
    while not tenth_turn_choices:
        alice.says("/new hard quick board=text")
        world.play(alice)
        alice.says("/last")
        tenth_turn_choices += "(computer): too low" in alice.last_text.partition("Turn 10")[2]
    assert tenth_turn_choices and "to choose a row" not in alice.transcript


def test_with_both_sides_the_scores_keep_up_with_the_rows_in_mid_turn(world):
    people = world.people(*"ABCDEF")
    group, checked = world.game(*people, options="sides=both rounds=20 board=text"), []

    def in_mid_turn_after_a_take():
        game = view_of(world.stored(group).table).game
        if not game.chooser:
            return False
        on_table = [*(card for row in game.rows for card in row), *(c for _, c in game.revealed)]
        seen = {*group.stage.round.seen, *group.stage.picks}
        checked[:] = [ducks_in(seen.difference(on_table))]
        return checked[0] > sum(group.stage.round.ducks)

    world.play(*people, until=in_mid_turn_after_a_take)
    people[0].says("S")
    assert sum(map(int, re.findall(r"(\d+) this round", people[0].last_text))) == checked[0]


def test_last_says_which_card_the_computer_picked(world, people):
    group = world.game(*people)
    world.play(*people[:2])
    while group.stage.turn_number == 1:
        world.wait(91)
        world.play(*people[:2], until=lambda: group.stage.turn_number > 1)
    people[0].says("/last")
    assert "Celia (auto)" in people[0].last_text and "Bob (auto)" not in people[0].last_text


@pytest.mark.parametrize(
    ("helpers", "label", "hints"),
    [
        ("off", "No card lists and no hints", False),
        ("cards", "Players can list cards and get hints", True),
    ],
)
def test_alone_the_help_that_is_named_is_the_help_that_is_given(world, helpers, label, hints):
    alice = world.person("Alice")
    alice.says(f"/new helpers={helpers}")
    alice.says("/options")
    assert label in alice.last_text
    alice.says("/begin easy")
    assert ("Hint" in alice.prompt.labels) == hints
    alice.says("/hint")
    assert ("no hints" in alice.last_text) != hints


@pytest.mark.parametrize("mode", ["off", "brief"])
def test_a_deal_names_each_rule_that_is_not_the_plain_one(world, mode):
    alice = world.person("Alice")
    alice.says(f"/reader {mode}")
    alice.says("/new easy")
    assert "both sides" not in alice.last_text and "never dealt" not in alice.last_text
    for words in ("/stop", "/new easy sides=both advanced=off", "/stop", "/new easy"):
        alice.says(words)
    assert "Rows grow on both sides" in alice.last_text and "some never dealt" in alice.last_text


def test_so_does_a_groups(world, people):
    assert "Rows grow on both sides" in world.game(*people, options="sides=both").last_text


def test_the_group_hears_when_one_of_its_tables_pauses_and_when_it_goes_on(world):
    people, group = split_game(world, 11, "timer=off")
    host, table = people[0], 3 - seated_at(people[0])
    absent = [person for person in people if seated_at(person) == table]
    for person in absent:
        person.does("block")
    paused = f"Table {table} is paused, since everyone there is away."
    assert paused in group.last_text
    host.says("/resume", group)
    assert group.transcript.count(paused) == 2 and "not paused" not in group.transcript
    absent[0].does("unblock")
    absent[0].says("/hand")
    assert group.last_text == f"Table {table} goes on."
    host.says("/resume", group)
    assert "not paused" in group.last_text


@pytest.fixture
def friends(world, people):
    """The link of a table that is in its first game, with Celia outside."""
    alice, bob, _ = people
    link = world.invited(alice, bob, options="rounds=1 board=text")
    alice.says("/begin")
    return link


def test_between_games_a_link_still_lets_a_friend_in(world, people, friends):
    alice, bob, celia = people
    world.play(alice, bob)
    celia.does("follow", friends)
    assert "between games" in celia.last_text and "Ask for" not in celia.last_text
    bob.says("/again")
    assert celia.last_text.startswith("Alice's table\n") and "another game" in celia.last_text
    celia.says("yes")
    assert "Celia has joined" in bob.last_text and "Bob's table" not in bob.transcript
    alice.says("No")
    assert "Alice will not play this time." in bob.last_text
    bob.says("/begin")
    assert bob.last_text.startswith("Alice's table")


def test_a_watcher_is_told_of_the_rematch(world, people, friends):
    alice, bob, celia = people
    celia.does("follow", friends)
    celia.says("/watch")
    world.play(alice, bob)
    alice.says("/again")
    assert "asks for another game" in celia.last_text


@pytest.mark.parametrize(("hours", "word"), [(23, "You have a seat"), (25, "has lapsed")])
def test_a_latecomer_hears_how_long_their_seat_is_kept_and_when_it_lapses(
    world, people, friends, hours, word
):
    alice, bob, celia = people
    celia.does("follow", friends)
    celia.says("/join")
    world.play(alice, bob)
    assert "kept for a day" in celia.last_text
    world.wait(hours * 3600)
    alice.says("/again")
    assert word in celia.last_text
    celia.says("/join")
    alice.says("/begin")
    assert celia.is_asked


def test_where_the_bot_may_not_post_the_host_is_told_once_and_answers_come_privately(world, people):
    alice, bob, _ = people
    group = world.group(*people)
    group.chat.bot_may_post = False
    alice.says("/new", group)
    bob.says("/join", group)
    world.wait(600)
    assert alice.transcript.count("I cannot post in the group") == 1
    bob.says("/who", group)
    assert "Players: 2" in bob.last_text


@pytest.mark.parametrize("command", ["/results", "/record"])
def test_where_it_may_not_send_files_they_go_privately_and_the_group_is_told(
    world, people, command
):
    alice, bob, _ = people
    stranger = world.person("Stranger", started=False)
    group = in_season(world, alice, bob, stranger)
    quick_game(world, group, alice, bob)
    world.wait(60)
    group.chat.bot_may_post_documents = False
    bob.says(command, group)
    assert bob.last_message.document and "it is in our private chat" in group.last_text
    stranger.says(command, group)
    assert "Ask me privately" in group.last_text


def test_a_long_answer_stays_in_its_topic(world):
    people = world.people(*(f"Player number {letter}" for letter in "ABCDEF"))
    alice = people[0]
    alice.chat.topics[7] = "open"
    alice.says("/start", topic=7)
    group = world.game(*people)
    for chat in (alice, group):
        heard = len(alice.messages)
        alice.taps("Scores", chat)
        assert [message.topic for message in alice.messages[heard:]] == [7]


@pytest.mark.parametrize("start", ["/begin", "its time"])
def test_a_deal_in_ones_group_ends_ones_search(world, people, start):
    alice, bob, celia = people
    bob.says("/find")
    group = world.lobby(alice, bob, options="" if start == "/begin" else "start=20")
    alice.says("/begin", group) if start == "/begin" else world.wait(20)
    assert "dealt at another table" in bob.transcript and "stopped looking" in bob.transcript
    celia.says("/find")
    world.wait(70)
    assert "Public table, round" not in bob.transcript


def test_whoever_searches_from_a_timed_table_is_warned(world, people):
    alice, bob, celia = people
    world.game(alice, bob)
    for person in (bob, celia):
        person.says("/find")
    assert "seat at a timed table: Friday Games" in bob.transcript
    assert "timed table" not in celia.transcript


@pytest.mark.parametrize("yes", ["yes", "Yes!", "نعم", "oui", "Sí", "да", "بله", "sim"])
def test_yes_answers_the_question_of_forget_in_any_language(world, yes):
    alice = world.person("Alice")
    alice.says("/forget")
    alice.says(yes)
    assert "have been erased" in alice.last_text


@pytest.mark.parametrize("between", ["no", "/help", "a long wait", "an earlier yes"])
def test_but_only_while_it_is_the_question(world, between):
    alice = world.person("Alice")
    yes = alice.account.say("yes") if between == "an earlier yes" else None
    alice.says("/forget")
    if between == "a long wait":
        world.wait(601)
    elif not yes:
        alice.says(between)
    world.post(yes or alice.account.say("yes"))
    assert "What did you mean?" in alice.last_text and "been erased" not in alice.transcript


def test_with_two_questions_open_yes_erases_nothing(world, people, friends):
    alice, bob, _ = people
    world.play(alice, bob)
    bob.says("/forget")
    alice.says("/again")
    bob.says("yes")
    assert "Which do you mean?" in bob.last_text and "/join" in bob.last_text


@pytest.mark.parametrize(("answer", "word"), [("yes", "was stopped"), ("no", "Very well.")])
def test_yes_or_no_answers_whether_to_stop(world, people, friends, answer, word):
    people[0].says("/stop")
    people[0].says(answer)
    assert word in people[0].last_text


def test_yes_takes_up_the_offer_of_brief_mode(world):
    alice = world.person("Alice")
    alice.says("/reader")
    alice.says("/new easy quick")
    world.play(alice)
    alice.says("yes")
    assert "Brief mode is on" in visible(alice.last_text)


@pytest.mark.parametrize("mode", ["off", "on", "brief"])
def test_a_draft_names_the_rule_that_its_cards_will_be_played_under(world, mode):
    alice = world.person("Alice")
    for words in (f"/reader {mode}", "/new easy sides=both draft=on", "/stop 1"):
        alice.says(words)
    count = len(alice.messages)
    alice.says("/new easy")
    assert any("Rows grow on both sides" in message.text for message in alice.messages[count:])
