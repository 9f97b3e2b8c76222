"""The outbox alone, with real games' events and chats that listen only now and then."""

from collections import defaultdict
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.table.events import Closed, GameEnded, TurnPlayed
from handlers.delivery import outbox
from handlers.delivery.audience import audience
from handlers.delivery.receipts import Receipt, with_receipt
from handlers.stored.stored_table import TABLE_CHAT, Missed, Person, StoredTable
from handlers.venues import IN_A_GROUP
from infra.faults import CallFailed, Fault
from tests.engine.table.random_games import sittings

NOW = 1_800_000_000
PEOPLE = {player: Person() for player in range(1, 11)}


def owed_to(stored, recipient):
    return [entry.event for entry in outbox.pending_for(stored.outbox, recipient)]


def posted(events):
    return outbox.post(StoredTable(people=PEOPLE), events, IN_A_GROUP, NOW)


@settings(max_examples=30)
@given(
    sittings(),
    st.sampled_from((0.02, 0.2, 0.9)),
    st.randoms(use_true_random=False).map(lambda r: r.random()),
)
def test_a_chat_hears_all_in_order_or_is_told_of_the_gap(sitting, attention, seed):
    rng, stored, due, heard = Random(seed), posted([]), defaultdict(list), defaultdict(list)
    for event in sitting.events:
        for recipient in audience(event, stored, IN_A_GROUP):
            due[recipient].append(event)
        stored = outbox.post(stored, [event], IN_A_GROUP, NOW)
        for recipient in outbox.ready(stored, NOW):
            pending = outbox.pending_for(stored.outbox, recipient)
            turns = sum(isinstance(entry.event, TurnPlayed) for entry in pending)
            assert turns <= 10 and len(pending) <= outbox.MOST_EVENTS_BEHIND
            if rng.random() < attention:
                told = pending[: rng.randint(1, len(pending))]
                heard[recipient] += [entry.event for entry in told]
                receipt = Receipt(recipient, {entry.number for entry in told})
                stored = with_receipt(stored, stored, receipt, NOW)
        assert all(entry.to for entry in stored.outbox.pending)
    for recipient, events in due.items():
        story = heard[recipient] + owed_to(stored, recipient)
        rest = iter(events)
        assert all(event == Missed() or any(event is e for e in rest) for event in story)
        assert story == events or Missed() in story
        endings = [event for event in events if isinstance(event, GameEnded | Closed)]
        assert not endings or endings[-1] in story


@settings(max_examples=30)
@given(sittings(), st.sampled_from([*Fault, None]), st.sampled_from((TABLE_CHAT, 1, 2)))
def test_a_receipt_changes_only_its_own_chats_debts(sitting, fault, recipient):
    stored = posted(sitting.events[:12])
    first = {entry.number for entry in outbox.pending_for(stored.outbox, recipient)[:1]}
    receipt = Receipt(recipient, first, failure=fault and CallFailed(fault, retry_after=9))
    after = with_receipt(stored, stored, receipt, NOW)
    if fault is Fault.REJECTED and owed_to(stored, recipient)[1:]:
        assert owed_to(after, recipient) == [Missed()]
    else:
        assert owed_to(after, recipient) == owed_to(stored, recipient)[1:]
        assert with_receipt(after, stored, receipt, NOW) == after
    for other in outbox.owed(stored).keys() - {recipient}:
        assert owed_to(after, other) == owed_to(stored, other)
        assert other in outbox.ready(after, NOW)


@given(
    st.lists(
        st.sampled_from((Fault.FLOOD, Fault.UNKNOWN, Fault.CANNOT_POST)), min_size=1, max_size=40
    )
)
def test_a_failing_chat_is_never_tried_at_once_nor_left_for_long(faults):
    now, stored = NOW, posted([GameEnded(1, (), None)])
    for fault in faults:
        receipt = Receipt(TABLE_CHAT, failure=CallFailed(fault, retry_after=30))
        stored = with_receipt(stored, stored, receipt, now)
        wait = outbox.owed(stored)[TABLE_CHAT] - now
        assert (30 if fault is Fault.FLOOD else 1) <= wait <= 900
        now += wait
