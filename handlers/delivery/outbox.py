"""What a table still owes to whom, and when it may be sent. Nothing here does I/O."""

import zlib
from collections.abc import Collection, Iterable

from msgspec import msgpack
from msgspec.structs import replace

from engine.table.events import Closed, Event, GameEnded, PartEnded, RowAwaited, TurnPlayed
from engine.table.state import Lobby
from engine.table.views import view_of
from handlers.delivery import budget
from handlers.delivery.audience import audience
from handlers.delivery.urgency import is_held_back, worth_telling_at
from handlers.stored.stored_table import (
    TABLE_CHAT,
    Missed,
    News,
    Outbox,
    PendingEvent,
    Person,
    Posted,
    Recipient,
    StoredTable,
    Wait,
)
from handlers.venues import Venue
from infra.allowance import Allowance
from infra.wakeups import LONGEST_DELAY

MOST_TURNS_BEHIND = 10
# Not every event is a turn, and an item must stay small even for a chat that never listens.
MOST_EVENTS_BEHIND = 60
# News takes a failing chat's back-off down to this many failures' worth, so that a game in full
# swing is not kept from a chat for a quarter of an hour after it works again.
FAILURES_KEPT = 5


def with_outbox(stored: StoredTable, **changes: object) -> StoredTable:
    return replace(stored, outbox=replace(stored.outbox, **changes))


def post(stored: StoredTable, events: Iterable[Event], venue: Venue, now: int) -> StoredTable:
    outbox = stored.outbox
    for event in events:
        recipients = audience(event, stored, venue)
        outbox = append(outbox, event, recipients)
        for recipient in recipients:
            outbox = _try_sooner(outbox, recipient, now)
            if _is_far_behind(pending_for(outbox, recipient)):
                outbox = _skip_ahead(outbox, recipient)
    return replace(stored, outbox=outbox)


def backed_off(failures: int, now: int, jitter: float = 0) -> Wait:
    """`jitter` is from 0 to 1. It keeps tables that failed together from coming back together."""
    return Wait(now + min(int(2**failures * (1 + jitter / 4)), LONGEST_DELAY), failures)


def pending_for(outbox: Outbox, recipient: Recipient) -> list[PendingEvent]:
    return [entry for entry in outbox.pending if recipient in entry.to]


def dequeue(outbox: Outbox, recipient: Recipient, numbers: Collection[int] | None = None) -> Outbox:
    """Take the recipient off these events, or off all. One that is owed to nobody is dropped."""
    pending = (
        replace(entry, to=tuple(other for other in entry.to if other != recipient))
        if numbers is None or entry.number in numbers
        else entry
        for entry in outbox.pending
    )
    return replace(outbox, pending=tuple(entry for entry in pending if entry.to))


def with_gap(
    outbox: Outbox, recipient: Recipient, numbers: Collection[int] | None = None
) -> Outbox:
    """A note of the gap, with how the table stands, takes the place of these events or of all."""
    return append(dequeue(outbox, recipient, numbers), Missed(), (recipient,))


def to_confirm(outbox: Outbox, player: Recipient) -> list[PendingEvent]:
    """What their page must say that it has shown. A result goes to their chat in any case."""
    pending = pending_for(outbox, player)
    return [x for x in pending if not (isinstance(x.event, GameEnded) or _only_waits(x, player))]


def _only_waits(entry: PendingEvent, player: Recipient) -> bool:
    """For another's row. The turn follows, so this is worth neither a confirmation nor the chat."""
    return isinstance(entry.event, RowAwaited) and entry.event.chooser != player


def lobby_holders(stored: StoredTable) -> list[Recipient]:
    """The chats in which the lobby should stand."""
    lobby = stored.table.stage
    if not isinstance(lobby, Lobby):
        return []
    return [TABLE_CHAT] if stored.chat.id else [p for p in lobby.players if p in stored.people]


def lobby_checksum(stored: StoredTable, chat: Recipient) -> int | None:
    """Changes whenever this chat's lobby message would. None if it should have none."""
    lobby = view_of(stored.table).lobby if chat in lobby_holders(stored) else None
    if lobby is None:
        return None
    listed = (
        stored.people.get(player, Person())
        for player in (*lobby.players, *lobby.expected, *lobby.waiting)
    )
    names = [(person.name, person.reader) for person in listed]
    controls = (stored.panel, stored.secret) if chat in (TABLE_CHAT, lobby.host) else ()
    language = (stored.chat if chat is TABLE_CHAT else stored.people[chat]).language
    return zlib.crc32(msgpack.encode((lobby, names, language, controls, stored.past_the_season)))


