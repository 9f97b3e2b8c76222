"""Measures the bot's speed and cost, each figure beside its baseline, and prints Markdown.

Each benchmark's file gives its method. A timing means little while the machine has other work.
"""

import argparse
import logging
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import (
    cost,
    crowd,
    hints,
    item,
    latency,
    live_crowd,
    memory,
    messages,
    moving,
    package,
    page,
    picture,
    polling,
    reasons,
    reviews,
    speech,
    thinking,
    tips,
    words,
)
from benchmarks.figures import HEADER, Figure, rows, with_figures
from deploy.bundle import PYTHON, ROOT

DOC = ROOT / "docs" / "performance.md"


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"Measured on {os.cpu_count()} cores of {model[1] if model else 'an unnamed processor'} "
        f"({platform.machine()}, {platform.system()}). The zip ran on Python {PYTHON}, "
        f"and the rest on {platform.python_version()}."
    )


TABULATED: dict[str, Callable[[], Iterable[Figure]]] = {
    "cold": latency.cold,
    "warm": latency.warm,
    "memory": memory.memory,
    "item": item.item,
    "messages": messages.messages,
    "words": words.words,
    "speech": speech.speech,
    "cost": cost.cost,
    "crowd": crowd.crowd,
    "live-crowd": live_crowd.live_crowd,
    "page": page.page,
    "zip": package.package,
    "polling": polling.polling,
    "moving": moving.moving,
    "picture": picture.picture,
}
# These print for themselves, and docs/computer-players.md quotes them.
OF_COMPUTER_PLAYERS = {
    "thinking": thinking.main,
    "hints": hints.main,
    "reviews": reviews.main,
    "reasons": reasons.main,
    "tips": tips.main,
}
BENCHMARKS = [*TABULATED, *OF_COMPUTER_PLAYERS]


def write_into_doc(name: str, figures: list[Figure]) -> None:
    doc = with_figures(DOC.read_text("utf-8"), name, figures)
    DOC.write_text(re.sub("(?m)^Measured on .*", lambda _: machine(), doc), "utf-8")


def log_each_warning_once() -> None:
    """Telegram's limits are met on purpose, and a line for each time would bury the figures."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_repeat = record.getMessage() in seen
        seen.add(record.getMessage())
        return not is_repeat

    logging.basicConfig(format="%(message)s")
    logging.root.handlers[0].addFilter(is_new)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--write", action="store_true", help="put the headlines into the doc too")
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from {', '.join(BENCHMARKS)}.")

    log_each_warning_once()
    print(machine())
    missed = 0
    for name in given.names or BENCHMARKS:
        print(f"\n## {name}\n", flush=True)
        began = time.monotonic()
        if name in OF_COMPUTER_PLAYERS:
            OF_COMPUTER_PLAYERS[name]()
        else:
            figures = list(TABULATED[name]())
            print(HEADER + rows(name, figures), flush=True)
            missed += sum(figure.met is False for figure in figures)
            if given.write:
                write_into_doc(name, figures)
        print(f"({name} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
    print(f"\nTargets missed, the computer players' aside: {missed}")


if __name__ == "__main__":
    main()
