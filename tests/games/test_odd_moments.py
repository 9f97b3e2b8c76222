"""Commands that come at an odd moment, or from an unexpected person, get a true answer."""

import pytest

from handlers.stored.stats import CAREERS


def up_to_a_row_choice(world, group, people):
    world.play(*people, until=lambda: group.stage.chooser)
    return next(person for person in people if person.id == group.stage.chooser)


def test_the_last_typed_pick_says_whom_the_table_waits_for(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob)
    lowest, other = sorted((alice, bob), key=lambda person: person.choices[0])
    lowest.moves(typed=True)
    other.moves(typed=True)
    assert group.stage.chooser == lowest.id
    assert f"Waiting for {lowest.name} to choose a row" in other.last_text


def test_a_row_taken_for_want_of_a_choice_is_explained(world, people):
    group = world.game(*people)
    chooser = up_to_a_row_choice(world, group, people)
    world.wait(91)
    assert "did not choose in time" in chooser.last_text


def test_a_host_of_several_tables_is_asked_or_obeyed_but_never_guessed_at(world, people):
    alice, bob, celia = people
    alice.says("/new")
    alice.says("/begin")
    family, office = (
        world.game(alice, bob, title="Family"),
        world.game(alice, celia, title="Office"),
    )
    alice.says("/pause", office)
    alice.says("/resume")
    assert not office.stage.halt
    bob.says("/pause")
    assert "Only the host" in bob.last_text
    alice.says("/stop")
    assert all(chat.stage for chat in (alice, family, office))
    alice.taps("Family")
    assert [bool(chat.stage) for chat in (alice, family, office)] == [True, False, True]


def test_a_private_stop_asks_before_it_ends_a_groups_game(world, people):
    alice = people[0]
    group = world.game(*people)
    alice.says("/stop")
    assert group.stage and "Stop it?" in alice.last_text
    alice.says("/stop 1")
    assert group.stage is None


def test_with_everyone_away_any_player_takes_the_game_up_again(world, people):
    alice, bob, celia = people
    for come_back in (
        lambda chat: bob.taps("I am back", chat),
        lambda chat: bob.says("/resume", chat),
    ):
        group = world.game(alice, bob)
        celia.does("join", group)
        world.wait(900)
        assert "not playing" in celia.taps("I am back", group).text
        come_back(group)
        assert (
            group.stage.awaited == (alice.id, bob.id)
            and "goes on" in alice.last_text
            and "goes on" in group.last_text
        )


def test_someone_who_blocks_the_bot_loses_their_seat_in_the_next_game(world, people):
    alice, bob, celia = people
    group = world.game(alice, bob)
    celia.does("join", group)
    celia.says("/join", group)
    celia.does("block")
    alice.says("/stop", group)
    alice.says("/new", group)
    assert group.stage.players == (alice.id,)


def test_a_seat_in_the_next_game_is_confirmed_on_arrival_and_can_be_given_up(world, people):
    alice, bob, _ = people
    group, sam = world.game(alice, bob), world.person("Sam", started=False)
    sam.does("join", group)
    sam.says("/join", group)
    sam.says("hello")
    assert "next game" in sam.last_text
    assert "already in this game" in bob.taps("Deal me in", group).text
    alice.says("/stop", group)
    sam.says("/leave")
    assert "given up" in sam.last_text and world.stored(group).table.next_up == ()


def test_a_host_who_is_not_yet_seated_is_not_dealt_out(world, people):
    sam = world.person("Sam", started=False)
    group = world.group(*people, sam)
    sam.says("/new", group)
    for person in people:
        person.says("/join", group)
    assert "Sam (host)" in group.last_text
    assert "start=join" in sam.taps("Start", group).url
    people[0].taps("Start", group)
    assert "Alice is now the host" in group.last_text


