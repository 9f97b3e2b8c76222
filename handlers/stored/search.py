"""Which public table is taking seats. It is the one item that every /find shares."""

from msgspec import Struct

from handlers.stored.repository import Repository


class Search(Struct, frozen=True, array_like=True):
    table: int = 0
    """Its number. It only goes up, and only once that table has stopped gathering."""


SEARCHES = Repository("bot", "search", Search)
