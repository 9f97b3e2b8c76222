"""An update takes effect once, however late it comes again. One that fails is not swallowed."""

import pytest

from handlers.chat.commands import directory
from handlers.stored import once
from handlers.stored.once import OldRepeat, RequestId, remembering, took_effect

MANY = 40


def set_options_often(host, group):
    for limit in range(30, 30 + MANY):
        host.says(f"/options limit={limit}", group)


def comes_again(world, updates, group):
    """Whether it changed the table."""
    before = world.stored(group).table
    world.post(updates)
    return world.stored(group).table != before


@pytest.mark.parametrize("between", ["their own commands", "everyone's picks"])
def test_a_stop_that_comes_again_much_later_does_not_end_the_next_game(world, people, between):
    alice, bob, celia = people
    group = world.game(*people)
    stop = alice.says("/stop", group)
    alice.says("/new timer=off", group)
    for guest in (bob, celia):
        guest.says("/join", group)
    if between == "their own commands":
        set_options_often(alice, group)
    alice.says("/begin", group)
    for number in range(MANY if between == "everyone's picks" else 0):
        bob.says(str(bob.choices[number % 2]))
    world.wait(120)
    heard = len(group.messages)
    assert not comes_again(world, stop, group) and group.stage
    assert len(group.messages) == heard


def test_nor_does_a_join_a_leave_or_a_bot_do_anything(world, people):
    alice, bob, celia = people
    group = world.lobby(alice, celia)
    group.chat.members.add(bob.id)
    joined, left = bob.says("/join", group), celia.says("/leave", group)
    seated_a_computer = alice.says("/bot", group)
    bob.says("/leave", group)
    celia.says("/join", group)
    set_options_often(alice, group)
    for updates in (joined, left, seated_a_computer):
        assert not comes_again(world, updates, group)
    assert [player for player in group.stage.players if player > 0] == [alice.id, celia.id]
    assert len(group.stage.players) == 3


def test_a_pick_that_was_changed_long_ago_does_not_come_back(world, people):
    alice, bob, _ = people
    group = world.game(*people, options="timer=off")
    first, *others = alice.choices
    tap = alice.account.tap(alice.prompt, alice.prompt.buttons[0])
    world.post(tap)
    for number in range(MANY):
        (alice if number % 2 else bob).moves(others[number % 9] if number % 2 else None)
    assert not comes_again(world, tap, group) and group.stage.seats[0].pick != first


def test_a_setting_that_comes_again_much_later_is_not_switched_back(world):
    alice = world.person("Alice")
    switched_on = alice.says("/reader")
    for number in range(MANY):
        alice.says(f"/language {'fr' if number % 2 == 0 else 'en'}")
    world.post(switched_on)
    alice.says("/options")
    assert "Leave screen-reader mode" in [button["text"] for button in alice.last_message.buttons]


def test_a_first_delivery_counts_however_many_others_have_overtaken_it(world, people):
    alice, bob, _ = people
    group = world.lobby(alice)
    group.chat.members.add(bob.id)
    held_up = bob.account.say("/join@SixTakesBot", group.chat)
    set_options_often(alice, group)
    world.post(held_up)
    assert bob.id in group.stage.players


def test_ids_that_start_again_lower_are_not_taken_for_old_ones():
    applied, day = (), 86400
    for number in range(900_000_001, 900_000_009):
        applied = remembering(applied, RequestId(number, 7, day))
    with pytest.raises(OldRepeat):
        took_effect(applied, RequestId(900_000_001, 7, 2 * day))
    assert not took_effect(applied, RequestId(900_000_001, 7, 8 * day))
    restarted = RequestId(5, 7, day)
    assert not took_effect(applied, restarted)
    assert took_effect(remembering(applied, restarted), restarted)


def test_what_an_item_remembers_is_bounded_and_ages_away():
    applied = ()
    for number in range(1, 1000):
        applied = remembering(applied, RequestId(number, number, 86400))
    assert len(applied) == once.MOST_QUEUES
    assert len(remembering(applied, RequestId(1000, 1, 3 * 86400))) == 1


@pytest.fixture
def broken(world, monkeypatch):
    """Makes a command fail as a bug would."""

    async def fail(_):
        raise KeyError("a bug")

    def break_command(name):
        world.expects_errors = True
        monkeypatch.setitem(directory.COMMANDS, name, directory.Command(fail))

    return break_command


def test_whoever_meets_a_bug_is_told_tapped_or_typed(world, people, broken):
    alice, bob, _ = people
    group = world.game(*people)
    for name in ("pick", "play", "rows"):
        broken(name)
    answer = alice.moves()
    bob.moves(typed=True)
    bob.says("/rows", group)
    assert answer.alert
    assert all("went wrong" in text for text in (answer.text, bob.last_text, group.last_text))


def test_if_they_cannot_be_told_it_is_repeated_but_does_not_hold_their_chat_for_long(world, broken):
    alice = world.person("Alice")
    broken("reader")
    world.telegram.throttle(alice.chat, 1000)
    (update,) = alice.account.say("/reader")
    assert world.run(world.respond(update)) == 503
    world.wait(121)
    assert world.run(world.respond(update)) == 200


@pytest.mark.parametrize("words", ["/join", "/new", "/watch", "/notify always", "/help", "/find"])
def test_what_comes_again_after_forget_writes_nobody_down_again(world, people, words):
    alice, bob, _ = people
    group = world.group(*people)
    if words != "/new":
        alice.says("/new", group)
    earlier = bob.says(words, None if words in ("/help", "/find") else group)
    bob.says("/forget yes")
    world.post(earlier)
    own = [item for item in world.store.scan() if item.name == str(bob.id)]
    assert all(item.expires_at for item in own) and "Bob" not in world.all_stored()


def test_a_repeated_start_does_not_seat_someone_who_has_blocked_the_bot_since(world):
    alice, sam = world.person("Alice"), world.person("Sam", started=False)
    group = world.group(alice, sam)
    alice.says("/new", group)
    sam.says("/join", group)
    start = sam.account.say(f"/start join_{group.home}")
    world.post(start)
    assert sam.id in group.stage.players
    sam.does("block")
    stored = world.stored(group)
    world.post(start)
    assert world.stored(group) == stored
