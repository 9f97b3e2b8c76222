"""An event loop on which waiting takes no time, so that a week passes in a moment."""

import asyncio
import selectors

START = 1_800_000_000


class _Skipping(selectors.SelectSelector):
    elapsed = 0.0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("Every task is waiting, and nothing is scheduled")
        # A little more than was asked, or rounding could leave a timer for ever almost due.
        self.elapsed += timeout + 1e-6
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._skipping = _Skipping()
        super().__init__(self._skipping)

    def time(self):
        return self._skipping.elapsed

    def wall_clock(self):
        return START + self._skipping.elapsed


class HeldLoop(VirtualLoop):
    """Its time also moves with a clock that a test sets by hand."""

    def __init__(self, clock):
        super().__init__()
        self._clock, self._began = clock, clock()

    def time(self):
        return super().time() + self._clock() - self._began


class HostClock:
    """The one that may be wrong. Telegram, the queue and the checks keep the true time."""

    def __init__(self, true_time, lead):
        self._true_time, self.lead = true_time, lead

    def __call__(self):
        return self._true_time() + self.lead

    def jump(self, seconds):
        self.lead += seconds
