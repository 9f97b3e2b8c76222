"""Acting as a table's host, or as one of its group's admins."""

from collections.abc import Callable
from typing import TypeAlias

from engine.table.actions import Actor
from engine.table.refusals import Refusal, Why
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import (
    act,
    choose_table,
    in_order,
    playing_at,
    table_of,
    tables_of,
    which_table,
)
from handlers.messages.controls import stop_warning
from handlers.stored.retry import TryLater
from handlers.tables import service
from handlers.tables.changes.operations import Operation
from handlers.tables.outcome import Outcome, TableView
from handlers.venues import TableKey
from infra.faults import CallFailed, Fault

Fits: TypeAlias = Callable[[TableView], object]


def is_lobby(table: TableView) -> bool:
    return table.lobby is not None


async def act_as_host(
    request: Request, key: TableKey, action: Callable[[Actor], Operation]
) -> Outcome:
    """Telegram is asked for the admins only if the sender turns out not to be the host."""
    me = request.caller.id
    try:
        return await act(request, key, action(Actor(me)))
    except Refusal as refusal:
        if refusal.why is not Why.NOT_HOST or not await is_admin(request):
            raise
    admin, as_admin = request.caller._replace(is_admin=True), action(Actor(me, is_admin=True))
    return await service.act(request.bot, key, admin, as_admin, request.expects)


async def is_admin(request: Request) -> bool:
    if not request.in_group or not request.sender.is_real:
        return request.sender.is_anonymous_admin
    try:
        return request.sender.id in await request.bot.telegram.admins(request.address.chat)
    except CallFailed as failure:
        if failure.fault is Fault.UNKNOWN:
            raise TryLater("the list of admins") from None
        return False


async def require_admin(request: Request) -> None:
    if not await is_admin(request):
        voice = await voice_for(request)
        if not request.in_group:
            raise EarlyReply(voice, voice.t("That is for an admin to send in the group."))
        raise EarlyReply(voice, voice.t("Only a group admin can do that."))


async def check_allowed(request: Request, home: int) -> None:
    """On a private bot, games open only in the chats that its operator has listed."""
    allowed = request.bot.settings.allowed_chats
    if allowed and not allowed & {home, request.address.chat}:
        voice = await voice_for(request)
        private = voice.t(
            "This bot is private. Its operator can allow this chat by its id: {id}",
            id=request.address.chat,
        )
        raise EarlyReply(voice, private)


async def hosted_table(
    request: Request,
    fits: Fits = lambda _: True,
    *,
    numbered: bool = False,
    ends_game: bool = False,
    pauses: bool = False,
) -> TableKey:
    """The table that a host's command is for. Typed privately, it is never a guess at a group.

    A `numbered` command has no argument of its own, so a table's number can follow it.
    """
    if request.names_its_table:
        return (await table_of(request)).whole
    known = [table for table in await tables_of(request) if table.stage]
    as_guest = [t for t in known if pauses and t.key.venue.anyone_pauses and t.hand]
    as_host = [t for t in known if t.stage and t.stage.host == request.sender.id]
    hosted = in_order([table for table in known if table in as_host or table in as_guest])
    if not hosted:
        likely = playing_at(request, known) or known
        return likely[-1].key.whole if likely else await table_of(request)  # It will say why not.
    fitting = list(filter(fits, hosted)) or hosted[:1]
    if numbered:
        chosen = typed.number(request.argument)
        if ends_game and chosen is None and fitting[1:]:
            warning = stop_warning(await voice_for(request), has_begun=fitting[0].lobby is None)
            raise await which_table(request, hosted, fitting, preface=warning)
        return await choose_table(request, hosted, fitting, chosen)
    if len(fitting) == 1:
        return fitting[0].key
    if here := [table for table in fitting if not table.key.venue.has_group]:
        return max(here, key=lambda t: t.stage.id if t.stage else 0).key  # They opened it last.
    voice = await voice_for(request)
    raise EarlyReply(
        voice, voice.t("You are the host in several groups. Send that in the one you mean.")
    )
