"""Updates by long polling, with the webhook's guarantees.

An update is saved in the inbox before Telegram is told that it came, and stays there until it has
been handled. One person's updates are handled in order, and different people's at the same time.
"""

import asyncio
import logging
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from engine.table.actions import Trouble
from handlers.bot import Bot
from handlers.chat.replies import Answer
from handlers.chat.updates import apologise, handle_update
from handlers.purposes import wake
from handlers.stored.gate import StoreClosed, check_open
from handlers.stored.retry import TryLater
from infra.faults import CallFailed
from infra.inbox import Inbox, Update
from infra.sqlite import SqliteQueue
from infra.store import StoreUnavailable
from infra.wakeups import Wakeup

log = logging.getLogger(__name__)

LONG_POLL = 25
# Telegram gives no more in one answer.
FULL_POLL = 100
AFTER_TROUBLE = 3
LONGEST_PAUSE = 30
# About a day's, which is as long as Telegram would repeat a message to a webhook.
MOST_TRIES = 2900
MOST_AT_ONCE = 100
# Past this many people with something unfinished, Telegram keeps the rest.
MOST_WAITING = 10_000
# After a start, timers wait this long for the moves that were made meanwhile.
HEAD_START = 5


@dataclass
class Pulse:
    """When each part of the polling last did its work, by `time.monotonic`."""

    asked_at: float = field(default_factory=time.monotonic)
    """A poll came back, however it went."""
    polled_at: float = field(default_factory=time.monotonic)
    handled_at: float | None = None
    """An update was seen through, or the first began to wait. None while none waits."""
    is_retrying: bool = False
    """Whether those that wait do so for something that is down."""


async def serve(bot: Bot, inbox: Inbox, wakeups: SqliteQueue, pulse: Pulse | None = None) -> None:
    """Runs until cancelled."""
    async with asyncio.TaskGroup() as tasks:
        poller = Poller(bot, inbox, tasks, pulse)
        tasks.create_task(poller.run())
        await poller.caught_up.wait()
        await poller.settle(HEAD_START)
        await wakeups.serve(
            partial(_wake_when_open, replace(bot, trouble_with=poller.trouble_with))
        )


async def _wake_when_open(bot: Bot, wakeup: Wakeup) -> None:
    while True:
        with suppress(StoreClosed):
            return await wake(bot, wakeup)
        await asyncio.sleep(AFTER_TROUBLE)


async def finish_inbox(bot: Bot, inbox: Inbox) -> None:
    """Handle what was taken before a stop, as far as a minute allows, and take nothing more."""
    await check_open(bot)
    with suppress(TimeoutError):
        async with asyncio.timeout(60), asyncio.TaskGroup() as tasks:
            Poller(bot, inbox, tasks).start(inbox.unfinished())


class Poller:
    def __init__(
        self, bot: Bot, inbox: Inbox, tasks: asyncio.TaskGroup, pulse: Pulse | None = None
    ) -> None:
        self._bot, self._inbox, self._tasks, self._pulse = bot, inbox, tasks, pulse or Pulse()
        self.caught_up = asyncio.Event()
        self._is_behind = True
        self._latest_of: dict[int | None, asyncio.Task[None]] = {}
        self._failing: set[int | None] = set()
        self._apologised: set[int] = set()
        self._places = asyncio.Semaphore(MOST_AT_ONCE)

    async def trouble_with(self, players: Collection[int]) -> Trouble | None:
        if await self._bot.trouble_with(players) is Trouble.OUTAGE:
            return Trouble.OUTAGE
        is_waiting = not self._latest_of.keys().isdisjoint(players)
        return Trouble.MOVES_WAITING if self._is_behind or is_waiting else None

    async def run(self) -> None:
        self.start(self._inbox.unfinished())
        offset = None
        while True:
            try:
                offset = await self._take(offset)
                self._pulse.polled_at = time.monotonic()
            except (CallFailed, StoreClosed, StoreUnavailable) as trouble:
                self._is_behind = True
                if not isinstance(trouble, CallFailed):
                    log.warning("Left the updates with Telegram: %s", trouble)
                await asyncio.sleep(getattr(trouble, "retry_after", 0) or AFTER_TROUBLE)
            self._pulse.asked_at = time.monotonic()

    def start(self, updates: Iterable[Update]) -> None:
        for update in updates:
            sender = _sender_of(update)
            work = self._handle(update, after=self._latest_of.get(sender))
            self._latest_of[sender] = self._tasks.create_task(work)
            self._pulse.handled_at = self._pulse.handled_at or time.monotonic()

    async def settle(self, seconds: float) -> None:
        if self._latest_of:
            await asyncio.wait(self._latest_of.values(), timeout=seconds)

    async def _take(self, offset: int | None) -> int | None:
        """One poll. Returns the next one's offset."""
        while len(self._latest_of) >= MOST_WAITING:
            self._is_behind = True
            await self.settle(1)
        updates = await self._bot.telegram.updates(offset, 0 if self._is_behind else LONG_POLL)
        try:
            await check_open(self._bot)
            self.start(self._inbox.accept(updates, offset))
        except StoreUnavailable:
            await asyncio.gather(*map(self._apologise, updates))
            raise
        self._is_behind = len(updates) == FULL_POLL
        if not self._is_behind:
            self.caught_up.set()
        # Telegram needs an offset only once, and after a quiet week ids may start lower.
        return updates[-1]["update_id"] + 1 if updates else None

    async def _handle(self, update: Update, after: asyncio.Task[None] | None) -> None:
        sender = _sender_of(update)
        while after and not after.done():
            await asyncio.wait([after], timeout=1)
            if sender in self._failing:
                await self._apologise(update)
        answer = await self._apply(update, sender)
        self._failing.discard(sender)
        self._apologised.discard(update["update_id"])
        await asyncio.gather(self._answer(answer), self._finish(update))
        if self._latest_of[sender] is asyncio.current_task():
            del self._latest_of[sender]
        self._pulse.handled_at = time.monotonic() if self._latest_of else None
        self._pulse.is_retrying = bool(self._failing)

    async def _apply(self, update: Update, sender: int | None) -> Answer | None:
        for tries in range(MOST_TRIES):
            try:
                async with self._places:
                    return await handle_update(self._bot, update)
            except TryLater as fault:
                log.warning("Will try an update again: %s", fault)
            if tries:
                await self._apologise(update)
            self._failing.add(sender)
            self._pulse.is_retrying = True
            await asyncio.sleep(min(2 ** min(tries, 10), LONGEST_PAUSE))
        log.error("Gave up on an update after a day")
        return await apologise(self._bot, update, gave_up=True)

    async def _finish(self, update: Update) -> None:
        """Without fail, or a restart long afterwards would carry out one that was refused."""
        while True:
            with suppress(StoreUnavailable):
                return self._inbox.finish(update)
            await asyncio.sleep(AFTER_TROUBLE)

    async def _apologise(self, update: Update) -> None:
        if update["update_id"] not in self._apologised:
            self._apologised.add(update["update_id"])
            await self._answer(await apologise(self._bot, update, gave_up=False))

    async def _answer(self, answer: Answer | None) -> None:
        if answer is not None:
            with suppress(CallFailed):
                await self._bot.telegram.answer(
                    answer.tap, answer.text, alert=answer.alert, url=answer.url
                )


def _sender_of(update: Update) -> int | None:
    bodies = (body for body in update.values() if isinstance(body, dict))
    return next((body.get("from", {}).get("id") for body in bodies), None)
