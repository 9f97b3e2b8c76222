"""Faults of delivery that take too long, or are too rare, for the seeds to be relied on."""

import asyncio

import pytest

from handlers import polling
from infra.inbox import Inbox
from tests.simulation.model import english
from tests.simulation.plan import DAY, HOUR


def turns_told(chat):
    outcomes = english.read(chat.transcript, str).outcomes
    return sum(outcome[0] == "turn" for outcome in outcomes)


def play_a_turn(world, *people):
    before = turns_told(people[0])
    world.play(*people, until=lambda: turns_told(people[0]) > before)


def test_a_group_that_is_mute_for_days_of_a_slow_game_misses_no_turn(world):
    people = world.people("Alice", "Bob")
    group = world.game(*people, options="timer=7d")
    group.chat.bot_may_post = False
    play_a_turn(world, *people)
    world.wait(2 * DAY)
    group.chat.bot_may_post = True
    world.wait(HOUR)
    assert turns_told(group) == 1


def test_a_chat_that_failed_for_long_is_tried_again_soon_after_the_next_turn(world):
    people = world.people("Alice", "Bob")
    group = world.game(*people, options="timer=off")
    group.chat.bot_may_post = False
    play_a_turn(world, *people)
    world.wait(1100)
    group.chat.bot_may_post = True
    play_a_turn(world, *people)
    world.wait(40)
    assert turns_told(group) == 2


def test_a_finished_table_gives_up_on_a_mute_group_after_a_day(world):
    people = world.people("Alice", "Bob")
    group = world.game(*people, options="rounds=1")
    group.chat.bot_may_post = False
    world.play(*people)
    world.wait(20 * HOUR)
    assert world.wakeups.queued
    world.wait(6 * HOUR)
    assert not world.wakeups.queued


@pytest.mark.filterwarnings("ignore:Please use")
def test_polling_goes_on_when_update_ids_start_again_from_a_lower_number(world):
    alice = world.person("Alice", started=False)
    (first,), (second,) = alice.account.say("/start"), alice.account.say("/help")
    second["update_id"] = 7
    # Telegram renumbers only after a quiet spell, so there are empty polls between the two.
    arrivals = [[first], [], [], [second], [], []]

    def before_each_call(method, parameters):
        if method == "getUpdates":
            if not arrivals:
                raise asyncio.CancelledError
            world.telegram.enqueue(arrivals.pop(0))

    async def poll_until_done():
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(polling.Poller(world.bot, Inbox(world.store), tasks).run())

    world.wire.intercept = before_each_call
    world.run(poll_until_done())
    assert len(alice.messages) == 2
