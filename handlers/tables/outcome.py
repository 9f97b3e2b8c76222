"""What a call to a table gives back."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import astuple

from engine.players import PlayerId
from engine.table.refusals import Refusal, Why
from engine.table.state import Table
from engine.table.views import View, view_of
from handlers.stored.repository import Loaded
from handlers.stored.stored_table import Chat, Person, StoredTable
from handlers.tables.caller import Caller
from handlers.venues import TableKey


class TableView(View, frozen=True, kw_only=True):
    """The engine's view, and what it takes to put it into words."""

    key: TableKey
    version: int
    """Higher for each later state of the table."""
    chat: Chat
    people: Mapping[PlayerId, Person]
    invited: tuple[PlayerId, ...]
    watchers: tuple[PlayerId, ...]
    secret: int
    """That of the table's link. Only its host is shown it."""
    company: tuple[PlayerId, ...]
    """Those who can talk to each other."""
    is_barred: bool
    """Whether it looks empty because they have been kicked from its game."""


def table_view(key: TableKey, loaded: Loaded[StoredTable], caller: Caller) -> TableView:
    """With the caller's hand, unless they are in a group.

    To a stranger, and to someone who has been kicked from its game, a table looks empty.
    """
    (stored, version), viewer = loaded, None if caller.group else caller.id
    barred = stored.table.stage.barred if stored.table.stage and not caller.is_bot else ()
    is_barred = viewer in barred
    if is_barred or is_stranger(key, stored, caller):
        # Whether it is in use is all that someone with an old link needs to be told.
        stored, version = StoredTable(table=Table(active_at=bool(stored.table.active_at))), 0
    seen = astuple(view_of(stored.table, viewer))
    is_host = stored.table.stage is not None and stored.table.stage.host == viewer
    return TableView(
        *seen,
        key=key,
        version=version,
        chat=stored.chat,
        people=stored.people,
        invited=stored.invited,
        watchers=stored.watchers,
        secret=stored.secret if viewer and is_host else 0,
        company=stored.company if key.venue.has_talk else (),
        is_barred=is_barred,
    )


def is_stranger(key: TableKey, stored: StoredTable, caller: Caller) -> bool:
    is_vouched_for = caller.is_bot or caller.group or caller.is_admitted
    return not is_vouched_for and not (caller.id and caller.id in (key.home, *stored.people))


class Outcome(NamedTuple):
    view: TableView
    """As the call left the table."""
    took_effect: bool = False
    """Whether the action changed anything, now or when it was first called for."""
    arrived: bool = False
    """Whether calling has brought the caller back, or seated someone who was expected."""
    marked: int | None = None
    """The message on which their pick was marked before this call changed it."""
    met_a_lobby: bool = False
    were_late: frozenset[PlayerId] = frozenset()
    """Those who were waiting to be dealt in when the call came."""


class Refused(Refusal):
    """A refusal, with the table as it stands."""

    def __init__(self, why: Why, view: TableView, *, is_double_tap: bool) -> None:
        super().__init__(why)
        self.view = view
        self.is_double_tap = is_double_tap
        """Whether the caller has only just made their move with this very button."""
