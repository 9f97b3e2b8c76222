"""Everything that `act` can do: the engine's actions, and those that concern the table's chats."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import (
    Abandon,
    Action,
    Actor,
    Block,
    HeardFromParts,
    Join,
    Kick,
    Leave,
    Open,
    Precondition,
    SetOptions,
    Tick,
)
from engine.table.refusals import Refusal, Why
from engine.table.state import Lobby, Table
from engine.table.step import check_is_host
from handlers.bot import Bot
from handlers.delivery.outbox import append, pending_for, with_outbox, with_posted
from handlers.links import new_secret
from handlers.records.roster import with_labels
from handlers.stored.league import Members
from handlers.stored.stored_table import (
    TABLE_CHAT,
    Chat,
    DealtElsewhere,
    Declined,
    Outbox,
    SeasonWait,
    StoredTable,
    Unconfirmed,
)
from handlers.tables.changes import guests, transitions
from handlers.tables.changes.erasure import FIRST_ALIAS, anonymised
from handlers.venues import Door, TableKey, Venue


class Visit(Struct, frozen=True):
    """Nothing but the sign of life that every call is."""


class OpenLobby(Struct, frozen=True):
    """`open_table` makes it, from what it has read of the group."""

    opening: Open
    """With the group's options, for which a table's own last ones may stand in."""
    chat: Chat
    secret: int
    announce_at: int | None
    season_is_full: bool


class Alarm(Struct, frozen=True):
    """The wake-up that the table names has come."""

    token: int
    """0 for news of a split's table, which makes its moves and leaves the timers alone."""
    moves: Sequence[tuple[Action, Precondition]] = ()
    """Worked out beforehand: the hard computers' moves, or the news from a split's tables."""
    then: Tick | Abandon = Tick()
    announce_at: int | None = None
    """If it goes on to tell the /notify list: when another is to take over, should it die."""


class ShowLobby(Struct, frozen=True):
    """Post the lobby anew at the bottom of its chat, along with a change to it."""

    after: Join | SetOptions | None = None
    asker: PlayerId | None = None
    """Where each person has a lobby of their own, only theirs is posted anew."""


class ShowOptions(Struct, frozen=True):
    """Put the options' buttons on the lobby, or take them off."""

    by: Actor
    showing: bool


class ConfirmLater(Struct, frozen=True):
    """Tell this player that their pick stands, as soon as their chat allows."""

    player: PlayerId


class FollowLink(Struct, frozen=True):
    """Become a guest, and take a seat if there is one."""

    player: PlayerId
    secret: int


class ReplaceLink(Struct, frozen=True):
    by: Actor


class Watch(Struct, frozen=True):
    player: PlayerId


class StopWatching(Struct, frozen=True):
    player: PlayerId


class Decline(Struct, frozen=True):
    """Give up whatever they have here: a seat, an invitation or the reports."""

    player: PlayerId
    banned_by: Actor | None = None


class StopLooking(Struct, frozen=True):
    """A searcher has been dealt a timed hand at another table."""

    player: PlayerId


class Interrupt(Struct, frozen=True):
    """After a ban or a block: a seat that was allowed before it, and is not yet saved, fails."""


class SetLanguage(Struct, frozen=True):
    language: str


class Relabel(Struct, frozen=True):
    """The group has lost a member, whose namesakes may now be called otherwise."""

    league: Members


class ChangeSeason(Struct, frozen=True):
    """The season has ended, so it is full no more. It may wait for this table's game."""

    waits: tuple[SeasonWait, ...] = ()


class MoveGroup(Struct, frozen=True):
    new_chat: int


class LoseGroup(Struct, frozen=True):
    """The bot is no longer in this chat."""

    chat: int


class Erase(Struct, frozen=True):
    player: PlayerId


Operation: TypeAlias = (
    Action
    | Visit
    | OpenLobby
    | Alarm
    | ShowLobby
    | ShowOptions
    | ConfirmLater
    | SetLanguage
    | Relabel
    | ChangeSeason
    | MoveGroup
    | LoseGroup
    | FollowLink
    | ReplaceLink
    | Watch
    | StopWatching
    | Decline
    | StopLooking
    | Interrupt
    | Erase
)


