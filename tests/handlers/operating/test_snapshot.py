"""An export of a store whose scan is no snapshot, while a game ends at every point of it."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from handlers.operating.restore import contents_of, restore
from handlers.operating.snapshot import read_whole
from handlers.stored.league import members_of
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES
from infra.sqlite import SqliteStore
from tests.world import World


class Unsteady(SqliteStore):
    """As on DynamoDB, each item is read when the scan gets to it."""

    scan_is_snapshot = False

    def __init__(self, backwards):
        super().__init__(":memory:")
        self.backwards, self.between_items = backwards, lambda: None

    def scan(self):
        for key in sorted((item.key for item in super().scan()), reverse=self.backwards):
            with ThreadPoolExecutor(1) as bot:  # It has an event loop of its own.
                bot.submit(self.between_items).result()
            yield next(item for item in list(super().scan()) if item.key == key)


def exported(world):
    items = []

    def take(whole):
        items[:] = whole

    asyncio.run(read_whole(world.store, take))
    return items


def quick_game(world, group, alice, bob):
    for person, words in ((alice, "/new rounds=1 board=text"), (bob, "/join"), (alice, "/begin")):
        person.says(words, group)


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("read_before", [1, 3, 5, 7, 9, 13, 17, 20, 23])
def test_each_game_is_restored_exactly_once(backwards, read_before):
    with World(store=Unsteady(backwards), judge=None) as world:
        world.now = time.time()
        alice, bob = world.people("Alice", "Bob")
        group, reads = world.group(alice, bob), count()
        quick_game(world, group, alice, bob)
        bob.says("/leave", group)
        quick_game(world, group, alice, bob)
        world.store.between_items = lambda: next(reads) == read_before and bob.says("/leave", group)
        items = exported(world)
        assert group.stage is None
    with World(judge=None) as again:
        again.now = world.now
        file = contents_of(items)
        again.run(
            restore(again.bot, again.store, lambda: items, file, force=False, is_in_use=False)
        )
        again.wait(60)
        stored = again.stored(group)
        counted = {again.run(CAREERS.get(again.bot, p.id)).stats.games for p in (alice, bob)}
        counted |= {
            its.stats.games for its in again.run(members_of(again.bot, group.home)).values()
        }
        assert counted == {2} and not stored.table.stage and not stored.uncounted


def test_a_bot_whose_games_keep_ending_counts_them_after_the_export():
    with World(store=Unsteady(False), judge=None, rate_limits=False) as world:
        world.now, world.pace = time.time(), 0
        alice, bob = world.people("Alice", "Bob")
        group, reads, games = world.group(alice, bob), count(), []

        def end_a_game():
            if next(reads) % 5 == 0:
                quick_game(world, group, alice, bob)
                games.append(bob.says("/leave", group))

        world.store.between_items = end_a_game
        by_key = {item.key: item for item in exported(world)}
        waiting = TABLES.open(by_key[TABLES.key(group.home)], 0).value.uncounted
        assert waiting and CAREERS.open(by_key[CAREERS.key(bob.id)], 0).value.stats.games
        world.wait(120)
        assert world.run(CAREERS.get(world.bot, bob.id)).stats.games == len(games)
