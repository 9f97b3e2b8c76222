"""The bot's wiring: the store, queue, clock and Telegram client that its host gives it."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Collection, Hashable
from dataclasses import dataclass, field
from functools import partial
from random import Random, SystemRandom
from typing import Protocol, TypeVar

from engine.table.actions import Trouble
from handlers.links import PageLinks
from infra.allowance import Allowance
from infra.clock import Clock
from infra.connection import DatedRequest
from infra.faults import CallFailed, Fault
from infra.rate import RateLimit
from infra.settings import Settings
from infra.sockets import Sockets
from infra.store import Store
from infra.telegram import BACKLOG, Telegram
from infra.wakeups import WakeupQueue

T = TypeVar("T")

# Telegram tries a failed update again within about this long.
RETRIED_WITHIN = 120


class Offload(Protocol):
    """Runs work that needs the processor, so that it holds up no other table."""

    def __call__(self, work: Callable[[], T], /) -> Awaitable[T]: ...


@dataclass
class Upload:
    picture: bytes | str | None = None
    """As it was drawn, and then as Telegram's id for it."""
    tried: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Trust:
    until: float = -math.inf
    """By the steady clock."""


@dataclass
class Alerted:
    until: dict[int, int] = field(default_factory=dict)
    """By kind: when this process may next speak of it."""
    paused_until: int = 0


@dataclass(frozen=True)
class Bot:
    settings: Settings
    store: Store
    wakeups: WakeupQueue
    telegram: Telegram
    clock: Clock
    rng: Random
    offload: Offload
    allowance: Allowance
    trouble_with: Callable[[Collection[int]], Awaitable[Trouble | None]]
    """Whether these people's moves may be waiting to be read."""
    budgeted: bool
    """Whether Telegram's limits on messages apply. In the playground they do not."""
    sockets: Sockets | None
    """None in a process that cannot reach the live table's pages."""
    defers_sends: bool = False
    """While serving a page. Telegram can hold a send for seconds, so a wake-up makes them."""
    rate_limit: RateLimit = field(default_factory=RateLimit)
    apologies: RateLimit = field(default_factory=lambda: RateLimit(3, 1 / 20))
    """Stands in for a chat's budget of replies, since the store may be what has failed."""
    alerted: Alerted = field(default_factory=Alerted)
    store_is_open: Trust = field(default_factory=Trust)
    uploads: dict[Hashable, Upload] = field(default_factory=dict)
    """The latest pictures, by what they show."""

    def now(self) -> int:
        return int(self.clock())

    @property
    def page_links(self) -> PageLinks:
        url, name = self.settings.page_url, self.telegram.username
        return PageLinks(url, f"https://t.me/{name}" if url and self.telegram.has_main_app else "")


def build_bot(
    settings: Settings,
    store: Store,
    wakeups: WakeupQueue,
    *,
    clock: Clock | None = None,
    rng: Random | None = None,
    request: DatedRequest | None = None,
    offload: Offload = asyncio.to_thread,
    budgeted: bool = True,
    sockets: Sockets | None = None,
) -> Bot:
    clock = clock or Clock()
    telegram = Telegram(settings, request, clock)
    return Bot(
        settings,
        store,
        wakeups,
        telegram,
        clock,
        rng or SystemRandom(),
        offload,
        Allowance(clock.steady, is_limited=budgeted),
        partial(_webhook_trouble, telegram),
        budgeted,
        sockets,
    )


def silent_bot(store: Store, wakeups: WakeupQueue) -> Bot:
    """For work that sends nothing, and so needs no token."""
    return build_bot(Settings("0:unused"), store, wakeups)


async def _webhook_trouble(telegram: Telegram, _: Collection[int]) -> Trouble | None:
    """Telegram says how many updates are waiting for the webhook, though not whose they are."""
    try:
        waiting, failed_at = await telegram.backlog()
    except CallFailed as failure:
        return Trouble.OUTAGE if failure.fault is Fault.UNKNOWN else None
    is_failing = waiting and failed_at + RETRIED_WITHIN > telegram.clock()
    return Trouble.MOVES_WAITING if is_failing or waiting >= BACKLOG else None
