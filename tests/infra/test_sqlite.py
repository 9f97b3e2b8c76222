import asyncio
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from infra.sqlite import CONCURRENT_WAKEUPS, MOST_FAILURES, SWEEP_AFTER, SqliteQueue, SqliteStore
from infra.store import Item, Key, StoreUnavailable
from infra.wakeups import Wakeup
from tests.simulation.clock import VirtualLoop

WAKEUP = Wakeup("-5", token=9, version=3)


class Clock:
    now = 1_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(clock):
    return SqliteStore(":memory:", clock)


def rows(store, table):
    with store.connection(StoreUnavailable) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@asynccontextmanager
async def served(queue, handle):
    task = asyncio.create_task(queue.serve(handle))
    yield
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


async def settle(queue):
    """Make the queue look at the clock, and let it finish what that starts."""
    await asyncio.sleep(0)
    await queue.send(Wakeup("never", 0, 0), 10**9)
    for _ in range(20):
        await asyncio.sleep(0)


def test_a_write_and_a_wakeup_survive_sigkill(tmp_path):
    script = """
import asyncio, os, sys
from infra.sqlite import *
store = SqliteStore(sys.argv[1])
asyncio.run(store.write(Item(Key("a", "b"), 1, 1, b"pick")))
asyncio.run(SqliteQueue(store).send(Wakeup("-5", 9, 3), 0))
os.kill(os.getpid(), 9)
"""
    path = tmp_path / "new folder" / "games.sqlite3"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    store = SqliteStore(path)

    async def restart():
        woken = asyncio.Queue()
        async with served(SqliteQueue(store), woken.put):
            return (await store.read(Key("a", "b"))).data, await asyncio.wait_for(woken.get(), 10)

    assert asyncio.run(restart()) == (b"pick", WAKEUP)


def test_only_its_owner_can_read_the_file(tmp_path):
    store = SqliteStore(tmp_path / "games.sqlite3")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
    store.close()


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes\n" * 100)
    with pytest.raises(StoreUnavailable, match=r"Cannot open .*notes"):
        SqliteStore(path)
    assert path.read_text() == "my notes\n" * 100


def test_a_sweep_takes_what_has_expired_and_nothing_else(store, clock):
    soon = int(clock.now) + 10
    dying = [Item(Key(str(n), "table"), 1, 1, b"", soon) for n in range(120)]
    lasting = [Item(Key("lasting", str(at)), 1, 1, b"", at) for at in (None, soon + 10**6)]
    asyncio.run(store.write(*dying, *lasting))
    clock.now = soon + SWEEP_AFTER + 1
    store.sweep()
    assert rows(store, "items") == 2
    assert [asyncio.run(store.read(item.key)) for item in lasting] == lasting


def test_a_plain_copy_of_an_idle_bots_file_holds_everything(tmp_path):
    item, live, copy = Item(Key("a", "b"), 1, 1, b"data"), tmp_path / "live", tmp_path / "copy"
    store = SqliteStore(live)

    async def write_and_idle():
        await store.write(item)
        tidying = asyncio.create_task(store.keep_tidy())
        await asyncio.sleep(5)
        tidying.cancel()

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(write_and_idle())
    copy.write_bytes(live.read_bytes())
    assert asyncio.run(SqliteStore(copy).read(item.key)) == item


def test_the_work_of_a_move_does_not_grow_with_the_tables(clock):
    def steps_with(tables):
        store = SqliteStore(":memory:", clock)
        queue, steps = SqliteQueue(store), []

        async def play():
            for n in range(tables):
                await store.write(Item(Key(str(n), "table"), 1, 1, b"", 2**40))
                await queue.send(WAKEUP, 90)
            async with served(queue, None):
                await asyncio.sleep(0)
                with store.connection(StoreUnavailable) as db:
                    db.set_progress_handler(lambda: steps.append(1), 1)
                item = await store.read(Key("50", "table"))
                await store.write(item._replace(version=2))
                await settle(queue)

        asyncio.run(play())
        return len(steps)

    assert steps_with(1000) == steps_with(100) > 0


def test_a_wakeup_comes_once_when_it_is_due(store, clock):
    async def scenario():
        queue, woken = SqliteQueue(store), asyncio.Queue()
        async with served(queue, woken.put):
            await queue.send(WAKEUP, 90)
            counts = []
            for step in (89, 1, 1000):
                clock.now += step
                await settle(queue)
                counts.append(woken.qsize())
            return counts

    assert asyncio.run(scenario()) == [0, 1, 1]


def test_a_failing_wakeup_is_retried_later_and_in_the_end_dropped(store, clock, caplog):
    calls = []

    async def fail(wakeup):
        calls.append(wakeup)
        raise RuntimeError("broken")

    async def scenario():
        queue = SqliteQueue(store)
        async with served(queue, fail):
            await queue.send(WAKEUP, 0)
            await settle(queue)
            await settle(queue)
            assert len(calls) == 1
            for _ in range(MOST_FAILURES + 5):
                clock.now += 300
                await settle(queue)

    asyncio.run(scenario())
    assert calls == [WAKEUP] * (MOST_FAILURES + 1)
    assert "Gave up" in caplog.records[-1].message


def test_wakeups_run_side_by_side_up_to_a_bound_and_unfinished_ones_are_kept(store):
    started = []

    async def hang(wakeup):
        started.append(wakeup.token)
        await asyncio.Event().wait()

    async def scenario():
        queue = SqliteQueue(store)
        for token in range(100):
            await queue.send(Wakeup("-5", token, 1), 0)
        async with served(queue, hang):
            await settle(queue)

    asyncio.run(scenario())
    assert started == list(range(CONCURRENT_WAKEUPS))
    assert rows(store, "wakeups") == 101


@pytest.mark.parametrize("while_stopped", [True, False])
def test_a_clock_that_is_set_back_keeps_no_wakeup_waiting(store, clock, while_stopped):
    async def scenario():
        queue, woken = SqliteQueue(store), asyncio.Queue()
        await queue.send(WAKEUP, 90)
        clock.now -= 3600 * while_stopped
        async with served(queue, woken.put):
            await asyncio.sleep(0)
            clock.now -= 3600 * (not while_stopped)
            await settle(queue)
            return woken.get_nowait()

    assert asyncio.run(scenario()) == WAKEUP
