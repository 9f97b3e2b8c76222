"""Sending the news of a table that has been saved, and then saving what was sent.

`commit.py` says why it is done in this order.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from handlers.bot import Bot
from handlers.delivery.receipts import Receipt
from handlers.delivery.send import send_to
from handlers.records.results import count_results
from handlers.stored.group import leave_forwarding_address
from handlers.stored.profile import PROFILES, Question
from handlers.stored.repository import Loaded
from handlers.stored.retry import TryLater
from handlers.stored.stored_table import (
    TABLE_CHAT,
    StoredTable,
)
from handlers.tables.changes import pages
from handlers.tables.changes.deliveries import after_delivery
from handlers.tables.commit import Edit, TableWriter
from handlers.venues import TableKey
from infra.faults import Fault
from infra.logs import about_table

log = logging.getLogger(__name__)

# On a busy table there is always more to send. Past this, a wake-up takes over.
MOST_PASSES = 4


LONGEST_DELIVERY = 8


async def save_and_deliver(bot: Bot, key: TableKey, edit: Edit) -> Loaded[StoredTable]:
    """For the table's own upkeep, which nobody has asked for. Returns it as it was saved."""
    with about_table(str(key)):
        writer = TableWriter(bot, key)
        saved = await writer.commit(edit)
        await deliver(writer, saved.value)
        return saved


async def deliver(writer: TableWriter, stored: StoredTable) -> None:
    """After a save. The news of a page that turns out to be gone follows in its person's chat."""
    await _send_to_chats(writer, stored)
    while writer.pushes:
        if gone := await writer.pushes.pop(0):
            with suppress(TryLater):  # It will fail to confirm, to the same effect.
                saved = await writer.commit(partial(pages.closed, sockets=gone))
                await _send_to_chats(writer, saved.value)


async def _send_to_chats(writer: TableWriter, stored: StoredTable) -> None:
    """All at once, if this writer holds the lease. Results are counted meanwhile."""
    bot, key, started = writer.bot, writer.key, writer.bot.now()
    if writer.is_wakeup and not writer.holds_lease(stored):
        return await count_results(bot, key, stored)
    lagging: list[tuple[StoredTable, asyncio.Task[Receipt]]] = []
    try:
        for passes in range(1, MOST_PASSES + 1):
            if not writer.holds_lease(stored):
                break
            sent, _ = await asyncio.gather(
                send_to(bot, key, stored, writer.to_send(stored)), count_results(bot, key, stored)
            )
            lagging += ((stored, send) for send in sent.lagging)
            go_on = passes < MOST_PASSES and bot.now() < started + LONGEST_DELIVERY
            stored = await _record(writer, stored, sent.receipts, take_lease=go_on)
        for sent_from, send in lagging:
            await _record(writer, sent_from, [await send], take_lease=False)
    except TryLater as fault:
        # The move is saved, and so is the wake-up that will finish this.
        log.warning("Left a delivery to its wake-up: %s", fault)
    finally:
        for _, send in lagging:
            send.cancel()


async def _record(
    writer: TableWriter, sent_from: StoredTable, receipts: list[Receipt], *, take_lease: bool
) -> StoredTable:
    bot, key = writer.bot, writer.key
    for receipt in receipts:
        if receipt.failure and receipt.fault is Fault.MIGRATED:
            await leave_forwarding_address(bot, key.home, receipt.failure.new_chat)
    release = partial(after_delivery, bot, key, sent_from, receipts)
    saved = await writer.commit(release, take_lease=take_lease)
    await asyncio.gather(*(_note_in_profile(bot, receipt) for receipt in receipts))
    return saved.value


async def _note_in_profile(bot: Bot, receipt: Receipt) -> None:
    changes: dict[str, object] = {"reachable": False} if receipt.fault is Fault.CHAT_GONE else {}
    changes |= {"taught": True} if receipt.taught else {}
    changes |= {"offered_page": True} if receipt.offered_page else {}
    if receipt.offered_brief:
        changes |= {"offered_brief": True, "question": Question("reader brief", "", bot.now())}
    if receipt.recipient is not TABLE_CHAT and changes:
        with suppress(TryLater):
            await PROFILES.update(
                bot,
                receipt.recipient,
                # Someone who has just been forgotten is not written down again.
                lambda profile: replace(profile, **changes) if profile.reachable else profile,
            )
