"""What counts as serving, and what a restart might cure."""

import time
from types import SimpleNamespace

import pytest

from cli.health import Health
from handlers.polling import Pulse


@pytest.mark.parametrize(
    ("ages", "is_retrying", "says", "is_stuck"),
    [
        ({"polled_at": 30, "handled_at": 30, "served_at": 30}, False, "ok", False),
        ({"polled_at": 50}, False, "takes no updates", False),
        ({"polled_at": 100, "asked_at": 100}, False, "takes no updates", True),
        ({"handled_at": 50}, True, "finishes none", False),
        ({"handled_at": 50}, False, "finishes none", True),
        ({"served_at": 50}, False, "timers", True),
    ],
)
def test_the_verdict(ages, is_retrying, says, is_stuck):
    times = {name: time.monotonic() - age for name, age in ages.items()}
    queue = SimpleNamespace(served_at=times.pop("served_at", time.monotonic()))
    verdict = Health(Pulse(**times, is_retrying=is_retrying), queue).verdict()
    assert says in verdict.text and verdict.is_stuck == is_stuck
