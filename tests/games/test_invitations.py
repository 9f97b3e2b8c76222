"""Friends with no group, who play by a link."""

import pytest

from handlers.stored.profile import PROFILES
from tests.world import World


def lobby_of(person):
    return next(m for m in reversed(person.messages) if "Players: " in m.text).text


@pytest.mark.parametrize("typed", [False, True])
def test_friends_play_a_whole_game_by_a_link(world, typed):
    alice, bob = world.person("Alice"), world.person("Bob", started=False)
    link = world.invited(alice, bob, options="rounds=1")
    assert str(alice.id) not in link and f"{alice.id:x}" not in link
    alice.says("/bot easy") if typed else alice.taps("Add computer")
    assert "Alice (host)\nYou\nTeal (computer)" in lobby_of(bob) and link not in lobby_of(bob)
    assert "You (host)\nBob\nTeal (computer)" in lobby_of(alice)
    bob.says("/begin")
    assert bob.last_text == "Only the host can do that."
    alice.says("/begin") if typed else alice.taps("Start")
    world.play(alice, bob, typed=typed)
    for person in (alice, bob):
        assert person.last_text.startswith("Alice's table") and "Game over" in person.last_text
        person.says("/stats")
        assert "Games: 1" in person.last_text


def test_a_pasted_link_works_and_a_second_visit_takes_no_second_seat(world):
    alice, bob = world.people("Alice", "Bob")
    link = world.invited(alice)
    bob.says(f"{link}\nPlay 6 Takes with me!")
    bob.does("follow", link)
    assert "Players: 2 of 10" in bob.last_text and bob.transcript.count("Players: ") == 1
    assert alice.transcript.count("Bob has joined") == 1


def test_a_repeated_or_second_invite_opens_no_second_table(world):
    alice = world.person("Alice")
    world.post(alice.says("/invite"))
    alice.says("/invite limit=33")
    assert alice.transcript.count("Players: ") == 1 and "Limit: 33" in alice.last_text
    assert len(world.run(PROFILES.get(world.bot, alice.id)).tables) == 1


def test_a_wrong_old_full_or_dealt_link_says_which(world):
    alice, late, *others = world.people("Alice", "Late", *"BCDEFGHIJ")
    first = world.invited(alice)
    for wrong in (first[:-3], first[:-6] + ("1" if first[-6] == "0" else "0") + first[-5:]):
        late.does("follow", wrong)
        assert "link is wrong" in late.last_text and "/invite" in late.last_text
    alice.says("/invite new")
    link = alice.last_text.split()[-1]
    assert link != first and link in lobby_of(alice)
    late.does("follow", first)
    assert "the host has replaced it" in late.last_text
    for person in others:
        person.does("follow", link)
    late.does("follow", link)
    assert "table is full" in late.last_text and "Watch" in late.last_message.labels
    alice.says("/begin")
    late.does("follow", link)
    assert "already dealt" in late.last_text
    alice.says("/stop 1")
    late.does("follow", link)
    assert "between games" in late.last_text
    world.wait(40 * 86400)
    world.store.sweep()
    late.does("follow", link)
    assert "its table has closed" in late.last_text


def test_a_button_with_the_tables_key_is_no_invitation(world):
    alice, eve = world.people("Alice", "Eve")
    world.invited(alice)
    key = alice.last_message.buttons[1]["callback_data"].split(":")[1]
    for command in ("join", "watch", "again", "who", "new", "invite"):
        eve.does("tap", eve.last_message, {"text": "", "callback_data": f"{command}:{key}:::"})
    assert "Alice" not in eve.transcript and "Players: 1 of 10" in lobby_of(alice)


def test_a_new_link_shuts_out_watchers_and_a_kicked_guest_stays_out(world):
    alice, bob, celia, eve = world.people("Alice", "Bob", "Celia", "Eve")
    link = world.invited(alice, bob, celia)
    alice.says("/kick Celia")
    assert "You no longer have a seat here" in celia.transcript
    celia.does("follow", link)
    assert "You were removed" in celia.last_text
    alice.says("/begin")
    eve.does("follow", link)
    eve.taps("Watch")
    bob.says("/invite new")
    assert bob.last_text == "Only the host can do that."
    alice.taps("Host's menu")
    alice.taps("New link")
    world.play(alice, bob, until=lambda: "turn 3" in alice.last_text)
    assert "turn 1" not in eve.transcript
    eve.says("/watch")
    assert "no game for you to watch" in eve.last_text


