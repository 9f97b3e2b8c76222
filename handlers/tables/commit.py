"""Saving a table and sending its news, so that no crash can strand it.

Two things hold of every table that is stored:

- If a message is ready, a process holds the lease (the sole right to send), or a wake-up is due.
- If anything will ever need doing, the table holds the token of its alarm: a wake-up that is
  already queued, and due in time. Only that alarm queues a successor, so alarms never multiply.

The order is: queue the alarm, write the table, send, and write again to say what was sent. An
event leaves the outbox only in that last write, so a crash may repeat a message, but drops none.

At Telegram's overall rate limit, a tap does not send. It queues a wake-up to do so, and tables
then take fair turns. The alarm is only a safety net for that, and may come a minute late.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table.seats import is_all_away, players_at
from engine.table.state import Ask, Game, Split, Table
from engine.table.timers import next_due
from handlers.bot import Bot
from handlers.delivery import budget
from handlers.delivery.outbox import owed, ready, with_outbox
from handlers.delivery.to_pages import send_to_pages
from handlers.delivery.urgency import contact_with, only_watches
from handlers.stored.past_round import with_past_round
from handlers.stored.repository import DAY, Loaded
from handlers.stored.retry import persist
from handlers.stored.stored_table import (
    TABLE_CHAT,
    TABLES,
    Lease,
    NextWakeup,
    Recipient,
    StoredTable,
)
from handlers.tables.changes import pages
from handlers.tables.changes.transitions import tidy
from handlers.tables.log_lines import log_changes
from handlers.venues import TableKey
from infra.allowance import CROWD_LASTS, Allowance
from infra.connection import CALL_TIMEOUT
from infra.logs import about_table
from infra.store import Item
from infra.wakeups import LONGEST_DELAY, Purpose, QueueUnavailable, Wakeup

Edit: TypeAlias = Callable[[StoredTable], StoredTable]

# Long enough for two calls in a row that Telegram holds.
LEASE_SECONDS = 30
SAFETY_NET_SECONDS = 60
# A wake-up this late is taken for lost.
OVERDUE_SECONDS = 30
# A result that cannot be counted must stop waking its table in the end.
COUNTING_TRIED_FOR = 30 * DAY


class TableWriter:
    """One handler's dealings with one table. It knows which leases are its own."""

    def __init__(
        self, bot: Bot, key: TableKey, *, is_wakeup: bool = False, answers: PlayerId | None = None
    ) -> None:
        """`answers` is someone whose page gets their view even if it has not changed."""
        self.is_wakeup, self._answers = is_wakeup, answers
        self.pushes: list[asyncio.Task[dict[PlayerId, str]]] = []
        """To the pages, one for each save. They run while the chats are sent to."""
        self.bot = bot
        self.key = key
        self._leases: list[Lease] = []
        self._has_queued = False

    def holds_lease(self, stored: StoredTable) -> bool:
        lease = stored.outbox.lease
        return lease is not None and lease in self._leases and self.bot.now() < lease.until

    async def load(self) -> Loaded[StoredTable]:
        return await TABLES.load(self.bot, str(self.key))

    async def commit(self, edit: Edit, *, take_lease: bool = True) -> Loaded[StoredTable]:
        """Read, edit and write until it works. `edit` may meet its own earlier write."""
        self._has_queued = False

        async def attempt() -> Loaded[StoredTable]:
            loaded = await self.load()
            return await self.save(loaded, edit(loaded.value), take_lease=take_lease)

        return await persist(self.bot.rng, attempt)

    async def answer(self, wakeup: Wakeup) -> StoredTable:
        """The table that a wake-up finds. One that is a turn to send also takes the lease."""
        loaded = await self.load()
        if loaded.version == wakeup.version and not loaded.value.names(wakeup.token):
            # The write that queued it may still be on its way, and would then wait for it in
            # vain. A new version makes that write fail, and queue another.
            await self.write(loaded)
        elif wakeup.purpose is Purpose.SEND:
            loaded = await self.save(loaded, loaded.value)
        return loaded.value

    def to_send(self, stored: StoredTable) -> list[Recipient]:
        """A tap leaves watchers to the alarm, so that no player waits for one."""
        if self.bot.defers_sends:
            return []
        waiting = ready(stored, self.bot.now(), self.bot.allowance)
        return [to for to in waiting if self.is_wakeup or not only_watches(stored, to)]

    async def save(
        self,
        loaded: Loaded[StoredTable],
        stored: StoredTable,
        *along: Item,
        take_lease: bool = True,
    ) -> Loaded[StoredTable]:
        """Write `stored` in place of `loaded`, if it has anything new, and `along` with it."""
        bot, now = self.bot, self.bot.now()
        stored = pages.kept_up(stored, bot.clock())
        if stored.wakeup and stored.wakeup.due + OVERDUE_SECONDS < now:
            stored = replace(stored, wakeup=None)
        is_called_to_send = self.is_wakeup and not stored.outbox.lease and self.to_send(stored)
        if stored == loaded.value and not is_called_to_send:
            return self._pushed(loaded.value, Loaded(stored, loaded.version))
        _note_delay(bot, self.key, stored)
        stored = self._with_lease(tidy(stored, now), now, take_lease)
        # A wake-up that overtakes its write makes that write fail. So on a retry it waits.
        least_delay = 2 * self._has_queued
        stored = await self._with_wakeup(stored, loaded.version, now, least_delay)
        if self._has_news_to_queue(loaded.value, stored, now):
            await self._queue(0, loaded.version, least_delay)
        stored, past = with_past_round(bot, loaded.value, stored)
        await self.write(Loaded(stored, loaded.version), *along, *past)
        if self.key.part and _concerns_the_split(loaded.value.table, stored.table):
            # Its group should hear. Failing this, the split looks at its tables now and then.
            with suppress(QueueUnavailable):
                await bot.wakeups.send(Wakeup(str(self.key.whole), from_part=self.key.part), 0)
        with about_table(str(self.key)):  # A split's lobby may be writing one of its tables.
            log_changes(loaded.value, stored)
        return self._pushed(loaded.value, Loaded(stored, loaded.version + 1))

    def _pushed(self, before: StoredTable, saved: Loaded[StoredTable]) -> Loaded[StoredTable]:
        answers, self._answers = self._answers, None
        if before.pages or saved.value.pages:
            push = send_to_pages(self.bot, self.key, before, saved, answers)
            self.pushes.append(asyncio.create_task(push))
        return saved

    async def write(self, loaded: Loaded[StoredTable], *along: Item) -> None:
        await self.bot.store.write(TABLES.pack(str(self.key), *loaded, self.bot.now()), *along)

    def _with_lease(self, stored: StoredTable, now: int, take: bool) -> StoredTable:
        if lease := stored.outbox.lease:
            if now < lease.until:
                return stored
            # Its holder never said what it sent, so assume the most that it could have.
            unknown = (lease.until + CALL_TIMEOUT,) * budget.SENDS_PER_LEASE
            stored = with_outbox(
                stored, lease=None, group_sends=stored.outbox.group_sends + unknown
            )
        if not take or not self.to_send(stored):
            return stored
        if _waits_in_line(stored, self.bot.allowance) and not self.is_wakeup:
            return stored
        self._leases.append(Lease(self._token(), now + LEASE_SECONDS))
        return with_outbox(stored, lease=self._leases[-1])

    def _has_news_to_queue(self, before: StoredTable, stored: StoredTable, now: int) -> bool:
        if stored.outbox.lease or not _waits_in_line(stored, self.bot.allowance):
            return False
        is_news = before.outbox.lease or before.outbox.last_number != stored.outbox.last_number
        return bool(is_news and ready(stored, now, self.bot.allowance))

    async def _with_wakeup(
        self, stored: StoredTable, version: int, now: int, least_delay: int
    ) -> StoredTable:
        due = _next_look(self.bot, stored, now)
        if due is None or (stored.wakeup and stored.wakeup.due <= due):
            return stored
        due = min(max(due, now + least_delay), now + LONGEST_DELAY)
        wakeup = NextWakeup(self._token(), due)
        await self._queue(wakeup.token, version, max(0, math.ceil(due - self.bot.clock())))
        return replace(stored, wakeup=wakeup)

    async def _queue(self, token: int, version: int, delay: int) -> None:
        """Before the save: a spare wake-up gets dropped, a missing one strands the table."""
        self._has_queued = True
        await self.bot.wakeups.send(Wakeup(str(self.key), token, version), delay)

    def _token(self) -> int:
        return self.bot.rng.getrandbits(32) or 1


