"""Applying the engine's actions to a stored table, and dropping what it no longer needs."""

from functools import reduce
from itertools import chain

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table.actions import Abandon, Action, Block, Join, Leave, Precondition
from engine.table.events import (
    AllEnded,
    CameBack,
    Closed,
    Closing,
    DealtIn,
    Departed,
    DraftOpened,
    Event,
    GameEnded,
    PartEnded,
    RoundDealt,
    TablesDrawn,
    Unfinished,
)
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Lobby, Split
from engine.table.step import step
from engine.table.views import view_of
from handlers.bot import Bot
from handlers.delivery import budget
from handlers.delivery.outbox import (
    append,
    lobby_holders,
    owed,
    owing_nothing_to,
    post,
    with_outbox,
    with_posted,
)
from handlers.delivery.urgency import contact_with
from handlers.stored.group import ban_mark
from handlers.stored.stored_table import (
    TABLE_CHAT,
    News,
    Panel,
    Recipient,
    Report,
    SeatKept,
    StoredTable,
)
from handlers.tables.changes import talk
from handlers.tables.changes.typed_moves import with_questions_forgotten
from handlers.venues import Door, TableKey, Venue


def apply(
    bot: Bot,
    key: TableKey,
    stored: StoredTable,
    action: Action,
    expects: Precondition | None = None,
) -> StoredTable:
    """Step the table, and put its events in the outbox. Raises the engine's refusal."""
    if isinstance(action, Join):
        check_not_barred(stored, action.player)
    before = stored
    table, events = step(stored.table, action, bot.now(), bot.rng, expects, contact_with(stored))
    results = [event for event in events if isinstance(event, GameEnded | Unfinished)]
    stored = replace(stored, table=table, uncounted=(*stored.uncounted, *results))
    if results and key.venue.is_daily:
        is_own_doing = isinstance(results[0], GameEnded) or results[0].why is Closing.STOPPED
        report = Report(key.home, results[0].game) if is_own_doing else None
        stored = replace(stored, report=report)
    stored = with_questions_forgotten(stored, before)
    for event in events:
        stored = _with_guests_after(event, stored, key.venue)
    if isinstance(before.table.stage, Lobby) and table.stage is None and key.venue.has_group:
        stored = replace(stored, invited=())  # Or /again and /stop would be a way to pester them.
    stored = post(stored, events, key.venue, bot.now())
    is_over = any(isinstance(event, GameEnded | AllEnded | Closed) for event in events)
    if is_over:
        return _after_the_game(stored, key.venue)
    for player in _cannot_be_asked(before, stored):
        stored = lose_person(bot, key, stored, player)
    return stored


def _cannot_be_asked(before: StoredTable, after: StoredTable) -> list[PlayerId]:
    """A new question waits for nobody who has neither a chat that works nor an open page."""
    was, game = before.table.stage, after.table.stage
    if not isinstance(game, Game):
        return []
    if isinstance(was, Game) and was.prompt.number == game.prompt.number:
        return []
    return [p for p in game.awaited if p in after.people and not after.people[p].can_be_told]


def _after_the_game(stored: StoredTable, venue: Venue) -> StoredTable:
    if venue.door is Door.LINK and stored.table.stage is None:
        stored = tell(stored, SeatKept(), *stored.table.next_up)
    return replace(stored, watchers=(), muted=())


def tell(stored: StoredTable, news: News, *players: PlayerId | None) -> StoredTable:
    """For what the engine knows nothing of."""
    told = tuple(p for p in players if p in stored.people and stored.people[p].can_be_told)
    return replace(stored, outbox=append(stored.outbox, news, told))


def _with_guests_after(event: Event, stored: StoredTable, venue: Venue) -> StoredTable:
    """Who is asked to a rematch: the last game's players, apart from those who walked out."""
    match event:
        case Departed(player, kicked=True) if view_of(stored.table).is_out(player):
            return replace(shown_out(stored, player), muted=(*stored.muted, player))
        case Departed(player, kicked, from_lobby) if kicked or not from_lobby:
            return shown_out(stored, player)
        case GameEnded(standings=ranks) | Unfinished(standings=ranks) if venue.has_rematches:
            players = [each.player for each in ranks if is_person(each.player) and not each.left]
            if venue.door is Door.LINK:  # They have no group in which to see the next lobby.
                players += (*stored.watchers, *stored.table.next_up)
            asked = (player for player in dict.fromkeys(players) if player in stored.invited)
            return replace(stored, invited=tuple(asked))
        case RoundDealt(round=1, players=players) | DraftOpened(1, players) if venue.has_rematches:
            guests = dict.fromkeys((*stored.invited, *filter(is_person, players)))
            return replace(stored, invited=tuple(guests))
        case CameBack(player) | DealtIn(player) if venue.has_rematches:
            return replace(stored, invited=tuple(dict.fromkeys((*stored.invited, player))))
        case TablesDrawn(players=parts):
            return replace(stored, invited=tuple(filter(is_person, chain(*parts))))
        case PartEnded(result=GameEnded(standings=standings)):
            return reduce(shown_out, (each.player for each in standings if each.left), stored)
    return stored


