"""What each operation does to a stored table."""

from contextlib import suppress
from functools import partial, reduce

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import (
    Actor,
    Block,
    HeardFromParts,
    Join,
    Kick,
    Leave,
    Open,
    Pause,
    Precondition,
    Resume,
    SetOptions,
)
from engine.table.refusals import Refusal, Why
from engine.table.seats import players_at
from engine.table.state import Lobby, Table
from engine.table.step import check_is_host
from handlers.bot import Bot
from handlers.delivery.outbox import append, lobby_holders, pending_for, with_outbox, with_posted
from handlers.links import new_secret
from handlers.records.roster import with_labels
from handlers.stored.stored_table import (
    TABLE_CHAT,
    DealtElsewhere,
    Declined,
    Outbox,
    StoredTable,
    Unconfirmed,
)
from handlers.tables.changes import guests, pages, talk, transitions
from handlers.tables.changes import operations as op
from handlers.tables.changes.erasure import FIRST_ALIAS, anonymised
from handlers.venues import Door, TableKey, Venue


def perform(
    bot: Bot,
    key: TableKey,
    stored: StoredTable,
    operation: op.Operation,
    expects: Precondition | None,
) -> StoredTable:
    """It does no I/O, so it can be done again after a conflict. Raises the engine's refusal."""
    apply = partial(transitions.apply, bot, key, expects=expects)

    def unseat(stored: StoredTable, player: PlayerId, by: Actor | None = None) -> StoredTable:
        stored = transitions.shown_out(guests.without_watcher(stored, player), player)
        with suppress(Refusal):
            leaving = Leave(player, for_good=True)
            return apply(stored, Kick(by, player) if by and stored.table.stage else leaving)
        return stored

    match operation:
        case op.Visit():
            return stored
        case op.OpenLobby():
            stored = apply(
                _ready_for(operation, stored, key.venue), _opening(operation, stored, key)
            )
            is_full = operation.season_is_full
            return replace(stored, past_the_season=stored.table.last_id) if is_full else stored
        case op.Alarm(token) if not stored.names(token):
            return stored  # A repeat of it has got here first, and made its moves.
        case op.Alarm(token, moves, then, announce_at):
            for move, made_for in moves:
                with suppress(Refusal):  # The table moved on meanwhile.
                    stored = perform(bot, key, stored, move, made_for)
            announce_at = stored.announce_at and (announce_at or stored.announce_at)
            if (report := stored.report) and not report.told and stored.uncounted:
                stored = replace(stored, report=replace(report, awaits_count=True))
            return apply(replace(stored, wakeup=None, announce_at=announce_at), then)
        case HeardFromParts(over=over):
            # A result may have been read from its table before someone in it was erased.
            named = {each.player for end in over.values() if end for each in end.standings}
            erased = (who for who in named - stored.people.keys() if 0 < who < FIRST_ALIAS)
            return reduce(anonymised, sorted(erased), apply(stored, operation))
        case op.ShowLobby(after, asker):
            if not isinstance(stored.table.stage, Lobby):
                raise Refusal(Why.ALREADY_BEGUN if stored.table.stage else Why.NO_GAME)
            stored = _reposted(stored, asker)
            return apply(stored, after) if after else stored
        case op.ShowOptions(by, panel):
            # Only those who may change the options can.
            return apply(replace(stored, panel=panel), SetOptions(by, {}))
        case op.ConfirmLater(player):
            owed = [entry.event for entry in pending_for(stored.outbox, player)]
            if player not in stored.people or Unconfirmed() in owed:
                return stored
            return replace(stored, outbox=append(stored.outbox, Unconfirmed(), (player,)))
        case op.SetLanguage(language):
            chat = replace(stored.chat, language=language)
            return replace(stored, chat=chat) if chat.id else stored
        case op.Relabel(league):
            return with_labels(stored, league)
        case op.ChangeSeason(waits):
            stored = replace(stored, season_waits=tuple(dict.fromkeys(stored.season_waits + waits)))
            is_lobby = isinstance(stored.table.stage, Lobby)
            return replace(stored, past_the_season=0) if is_lobby else stored
        case op.MoveGroup(new_chat):
            return transitions.move_group(stored, new_chat)
        case op.LoseGroup(chat_id):
            return transitions.lose_group(bot, key, stored) if stored.chat.id == chat_id else stored
        case Block(player):
            return transitions.lose_person(bot, key, stored, player)
        case Pause(by) | Resume(by) if key.venue.anyone_pauses and stored.table.stage:
            is_seated = by.player in players_at(stored.table.stage)
            return apply(stored, replace(operation, by=Actor(by.player, by.is_admin or is_seated)))
        case op.FollowLink(player, secret):
            stage = stored.table.stage
            if not secret or secret != stored.secret:
                raise Refusal(Why.OLD_LINK)
            transitions.check_not_barred(stored, player)
            stored = guests.with_guest(stored, player)
            is_open = isinstance(stage, Lobby)
            return apply(_reposted(stored, player), Join(player)) if is_open else stored
        case op.ReplaceLink(by):
            if stored.table.stage is None or not stored.secret:
                raise Refusal(Why.NO_GAME)
            check_is_host(stored.table.stage, by)
            return guests.with_new_secret(stored, new_secret(bot.rng))
        case op.Watch(player):
            return guests.with_watcher(stored, player)
        case op.StopWatching(player):
            return guests.without_watcher(stored, player)
        case op.Decline(player, by):
            lobby = stored.table.stage
            is_asked = key.venue.door is Door.LINK and player in stored.invited and not by
            if is_asked and isinstance(lobby, Lobby) and player not in lobby.players:
                stored = transitions.tell(stored, Declined(player), lobby.host)
            return transitions.with_person(unseat(stored, player, by), player, page=None)
        case op.StopLooking(player, is_dealt_elsewhere):
            lobby = stored.table.stage
            if not isinstance(lobby, Lobby) or player not in lobby.players:
                return stored
            if is_dealt_elsewhere:
                stored = transitions.tell(stored, DealtElsewhere(), player)
            return apply(stored, Leave(player))
        case op.OpenPage(player, socket):
            return pages.opened(stored, player, socket)
        case op.ClosePage(player, socket):
            return pages.closed(stored, {player: socket})
        case op.Speak(player, message):
            if not key.venue.has_talk:
                raise Refusal(Why.NOT_PLAYING)
            return talk.claimed(stored, player, message, bot.now())
        case op.Spoken(player, message):
            return talk.passed_on(stored, player, message)
        case op.TellLobby(news) if key.venue.has_group:
            return replace(stored, outbox=append(stored.outbox, news, tuple(lobby_holders(stored))))
        case op.TellLobby(news):
            lobby = stored.table.stage
            return transitions.tell(
                stored, news, *(lobby.players if isinstance(lobby, Lobby) else ())
            )
        case op.TellResult(game, result):
            if (report := stored.report) is None or report.game != game or report.told:
                return stored
            if result is None:
                return replace(stored, report=None)
            stored = replace(stored, report=replace(report, told=result))
            return transitions.tell(stored, result, report.player)
        case op.Interrupt():
            return replace(stored, interruptions=stored.interruptions + 1)
        case op.Erase() if not key.venue.seats_others:
            return _emptied(stored)
        case op.Erase(player):
            return anonymised(unseat(stored, player), player)
        case _:
            return apply(stored, operation)


def _ready_for(lobby: op.OpenLobby, stored: StoredTable, venue: Venue) -> StoredTable:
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


def _opening(lobby: op.OpenLobby, stored: StoredTable, key: TableKey) -> Open:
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
