"""Long polling on a virtual clock, against Telegram's real rule for `getUpdates`."""

import asyncio
import sqlite3
from contextlib import suppress

import pytest

from handlers import polling
from handlers.operating.closure import close, set_closure
from handlers.stored.controls import Closure
from handlers.stored.profile import PROFILES
from playground.telegram import Telegram
from tests.crowd.hosts import Polling
from tests.simulation.clock import VirtualLoop


class Home:
    def __init__(self, runner):
        self.run, self.telegram = runner.run, Telegram(clock=runner.get_loop().wall_clock)
        self.host = Polling(self.telegram, 1, holds=True)
        self.start = lambda: setattr(self, "task", runner.get_loop().create_task(self.host.run()))
        self.start()

    def wait(self, seconds):
        self.run(asyncio.sleep(seconds))
        assert not self.task.done(), self.task.exception()

    def restart(self):
        async def stop():
            self.task.cancel()
            with suppress(asyncio.CancelledError):
                await self.task

        self.run(stop())
        self.start()

    def sql(self, statement):
        with self.host.store.connection(sqlite3.Error) as db:
            return db.execute(statement).fetchall()

    def reads(self, person):
        return self.run(PROFILES.peek(self.host.store, person.id)).value.reader


@pytest.fixture
def home():
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        yield Home(runner)


def test_a_reply_that_is_held_keeps_only_its_reader_waiting(home):
    alice, bob = map(home.telegram.person, ("Alice", "Bob"))
    home.wait(10)
    home.telegram.throttle(alice.chat, 7)
    home.host.post(alice.say("/help"))
    home.wait(1)
    home.host.post(bob.say("/help"))
    home.wait(0.5)
    assert bob.chat.bot_messages and not alice.chat.bot_messages
    home.wait(7)
    assert len(alice.chat.bot_messages) == 1


FULL_DISKS = {
    "for everything": ("PRAGMA query_only = ON", "PRAGMA query_only = OFF"),
    # The function does not exist, which is as much an OperationalError as a full disk is.
    "but for the inbox": (
        "CREATE TRIGGER full BEFORE INSERT ON items BEGIN SELECT no_room(); END",
        "DROP TRIGGER full",
    ),
}


@pytest.mark.parametrize("how", FULL_DISKS)
def test_what_is_sent_while_the_disk_is_full_counts_once_after_a_restart(home, how):
    people, (fill, mend) = [home.telegram.person(f"P{n}") for n in range(70)], FULL_DISKS[how]
    home.wait(10)
    home.sql(fill)
    for person in people:
        home.host.post(person.say("/reader"))
    home.wait(900)
    assert all(len(person.chat.bot_messages) == 1 for person in people)
    assert "keep trying" in people[-1].chat.bot_messages[0].text
    home.restart()
    home.sql(mend)
    home.wait(60)
    assert all(map(home.reads, people))
    assert home.sql("SELECT * FROM updates") == home.telegram.account.pending == []


def test_an_update_that_was_handled_and_not_yet_confirmed_is_not_handled_again(home):
    alice = home.telegram.person("Alice")
    home.wait(10)
    home.host.post(update := alice.say("/help"))
    home.wait(1)
    home.restart()
    home.telegram.enqueue(update)
    home.wait(10)
    assert len(alice.chat.bot_messages) == 1


def test_in_the_end_it_gives_up_and_says_so(home, monkeypatch):
    monkeypatch.setattr(polling, "MOST_TRIES", 3)
    alice = home.telegram.person("Alice")
    home.sql(FULL_DISKS["but for the inbox"][0])
    home.host.post(alice.say("/reader"))
    home.wait(60)
    assert "went wrong" in alice.chat.bot_messages[-1].text


def test_while_the_store_is_closed_telegram_keeps_the_updates(home):
    alice = home.telegram.person("Alice")
    home.wait(10)
    home.run(close(home.host.store, is_in_use=True))
    home.host.post(update := alice.say("/reader"))
    home.wait(60)
    assert home.telegram.account.pending == update and not alice.chat.bot_messages
    home.run(set_closure(home.host.store, Closure()))
    home.wait(10)
    assert home.reads(alice)
