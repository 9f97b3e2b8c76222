import pytest

from handlers.messages.speech.voice import Voice
from tests.world import World, visible


def test_the_welcome_is_short_and_offers_the_four_ways_to_play(world):
    alice = world.person("Alice")
    assert len(alice.last_text.splitlines()) <= 10
    ways = ["Play the computer", "Invite friends", "Find players", "Add to a group"]
    assert alice.last_message.labels[:5] == [*ways, "Screen-reader mode"]


@pytest.mark.parametrize("kind", ["group", "supergroup", "forum"])
def test_the_bot_greets_a_group_once_in_its_adders_language(world, kind):
    layla = world.person("ليلى", "ar")
    link = next(button["url"] for button in layla.last_message.buttons if "url" in button)
    group = world.telegram.group("الجمعة", layla.account, kind=kind)
    world.post(layla.does("follow", link, group))
    (greeting,) = group.bot_messages
    assert greeting.text.startswith("\u200f") and len(greeting.buttons) == 1


def test_a_stranger_is_taken_to_the_private_chat_and_seated_on_arrival(world):
    alice, bob = world.person("Alice"), world.person("Bob", started=False)
    group = world.group(alice, bob)
    alice.taps("New game", group)
    link = bob.taps("Join", group).url
    assert "Players: 1 of 10" in group.last_text and link in group.last_text
    bob.does("follow", link)
    assert "/reader" in bob.messages[0].text and "You have a seat" in bob.last_text
    assert "Players: 2 of 10" in group.last_text


def test_a_host_who_never_started_the_bot_stays_the_host(world):
    alice, bob, owner = world.person("Alice", started=False), *world.people("Bob", "Owner")
    group = world.group(owner, alice, bob)
    alice.says("/new", group)
    bob.says("/join", group)
    alice.says("/start")
    alice.taps("Start", group)
    assert alice.is_asked and bob.is_asked


def test_only_the_first_hand_ever_explains_the_game(world):
    alice, bob = world.people("Alice", "Bob")
    for title in ("One", "Two"):
        world.game(alice, bob, options="rounds=1", title=title)
        world.play(alice, bob)
    hands = [visible(message.text) for message in alice.messages[1:]]
    (lesson,) = [text for text in hands if "Fewest ducks wins" in text]
    assert "round 1, turn 1" in lesson and "sixth card" in lesson and "too low" in lesson


def test_in_a_group_the_bot_answers_only_what_is_asked_of_it(world):
    alice = world.person("Alice")
    group = world.group(alice)
    group.chat.bot_status = "administrator"  # So that it hears everything.
    for text in ("hello", "23", "v", "limit=3", "/new@OtherBot", "/dance", "/pick 3"):
        alice.says(text, group)
    assert len(group.messages) == 1
    alice.says("/rules", group)
    assert len(group.last_text.splitlines()) == 1
    alice.does("follow", group.last_text.split()[-1])
    assert "An example" in alice.last_text


def test_a_private_bot_opens_games_only_where_it_is_allowed():
    with World(allowed_chats=frozenset({-1_002_000_000_002})) as world:
        alice, bob = world.people("Alice", "Bob")
        world.game(alice, bob)
        assert bob.is_asked
        other = world.group(alice)
        alice.says("/new", other)
        bob.says("/new")
        for chat in (other, bob):
            assert "This bot is private" in chat.last_text and str(chat.home) in chat.last_text


def test_an_anonymous_admin_runs_the_table_but_cannot_sit(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    group = world.group(alice, bob, celia)
    alice.says("/new", group, anonymously=True)
    alice.says("/join", group, anonymously=True)
    assert "Tap Join" in group.last_text
    bob.says("/join", group)
    celia.says("/join", group)
    alice.says("/lobby", group, anonymously=True)
    assert "Join" in group.last_message.labels
    alice.says("/begin", group, anonymously=True)
    assert [seat.player for seat in group.stage.seats] == [bob.id, celia.id]


@pytest.mark.parametrize(("language", "alone", "in_group"), [("en", 212, 153), ("ar", 196, 150)])
def test_a_first_hand_takes_two_taps_and_no_more_words_than_in_1_1(
    world, language, alone, in_group
):
    def words(*messages):
        """Without the cards' own buttons, whose number of ducks varies with the deal."""
        buttons = (b for message in messages for b in message.buttons)
        labels = [b["text"] for b in buttons if not b.get("callback_data", "").startswith("pick:")]
        texts = [message.text for message in messages] + labels
        return sum(any(map(str.isalnum, word)) for text in texts for word in text.split())

    t = Voice("", language).t
    alice, *others = world.people("Alice", "Bob", "Cy", "Dina", language=language)
    alice.taps(t("Play the computer"))
    before = words(*alice.messages)
    alice.taps(t("Normal"))
    assert before + words(alice.prompt) <= alone
    group = world.lobby(*others)
    before = words(group.last_message)
    others[0].taps(t("Start"), group)
    assert before + words(others[1].prompt) <= in_group
