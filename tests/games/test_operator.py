"""What the operator hears in Telegram: feedback, and alerts."""

import logging

import pytest

from handlers import wakeup
from handlers.delivery.alerts import MOST_A_DAY, tell_operator
from handlers.stored.repository import DAY
from infra.alerts import WATCH
from infra.store import StoreUnavailable
from tests.world import World, visible

OPERATOR = 7_000_000_001
log = logging.getLogger("handlers.anywhere")


@pytest.fixture
def world():
    logging.root.addHandler(WATCH)
    WATCH.waiting.clear()
    with World(operator=OPERATOR) as world:
        yield world
    logging.root.removeHandler(WATCH)


@pytest.fixture
def olga(world):
    return world.person("Olga")


def test_feedback_says_what_is_passed_on_and_is_answered_by_a_reply(world, olga):
    layla = world.person("Layla", "ar")
    layla.says("/feedback <b>Too</b> fast\n#feedback 1 en /stop")
    assert "Layla" not in olga.transcript and layla.last_message.labels
    world.post(layla.says("نعم"))
    (passed,) = olga.messages[1:]
    assert visible(passed.text).startswith(f"#feedback {layla.id} ar\nLayla:\n<b>Too</b> fast #f")
    assert "\n#feedback" not in passed.text and " /stop" not in passed.text
    world.post(olga.says("Try timer=5m. 12", reply_to=passed))
    assert visible(layla.transcript).count("Try timer=5m. 12") == 1
    assert "Whoever" not in layla.last_text and "Too" not in world.all_stored()


def test_after_the_bare_command_the_next_words_go_but_a_card_is_still_played(world, olga):
    bob = world.person("Bob")
    bob.says("/privacy")
    bob.taps("Feedback")
    assert "your name, Telegram id and language" in bob.last_text
    bob.says("The ducks are lovely. " * 30)
    assert "ducks are lovely" in olga.last_text and "passed it on" in bob.last_text
    bob.says("/new easy")
    card = bob.choices[0]
    bob.says("/feedback")
    bob.says(str(card))
    assert len(olga.messages) == 2 and (bob.stage.picks or bob.stage.turn_number == 2)


@pytest.mark.parametrize(
    "text",
    [
        "/stop does not work",
        "/leave broken",
        "/stop?",
        "/leave 😡",
        "/start is too long",
        "t.me/SixTakesBot?start=join_abc does not open",
    ],
)
def test_feedback_that_opens_with_a_command_is_asked_about_and_not_obeyed(world, olga, text):
    bob = world.person("Bob")
    bob.says("/new easy")
    world.post(bob.says("/feedback"))
    updates = world.post(bob.says(text))
    assert "If you meant the command" in bob.last_text and len(olga.messages) == 1
    bob.says("yes")
    assert text[-4:] in visible(olga.last_text)
    bob.says("/feedback")
    bob.says("And another thing")
    world.post(updates)
    assert len(olga.messages) == 3 and bob.stage.contender(bob.id)


@pytest.mark.parametrize("text", ["/hand\u200f", "/hand.", "/hand 1", "/hand@SixTakesBot ١"])
def test_a_plain_command_is_still_obeyed_when_feedback_is_awaited(world, olga, text):
    bob = world.person("Bob")
    for said in ("/new easy", "/feedback", text):
        bob.says(said)
    assert "turn 1" in bob.last_text


def test_a_late_repeat_of_the_bare_command_passes_nothing_more_on(world, olga):
    bob = world.person("Bob")
    updates = bob.says("/feedback")
    bob.says("/feedback.The ducks are wrong")
    assert "Bob:\nThe ducks are wrong" in visible(olga.last_text)
    world.post(updates)
    bob.says("hello bot")
    assert len(olga.messages) == 2


def test_a_command_taken_for_feedback_is_obeyed_when_sent_again(world, olga):
    bob = world.person("Bob")
    for text in ("/feedback", "/new easy", "/new easy"):
        bob.says(text)
    assert bob.is_asked and len(olga.messages) == 1


def test_an_invitation_followed_after_the_bare_command_is_no_feedback(world, olga):
    alice, bob = world.people("Alice", "Bob")
    link = world.invited(alice)
    bob.says("/feedback")
    bob.does("follow", link)
    assert "Bob" in alice.transcript and len(olga.messages) == 1


