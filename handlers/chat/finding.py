"""Which tables a request is about, and acting on one."""

from engine.table.refusals import Refusal, Why
from handlers.chat.request import Request
from handlers.tables import service
from handlers.tables.operations import Operation, Visit
from handlers.tables.outcome import Outcome, TableView
from handlers.venues import TableKey

FORMER_TOPICS = 3


async def act(request: Request, key: TableKey, action: Operation) -> Outcome:
    return await service.act(request.bot, key, request.caller, action, request.expects)


async def table_of(request: Request) -> TableKey:
    """A button's table, or else the chat's own."""
    if request.tap and (key := request.tap.table):
        # The data can be forged, so a tap in a group counts only at that group's tables.
        elsewhere = request.in_group and key.home != request.address.chat
        if elsewhere and key.home != (await request.lookups.home()).id:
            raise Refusal(Why.STALE)
        return key
    if not request.in_group:
        return TableKey(request.sender.id)
    home = await request.lookups.home()
    if not request.in_forum:
        # Its topics have been switched off, so a game that began in one is now played here.
        for topic in reversed(home.group.topics[-FORMER_TOPICS:]):
            if (await service.look(request.bot, TableKey(home.id, topic), None)).stage:
                return TableKey(home.id, topic)
    return TableKey(home.id, request.address.topic)


async def tables_of(request: Request) -> list[TableView]:
    """The table that the request names, or else all that know the sender, latest joined last."""
    if request.names_its_table:
        return [(await act(request, await table_of(request), Visit())).view]
    views = (outcome.view for outcome in request.visits)
    return [view for view in views if request.sender.id in view.people]


async def with_parts(request: Request, tables: list[TableView]) -> list[TableView]:
    """A game that is or was split stands for all its tables."""
    known = {table.key: table for table in tables}
    for table in tables:
        if table.parts and not table.lobby:
            del known[table.key]
            for key in table.key.parts(len(table.parts)):
                known[key] = (
                    known.pop(key) if key in known else await service.look(request.bot, key, None)
                )
    return list(known.values())


def playing_at(request: Request, tables: list[TableView]) -> list[TableView]:
    """Where the sender has a seat."""
    return in_order([table for table in tables if table.has_seat(request.sender.id)])


def in_order(tables: list[TableView]) -> list[TableView]:
    """Always the same order, since people choose by number."""
    return sorted(tables, key=lambda table: str(table.key))
