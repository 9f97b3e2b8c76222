"""Telegram's limit on all of a bot's messages together, which is about 30 a second.

No answer names that limit. It shows as calls that are refused or held in several tables' chats at
once. Each process learns it for itself, so the tables share no item, and then keeps to the pace
that it has found to work. It forgets after a minute with no trouble and no crowd in sight.
"""

import asyncio
import logging
import math
from bisect import bisect_left, insort
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from enum import IntEnum
from itertools import count as numbers
from itertools import islice
from statistics import median

from infra.alerts import URGENT
from infra.faults import CallFailed, Fault
from infra.logs import count

log = logging.getLogger(__name__)

# Trouble at one table, or in one chat, is its own.
PLACES_IN_TROUBLE = 3
TROUBLE_COUNTS_FOR = 30
CROWD_LASTS = 60
# With this many tables heard from in that time, the trouble would only come back.
CROWD = 40
# A call that takes this much longer than the quickest was held for flood control.
HELD = 0.9

MOST_PER_SECOND, LEAST_PER_SECOND = 30, 6
SLOWING, SLOWS_EVERY, RECOVERY_PER_SECOND = 0.9, 2, 0.15

# The bot is far past its capacity when questions are this late at most of the last few tables.
SLOW_SECONDS = 20
DELAYS_JUDGED = 9


class Priority(IntEnum):
    QUESTION = 0
    RESULT = 1
    REPORT = 2
    NOTICE = 3


class Allowance:
    def __init__(self, clock: Callable[[], float], *, is_limited: bool = True) -> None:
        self._is_limited = is_limited
        self._clock = clock
        self._troubles: dict[tuple[Hashable, int], float] = {}
        self._delays: dict[Hashable, tuple[float, int]] = {}
        self._short_at = -math.inf
        self._quickest = math.inf
        # The pace goes by the event loop's clock, which is never set.
        self._starts: deque[float] = deque(maxlen=MOST_PER_SECOND)
        self._line: list[tuple[float, int]] = []
        self._tickets = numbers()
        self._slowed_to, self._slowed_at = float(MOST_PER_SECOND), -math.inf

    @property
    def is_short(self) -> bool:
        is_lately_short = self._within(CROWD_LASTS, self._short_at)
        return self._is_limited and (is_lately_short or self.is_far_short)

    @property
    def is_far_short(self) -> bool:
        latest = islice(reversed(self._delays.values()), DELAYS_JUDGED)
        delays = [delay for at, delay in latest if self._within(2 * CROWD_LASTS, at)]
        is_judged = self._is_limited and len(delays) > DELAYS_JUDGED // 2
        return is_judged and median(delays) >= SLOW_SECONDS

    def note_delay(self, table: Hashable, seconds: int) -> None:
        """How late a table's question arrived, whichever process sent it."""
        self._delays.pop(table, None)
        self._delays[table] = self._clock(), seconds
        if len(self._delays) > CROWD:
            heard_at, _ = self._delays.pop(next(iter(self._delays)))
            if self.is_short and self._within(CROWD_LASTS, heard_at):
                self._short_at = self._clock()

    async def wait_for_turn(self, priority: Priority, *, owed_for: int = 0) -> None:
        """The longest owed goes first, or in a crowd an unlucky table would wait for minutes.

        What matters less joins the line a few seconds later, and until then leaves each second's
        last places to the rest.
        """
        loop = asyncio.get_running_loop()
        began = loop.time()
        ticket = began - owed_for + priority, next(self._tickets)
        insort(self._line, ticket)
        try:
            while self.is_short:
                now = loop.time()
                places = max(1, self._pace() - max(0, priority - int(now - began)))
                freed_at = [start + 1 for start in self._starts if start + 1 > now]
                if len(freed_at) + bisect_left(self._line, ticket) < places:
                    break
                self._short_at = self._clock()
                await asyncio.sleep(min(freed_at, default=now + 1) - now)
        finally:
            self._line.remove(ticket)
        self._starts.append(loop.time())

    @asynccontextmanager
    async def watching(
        self, table: Hashable, chat: int, *, uploads: bool = False
    ) -> AsyncIterator[None]:
        """Around a send or an edit. An upload may be slow without having been held."""
        loop = asyncio.get_running_loop()
        began = loop.time()
        try:
            yield
        except CallFailed as failure:
            if failure.fault is Fault.FLOOD:
                count("FloodWaits")
                self._note_trouble(table, chat)
            raise
        took = loop.time() - began
        self._quickest = min(self._quickest, took)
        if took > self._quickest + HELD and not uploads:
            self._note_trouble(table, chat)

    def _note_trouble(self, table: Hashable, chat: int) -> None:
        recent = {t: at for t, at in self._troubles.items() if self._within(TROUBLE_COUNTS_FOR, at)}
        self._troubles = recent | {(table, chat): self._clock()}
        tables, chats = map(set, zip(*self._troubles, strict=True))
        is_widespread = self._is_limited and min(len(tables), len(chats)) >= PLACES_IN_TROUBLE
        if not is_widespread and not self.is_short:
            return
        if not self.is_short:
            log.warning(
                "Telegram's allowance of messages has run short, so games will say less",
                extra=URGENT,
            )
        self._short_at, now = self._clock(), asyncio.get_running_loop().time()
        if now > self._slowed_at + SLOWS_EVERY:  # One moment's refusals are all the same news.
            self._slowed_to, self._slowed_at = max(LEAST_PER_SECOND, self._pace() * SLOWING), now

    def _pace(self) -> int:
        recovered = RECOVERY_PER_SECOND * (asyncio.get_running_loop().time() - self._slowed_at)
        return int(min(MOST_PER_SECOND, self._slowed_to + recovered))

    def _within(self, seconds: int, time: float) -> bool:
        return self._clock() - time < seconds