def perform(
    bot: Bot, key: TableKey, stored: StoredTable, operation: Operation, expects: Precondition | None
) -> StoredTable:
    """It does no I/O, so it can be done again after a conflict. Raises the engine's refusal."""
    apply = partial(transitions.apply, bot, key, expects=expects)

    def unseat(stored: StoredTable, player: PlayerId, by: Actor | None = None) -> StoredTable:
        stored = transitions.shown_out(guests.without_watcher(stored, player), player)
        with suppress(Refusal):
            return apply(stored, Kick(by, player) if by and stored.table.stage else Leave(player))
        return stored

    match operation:
        case Visit():
            return stored
        case OpenLobby():
            stored = apply(
                _ready_for(operation, stored, key.venue), _opening(operation, stored, key)
            )
            is_full = operation.season_is_full
            return replace(stored, past_the_season=stored.table.last_id) if is_full else stored
        case Alarm(token) if token and not stored.names(token):
            return stored  # A repeat of it has got here first, and made its moves.
        case Alarm(token, moves, then, announce_at):
            for move, made_for in moves:
                with suppress(Refusal):  # The table moved on meanwhile.
                    stored = _without_the_erased(apply(stored, move, expects=made_for), move)
            if not token:
                return stored
            announce_at = stored.announce_at and (announce_at or stored.announce_at)
            return apply(replace(stored, wakeup=None, announce_at=announce_at), then)
        case ShowLobby(after, asker):
            if not isinstance(stored.table.stage, Lobby):
                raise Refusal(Why.ALREADY_BEGUN if stored.table.stage else Why.NO_GAME)
            stored = _reposted(stored, asker)
            return apply(stored, after) if after else stored
        case ShowOptions(by, showing):
            # Only those who may change the options can.
            return apply(replace(stored, showing_options=showing), SetOptions(by, {}))
        case ConfirmLater(player):
            owed = [entry.event for entry in pending_for(stored.outbox, player)]
            if player not in stored.people or Unconfirmed() in owed:
                return stored
            return replace(stored, outbox=append(stored.outbox, Unconfirmed(), (player,)))
        case SetLanguage(language):
            chat = replace(stored.chat, language=language)
            return replace(stored, chat=chat) if chat.id else stored
        case Relabel(league):
            return with_labels(stored, league)
        case ChangeSeason(waits):
            stored = replace(stored, season_waits=tuple(dict.fromkeys(stored.season_waits + waits)))
            is_lobby = isinstance(stored.table.stage, Lobby)
            return replace(stored, past_the_season=0) if is_lobby else stored
        case MoveGroup(new_chat):
            return transitions.move_group(stored, new_chat)
        case LoseGroup(chat_id):
            return transitions.lose_group(bot, key, stored) if stored.chat.id == chat_id else stored
        case Block(player):
            return transitions.lose_person(bot, key, stored, player)
        case FollowLink(player, secret):
            stage = stored.table.stage
            if not secret or secret != stored.secret:
                raise Refusal(Why.OLD_LINK)
            transitions.check_not_barred(stored, player)
            stored = guests.with_guest(stored, player)
            is_open = isinstance(stage, Lobby)
            return apply(_reposted(stored, player), Join(player)) if is_open else stored
        case ReplaceLink(by):
            if stored.table.stage is None or not stored.secret:
                raise Refusal(Why.NO_GAME)
            check_is_host(stored.table.stage, by)
            return guests.with_new_secret(stored, new_secret(bot.rng))
        case Watch(player):
            return guests.with_watcher(stored, player)
        case StopWatching(player):
            return guests.without_watcher(stored, player)
        case Decline(player, by):
            lobby = stored.table.stage
            is_asked = key.venue.door is Door.LINK and player in stored.invited and not by
            if is_asked and isinstance(lobby, Lobby) and player not in lobby.players:
                stored = transitions.tell(stored, Declined(player), lobby.host)
            return unseat(stored, player, by)
        case StopLooking(player):
            lobby = stored.table.stage
            if not isinstance(lobby, Lobby) or player not in lobby.players:
                return stored
            return apply(transitions.tell(stored, DealtElsewhere(), player), Leave(player))
        case Interrupt():
            return replace(stored, interruptions=stored.interruptions + 1)
        case Erase() if not key.venue.seats_others:
            return _emptied(stored)
        case Erase(player):
            return anonymised(unseat(stored, player), player)
        case _:
            return apply(stored, operation)


def _without_the_erased(stored: StoredTable, move: Action) -> StoredTable:
    """A split's result may have been read from its table before someone in it was erased."""
    results = move.over.values() if isinstance(move, HeardFromParts) else ()
    named = {each.player for result in results if result for each in result.standings}
    erased = (player for player in named - stored.people.keys() if 0 < player < FIRST_ALIAS)
    return reduce(anonymised, sorted(erased), stored)


def _ready_for(lobby: OpenLobby, stored: StoredTable, venue: Venue) -> StoredTable:
    host, chat = lobby.opening.host, lobby.chat
    if venue.door is Door.LINK and host:
        if stored.secret and host not in stored.invited:
            raise Refusal(Why.OLD_LINK)
        owner = (
            stored.chat.owner if stored.chat.owner in stored.people else next(iter(stored.people))
        )
        chat = replace(chat, owner=owner)
        stored = replace(guests.with_guest(stored, host), secret=stored.secret or lobby.secret)
    elif not lobby.opening.rematch:
        stored = replace(stored, invited=())
    # Someone has just been heard here, so a chat that was failing deserves another try.
    waits = stored.outbox.waits.items()
    kept = {to: wait for to, wait in waits if to is not TABLE_CHAT or not wait.failures}
    return replace(
        with_outbox(stored, waits=kept),
        chat=chat,
        announce_at=lobby.announce_at,
        posting=stored.posting + 1,
    )


def _opening(lobby: OpenLobby, stored: StoredTable, key: TableKey) -> Open:
    last = stored.table.last_options
    if last and (lobby.opening.rematch or not (last.quick or key.venue.has_group)):
        return replace(lobby.opening, options=last)
    return lobby.opening


def _reposted(stored: StoredTable, asker: PlayerId | None) -> StoredTable:
    if stored.chat.id:
        return replace(stored, posting=stored.posting + 1)
    if asker is None or (posted := stored.outbox.posted.get(asker)) is None:
        return stored
    return with_posted(stored, asker, replace(posted, posting=stored.posting - 1))


def _emptied(stored: StoredTable) -> StoredTable:
    """The counters stay, so that old buttons, receipts and repeats stay old."""
    outbox = Outbox(last_number=stored.outbox.last_number)
    return StoredTable(
        table=Table(last_id=stored.table.last_id), outbox=outbox, updates=stored.updates
    )
