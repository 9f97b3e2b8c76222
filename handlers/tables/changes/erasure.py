"""Taking a person's name and id out of a table, and leaving its game whole for the others."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.players import PlayerId
from engine.table.events import RowAwaited
from handlers.delivery.outbox import owing_nothing_to
from handlers.stored.stored_table import StoredTable
from handlers.tables.changes.transitions import barred_mark, shown_out

# Telegram's ids have at most 52 bits, so from here on they are nobody's.
FIRST_ALIAS = 2**52

# An id is a plain number, so only a field's name tells it from a time or a checksum.
_PLAYER_FIELDS = {"player", "players", "host", "owner", "barred", "muted", "gone", "missed_by"}


def anonymised(stored: StoredTable, player: PlayerId) -> StoredTable:
    """Their seat passes to an id of nobody's, so nothing of it is theirs again if they return."""
    stored = shown_out(owing_nothing_to(stored, player), player)
    if stored.table.stage and player in stored.table.stage.barred:
        # Or /forget would be a way back into the game.
        stored = replace(stored, barred=(*stored.barred, barred_mark(stored, player)))
    outbox = stored.outbox
    stored = replace(
        stored,
        people=_without(stored.people, player),
        taps=_without(stored.taps, player),
        outbox=replace(outbox, waits=_without(outbox.waits, player)),
    )
    alias = FIRST_ALIAS
    while _renamed(stored, alias, alias + 1) != stored:
        alias += 1
    renamed: StoredTable = _renamed(stored, player, alias)
    return renamed


def _without(by_player: dict[Any, Any], player: PlayerId) -> dict[Any, Any]:
    return {other: value for other, value in by_player.items() if other != player}


def _renamed(value: Any, old: PlayerId, new: PlayerId, *, is_player: bool = False) -> Any:
    match value:
        case RowAwaited(cards=cards):
            return replace(value, cards=tuple((new if p == old else p, card) for p, card in cards))
        case Struct():
            fields = {
                name: _renamed(field, old, new, is_player=name in _PLAYER_FIELDS)
                for name, field in asdict(value).items()
            }
            return replace(value, **fields)
        case tuple():
            return tuple(_renamed(part, old, new, is_player=is_player) for part in value)
    return new if is_player and value == old else value
