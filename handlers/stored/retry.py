"""Trying a read-and-write again, because ten people writing at once is the normal case."""

import asyncio
from collections.abc import Awaitable, Callable
from random import Random
from typing import TypeVar

from handlers.bot import Bot
from infra.faults import CallFailed
from infra.store import Conflict, StoreUnavailable
from infra.wakeups import QueueUnavailable

T = TypeVar("T")

# Each conflict means that someone else got through, so many are no sign of trouble.
MOST_ATTEMPTS = 25
MOST_OUTAGES = 3
LONGEST_BACK_OFF = 0.25


class TryLater(Exception):
    """Something that the bot depends on is down. Doing the same again later can help."""


class Retry:
    """Around the body of a loop. After a conflict or an outage, it lets the loop go round again.

    The body starts from a read, and must cope with finding its own earlier write.
    """

    def __init__(self, rng: Random) -> None:
        self._rng, self._failures, self._outages = rng, 0, 0

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, Conflict | StoreUnavailable | QueueUnavailable):
            return False
        self._outages += not isinstance(error, Conflict)
        if self._outages == MOST_OUTAGES:
            raise TryLater(f"{type(error).__name__}: {error}") from error
        await asyncio.sleep(self._rng.uniform(0, min(0.02 * 2**self._failures, LONGEST_BACK_OFF)))
        self._failures += 1
        if self._failures == MOST_ATTEMPTS:
            raise TryLater("too many conflicts")
        return True


async def persist(rng: Random, attempt: Callable[[], Awaitable[T]]) -> T:
    retry = Retry(rng)
    while True:
        async with retry:
            return await attempt()


async def identify(bot: Bot, *, in_doubt: bool = False) -> None:
    """Before any work, since a process that has not heard from Telegram cannot trust its clock."""
    try:
        await bot.telegram.identify(in_doubt=in_doubt)
    except CallFailed as failure:
        raise TryLater("the bot's own name, and the time") from failure
