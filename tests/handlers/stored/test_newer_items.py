"""A release meets an item that a later one wrote, as it may for a moment in a deployment."""

import re

import pytest

from handlers.purposes import wake
from handlers.stored.repository import NewerFormat
from handlers.stored.stats import CAREERS
from infra.store import Item
from infra.wakeups import Wakeup
from tests.handlers.stored.test_formats import KINDS


@pytest.fixture
def table(world):
    alice, bob = world.people("Alice", "Bob")
    return alice, bob, world.game(alice, bob, options="rounds=1")


def from_the_future(world, kind, name):
    """Returns the newer item, and a function that stands for the newer release's return."""
    key = KINDS[kind].key(name)
    stored = world.run(world.store.read(key)) or KINDS[kind].pack(
        name, KINDS[kind].type(), -1, int(world.now)
    )
    newer = Item(key, stored.version + 1, KINDS[kind].newest_format + 1, b"from the future")
    world.run(world.store.write(newer))
    return newer, lambda: world.run(world.store.write(stored._replace(version=newer.version + 1)))


@pytest.mark.parametrize(
    ("kind", "words", "in_group"),
    [
        ("table", "/leave", True),
        ("table", "/rows", False),
        ("group", "/rows", True),
        ("profile", "/reader", False),
        ("career", "/forget yes", False),
        ("league", "/top", True),
        ("season", "/season start", True),
    ],
)
def test_a_message_that_meets_one_is_asked_for_again_and_leaves_it_alone(
    world, table, kind, words, in_group
):
    alice, _, group = table
    world.wait(60)
    name = alice.id if KINDS[kind].owner == "person" else group.home
    newer, upgrade = from_the_future(world, kind, name)
    chat, named = group if in_group else alice, re.sub(r"/\w+", r"\g<0>@SixTakesBot", words)
    (update,), heard = alice.account.say(named, chat.chat), len(chat.messages)
    assert world.run(world.respond(update)) == 503 and len(chat.messages) == heard
    assert world.run(world.store.read(newer.key)) == newer
    upgrade()
    world.post([update])
    assert len(chat.messages) > heard


def test_a_wake_up_that_meets_one_fails_and_so_comes_again(world, table):
    *_, group = table
    newer, _ = from_the_future(world, "table", group.home)
    with pytest.raises(NewerFormat):
        world.run(wake(world.bot, Wakeup(str(group.home), 0, newer.version)))
    assert world.run(world.store.read(newer.key)) == newer


def test_a_tap_is_asked_for_again_and_counts_once_its_release_is_back(world, table):
    alice, _, group = table
    _, upgrade = from_the_future(world, "table", group.home)
    (tap,) = alice.account.tap(alice.prompt, alice.prompt.buttons[0])
    assert world.run(world.respond(tap)) == 503 and not alice.account.last_tap.answered
    upgrade()
    world.post([tap])
    assert group.stage.picks == (alice.choices[0],)


def test_a_result_waits_days_for_the_release_that_can_count_it(world, table):
    alice, bob, _ = table
    _, upgrade = from_the_future(world, "career", alice.id)
    world.play(alice, bob)
    assert "Game over" in bob.last_text
    world.wait(3 * 86400)
    upgrade()
    world.wait(2000)
    assert [world.run(CAREERS.get(world.bot, p.id)).stats.games for p in (alice, bob)] == [1, 1]
    assert not world.wakeups.queued