def thinkers(stored: StoredTable) -> list[int]:
    """The computer players whose moves take long enough to be left to a wake-up."""
    game = stored.table.stage
    if not isinstance(game, Game) or game.halt:
        return []
    return [player for player in game.awaited if not is_person(player)]


def _concerns_the_split(before: Table, after: Table) -> bool:
    """Whether one of its tables has stalled, goes on again, or has a leaver back."""
    was, game = before.stage, after.stage
    has_more = was and game and not set(players_at(game)) <= set(players_at(was))
    return bool(has_more) or is_all_away(before) != is_all_away(after)


def _waits_in_line(stored: StoredTable, allowance: Allowance) -> bool:
    """A question for one player is one message, and they have waited in the line already."""
    game = stored.table.stage
    return allowance.is_short and isinstance(game, Game) and game.question.ask is Ask.CARD


def _note_delay(bot: Bot, key: TableKey, stored: StoredTable) -> None:
    game = stored.table.stage
    if isinstance(game, Game) and game.prompt.deadline and not contact_with(stored).unasked:
        bot.allowance.note_delay(key, game.prompt.late_by)


def _next_look(bot: Bot, stored: StoredTable, now: int) -> int | None:
    lease, allowance = stored.outbox.lease, bot.allowance
    debts = owed(stored, allowance)
    if bot.defers_sends and TABLE_CHAT in debts and isinstance(stored.table.stage, Game):
        # The alarm for the pages' confirmations will do, and the report then spoils no reveal.
        debts[TABLE_CHAT] = max(debts[TABLE_CHAT], now + pages.TIME_TO_CONFIRM + 1)
    times = [lease.until] if lease else list(debts.values())
    times += (page.probe_at for page in stored.pages.values() if page.probe_at)
    if allowance.is_short and isinstance(stored.table.stage, Game):
        waits = _waits_in_line(stored, allowance)
        times = [
            now + SAFETY_NET_SECONDS if lease or (waits and time <= now) else time for time in times
        ]
        if stored.outbox.pending:  # A report that is held back must go once the crowd has.
            times.append(now + 2 * CROWD_LASTS)
    if (timer := next_due(stored.table, contact_with(stored))) is not None:
        times.append(timer)
    if thinkers(stored):
        times.append(now)
    if isinstance(whole := stored.table.stage, Split):
        times.append(now if whole.orders else now + LONGEST_DELAY)
    times += [wait.not_before for wait in stored.due_season_waits]
    if (
        (report := stored.report)
        and not report.told
        and not (report.awaits_count and stored.uncounted)
    ):
        times.append(now)
    if stored.announce_at is not None:
        times.append(stored.announce_at)
    if stored.uncounted and (idle := now - stored.table.active_at) < COUNTING_TRIED_FOR:
        times.append(now + max(LEASE_SECONDS, idle))
    return max(now, min(times)) if times else None
