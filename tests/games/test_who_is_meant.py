"""Namesakes, mentions, and those who are out, banned or blocked."""

import re

import pytest

from handlers.messages.speech.names import labels_of
from handlers.operating import orders
from handlers.stored.league import Member
from tests.games.test_seasons import in_season, quick_game, sheet
from tests.games.test_who_won import with_ducks
from tests.world import Person


def someone(world, name, **fields):
    person = Person(world, world.telegram.person(name, "en", **fields))
    person.says("/start")
    return person


def points_at(admin, group, command, person, how):
    """In each way that Telegram has of saying who is meant."""
    world, named = admin.world, f"/{command}@SixTakesBot"
    if how == "mention":
        (update,) = admin.account.say(f"{named} {person.name}", group.chat)
        entity = {"type": "text_mention", "offset": len(named) + 1, "length": len(person.name)}
        update["message"]["entities"].append(entity | {"user": person.account.user})
        world.post([update])
    elif how == "username":
        admin.says(f"{named} @{person.account.user['username'].upper()}", group)
    else:
        person.account.say("Hello", group.chat)
        words = {"reply": "", "reply with a reason": " for spam", "reply with the name": " Sam"}
        admin.says(named + words[how], group, reply_to=group.chat.messages[-1])


WAYS = ("mention", "username", "reply", "reply with a reason", "reply with the name")


@pytest.fixture
def sams(world):
    alice = world.person("Alice")
    return alice, someone(world, "Sam", username="sam_1"), someone(world, "Sam", username="sam_2")


@pytest.mark.parametrize("how", WAYS)
def test_a_ban_falls_on_the_sam_who_is_meant_and_so_does_its_lifting(world, sams, how):
    alice, seated, other = sams
    group = world.lobby(alice, seated, other)
    other.says("/leave", group)
    points_at(alice, group, "ban", other, how)
    other.says("/join", group)
    assert group.stage.players == (alice.id, seated.id) and "banned you" in group.last_text
    world.wait(80)
    points_at(alice, group, "unban", seated, how)
    assert "not banned" in group.last_text
    points_at(alice, group, "unban", other, how)
    other.says("/join", group)
    assert other.id in group.stage.players


@pytest.mark.parametrize("how", WAYS)
def test_so_do_a_kick_and_a_change_of_host(world, sams, how):
    alice, first, second = sams
    group = world.lobby(*sams)
    points_at(alice, group, "host", second, how)
    assert group.stage.host == second.id
    points_at(alice, group, "kick", second, how)
    assert group.stage.players == (alice.id, first.id)
    points_at(alice, group, "kick", second, how)
    assert group.stage.players == (alice.id, first.id)


def test_what_points_two_ways_or_at_nobody_known_is_asked_about(world, people):
    alice, bob, _ = people
    group = world.lobby(*people)
    bob.account.say("Hello", group.chat)
    alice.says("/kick Celia", group, reply_to=group.chat.messages[-1])
    assert "Which player?" in group.last_text
    alice.says("/ban @stranger", group)
    assert "I do not know who @stranger" in group.last_text and len(group.stage.players) == 3


def test_among_friends_a_username_and_a_surname_serve_too(world):
    alice = world.person("Alice")
    smith = someone(world, "Sam", last_name="Smith")
    jones = someone(world, "Sam", last_name="Jones", username="jonesy")
    world.invited(alice, smith, jones)
    alice.says("/who")
    assert "Sam Smith\nSam Jones" in alice.last_text
    alice.says("/kick @jonesy")
    assert "were removed" in jones.transcript and "were removed" not in smith.transcript


def test_strangers_never_see_a_surname(world):
    sams = [someone(world, "Sam", last_name=last) for last in ("Smith", "Jones")]
    for sam in sams:
        sam.says("/find")
    world.wait(61)
    assert (
        "Sam (2)" in sams[0].transcript and "Jones" not in sams[0].transcript + world.all_stored()
    )


@pytest.mark.parametrize(
    ("surnames", "labels"),
    [
        ((None, None), ("Sam", "Sam (2)")),
        (("Smith", "Jones"), ("Sam Smith", "Sam Jones")),
        ((None, "Jones"), ("Sam", "Sam Jones")),
        (("Smith", "Smith"), ("Sam Smith", "Sam Smith (2)")),
    ],
)
def test_a_person_has_one_label_throughout_a_group(world, surnames, labels):
    alice = world.person("Alice")
    sams = [someone(world, "Sam", **({"last_name": last} if last else {})) for last in surnames]
    group = in_season(world, alice, *sams)
    for sam in sams:  # Each wins a game, and they never meet.
        quick_game(world, group, sam, alice, finish=False)
        alice.says("/leave", group)
    assert f"{labels[1]} wins!" in group.last_text
    quick_game(world, group, *reversed(sams), finish=False)
    assert f"Playing: {labels[1]}, {labels[0]}." in group.last_text
    alice.says("/stop", group)
    for words in ("/season", "/top"):
        sams[0].says(words)
        assert re.findall(r"\d\. (Sam.*?): ", sams[0].last_text)[:2] in (
            list(labels),
            [*labels[::-1]],
        )
    alice.says("/results")
    assert [row[4] for row in sheet(alice) if row[6] == "100"] == list(labels)
    world.wait(60)
    sams[1].says("/stats", group)
    assert group.last_text.startswith(f"{labels[1]} in this group")
    alice.says("/season end", group)
    assert f"Champion of season 1: {labels[0]}, {labels[1]} " in group.last_text
    sams[1].says("/forget yes")
    assert "Jones" not in world.all_stored()


