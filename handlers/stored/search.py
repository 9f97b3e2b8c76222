"""The one item that every /find shares: which table takes seats, and who is to hear of it."""

from msgspec import Struct
from msgspec.structs import replace

from engine.players import PlayerId
from handlers.stored.repository import Repository, fields_appended


class Search(Struct, frozen=True, array_like=True):
    table: int = 0
    """Its number. It only goes up, and only once that table has stopped gathering."""
    to_tell: dict[PlayerId, tuple[int, str]] = {}
    """Who wants to hear when someone looks: until when, and in what language."""
    teller: tuple[int, int] = (0, 0)
    """The update that is telling them, and until when no other may."""

    def without(self, player: PlayerId) -> "Search":
        return replace(self, to_tell={p: its for p, its in self.to_tell.items() if p != player})


SEARCHES = Repository("bot", "search", Search, upgrades=[fields_appended])
THE_SEARCH = "public"