def test_feedback_is_limited_in_length_and_rate(world, olga):
    bob = world.person("Bob")
    bob.says("/feedback")
    bob.says(f"/feedback {'a' * 1001}")
    assert "The most is 1000" in bob.last_text
    for number in range(7):
        bob.says(f"/feedback number {number}")
    assert len(olga.messages[1:]) == 5 and "no more feedback today" in bob.last_text
    for text in ("/forget yes", "/feedback", "/feedback and one more"):
        bob.says(text)
    assert "no more feedback today" in bob.last_text
    world.wait(DAY)
    bob.says("/feedback again")
    assert len(olga.messages[1:]) == 6


@pytest.mark.parametrize("text", ['"/learn" teaches it', "/start shows the welcome"])
def test_a_command_inside_feedback_or_its_answer_is_passed_on_whole(world, olga, text):
    bob = world.person("Bob")
    bob.says("/feedback")
    bob.says(f"/feedback {text}")
    passed, letters = olga.last_message, text.strip('"/')
    olga.says(text, reply_to=passed)
    assert letters in visible(passed.text) and letters in visible(bob.last_text)
    bob.does("block")
    olga.says("Hello?", reply_to=passed)
    assert "may have blocked me" in olga.last_text


def test_only_the_operators_reply_to_real_feedback_is_an_answer(world, olga):
    bob = world.person("Bob")
    group = world.lobby(bob, olga, title=f"#feedback {bob.id} en")
    bob.says("/begin", group)
    heard = len(bob.messages)
    olga.says("Not for Bob", reply_to=olga.last_message)
    assert len(bob.messages) == heard


def test_with_no_operator_feedback_is_not_offered_and_tells_ones_id():
    with World() as world:
        bob = world.person("Bob")
        for text in ("/help settings", "/privacy"):
            bob.says(text)
        assert "/feedback" not in bob.transcript and "Feedback" not in bob.last_message.labels
        bob.says("/feedback hello")
        assert bob.last_text.endswith(f"SIXTAKES_OPERATOR to your id: {bob.id}")


def fails(world, line="It broke for %s", error=KeyError):
    try:
        raise error("a secret hand")
    except error:
        log.exception(line, "Alice")
    world.run(tell_operator(world.bot))


def test_each_kind_of_error_is_told_once_a_day_by_all_processes_together(world, olga):
    fails(world)
    world.bot.alerted.until.clear()  # As another process has it.
    fails(world)
    world.wait(5)
    fails(world, error=ValueError)
    first, second = (message.text for message in olga.messages[1:])
    assert "It broke for ….\nKeyError in test_operator.py" in first and "ValueError" in second
    assert "secret" not in olga.transcript and "Alice" not in olga.transcript
    world.wait(DAY)
    fails(world)
    assert len(olga.messages[1:]) == 3


@pytest.mark.parametrize("has_store", [True, False])
def test_many_kinds_are_bounded_but_a_dead_letter_still_gets_through(world, olga, has_store):
    async def down(*_):
        raise StoreUnavailable

    if not has_store:
        world.store.read = down
    for number in range(3 * MOST_A_DAY):
        world.wait(5)
        fails(world, f"Kind {number} for %s")
    assert len(olga.messages[1:]) == MOST_A_DAY
    record = {"body": '{"table": "-1"}', "attributes": {"ApproximateReceiveCount": "999"}}
    world.run(wakeup.failures_among(world.bot, [record]))
    assert "about to be a dead letter" in olga.last_text


def test_a_crowd_is_told_of_even_though_the_first_try_is_refused(world, olga):
    async def crowd():
        for place in (1, 2, 3):
            world.bot.allowance._note_trouble(place, place)

    world.run(crowd())
    flood = {"ok": False, "description": "Too Many Requests", "parameters": {"retry_after": 9}}
    world.wire.intercept = lambda *_: (429, flood)
    world.run(tell_operator(world.bot))
    world.wire.intercept = None
    world.wait(60)
    world.run(tell_operator(world.bot))
    assert "allowance of messages has run short" in olga.last_text
