"""How far one chat's delivery got, and what that means for the outbox."""

import logging
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.table.actions import Reached
from handlers.delivery.outbox import (
    FAILURES_KEPT,
    backed_off,
    dequeue,
    owing_nothing_to,
    pending_for,
    with_gap,
    with_outbox,
    with_posted,
)
from handlers.stored.stored_table import TABLE_CHAT, Litter, Posted, Recipient, StoredTable, Wait
from infra.faults import CallFailed, Fault

log = logging.getLogger(__name__)

# About a day of trying, after which a dead table must stop costing anything. An open table wakes
# as often anyway, so it keeps trying.
MOST_FAILURES = 100
# For how long after a table's last move its players are taken to be waiting.
STILL_LISTENING = 3600
LONGEST_SPREAD = 5


@dataclass
class Receipt:
    recipient: Recipient
    told: set[int] = field(default_factory=set)
    sent_at: list[int] = field(default_factory=list)
    """Its sends and edits, those of unknown outcome included."""
    reached: Reached | None = None
    """Set once a player has been sent all that they were owed."""
    last_sent: int = 0
    """The id of the latest message."""
    borrowed: bool = False
    """Whether its one send is paid for from the group's share for replies."""
    left_thread: bool = False
    taught: bool = False
    offered_brief: bool = False
    offered_page: bool = False
    drew_lobby: bool = False
    posted: Posted | None = None
    litter: Litter | None = None
    """Set for a group."""
    failure: CallFailed | None = None
    jitter: float = 0
    """From 0 to 1: how much longer than the least to wait after a failure."""

    @property
    def fault(self) -> Fault | None:
        return self.failure.fault if self.failure else None

    def is_for_old_chat(self, stored: StoredTable, sent_from: StoredTable) -> bool:
        """Whether the group has become a supergroup since, so that its failure means nothing."""
        return self.recipient is TABLE_CHAT and stored.chat.id != sent_from.chat.id


def with_receipt(
    stored: StoredTable, sent_from: StoredTable, receipt: Receipt, now: int
) -> StoredTable:
    """Bring the current outbox up to date with a delivery that was made from an earlier one."""
    recipient, failure = receipt.recipient, receipt.failure
    stored = replace(stored, outbox=dequeue(stored.outbox, recipient, receipt.told))
    if receipt.is_for_old_chat(stored, sent_from):
        return stored
    if litter := receipt.litter:
        stored = with_outbox(stored, litter=litter if litter.current or litter.finished else None)
    if receipt.drew_lobby:
        stored = with_posted(stored, recipient, receipt.posted)
    if failure is None:
        return _with_wait(stored, recipient, Wait())
    if failure.fault is Fault.FLOOD:
        spread = round(receipt.jitter * min(failure.retry_after / 2, LONGEST_SPREAD))
        return _with_wait(stored, recipient, Wait(now + failure.retry_after + 1 + spread))
    if failure.fault in (Fault.MIGRATED, Fault.CHAT_GONE):
        return stored  # Waiting cannot help. The table itself must change.
    if failure.fault is Fault.REJECTED and pending_for(stored.outbox, recipient):
        # It would fail for ever, and hold back all that follows. The note brings any question.
        stored = replace(stored, outbox=with_gap(stored.outbox, recipient))
    failures = sent_from.outbox.waits.get(recipient, Wait()).failures + 1
    is_recent = now < stored.table.active_at + STILL_LISTENING
    is_outage = failure.fault is Fault.UNKNOWN and (is_recent or stored.table.stage is not None)
    if is_outage or (is_recent and recipient is not TABLE_CHAT):
        # Such trouble ends without notice, and people are waiting.
        failures = min(failures, FAILURES_KEPT)
    if failures >= MOST_FAILURES and stored.table.stage is None:
        return _give_up(stored, recipient)
    return _with_wait(stored, recipient, backed_off(failures, now, receipt.jitter))


def _with_wait(stored: StoredTable, recipient: Recipient, wait: Wait) -> StoredTable:
    waits = {other: kept for other, kept in stored.outbox.waits.items() if other != recipient}
    return with_outbox(stored, waits=waits if wait == Wait() else {**waits, recipient: wait})


def _give_up(stored: StoredTable, recipient: Recipient) -> StoredTable:
    log.warning("Gave up on a chat that has been out of reach for a day")
    return _with_wait(owing_nothing_to(stored, recipient), recipient, Wait())
