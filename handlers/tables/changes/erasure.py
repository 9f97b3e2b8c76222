"""Taking a person's name and id out of a table, and leaving its game whole for the others."""

from functools import cache, reduce
from types import GenericAlias, UnionType
from typing import Any, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields, replace

from engine.players import PlayerId
from handlers.delivery.outbox import owing_nothing_to
from handlers.stored.stored_table import StoredTable
from handlers.tables.changes.transitions import barred_mark, shown_out

# Telegram's ids have at most 52 bits, so from here on they are nobody's.
FIRST_ALIAS = 2**52

_fields = cache(fields)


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


def _renamed(value: Any, old: PlayerId, new: PlayerId, declared: object = None) -> Any:
    """An id is a plain number, so only its declared type tells it from a time or a checksum."""
    origin, parts = get_origin(declared), get_args(declared)
    match value:
        case Struct():
            held = ((f.name, getattr(value, f.name), f.type) for f in _fields(type(value)))
            return replace(value, **{name: _renamed(x, old, new, kind) for name, x, kind in held})
        case _ if origin in (Union, UnionType):
            return reduce(lambda so_far, kind: _renamed(so_far, old, new, kind), parts, value)
        case tuple() if origin is tuple:
            kinds = parts[:1] * len(value) if parts[-1] is ... else parts
            return tuple(_renamed(x, old, new, kind) for x, kind in zip(value, kinds, strict=True))
        case dict() if origin is dict:
            pair = GenericAlias(tuple, parts)
            return dict(_renamed(entry, old, new, pair) for entry in value.items())
    return new if declared == PlayerId and value == old else value