def lobby_is_stale(stored: StoredTable, chat: Recipient) -> bool:
    """A lobby is drawn from the current state, so any number of changes cost one edit."""
    posted, checksum = stored.outbox.posted.get(chat), lobby_checksum(stored, chat)
    if posted is None:
        return checksum is not None
    return (posted.posting, posted.checksum) != (stored.posting, checksum)


def with_posted(stored: StoredTable, chat: Recipient, posted: Posted | None) -> StoredTable:
    others = {other: its for other, its in stored.outbox.posted.items() if other != chat}
    return with_outbox(stored, posted=others | {chat: posted} if posted else others)


def owing_nothing_to(stored: StoredTable, chat: Recipient) -> StoredTable:
    if chat is TABLE_CHAT:
        stored = with_outbox(stored, litter=None)
    return with_posted(replace(stored, outbox=dequeue(stored.outbox, chat)), chat, None)


def group_share(stored: StoredTable) -> int:
    """How much of the group's budget its next message may use."""
    pending = pending_for(stored.outbox, TABLE_CHAT)
    if any(isinstance(entry.event, GameEnded | PartEnded | Closed) for entry in pending):
        return budget.FOR_RESULT
    return budget.FOR_REPORTS if pending else budget.FOR_LOBBY


def owed(stored: StoredTable, allowance: Allowance | None = None) -> dict[Recipient, int]:
    """Everyone who is owed something, and the earliest time to send it.

    Given the allowance, it leaves out those whose reports wait to be merged.
    """
    outbox = stored.outbox
    recipients: list[Recipient] = [recipient for entry in outbox.pending for recipient in entry.to]
    with_lobby = (*lobby_holders(stored), *outbox.posted)
    recipients += [chat for chat in with_lobby if lobby_is_stale(stored, chat)]
    times = {
        recipient: outbox.waits.get(recipient, Wait()).until
        for recipient in dict.fromkeys(recipients)
        if not (allowance and is_held_back(stored, recipient, allowance))
    }
    for recipient in times:
        times[recipient] = max(times[recipient], worth_telling_at(stored, recipient))
    for player, page in stored.pages.items():
        if page.due:  # It has a few seconds to confirm its news, however the chat stands.
            times[player] = page.due
        elif (news := pending_for(outbox, player)) and all(_only_waits(x, player) for x in news):
            times.pop(player, None)
    if TABLE_CHAT not in recipients and outbox.litter and outbox.litter.due:
        times[TABLE_CHAT] = max(outbox.litter.due, outbox.waits.get(TABLE_CHAT, Wait()).until)
    elif TABLE_CHAT in times:
        times[TABLE_CHAT] = max(
            times[TABLE_CHAT], budget.free_at(outbox.group_sends, group_share(stored))
        )
    return times


def ready(stored: StoredTable, now: int, allowance: Allowance | None = None) -> list[Recipient]:
    return [recipient for recipient, time in owed(stored, allowance).items() if time <= now]


def append(outbox: Outbox, event: News, to: tuple[Recipient, ...]) -> Outbox:
    if not to:
        return outbox
    entry = PendingEvent(outbox.last_number + 1, event, to)
    return replace(outbox, pending=(*outbox.pending, entry), last_number=entry.number)


def _try_sooner(outbox: Outbox, recipient: Recipient, now: int) -> Outbox:
    wait = outbox.waits.get(recipient)
    if wait is None or wait.failures <= FAILURES_KEPT:
        return outbox
    return replace(outbox, waits={**outbox.waits, recipient: backed_off(FAILURES_KEPT, now)})


def _is_far_behind(pending: list[PendingEvent]) -> bool:
    turns = sum(isinstance(entry.event, TurnPlayed) for entry in pending)
    return turns > MOST_TURNS_BEHIND or len(pending) > MOST_EVENTS_BEHIND


def _skip_ahead(outbox: Outbox, recipient: Recipient) -> Outbox:
    """How the last game ended is still told."""
    pending = pending_for(outbox, recipient)
    endings = [entry for entry in pending if isinstance(entry.event, GameEnded | Closed)]
    return with_gap(outbox, recipient, {x.number for x in pending if x not in endings[-1:]})
