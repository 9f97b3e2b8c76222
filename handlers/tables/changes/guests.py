"""Who may sit at a table or watch it without being in its group: guests and watchers."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.events import Departed
from engine.table.refusals import Refusal, Why
from engine.table.seats import players_at
from engine.table.views import view_of
from handlers.delivery.outbox import append, dequeue
from handlers.stored.stored_table import MOST_WATCHERS, StoredTable, Watching

MOST_GUESTS = 30


def with_guest(stored: StoredTable, player: PlayerId) -> StoredTable:
    """When the list is full, the earliest who neither sits nor watches makes way."""
    guests, view = list(dict.fromkeys((*stored.invited, player))), view_of(stored.table)
    if len(guests) > MOST_GUESTS:
        idle = (g for g in guests if not view.has_seat(g) and not view.is_out(g))
        guests.remove(next((g for g in idle if g not in stored.watchers), player))
    return replace(stored, invited=tuple(guests))


def with_new_secret(stored: StoredTable, secret: int) -> StoredTable:
    """The link has reached the wrong people, so latecomers lose what it gave them."""
    table = replace(stored.table, next_up=(), expected=(), latecomers=())
    view = view_of(table)
    played = [standing.player for standing in view.result.standings] if view.result else []
    kept = [g for g in stored.invited if view.has_seat(g) or view.is_out(g) or g in played]
    watchers = tuple(watcher for watcher in stored.watchers if watcher in kept)
    for player in dict.fromkeys((*stored.watchers, *stored.table.next_up)):
        if player not in kept:
            notice = append(stored.outbox, Departed(player, kicked=True), (player,))
            stored = replace(stored, outbox=notice)
    return replace(stored, table=table, secret=secret, invited=tuple(kept), watchers=watchers)


def is_known_to_watch(stored: StoredTable, player: PlayerId) -> bool:
    """Whether they may ask from their private chat, where no group vouches for them."""
    view = view_of(stored.table)
    known = player in (*stored.invited, *stored.watchers, *view.expected)
    return known or view.has_seat(player) or view.is_out(player)


def with_watcher(stored: StoredTable, player: PlayerId) -> StoredTable:
    """Those who are out take nobody's place, and those who cannot be reached give theirs up."""
    view, stage = view_of(stored.table), stored.table.stage
    if stage is None or view.split:
        raise Refusal(Why.NOTHING_TO_WATCH)
    if player in players_at(stage):
        raise Refusal(Why.ALREADY_PLAYING)
    others = [watcher for watcher in stored.watchers if watcher != player]
    outsiders = [watcher for watcher in others if not view.is_out(watcher)]
    if len(outsiders) >= MOST_WATCHERS and not view.is_out(player):
        unreachable = [watcher for watcher in outsiders if stored.people[watcher].blocked]
        if not unreachable:
            raise Refusal(Why.TOO_MANY_WATCHERS)
        others.remove(unreachable[0])
    told = () if stored.people[player].blocked else (player,)
    return replace(
        stored,
        muted=tuple(other for other in stored.muted if other != player),
        watchers=(*others, player),
        outbox=append(stored.outbox, Watching(), told),
    )


def without_watcher(stored: StoredTable, player: PlayerId) -> StoredTable:
    view = view_of(stored.table)
    if view.is_out(player):  # Even so they would hear each round's result.
        stored = replace(stored, muted=tuple(dict.fromkeys((*stored.muted, player))))
    if player not in stored.watchers:
        return stored
    is_playing = (view.stage and player in view.stage.players) or view.is_out(player)
    return replace(
        stored,
        watchers=tuple(watcher for watcher in stored.watchers if watcher != player),
        outbox=stored.outbox if is_playing else dequeue(stored.outbox, player),
    )
