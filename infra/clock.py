"""The bot's time, which is Telegram's: it dates people's messages, and shows them deadlines.

This is the one place that knows that the host's clock may be wrong, or may be set. The host is
believed for as long as it agrees with the dates on Telegram's answers. Otherwise the time is
counted on from those dates, by a steady clock that nobody sets.
"""

import time
from collections.abc import Callable

# Two clocks that differ by no more than this many seconds agree.
SLACK = 1
# A slow call tells the time only roughly. To within this many seconds is well enough.
PRECISE = 3


class Clock:
    def __init__(
        self, host: Callable[[], float] = time.time, steady: Callable[[], float] = time.monotonic
    ) -> None:
        self._host, self.steady = host, steady
        self._bounds: tuple[float, float] | None = None
        """The least and the most by which Telegram's time can be ahead of the steady clock."""
        self._host_lead: float | None = None
        """The host's over the steady clock, when Telegram last answered."""

    def __call__(self) -> float:
        host = self._host()
        if self._bounds is None:
            return host
        earliest, latest = (self.steady() + bound for bound in self._bounds)
        # Behind is the safer error: it refuses no card as typed before its turn.
        return host if earliest - SLACK <= host <= latest + SLACK else earliest

    @property
    def is_in_doubt(self) -> bool:
        """The host's clock may have been set, or the steady one may have stopped in a sleep."""
        lead = self._host() - self.steady()
        return self._host_lead is None or abs(lead - self._host_lead) > SLACK

    @property
    def is_rough(self) -> bool:
        return self._bounds is not None and self._bounds[1] - self._bounds[0] > PRECISE

    def note(self, date: int | None, asked_at: float) -> None:
        """Telegram gave this date, in whole seconds, to a call that began at that steady time."""
        now = self.steady()
        if date is not None:
            least, most = date - now, date + 1 - asked_at
            known = self._bounds or (least, most)
            both = max(least, known[0]), min(most, known[1])
            self._bounds = both if both[0] <= both[1] else (least, most)
        elif self.is_in_doubt:
            self._bounds = None
        self._host_lead = self._host() - now
