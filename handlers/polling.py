"""Updates by long polling, with the webhook's guarantees.

Telegram forgets an update once a later one is asked for. So the offset passes only updates
that are finished, and whatever a crash interrupts comes again. One person's updates are
handled in order, and different people's at the same time.
"""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from engine.table.actions import Trouble
from handlers.bot import Bot
from handlers.chat.replies import Answer
from handlers.chat.updates import apologise, handle_update
from handlers.stored.retry import TryLater
from handlers.tables.waking import wake
from infra.faults import CallFailed
from infra.sqlite import SqliteQueue

log = logging.getLogger(__name__)

Update: TypeAlias = dict[str, Any]

LONG_POLL = 25
# While an update is unfinished, every poll returns at once, so polls are spaced out.
SHORT_POLL = 0.1
# After each try. They add up to as long as Telegram would repeat a tap to a webhook.
RETRY_PAUSES = (1, 2, 4, 8, 15, 30, 30, 30, 30, 0)
# Telegram shows only 100 updates from the offset on. Once this many are unconfirmed, the offset
# passes one that keeps failing. That one is then retried from memory alone.
MOST_UNCONFIRMED = 50


async def serve(bot: Bot, wakeups: SqliteQueue) -> None:
    """Runs until cancelled."""
    poller = Poller(bot)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(poller.run())
        # Moves that were made while the bot was stopped come before the timers that ran out.
        await poller.caught_up.wait()
        await wakeups.serve(partial(wake, replace(bot, trouble_with=poller.trouble_with)))


class Poller:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.caught_up = asyncio.Event()
        self._is_behind = True
        self._unconfirmed: dict[int, tuple[int | None, asyncio.Task[None]]] = {}
        self._latest_of: dict[int | None, asyncio.Task[None]] = {}
        self._failing: set[int | None] = set()

    async def trouble_with(self, players: Collection[int]) -> Trouble | None:
        if await self._bot.trouble_with(players) is Trouble.OUTAGE:
            return Trouble.OUTAGE
        is_waiting = any(not self._latest_of[p].done() for p in players if p in self._latest_of)
        return Trouble.MOVES_WAITING if self._is_behind or is_waiting else None

    async def run(self) -> None:
        offset = None
        async with asyncio.TaskGroup() as tasks:
            while True:
                updates = await self._fetch(offset)
                new = [update for update in updates if update["update_id"] not in self._unconfirmed]
                for update in new:
                    sender = _sender_of(update)
                    task = tasks.create_task(self._handle(update, self._latest_of.get(sender)))
                    self._unconfirmed[update["update_id"]] = sender, task
                    self._latest_of[sender] = task
                if unfinished := [
                    task for _, task in self._unconfirmed.values() if not task.done()
                ]:
                    await asyncio.wait(unfinished, timeout=SHORT_POLL)
                self._latest_of = {
                    s: task for s, task in self._latest_of.items() if not task.done()
                }
                self._is_behind = len(updates) > MOST_UNCONFIRMED
                if not self._is_behind and self._latest_of.keys() <= self._failing:
                    self.caught_up.set()
                # Telegram needs an offset only once, and after a quiet week ids may start lower.
                offset = self._confirm()

    def _confirm(self) -> int | None:
        offset, is_crowded = None, len(self._unconfirmed) >= MOST_UNCONFIRMED
        for update_id, (sender, task) in list(self._unconfirmed.items()):
            if not task.done() and not (is_crowded and sender in self._failing):
                break
            offset = update_id + 1
            del self._unconfirmed[update_id]
        return offset

    async def _fetch(self, offset: int | None) -> list[Update]:
        while True:
            try:
                return await self._bot.telegram.updates(offset, 0 if self._is_behind else LONG_POLL)
            except CallFailed as failure:
                self._is_behind = True
                await asyncio.sleep(failure.retry_after or 3)

    async def _handle(self, update: Update, after: asyncio.Task[None] | None) -> None:
        sender, has_apologised = _sender_of(update), False

        async def apologise_once() -> None:
            nonlocal has_apologised
            if sender in self._failing and not has_apologised:
                has_apologised = True
                await self._answer(await apologise(self._bot, update, gave_up=False))

        while after and not after.done():
            await asyncio.wait([after], timeout=1)
            await apologise_once()
        for pause in RETRY_PAUSES:
            try:
                answer = await handle_update(self._bot, update)
            except TryLater as fault:
                log.warning("Will try an update again: %s", fault)
                await apologise_once()
                self._failing.add(sender)
                await asyncio.sleep(pause)
                continue
            self._failing.discard(sender)
            await self._answer(answer)
            return
        log.error("Gave up on an update after %d tries", len(RETRY_PAUSES))
        await apologise(self._bot, update, gave_up=True)
        self._failing.discard(sender)

    async def _answer(self, answer: Answer | None) -> None:
        if answer is not None:
            with suppress(CallFailed):
                await self._bot.telegram.answer(
                    answer.tap, answer.text, alert=answer.alert, url=answer.url
                )


def _sender_of(update: Update) -> int | None:
    bodies = (body for body in update.values() if isinstance(body, dict))
    return next((body.get("from", {}).get("id") for body in bodies), None)