def barred_mark(stored: StoredTable, player: PlayerId) -> int:
    return ban_mark(stored.table.last_id, player)


def check_not_barred(stored: StoredTable, player: PlayerId) -> None:
    stage = stored.table.stage
    if stage and (player in stage.barred or barred_mark(stored, player) in stored.barred):
        raise Refusal(Why.BARRED)


def shown_out(stored: StoredTable, player: PlayerId) -> StoredTable:
    """They hear of no new lobby, and watch no more."""
    return replace(
        stored,
        invited=tuple(other for other in stored.invited if other != player),
        watchers=tuple(other for other in stored.watchers if other != player),
    )


def with_person(stored: StoredTable, player: PlayerId, **changes: object) -> StoredTable:
    if player not in stored.people:
        return stored
    return replace(
        stored, people={**stored.people, player: replace(stored.people[player], **changes)}
    )


def lose_person(bot: Bot, key: TableKey, stored: StoredTable, player: PlayerId) -> StoredTable:
    """Their private chat has stopped working."""
    stored = with_person(owing_nothing_to(stored, player), player, blocked=True)
    # With no group, nothing would show them that a seat is kept, or let the others take over.
    is_unseated = not stored.chat.id and player in lobby_holders(stored)
    return apply(bot, key, stored, Leave(player) if is_unseated else Block(player))


def lose_group(bot: Bot, key: TableKey, stored: StoredTable) -> StoredTable:
    return owing_nothing_to(apply(bot, key, stored, Abandon()), TABLE_CHAT)


def move_group(stored: StoredTable, new_chat: int) -> StoredTable:
    """The group has become a supergroup, where its old messages cannot be edited."""
    if stored.chat.id in (0, new_chat):
        return stored
    return with_posted(replace(stored, chat=replace(stored.chat, id=new_chat)), TABLE_CHAT, None)


def tidy(stored: StoredTable, now: int) -> StoredTable:
    """Drop what is no longer needed, since every write pays for the whole item."""
    outbox, debts = stored.outbox, owed(stored)
    waits = {r: wait for r, wait in outbox.waits.items() if r in debts or wait.until > now}
    stored = with_outbox(stored, waits=waits, group_sends=budget.recent(outbox.group_sends, now))
    if not isinstance(stored.table.stage, Lobby):
        stored = replace(stored, panel=Panel.CLOSED)
    if stored.table.stage is None:
        stored = replace(stored, announce_at=None, barred=())
    stored = replace(stored, talk=talk.recent(stored, now))
    if outbox.pending or stored.uncounted:
        return stored  # They may name anyone.
    known = concerned(stored).union(outbox.posted, stored.pages, [stored.chat.owner])
    return replace(
        stored,
        people={player: person for player, person in stored.people.items() if player in known},
        taps={player: tap for player, tap in stored.taps.items() if player in known},
        talk=tuple(said for said in stored.talk if said.player in known),
    )


def concerned(stored: StoredTable) -> set[Recipient | None]:
    """The table must know all of these, or /forget would not find its way to them."""
    table = stored.table
    named: set[Recipient | None] = {
        *table.expected,
        *table.next_up,
        *stored.invited,
        *stored.watchers,
    }
    match table.stage:
        case Lobby(host=host, players=players, barred=barred):
            named.update((host, *players, *barred))
        case Game(seats=seats, barred=barred):
            named.update((*barred, *(seat.player for seat in seats)))
        case Split() as whole:
            named.update(whole.named)
    named.update(*(part.players for part in table.last_parts))
    if table.result:
        named.update(standing.player for standing in table.result.standings)
    if table.last_round:
        named.update(table.last_round.seated)
    if stored.report:
        named.add(stored.report.player)
    return named