@pytest.fixture
def bob_is_out(world, people):
    group = world.game(*people, options="limit=500 board=text")
    with_ducks(world, group, Bob=500)
    world.play(*people, until=lambda: group.stage.round_number == 2)
    assert "You are out" in people[1].transcript
    world.wait(60)
    return group


def plays_another_round(world, group, people):
    alice, bob, celia = people
    heard = len(bob.messages)
    world.play(alice, celia, until=lambda: group.stage.round_number == 3)
    alice.says("/stop", group)
    return bob.messages[heard:]


@pytest.mark.parametrize("how", ["/leave", "/leave in the group", "/watch off", "tap"])
def test_someone_who_is_out_can_stop_the_messages(world, people, bob_is_out, how):
    bob = people[1]
    if how == "tap":
        bob.taps("Leave")
    else:
        bob.says(how.removesuffix(" in the group"), bob_is_out if "group" in how else None)
    assert plays_another_round(world, bob_is_out, people) == []


def test_and_start_them_again(world, people, bob_is_out):
    for words in ("/leave", "/watch"):
        people[1].says(words)
    assert len(plays_another_round(world, bob_is_out, people)) > 9


def test_someone_who_is_out_and_then_banned_neither_speaks_nor_hears(world, people, bob_is_out):
    alice, bob, _ = people
    bob.says("/watch")
    alice.says("/ban Bob", bob_is_out)
    assert "were removed" in bob.last_text
    for words in ("/say 1", "/watch"):
        bob.says(words)
    for words in ("/last", "V", "S", "/cards"):
        bob.says(words)
        assert bob.last_text.startswith("You were removed from this game"), words
    assert plays_another_round(world, bob_is_out, people) == []
    assert "Ouch" not in alice.transcript


def test_someone_who_is_blocked_is_told_of_no_game(world, people):
    alice, bob, celia = people
    group = world.group(*people)
    for person in (bob, celia):
        person.says("/notify always", group)
    world.run(orders.block(world.bot, bob.id))
    alice.says("/new", group)
    assert "A new game is open" in celia.last_text and "is open" not in bob.transcript
    bob.says("/notify", group)
    assert "operator has closed it" in group.last_text


@pytest.mark.parametrize("command", ["/kick", "/ban"])
@pytest.mark.parametrize("words", ["Sam", "Sam Smith for spam", "for insulting @jones"])
def test_a_reply_to_one_person_that_names_another_is_asked_about(world, command, words):
    alice, bob = world.people("Alice", "Bob")
    smith = someone(world, "Sam", last_name="Smith")
    jones = someone(world, "Sam", last_name="Jones", username="jones")
    group = world.lobby(alice, bob, smith, jones)
    bob.account.say("Sam is spamming", group.chat)
    alice.says(f"{command}@SixTakesBot {words}", group, reply_to=group.chat.messages[-1])
    assert len(group.stage.players) == 4 and group.last_text.startswith("Wh")


def test_labels_stay_alike_in_the_game_and_the_league_when_a_namesake_is_forgotten(world):
    alice = world.person("Alice")
    first, second, third = (someone(world, "Sam") for _ in range(3))
    group = world.lobby(alice, first, second, third)
    first.says("/leave", group)
    alice.says("/begin", group)
    first.says("/forget")
    first.says("/forget yes")
    alice.says("/ban Sam (2)", group)
    assert "Sam (2) was removed" in group.transcript and "Sam (2) is banned" in group.last_text
    assert group.stage.barred == (third.id,)


def test_surnames_too_long_to_show_give_way_to_numbers():
    people = {
        1: Member("Александра", surname="Константинова"),
        2: Member("Александра", surname="Константиновская"),
    }
    assert labels_of(people) == {1: "Александра", 2: "Александра (2)"}


@pytest.mark.parametrize("place", ["group", "group, by ear", "invited"])
def test_a_private_kick_or_handover_is_confirmed_once(world, people, place):
    alice = people[0]
    if "ear" in place:
        alice.says("/reader on")
    (world.invited if place == "invited" else world.lobby)(*people)
    for words in ("/begin", "/kick Celia", "/host Bob"):
        alice.says(words)
    assert alice.transcript.count("Celia was removed") == 1
    assert alice.transcript.count("Bob is now the host") == 1


def test_a_kicked_player_is_told_why_a_card_or_an_old_button_does_nothing(world, people):
    alice, bob, _ = people
    group = world.game(*people)
    card, hand = bob.choices[0], bob.prompt
    alice.says("/kick Bob", group)
    bob.says(str(card))
    assert bob.last_text.startswith("You were removed from this game")
    bob.does("tap", hand, hand.buttons[-1])
    assert "no game" not in bob.account.last_tap.text
