"""One bot with more and more tables, on a virtual clock, beside the same bot with ten.

Tables of four answer within 4 to 20 seconds. Calls take the usual delays, Telegram's limits are on,
and CPU time is not counted. On Lambda, each of six connections and two wake-up functions is a
process with its own memory. A hand's lateness runs from the tap that made it, and is given at the
95th percentile.
"""

import math
from collections.abc import Iterator
from multiprocessing import Pool
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.cost import PRICES
from benchmarks.figures import Figure, headline
from benchmarks.rig.aws import KB, billed_size
from tests.crowd.crowd import Crowd
from tests.crowd.hosts import Lambda, Polling

FEW, BUSY, CROWDS = 10, 80, (150, 300, 600)
WARM_UP, MEASURED = 120, 600
GIGABYTES = 0.5
MOST_LATE, MOST_REFUSED, MOST_COST, LEAST_SHARE = 3, 10, 1.5, 0.5

# Telegram holds a short wait. It is also run refusing each, since its limits are not documented.
HOSTS = {
    "Lambda": (Lambda, True),
    "Lambda, no holding": (Lambda, False),
    "Polling": (Polling, True),
    "Polling, no holding": (Polling, False),
}


class Run(NamedTuple):
    late: float
    timed_out: int
    refused: float
    dollars: float
    slowest: int
    usual: float


def run(host: str, tables: int) -> Run:
    kind, holds = HOSTS[host]
    with Crowd(kind, tables, holds=holds) as crowd:
        store, used, wire = crowd.host.store, crowd.host.used, crowd.host.wire
        crowd.wait(WARM_UP)
        before, store.reads, wire.refused = crowd.turns(), 0, 0
        for counted in (crowd.lateness, store.written, used):
            counted.clear()
        crowd.wait(MEASURED)
        turns = [after - first for after, first in zip(crowd.turns(), before, strict=True)]
    usage = {
        "DynamoDB write units": sum(math.ceil(billed_size(item) / KB) for item in store.written),
        "DynamoDB read units": store.reads,
        "Lambda calls": used["calls"],
        "Lambda GB-seconds": GIGABYTES * used["seconds"],
        "SQS requests": 3 * used["wake-ups"],
    }
    rounds, dollars = sum(turns) / 10, sum(PRICES[name] * amount for name, amount in usage.items())
    late = quantiles(crowd.lateness, n=20)[-1]
    return Run(
        late, crowd.timed_out, wire.refused / rounds, dollars / rounds, min(turns), median(turns)
    )


def crowd() -> Iterator[Figure]:
    cases = [(host, tables) for host in HOSTS for tables in (FEW, BUSY, *CROWDS)]
    with Pool() as pool:
        runs = dict(zip(cases, pool.starmap(run, cases, chunksize=1), strict=True))
    for (host, tables), figures in runs.items():
        if tables != FEW:
            yield from _judged(host, tables, figures, runs[host, FEW])


def _judged(host: str, tables: int, ran: Run, few: Run) -> Iterator[Figure]:
    name, is_shown = f"{host}, {tables} tables", host == "Lambda" and tables in (BUSY, CROWDS[-1])
    late = Figure(f"{name}: a hand's lateness", f"{ran.late:.1f} s", f"{few.late:.1f} s")
    yield Figure(
        f"{name}: people timed out", str(ran.timed_out), str(few.timed_out), "0", not ran.timed_out
    )
    if tables == BUSY:
        yield late._replace(
            target=f"{MOST_LATE} s", met=ran.late <= MOST_LATE, is_headline=is_shown
        )
        refused = f"{ran.refused:.1f}", f"{few.refused:.1f}", str(MOST_REFUSED)
        yield Figure(f"{name}: refused calls a round", *refused, ran.refused <= MOST_REFUSED)
        return
    yield headline(late, when=is_shown)
    cost = ran.dollars / few.dollars
    if HOSTS[host][0] is Lambda:  # Polling costs no money.
        name_and_figures = f"{name}: cost a round", f"{cost:.2f}×", "1×", f"{MOST_COST}×"
        yield Figure(*name_and_figures, cost <= MOST_COST, is_shown)
    lag = 1 - ran.slowest / ran.usual
    yield Figure(
        f"{name}: the slowest table's shortfall from the median's {ran.usual:g} turns",
        f"{lag:.0%}",
        f"{1 - few.slowest / few.usual:.0%}",
        f"{1 - LEAST_SHARE:.0%}",
        ran.slowest >= LEAST_SHARE * ran.usual,
    )