def test_two_people_who_both_ask_for_a_game_get_the_same_one(world, people):
    alice, bob, _ = people
    group = world.group(*people)
    alice.says("/new", group)
    bob.says("/again", group)
    assert group.stage.players == (alice.id, bob.id)


def test_a_tap_is_called_done_only_just_after_it_was(world, people):
    alice, bob, _ = people
    world.game(alice, bob)
    hand, (first, second, *_) = alice.prompt, alice.choices
    alice.moves(first)
    alice.moves(second, typed=True)
    theirs, card = bob.prompt, bob.choices[0]
    bob.moves(card)
    assert "Too late" in alice.taps(first, on=hand).text
    world.wait(40)
    assert "Too late" in bob.taps(card, on=theirs).text


def test_a_player_who_is_out_is_told_so_and_hears_of_a_stop(world):
    people = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.game(*people, options="limit=25")
    world.play(*people, until=lambda: len(group.stage.dealt_in) < 5)
    out = next(person for person in people if not group.stage.contender(person.id))
    out.says("7")
    assert "not playing" in out.last_text
    people[0].says("/stop", group)
    assert "stopped" in out.last_text


def test_kicking_a_rival_wins_no_rating_and_kicking_oneself_dodges_none(world, people):
    alice, bob, _ = people
    alice.says("/kick Bob", world.game(alice, bob))
    assert world.run(CAREERS.get(world.bot, alice.id)).stats.skill is None
    alice.says("/kick Alice", world.game(alice, bob))
    assert world.run(CAREERS.get(world.bot, alice.id)).stats.skill.mean < 25


def test_a_quiet_untimed_table_is_moved_on_from_the_hosts_hand(world, people):
    alice = people[0]
    group = world.game(*people, options="timer=off reports=round")
    alice.moves(alice.choices[-1])
    prompt = group.stage.prompt.number
    alice.taps("Stop waiting")
    assert group.stage.prompt.number > prompt


@pytest.mark.parametrize(
    "words", ["/set", "/join", "/kick bob", "/host bob", "/host alice", "/lobby", "/bot"]
)
def test_a_hosts_private_command_always_gets_an_answer(world, people, words):
    world.game(*people)
    heard = len(people[0].messages)
    people[0].says(words)
    assert len(people[0].messages) > heard


def test_last_nights_deserted_game_gives_way_to_a_new_one(world, people):
    alice, bob, celia = people
    group = world.game(alice, bob)
    celia.does("join", group)
    world.wait(600)
    celia.says("/new", group)
    assert "already going on" in group.last_text
    world.wait(86400)
    bob.says("/new", group)
    assert "Bob (host)" in group.last_text and "has closed" in alice.last_text


def test_a_card_that_was_changed_is_not_called_done(world, people):
    alice, bob, _ = people
    world.game(alice, bob)
    hand, (first, second, *_) = alice.prompt, alice.choices
    alice.moves(first)
    alice.moves(second)
    bob.moves()
    assert "Too late" in alice.taps(first, on=hand).text
    assert not alice.taps(second, on=hand).alert


def test_a_pause_typed_just_before_the_turn_ends_still_counts(world, people):
    group = world.game(*people)
    pause = people[0].account.say("/pause@SixTakesBot", group.chat)
    world.play(*people, until=lambda: group.stage.turn_number > 1)
    world.post(pause)
    assert group.stage.halt


@pytest.mark.parametrize("command", ["/new", "/join"])
def test_someone_starts_the_bot_while_their_request_for_a_seat_is_on_its_way(
    world, people, monkeypatch, command
):
    alice, sam = people[0], world.person("Sam", started=False)
    group = world.group(alice, sam)
    if command == "/join":
        alice.says("/new", group)
    write, start = world.store.write, sam.account.say("/start")

    async def overtaken(*items):
        if items[0].key.sk == "table" and start:
            await world.respond(start.pop())
        await write(*items)

    monkeypatch.setattr(world.store, "write", overtaken)
    sam.says(command, group)
    assert "You have a seat" in sam.last_text
