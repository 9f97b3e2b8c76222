"""Which table a request is about, and asking when what was typed fits more than one."""

from engine.table.refusals import Refusal, Why
from handlers.chat.replies import EarlyReply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.messages.speech.voice import lines, plain
from handlers.tables import service
from handlers.tables.changes.operations import Operation, Visit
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
            if (await service.look(request.bot, TableKey(home.id, topic), request.caller)).stage:
                return TableKey(home.id, topic)
    return TableKey(home.id, request.address.topic)


async def tables_of(request: Request) -> list[TableView]:
    """The table that the request names, or else all that know the sender, latest joined last."""
    if request.names_its_table:
        view = (await act(request, await table_of(request), Visit())).view
        if view.is_barred:
            raise Refusal(Why.BARRED)
        return [view]
    views = (outcome.view for outcome in request.visits)
    return [view for view in views if request.sender.id in view.people]


async def tables_played(request: Request) -> list[TableView]:
    """Like `tables_of`, but the tables at which the cards are."""
    return await with_parts(request, await tables_of(request))


async def with_parts(request: Request, tables: list[TableView]) -> list[TableView]:
    """A game that is or was split stands for all its tables."""
    known = {table.key: table for table in tables}
    for table in tables:
        if table.parts and not table.lobby:
            del known[table.key]
            for key in table.key.parts(len(table.parts)):
                known[key] = (
                    known.pop(key)
                    if key in known
                    else await service.look(request.bot, key, request.caller)
                )
    return list(known.values())


async def why_no_game(request: Request) -> Why:
    """For someone who plays in none."""
    tables = await tables_of(request)
    if any(table.game or table.split for table in tables):
        return Why.NOT_PLAYING
    return Why.NOT_BEGUN if any(table.lobby for table in tables) else Why.NO_GAME


def playing_at(request: Request, tables: list[TableView]) -> list[TableView]:
    """Where the sender has a seat."""
    return in_order([table for table in tables if table.has_seat(request.sender.id)])


def in_order(tables: list[TableView]) -> list[TableView]:
    """Always the same order, since people choose by number."""
    return sorted(tables, key=lambda table: str(table.key))


async def choose_table(
    request: Request,
    tables: list[TableView],
    fitting: list[TableView],
    chosen: int | None,
    move: int | None = None,
) -> TableKey:
    """`chosen` counts through `tables` from 1. Raises the question if one must be asked."""
    if chosen is not None and 1 <= chosen <= len(tables):
        return tables[chosen - 1].key
    if chosen is None and len(fitting) == 1:
        return fitting[0].key
    raise await which_table(request, tables, fitting, move)


async def which_table(
    request: Request,
    tables: list[TableView],
    fitting: list[TableView],
    move: int | None = None,
    preface: str = "",
    *,
    is_move: bool = True,
) -> EarlyReply:
    voice, command = await voice_for(request), request.command
    choices, keyboard = [], []
    scenes = [await scene_for(request, table) for table in fitting]
    names = [scene.table_name for scene in scenes]
    for table, scene in zip(fitting, scenes, strict=True):
        words = (f"/{command}", move, tables.index(table) + 1)
        typed = " ".join(str(word) for word in words if word is not None)
        name = scene.table_name
        if names.count(name) > 1 and table.stage:
            name = f"{name} ({scene.voice.names(table.stage.players[:4])})"
        choices.append(voice.labelled(name, typed))
        label = plain(name)
        if move is None:
            keyboard.append([scene.game_button(label, command)])
        else:
            button = scene.move_button if is_move else scene.button
            keyboard.append([button(label, command, move)])
    question = voice.t("At which table? Tap one, or type its command.")
    return EarlyReply(voice, lines(preface, question, *choices), keyboard)


def recency(table: TableView) -> tuple[int, int]:
    """Of its last round. An older release did not note when that ended."""
    return table.last_round.ended_at if table.last_round else 0, table.active_at
