"""Each person's last tap: to tell a double tap from a late one, and to move the mark on a pick."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import Precondition
from engine.table.state import Game
from handlers.stored.stored_table import LastTap, StoredTable
from handlers.tables.caller import Caller

DOUBLE_TAP_SECONDS = 30


def is_double(stored: StoredTable, caller: Caller, now: int) -> bool:
    last = stored.taps.get(caller.id or 0)
    return last is not None and last.checksum == caller.button and _is_recent(last, now)


def marked_for(stored: StoredTable, caller: Caller) -> int | None:
    last = stored.taps.get(caller.id or 0)
    return last.marked if last and _has_picked(stored, caller.id) else None


def noting(
    stored: StoredTable, caller: Caller, expects: Precondition | None, marked: int | None, now: int
) -> StoredTable:
    """After a call that took effect. `marked` is where the caller's pick was marked before it."""
    taps = {
        person: tap
        for person, tap in stored.taps.items()
        if person != caller.id
        and (_is_recent(tap, now) or (tap.marked and _has_picked(stored, person)))
    }
    # A button made for one game or prompt goes stale, and then a double tap must not scold.
    button = caller.button if expects not in (None, Precondition()) else None
    marked = (caller.marks or marked) if _has_picked(stored, caller.id) else None
    if caller.id and (button is not None or marked):
        taps[caller.id] = LastTap(button or 0, now, marked)
    return replace(stored, taps=taps)


def _is_recent(tap: LastTap, now: int) -> bool:
    return now <= tap.at + DOUBLE_TAP_SECONDS


def _has_picked(stored: StoredTable, player: PlayerId | None) -> bool:
    game = stored.table.stage
    seat = game.contender(player or 0) if isinstance(game, Game) else None
    return seat is not None and seat.pick is not None and not seat.stood_in
