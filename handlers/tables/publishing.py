"""Save, then send: the lease's holder delivers to all chats at once, and records how far it got.

An event leaves the outbox only after it was sent. So a crash may repeat a message, but drops none.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from engine.table.state import Lobby
from handlers.bot import Bot
from handlers.delivery.outbox import with_outbox
from handlers.delivery.receipts import Receipt, with_receipt
from handlers.delivery.send import send_what_is_ready
from handlers.records.results import count_results
from handlers.stored.group import leave_forwarding_address
from handlers.stored.profile import PROFILES, Question
from handlers.stored.retry import TryLater
from handlers.stored.stored_table import TABLE_CHAT, CannotPost, StoredTable, Wait
from handlers.tables.changes import transitions
from handlers.tables.commit import Check, Edit, TableWriter
from handlers.venues import TableKey
from infra.faults import Fault
from infra.logs import about_table

log = logging.getLogger(__name__)

# On a busy table there is always more to send. Past this, a wake-up takes over.
MOST_PASSES = 4
LONGEST_DELIVERY = 8


async def save_and_deliver(
    bot: Bot, key: TableKey, edit: Edit, check: Check | None = None
) -> StoredTable:
    """Returns the table as it was saved."""
    with about_table(str(key)):
        writer = TableWriter(bot, key)
        stored = await writer.commit(edit, check)
        await deliver(writer, stored)
        return stored


async def deliver(writer: TableWriter, stored: StoredTable) -> None:
    bot, key, started = writer.bot, writer.key, writer.bot.now()
    try:
        for passes in range(1, MOST_PASSES + 1):
            if not writer.holds_lease(stored):
                return
            receipts, _ = await asyncio.gather(
                send_what_is_ready(bot, key, stored), count_results(bot, key, stored)
            )
            for receipt in receipts:
                if receipt.failure and receipt.fault is Fault.MIGRATED:
                    await leave_forwarding_address(bot, key.home, receipt.failure.new_chat)
            go_on = passes < MOST_PASSES and bot.now() < started + LONGEST_DELIVERY
            release = partial(_release, bot, key, stored, receipts)
            stored = await writer.commit(release, take_lease=go_on)
            for receipt in receipts:
                await _note_in_profile(bot, receipt)
    except TryLater as fault:
        # The move is saved, and so is the wake-up that will finish this.
        log.warning("Left a delivery to its wake-up: %s", fault)


def _release(
    bot: Bot, key: TableKey, sent_from: StoredTable, receipts: list[Receipt], stored: StoredTable
) -> StoredTable:
    # Whoever takes over an expired lease has already charged the budget for it.
    if stored.outbox.lease == sent_from.outbox.lease:
        own = (r for r in receipts if r.recipient is TABLE_CHAT and not r.borrowed)
        sends = [time for receipt in own for time in receipt.sent_at]
        counted = sends if bot.budgeted and key.venue.has_group else []
        stored = with_outbox(stored, lease=None, group_sends=(*stored.outbox.group_sends, *counted))
    for receipt in receipts:
        if receipt.recipient is not TABLE_CHAT and receipt.recipient not in stored.people:
            continue  # They have been erased meanwhile, and must not be written down again.
        stored = with_receipt(stored, sent_from, receipt, bot.now())
        if not receipt.is_for_old_chat(stored, sent_from):
            stored = _learn(bot, key, stored, receipt)
    return stored


def _learn(bot: Bot, key: TableKey, stored: StoredTable, receipt: Receipt) -> StoredTable:
    """What a delivery has shown about its chat, and what follows for the game."""
    to, is_gone = receipt.recipient, receipt.fault is Fault.CHAT_GONE
    if to is TABLE_CHAT:
        if receipt.left_thread:
            stored = replace(stored, chat=replace(stored.chat, topic=None))
        if receipt.failure and receipt.fault is Fault.MIGRATED:
            return transitions.move_group(stored, receipt.failure.new_chat)
        lobby, is_first = stored.table.stage, stored.outbox.waits.get(to, Wait()).failures == 1
        if receipt.fault is Fault.CANNOT_POST and is_first and isinstance(lobby, Lobby):
            is_unseen = key.venue.has_group and to not in stored.outbox.posted
            return transitions.tell(stored, CannotPost(), lobby.host) if is_unseen else stored
        return transitions.lose_group(bot, key, stored) if is_gone else stored
    if receipt.left_thread:
        stored = transitions.with_person(stored, to, thread=None)
    if receipt.reached:
        stored = transitions.apply(bot, key, stored, receipt.reached)
    if receipt.taught:
        stored = transitions.with_person(stored, to, novice=False)
    return transitions.lose_person(bot, key, stored, to) if is_gone else stored


async def _note_in_profile(bot: Bot, receipt: Receipt) -> None:
    changes: dict[str, object] = {"reachable": False} if receipt.fault is Fault.CHAT_GONE else {}
    changes |= {"taught": True} if receipt.taught else {}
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
