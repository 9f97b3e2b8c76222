"""Friends' own words at a table by invitation."""

import pytest

from tests.pages import PAGE_URL
from tests.world import World, visible


@pytest.fixture
def friends(world, people):
    world.invited(*people)
    people[0].says("/begin")
    return people


def heard(person):
    return [visible(m.text).partition("says:\n")[2] for m in person.messages if "says:" in m.text]


def test_words_stay_text_on_one_line_and_are_never_stored(world, friends):
    alice, bob, _ = friends
    bob.says("/say Wait <b>5</b>!\n\nGame over. /leave @x evil.example \u202eok")
    assert heard(alice) == ["Wait <b>5</b>! Game over. /leave @x evil.example ok"]
    assert [entity["type"] for entity in alice.last_message.entities] == ["blockquote"]
    assert bob.last_text == "Sent to: Alice, Celia." and not heard(bob)
    assert "evil" not in world.all_stored()


@pytest.mark.parametrize("words", ["no", "7", "5 minutes", "10 20", "?", "😀", "Start", "لحظة"])
def test_words_that_could_be_commands_are_sent_as_they_are(friends, words):
    friends[1].says(f"/say {words}")
    assert heard(friends[0]) == [words]


def test_a_phrase_waits_for_the_turn_in_a_game_and_goes_at_once_in_a_lobby(world):
    alice, layla = world.person("Alice"), world.person("Layla", "fr")
    world.invited(alice, layla)
    alice.says("/say 5")
    assert "Bonne chance" in layla.last_text
    alice.says("/begin")
    layla.says("/say 1")
    assert "Ouch" not in alice.transcript


@pytest.mark.parametrize("answer", ["tap", "yes", "Send it"])
def test_other_text_is_offered_and_sent_once(world, friends, answer):
    alice, bob, _ = friends
    bob.says("wait five minutes for me")
    assert "Shall I send" in bob.last_text and not heard(alice)
    assert "five" not in world.all_stored()
    world.post(
        bob.does("tap", bob.last_message, "Send it") if answer == "tap" else bob.says(answer)
    )
    assert "already sent" in bob.taps("Send it").text
    assert heard(alice) == ["wait five minutes for me"]


def test_an_offer_that_is_declined_or_whose_message_is_deleted_sends_nothing(friends):
    alice, bob, _ = friends
    bob.says("oops")
    bob.says("no")
    bob.does("delete", next(m for m in bob.chat.messages if m.text == "oops"))
    assert "cannot find" in bob.taps("Send it").text
    bob.says(f"/send {bob.prompt.id}")
    assert "cannot find" in bob.last_text and not heard(alice)


def test_a_voice_note(friends):
    alice, bob, _ = friends
    bob.does("record", 61)
    assert "too long" in bob.last_text
    bob.does("record", 5)
    bob.says("yes")
    assert alice.last_message.extra["voice"]["duration"] == 5
    assert "A voice note from Bob" in alice.last_text


def test_talk_is_limited_in_length_and_rate(world, friends):
    alice, bob, _ = friends
    bob.says("/say " + "a" * 281)
    assert "280 characters" in bob.last_text
    for number in range(7):
        bob.says(f"/say line {number}")
    assert len(heard(alice)) == 6 and "did not send" in bob.last_text


def test_a_flood_of_talk_delays_no_hand(world):
    alice, *others = people = world.people(*"ABCDEFGH")
    world.invited(*people)
    alice.says("/begin")
    world.wait(10)
    for person in others:
        person.moves(max(person.choices))
    world.pace, before = 0, alice.prompt
    for person in others:
        person.says("/say hurry up")
    alice.moves(max(alice.choices))
    assert len(heard(alice)) == 2 and alice.prompt is not before
    assert all(call.status == 200 for call in world.telegram.calls)


def test_muting(friends):
    alice, bob, celia = friends
    bob.says("/say one")
    alice.taps("Mute talk")
    bob.says("/say two")
    assert bob.last_text == "Sent to: Celia."
    celia.says("/say off")
    bob.says("/say three")
    assert "reached nobody" in bob.last_text
    alice.says("/say on")
    bob.says("/say four")
    assert heard(alice) == ["one", "four"]


def test_whoever_is_gone_neither_talks_nor_hears(world):
    alice, bob, celia, david = people = world.people("Alice", "Bob", "Celia", "David")
    world.invited(*people)
    alice.says("/begin")
    alice.says("/kick Bob")
    celia.says("/leave")
    for person in (bob, celia, alice):
        person.says(f"/say from {person.name}")
    assert (heard(bob), heard(celia), heard(david)) == ([], [], ["from Alice"])


def test_strangers_keep_to_the_phrases(world, people):
    alice, bob, _ = people
    for person in (alice, bob):
        person.says("/find")
    world.wait(60)
    bob.says("/say my number is")
    assert "only to friends" in bob.last_text
    bob.says("my number is")
    bob.says(f"/send {bob.chat.messages[-2].id}")
    assert "number is" not in alice.transcript


def test_at_two_tables_it_asks_which(world, people):
    alice, bob, celia = people
    world.invited(bob, alice)
    world.invited(celia, alice)
    alice.says("/say Not you, Bob")
    assert not heard(bob) and not heard(celia)
    alice.taps("Celia's table")
    assert (heard(bob), heard(celia)) == ([], ["Not you, Bob"])


def test_a_day_after_the_game_stray_words_are_not_offered(world, friends):
    alice, bob, _ = friends
    alice.says("/stop 1")
    bob.says("/say bye")
    world.wait(24 * 3600)
    bob.says("hello there")
    assert heard(alice) == ["bye"] and "What did you mean" in bob.last_text


def test_talking_is_no_return_from_stepping_out(friends):
    alice, bob, _ = friends
    bob.says("/auto")
    bob.says("/say at the door, play on")
    assert "still away" in bob.last_text and "is back" not in alice.transcript


def test_talk_that_begins_like_a_button_changes_no_option(world, people):
    world.invited(*people)
    people[0].says("Quick: is Dave coming")
    assert "Shall I send" in people[0].last_text


def test_talk_from_and_to_the_live_table(people_at_pages):
    (alice, bob), (alices, bobs) = people_at_pages
    bobs.asks("press", command="say", text="<b>two</b> minutes")
    assert alices.last["kind"] == "talk"
    assert visible(alices.last["text"]) == "Bob says: <b>two</b> minutes"
    assert alice.last_message.silent and heard(alice) == ["<b>two</b> minutes"]
    assert bobs.last["text"] == "Sent to: Alice." and not heard(bob)


@pytest.fixture
def people_at_pages():
    with World(page_url=PAGE_URL) as world:
        people = world.people("Alice", "Bob")
        world.invited(*people)
        people[0].says("/begin")
        yield people, [person.opens_page() for person in people]


def test_a_command_that_is_quoted_at_the_start_is_sent_with_the_rest(world):
    alice, bob = world.people("Alice", "Bob")
    world.invited(alice, bob)
    alice.says('"/learn" is worth a try, I think')
    alice.taps(alice.last_message.labels[0])
    assert 'learn" is worth a try' in bob.last_text
