"""What people do that has broken other game bots."""

import asyncio
import re

import pytest

from engine.rows import cheapest_row


@pytest.mark.parametrize("how", ["leaves", "is removed", "times out", "blocks the bot"])
def test_the_player_who_must_choose_a_row_goes(world, people, how):
    group = world.game(*people)
    world.pace = 4
    world.play(*people, until=lambda: group.stage.chooser)
    game = group.stage
    chooser = next(person for person in people if person.id == game.chooser)
    {
        "leaves": lambda: chooser.says("/leave"),
        "is removed": lambda: people[0].says(f"/kick {chooser.name}", group),
        "times out": lambda: world.wait(91),
        "blocks the bot": lambda: chooser.does("block"),
    }[how]()
    assert f"too low, takes row {cheapest_row(game.round.rows) + 1} " in group.last_text
    assert group.stage.turn_number == game.turn_number + 1


def test_nobody_waits_for_an_eliminated_player(world):
    people = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.game(*people, options="limit=25")
    world.play(*people, until=lambda: len(group.stage.dealt_in) < 5)
    still_in = [person for person in people if group.stage.contender(person.id)]
    out = next(person for person in people if person not in still_in)
    assert "You are out" in out.last_text
    heard = len(out.messages)
    world.play(*still_in)
    assert all("Ducks after round" in message.text for message in out.messages[heard:-1])
    assert "Game over" in out.last_text


def test_a_player_leaves_the_group(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="rounds=1")
    world.post(celia.does("leave", group))
    world.play(alice, bob)
    world.wait(60)
    assert group.transcript.count("Celia has left") == 1 and "3. Celia" in group.last_text


@pytest.mark.parametrize("told", [True, False])
def test_a_player_blocks_the_bot_and_later_returns(world, people, told):
    alice, bob, celia = people
    group = world.game(*people)
    celia.moves(celia.choices[-1])
    blocked = celia.account.block()
    world.post(blocked if told else [])
    world.play(alice, bob, until=lambda: group.stage.turn_number > 2)
    celia.taps("Scores", group)
    world.play(alice, bob, until=lambda: group.stage.turn_number > 4)
    world.wait(60)
    assert group.transcript.count("Celia is away") == 1
    celia.does("unblock")
    celia.says("/start")
    assert celia.id in group.stage.awaited and celia.is_asked


def test_a_departure_leaves_one_player(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob)
    alice.says("/leave", group)
    assert "Bob wins" in group.last_text and "You win" in bob.last_text


def test_five_people_tap_join_in_the_same_instant(world, monkeypatch):
    host, *five = world.people("Host", *"ABCDE")
    group = world.group(host, *five)
    host.says("/new", group)
    write = world.store.write

    async def slow_write(*items):
        await asyncio.sleep(0)
        await write(*items)

    async def all_at_once():
        taps = [person.account.tap(group.last_message, "Join")[0] for person in five]
        return await asyncio.gather(*map(world.respond, taps))

    monkeypatch.setattr(world.store, "write", slow_write)
    assert world.run(all_at_once()) == [200] * 5
    world.wait(5)
    _greeting, lobby = group.messages
    assert "Players: 6 of 10" in lobby.text


def test_a_lobby_that_is_never_started_expires_and_then_costs_nothing(world, people):
    group = world.lobby(*people)
    lobby = group.last_message
    world.wait(31 * 60)
    assert lobby.buttons == [] and world.wakeups.queued == []
    people[1].says("/new", group)
    assert "Bob (host)" in group.last_text


def test_an_admin_stops_a_lobby_whose_host_has_vanished(world, people):
    admin, host, other = people
    group = world.group(*people)
    host.says("/new", group)
    admin.says("/stop", group)
    assert "stopped" in group.last_text
    other.says("/new", group)
    assert "Celia (host)" in group.last_text


def test_someone_who_is_neither_host_nor_admin_taps_start_or_stop(world, people):
    alice, bob, _ = people
    group = world.lobby(*people)
    alice.taps("Options", group)
    alice.taps("Host's menu", group)
    alice.taps("Length", group)
    before = world.stored(group).table
    for label in ("Start", "Stop the game", "Limit: 33", "All options"):
        answer = bob.taps(label, group)
        assert answer.alert and "Only the host" in answer.text
    assert world.stored(group).table == before


def test_an_outsider_with_the_link_or_the_buttons_gets_no_seat(world, people):
    alice, outsider = people[0], world.person("Mallory")
    stranger = world.person("Stranger", started=False)
    group, elsewhere = world.group(alice, stranger), world.group(outsider)
    alice.says("/new", group)
    join = group.last_message.buttons[0]
    outsider.does("follow", stranger.taps("Join", group).url)
    assert "in the group" in outsider.last_text
    for message in (outsider.last_message, elsewhere.last_message):
        outsider.does("tap", message, join)
        outsider.does("tap", message, {"callback_data": f"who:{group.home}:::"})
        assert "Alice" not in outsider.account.last_tap.text
    assert group.stage.players == (alice.id,)


@pytest.mark.parametrize(
    "data", ["", "x", "pick::::", "pick:1:z::", "kick:::-1:#", "take:0:::²", "set::::=", "::::"]
)
def test_made_up_button_data_changes_nothing(world, people, data):
    group = world.game(*people)
    before = world.stored(group).table
    for message in (people[0].last_message, group.last_message):
        people[0].does("tap", message, {"callback_data": data})
        assert people[0].account.last_tap.answered
    assert world.stored(group).table == before


def test_one_person_sits_at_tables_in_two_groups(world, people):
    alice, bob, celia = people
    first = world.game(alice, bob, title="Family")
    first_hand, first_cards = alice.prompt, alice.choices
    second = world.game(alice, celia, title="Office")
    assert first_hand.text.startswith("Family") and alice.prompt.text.startswith("Office")
    shared, only_first = (
        min({*first_cards} & {*alice.choices}),
        min({*first_cards} - {*alice.choices}),
    )
    alice.says(str(shared))
    assert "which table" in alice.last_text and first.stage.picks == ()
    alice.says(re.search(r"Office: (.*)", alice.last_text)[1])
    alice.says(str(only_first))
    assert (first.stage.picks, second.stage.picks) == ((only_first,), (shared,))
    alice.says("s")
    assert "Family" in alice.last_text and "Office" in alice.last_text
    alice.says("/leave")
    alice.taps("Family")
    assert "Bob wins" in first.last_text and second.stage.contender(alice.id)


def test_a_double_tap_or_a_repeated_update_has_one_effect_and_no_error(world, people):
    alice, bob, _ = people
    group = world.lobby(alice, bob, options="rounds=1")

    def twice(person, message, button):
        updates = person.does("tap", message, button)
        world.post(updates)
        world.post(person.account.tap(message, button))
        assert not person.account.last_tap.alert, person.account.last_tap.text

    lobby = group.last_message
    for label in ("Add computer", "Start"):
        twice(alice, lobby, lobby.buttons[lobby.labels.index(label)])
    assert len(group.stage.seats) == 3
    while game := group.stage:
        person = alice if alice.id in game.awaited else bob
        twice(person, person.prompt, person.prompt.buttons[0])
    world.wait(60)
    assert group.turns_told == list(range(1, 11))
