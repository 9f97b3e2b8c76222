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


async def persist(rng: Random, attempt: Callable[[], Awaitable[T]]) -> T:
    """`attempt` starts from a read, and must cope with finding its own earlier write."""
    outages = 0
    for number in range(MOST_ATTEMPTS):
        try:
            return await attempt()
        except Conflict:
            pass
        except (StoreUnavailable, QueueUnavailable) as outage:
            outages += 1
            if outages == MOST_OUTAGES:
                raise TryLater(f"{type(outage).__name__}: {outage}") from outage
        await asyncio.sleep(rng.uniform(0, min(0.02 * 2**number, LONGEST_BACK_OFF)))
    raise TryLater("too many conflicts")


async def identify(bot: Bot, *, in_doubt: bool = False) -> None:
    """Before any work, since a process that has not heard from Telegram cannot trust its clock."""
    try:
        await bot.telegram.identify(in_doubt=in_doubt)
    except CallFailed as failure:
        raise TryLater("the bot's own name, and the time") from failure