def test_play_again_asks_the_same_people_with_no_link(world):
    alice, bob, celia, david = people = world.people("Alice", "Bob", "Celia", "David")
    world.invited(*people, options="rounds=1 timer=off")
    alice.says("/begin")
    world.play(*people)
    bob.taps("Play again")
    assert all("Bob asks for another game" in p.last_text for p in (alice, celia, david))
    alice.taps("Play again")
    celia.says("/join")
    david.says("no, thanks")
    assert "You (host)\nAlice\nCelia\n" in lobby_of(bob) and "Timer: off" in lobby_of(bob)
    bob.says("/begin")
    bob.says("/stop 1")
    celia.says("/again")
    assert "Celia asks" in alice.last_text and "Celia asks" not in david.transcript


def test_with_no_group_everyone_hears_who_is_away_and_of_a_long_wait_for_a_row(world):
    alice, bob, celia = people = world.people("Alice", "Bob", "Celia")
    world.invited(*people)
    alice.says("/begin")
    world.play(*people, until=lambda: any(p.is_asked and p.must_take_row for p in people))
    other = next(p for p in people if not p.must_take_row)
    assert "to choose a row" not in other.last_text
    world.wait(21)
    assert "to choose a row" in other.last_text
    celia.does("block")
    assert all("Celia is away" in person.transcript for person in (alice, bob))


def test_a_host_who_blocks_the_bot_hands_the_lobby_on(world):
    alice, bob = world.people("Alice", "Bob")
    link = world.invited(alice, bob)
    alice.does("block")
    assert "You (host)" in lobby_of(bob) and link in lobby_of(bob)


def test_on_a_private_bot_only_the_host_needs_to_be_listed():
    with World(allowed_chats=frozenset({7_000_000_001})) as world:
        alice, bob = world.people("Alice", "Bob")
        assert alice.id == 7_000_000_001
        bob.says("/invite")
        assert "This bot is private" in bob.last_text
        world.invited(alice, bob, options="quick")
        alice.says("/begin")
        world.play(alice, bob)
        bob.says("/again")
        assert "This bot is private" in bob.last_text


def test_two_invitations_are_told_apart_and_finished_ones_do_not_pile_up(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    for host in (alice, celia):
        world.invited(host, bob)
        host.says("/begin")
    bob.says("/leave")
    assert {"Alice's table", "Celia's table"} == set(bob.last_message.labels)
    for _ in range(6):
        alice.says("/stop 1")
        world.invited(alice, bob)
        alice.says("/begin")
    assert len(world.run(PROFILES.get(world.bot, alice.id)).tables) == 3


def test_forget_reaches_a_host_a_guest_and_a_latecomer(world):
    *forgotten, david, eve = world.people("Alice", "Bob", "Celia", "David", "Eve")
    alice, bob, celia = forgotten
    link = world.invited(alice, bob, david, eve, options="quick")
    alice.says("/begin")
    celia.does("follow", link)
    celia.says("/watch")
    bob.says("/say 1")
    for person in forgotten:
        person.says("/forget yes")
    world.play(david, eve)
    assert david.last_text.startswith("David's table") and "Game over" in david.last_text
    stored = world.all_stored()
    assert "David" in stored and not any(p.name in stored or str(p.id) in stored for p in forgotten)


def test_a_latecomer_who_never_sat_cannot_take_the_table_over(world):
    alice, bob, eve = world.people("Alice", "Bob", "Evelyn")
    link = world.invited(alice, bob, options="quick")
    alice.says("/begin")
    eve.does("follow", link)
    world.play(alice, bob)
    eve.says("/again")
    assert "against the computer" in eve.last_text and "Evelyn" not in alice.transcript


def test_a_rematch_can_be_declined_late_and_a_lobby_left_by_mistake_can_be_rejoined(world):
    alice, bob, celia = people = world.people("Alice", "Bob", "Celia")
    world.invited(*people)
    for command in ("/begin", "/stop 1", "/again", "/stop 1"):
        alice.says(command)
    bob.taps("No, thanks")
    alice.says("/again")
    assert bob.transcript.count("asks for another game") == 1
    for label in ("Join", "Leave", "Join"):
        celia.taps(label)
    assert "Players: 2 of 10" in lobby_of(alice)


def test_a_host_of_two_games_can_tell_them_apart_and_kicks_at_the_one_listed(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    for guest in (bob, celia):
        world.invited(alice, guest)
        alice.says("/begin")
    alice.says("/stop")
    assert set(alice.last_message.labels) == {f"Alice's table (you, {n})" for n in ("Bob", "Celia")}
    alice.says("/kick")
    assert "2. Celia" in alice.last_text
    bob.moves()
    alice.says("/kick 2")
    assert "You were removed" in celia.transcript and "removed" not in bob.transcript
