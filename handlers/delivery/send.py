"""Sending every chat what it is owed: all at once, and each in order."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from handlers.bot import Bot
from handlers.delivery.line import LeaseOver, Line
from handlers.delivery.outbox import pending_for, ready
from handlers.delivery.receipts import Receipt
from handlers.delivery.reply_budget import lend_to_report
from handlers.delivery.to_player import send_to_player
from handlers.delivery.to_table_chat import send_to_table_chat
from handlers.delivery.urgency import only_watches, priority_of
from handlers.stored.retry import TryLater
from handlers.stored.stored_table import TABLE_CHAT, StoredTable, Wait
from handlers.venues import TableKey
from infra.faults import CallFailed, Fault
from infra.logs import count

log = logging.getLogger(__name__)

WAIT_FOR_WATCHERS = 1


async def send_what_is_ready(bot: Bot, key: TableKey, stored: StoredTable) -> list[Receipt]:
    """The caller holds the outbox's lease."""
    recipients = ready(stored, bot.now(), bot.allowance)
    lines = [
        Line(bot, key, stored, to) for to in sorted(recipients, key=partial(priority_of, stored))
    ]
    if TABLE_CHAT not in recipients and _lacks_only_budget(bot, stored):
        lines.append(Line(bot, key, stored, TABLE_CHAT))
        lines[-1].receipt.borrowed = True
    await _send_all(lines, [line for line in lines if only_watches(stored, line.receipt.recipient)])
    return [line.receipt for line in lines]


async def _send_all(lines: list[Line], to_watchers: list[Line]) -> None:
    """The next turn waits for this delivery to end, so a slow watcher is left behind."""
    unfinished = set(lines)

    async def send(line: Line) -> None:
        await _send(line)
        unfinished.remove(line)
        limit_wait_for_watchers()

    def limit_wait_for_watchers() -> None:
        if unfinished and unfinished.issubset(to_watchers) and limit.when() is None:
            limit.reschedule(asyncio.get_running_loop().time() + WAIT_FOR_WATCHERS)

    with suppress(TimeoutError):
        async with asyncio.timeout(None) as limit:
            limit_wait_for_watchers()
            await asyncio.gather(*map(send, lines))
    for line in unfinished:
        line.receipt.failure = CallFailed(Fault.UNKNOWN)


def _lacks_only_budget(bot: Bot, stored: StoredTable) -> bool:
    is_waiting = stored.outbox.waits.get(TABLE_CHAT, Wait()).until > bot.now()
    return (
        bool(pending_for(stored.outbox, TABLE_CHAT))
        and not is_waiting
        and not bot.allowance.is_short
    )


async def _send(line: Line) -> None:
    """It stops at the first failure, and never raises, so that one chat holds up no other."""
    receipt, to = line.receipt, line.receipt.recipient
    try:
        if receipt.borrowed and not await lend_to_report(line.bot, line.key.home):
            return
        await line.bot.telegram.identify()
        with suppress(LeaseOver):
            await (send_to_table_chat(line) if to is TABLE_CHAT else send_to_player(line, to))
    except CallFailed as failure:
        receipt.failure, receipt.jitter = failure, line.bot.rng.random()
        if failure.fault is Fault.REJECTED:
            log.error("Telegram rejected a message as malformed")
    except TryLater:
        receipt.failure = CallFailed(Fault.UNKNOWN)
    except Exception:
        log.exception("A message could not be written")
        receipt.failure = CallFailed(Fault.REJECTED)
    if receipt.fault is Fault.REJECTED:
        count("MessagesDropped")
