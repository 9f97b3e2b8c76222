"""Which unsent events hold up a player's clock, and which can wait when sends are scarce."""

from collections.abc import Iterable

from engine.players import is_person
from engine.table import events as news
from engine.table.seats import players_at
from engine.table.state import Contact, Game
from handlers.stored.stored_table import TABLE_CHAT, Missed, News, Person, Recipient, StoredTable
from infra.allowance import Allowance, Priority

_ASKS = (
    news.RoundDealt,
    news.TurnPlayed,
    news.RowAwaited,
    news.TakeAwaited,
    news.Resumed,
    news.TimerChanged,
    Missed,
)
_RESULTS = (news.RoundEnded, news.GameEnded, news.Closed)
_REPORTS = (news.RoundDealt, news.TurnPlayed, news.RowAwaited)

# While the allowance is short, reports wait until there are this many turns to tell at once. When
# it is far short, they wait for the round's result.
TURNS_MERGED = 3
LONG_WAIT = 10


def asks(event: News, player: Recipient) -> bool:
    """Whether the player, if awaited, does not know their question until they are told this."""
    return isinstance(event, _ASKS) or (isinstance(event, news.CameBack) and event.player == player)


def contact_with(stored: StoredTable) -> Contact:
    """Whom their question has yet to reach, by any way. The clock asks nothing else."""
    return Contact(
        unasked=frozenset(
            to
            for entry in stored.outbox.pending
            for to in entry.to
            if to is not TABLE_CHAT
            and not only_watches(stored, to)
            and (asks(entry.event, to) or isinstance(entry.event, news.Reminded))
        ),
        blocked=frozenset(p for p, person in stored.people.items() if not person.can_be_told),
    )


def only_watches(stored: StoredTable, recipient: Recipient) -> bool:
    stage = stored.table.stage
    return recipient in stored.watchers and not (stage and recipient in players_at(stage))


def priority_of(stored: StoredTable, recipient: Recipient) -> Priority:
    if only_watches(stored, recipient):
        return Priority.NOTICE
    game, events = stored.table.stage, list(_events_for(stored, recipient))
    if isinstance(game, Game) and recipient in game.awaited:
        return Priority.QUESTION
    if any(isinstance(event, _RESULTS) for event in events):
        return Priority.RESULT
    is_report = events and all(isinstance(event, _REPORTS) for event in events)
    return Priority.REPORT if is_report else Priority.NOTICE


def is_held_back(stored: StoredTable, recipient: Recipient, allowance: Allowance) -> bool:
    if not allowance.is_short or not isinstance(stored.table.stage, Game):
        return False
    events = list(_events_for(stored, recipient))
    if only_watches(stored, recipient):
        return all(isinstance(event, _REPORTS) for event in events)
    if priority_of(stored, recipient) is not Priority.REPORT:
        return False
    if any(isinstance(event, news.RoundDealt) and event.round == 1 for event in events):
        return False  # It tells the group where to play.
    turns = sum(isinstance(event, news.TurnPlayed) for event in events)
    return turns < TURNS_MERGED or allowance.is_far_short


def worth_telling_at(stored: StoredTable, recipient: Recipient) -> int:
    """Another's choice of a row is worth a word only if the wait is long, except in full mode."""
    game = stored.table.stage
    if recipient is TABLE_CHAT or not isinstance(game, Game) or game.chooser in (None, recipient):
        return 0
    person = stored.people.get(recipient, Person())
    hears_at_once = (person.reader and not person.brief) or not owes_only_the_wait(
        stored, recipient
    )
    # A computer chooses within moments, and then the whole turn can be told.
    is_worth_it = hears_at_once and is_person(game.chooser or 0)
    return 0 if is_worth_it else game.prompt.opened_at + LONG_WAIT


def owes_only_the_wait(stored: StoredTable, recipient: Recipient) -> bool:
    return all(isinstance(event, news.RowAwaited) for event in _events_for(stored, recipient))


def _events_for(stored: StoredTable, recipient: Recipient) -> Iterable[News]:
    return (entry.event for entry in stored.outbox.pending if recipient in entry.to)
