"""500 group tables with everyone at the live table, beside as many in the chat.

It is `crowd` on Lambda, with pages that confirm their news and try a quiet socket when the real one
would. Sockets have AWS's delay each way. A hand's lateness runs from the move that made it until
its page has it. A report's runs until the group's next message, and a timer's until its wake-up is
taken from the queue.

CPU time is most of a call here, so it is counted, for the live and wake-up functions. The real zip
first plays a few turns. Its CPU time is stretched to the function's share of a core, and spread
over the calls that it made. In the crowd, a process computes for that long before each call, for
one call at a time. The live function starts a process, cold, whenever none is idle.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from random import Random
from statistics import quantiles

from benchmarks import crowd
from benchmarks.cost import memory_sizes, slowdown
from benchmarks.figures import Figure, headline
from benchmarks.rig.play import NAMES, play_turn_at_pages
from benchmarks.rig.stack import Stack
from handlers.messages.length import USUAL_TURN
from tests.crowd.at_pages import Cpu, CrowdAtPages, LiveLambda

TABLES, PLAYERS = 500, 4
WAKEUP_CONCURRENCY = 20
WARM_UP, MEASURED = 60, 90
TURNS_TIMED = 9
MOST_LATE = 1


def live_crowd(tables: int = TABLES) -> Iterator[Figure]:
    cpu, chat = cpu_times(), crowd.run("Lambda", tables)
    yield from at_pages(tables, cpu, chat)


def at_pages(tables: int, cpu: Cpu, chat: crowd.Run) -> Iterator[Figure]:
    with CrowdAtPages(partial(LiveLambda, cpu=cpu, consumers=WAKEUP_CONCURRENCY), tables) as live:
        host, used = live.host, live.host.used
        live.wait(WARM_UP)
        before, dropped = live.turns(), used["pages dropped"]
        live.take_report_lateness()
        for counted in (live.lateness, host.wakeup_lateness, host.running, used):
            counted.clear()
        live.wait(MEASURED)
        turns = [after - first for after, first in zip(live.turns(), before, strict=True)]
        reports, dropped = live.take_report_lateness(), dropped + used["pages dropped"]
    assert min(turns), "A table stood still, so its hands' lateness was never taken"

    late = quantiles(live.lateness, n=20)[-1]
    name = f"{tables} tables at the live table, against the chat: a hand's lateness"
    figures = f"{late:.2f} s", f"{chat.late:.1f} s", f"{MOST_LATE} s"
    yield headline(Figure(name, *figures, late <= MOST_LATE))
    yield Figure(f"The latest of {len(live.lateness):,} hands", f"{max(live.lateness):.2f} s")
    name = "People timed out, or moves refused"
    yield Figure(name, str(live.timed_out), str(chat.timed_out), "0", not live.timed_out)
    yield Figure("Pages dropped for a late confirmation", str(dropped), "", "0", not dropped)
    yield headline(Figure("A group report's lateness", _spread(reports)))
    yield Figure("A timer's lateness", _spread(host.wakeup_lateness))
    at_once = f"{used['live seconds'] / MEASURED:.0f} on average, {max(host.running)} at most"
    yield headline(Figure("Live functions at once", at_once))
    yield Figure("Enough of them for 99% of messages", str(_enough(host.running, 0.99)))
    at_once = f"{used['wakeup seconds'] / MEASURED:.0f} on average, of {WAKEUP_CONCURRENCY}"
    yield headline(Figure("Wake-up functions at once", at_once))
    rates = f"{used['page messages'] / MEASURED:.0f} in, {used['frames'] / MEASURED:.0f} out"
    yield headline(Figure("Socket messages a second", rates))
    yield Figure(
        "CPU time counted for each call that a function makes",
        f"{1000 * cpu.live_call:.0f} ms live, {1000 * cpu.wakeup_call:.0f} ms wake-up",
    )


def cpu_times() -> Cpu:
    rng = Random(1)
    with Stack() as stack:
        stack.pace = USUAL_TURN / PLAYERS
        people = stack.people(*NAMES[:PLAYERS])
        group = stack.game(*people)
        pages = {person: stack.open_page(person) for person in people}
        start = sum(call.cpu for call in stack.live.invocations[:2])  # The page, and a first hello.
        play_turn_at_pages(stack, group, pages, rng)
        functions = {"live": stack.live, "wakeup": stack.wakeup}
        for function in functions.values():
            function.invocations.clear()
        stack.calls_by.clear()
        for _ in range(TURNS_TIMED):
            play_turn_at_pages(stack, group, pages, rng)
    slower = {name: slowdown(size) for name, size in memory_sizes().items()}
    live, wakeup = (
        slower[name] * sum(call.cpu for call in each.invocations) / stack.calls_by[each]
        for name, each in functions.items()
    )
    return Cpu(slower["live"] * start, live, wakeup)


def _spread(seconds: list[float]) -> str:
    cuts = quantiles(seconds, n=20)
    return f"{cuts[-1]:.2f} s, and {cuts[9]:.2f} s at the median"


def _enough(running: Counter[int], share: float) -> int:
    counts = sorted(running)
    served = accumulate(running[count] for count in counts)
    return next(
        n for n, so_far in zip(counts, served, strict=True) if so_far >= share * running.total()
    )
