"""Opening a lobby: /new, /again and /lobby."""

from dataclasses import replace

from engine.computer.position import Level
from engine.options import Changes
from engine.table.actions import Actor, Begin, Join, SetOptions
from engine.table.refusals import Refusal, Why
from handlers.chat.commands import daily, invite
from handlers.chat.commands.find import asked_to_wait, find
from handlers.chat.commands.join import join, join_from_outside, seat_reply
from handlers.chat.commands.options import typed_changes
from handlers.chat.host_rights import act_as_host, check_allowed, hosted_table, is_admin, is_lobby
from handlers.chat.parse.options import lone_word
from handlers.chat.replies import EarlyReply, Reply, voice_for
from handlers.chat.request import Lookups, Request
from handlers.chat.which_table import act, table_of, tables_of
from handlers.delivery.subscribers import must_wait
from handlers.tables.changes.operations import ShowLobby, Visit
from handlers.tables.outcome import Refused, TableView
from handlers.tables.service import look, open_table
from handlers.venues import Door, TableKey


async def new(request: Request) -> Reply | None:
    if waiting := await asked_to_wait(request):
        await act(request, waiting.key, Begin(Actor(request.sender.id)))
        return None
    return await _open(request, rematch=False)


async def again(request: Request) -> Reply | None:
    if request.in_group:
        return await _open(request, rematch=True)
    if request.tap and request.tap.table and request.tap.table.venue.door is Door.SEARCH:
        return await find(replace(request, tap=request.tap._replace(table=None)))
    tables = await tables_of(request)
    # The last game may be over, or someone else may have asked for the rematch first.
    over = [
        table for table in tables if request.tap or (not table.hand and _has_played(request, table))
    ]
    latest = max(over, key=lambda table: table.active_at, default=None)
    if latest and latest.key.venue.is_daily:
        return await daily.daily(replace(request, argument="again"))
    if latest is None or latest.key.venue.door is Door.NONE:
        return await _open(request, rematch=True)
    if latest.key.venue.door is Door.SEARCH:
        return await find(request)
    if latest.key.venue.door is Door.LINK:
        return await invite.rematch(request, latest)
    if latest.key.part:
        latest = await look(request.bot, latest.key.whole, request.caller)
    if latest.split or latest.game:
        return await join_from_outside(request, latest.key)
    if latest.lobby and latest.has_seat(request.sender.id):
        return await seat_reply(request, await act(request, latest.key, Visit()))
    as_if_there = await _as_if_in_the_group(request, latest)
    try:
        await _open(as_if_there, rematch=True)
    except EarlyReply as early:
        voice = await voice_for(request)
        return early.reply._replace(voice=replace(voice, language=early.reply.voice.language))
    return await seat_reply(request, await act(request, latest.key, Visit()))


def _has_played(request: Request, table: TableView) -> bool:
    """Not a table that they only watched, or one by invitation that they have walked out of."""
    me, venue = request.sender.id, table.key.venue
    if me in table.invited or table.has_seat(me) or not venue.seats_others:
        return True
    standings = table.result.standings if table.result else ()
    return venue.door is not Door.LINK and any(each.player == me for each in standings)


async def _as_if_in_the_group(request: Request, table: TableView) -> Request:
    """For one of the last game's players, unless Telegram says that they have left the group."""
    bot, me, chat = request.bot, request.sender.id, table.chat
    has_played = table.result and any(s.player == me and not s.left for s in table.result.standings)
    if not (has_played or me in table.invited) or await bot.telegram.has_left(chat.id, me):
        voice = await voice_for(request)
        text = voice.t(
            "For a rematch with your group, send /again@{bot} there. /new here plays the computer.",
            bot=voice.bot_name,
        )
        raise EarlyReply(voice, text)
    lookups = Lookups(bot, me, chat.id)
    return replace(
        request, address=chat.address, title=chat.title, lookups=lookups, in_forum=bool(chat.topic)
    )


async def lobby(request: Request) -> None:
    await act(request, await hosted_table(request, is_lobby), ShowLobby(asker=request.caller.id))


async def _open(request: Request, *, rematch: bool) -> Reply | None:
    level, argument = (
        (None, request.argument) if request.in_group else lone_word(request.argument, list(Level))
    )
    changes = await typed_changes(replace(request, argument=argument))
    key = await _table_to_open(request)
    if level:
        await deal_at_once(request, key, changes, Level(level), rematch=rematch)
        return None
    try:
        outcome = await open_table(request.bot, key, request.caller, changes, rematch=rematch)
    except Refused as refused:
        if refused.why is Why.GAME_IN_PROGRESS and refused.view.lobby:
            return await _lobby_is_open(request, key, changes)
        raise
    if key.venue.has_group and (limit := await _limit_reached(request, outcome.view)):
        return limit
    # The lobby itself says all that there is to say, the link to the private chat included.
    return await seat_reply(request, outcome) if request.tap and request.in_group else None


async def _limit_reached(request: Request, table: TableView) -> Reply | None:
    voice, group = await voice_for(request), (await request.lookups.home()).group
    untold = voice.t(
        "The /notify list has heard of many games lately. "
        "It will hear of this one later, or sooner once others join."
    )
    is_held_up = group.notify and must_wait(group, table, request.bot.now())
    return Reply(voice, untold) if is_held_up else None


async def deal_at_once(
    request: Request, key: TableKey, changes: Changes, level: Level, *, rematch: bool
) -> None:
    """A level says all that a lobby would ask. It is noted last, so a repeat finishes the job."""
    try:
        await open_table(
            request.bot, key, request.caller._replace(request_id=None), changes, rematch=rematch
        )
    except Refused as refused:
        if refused.view.lobby is None:
            raise
    await act(request, key, Begin(Actor(request.sender.id), changes, level))


async def _table_to_open(request: Request) -> TableKey:
    voice, key = await voice_for(request), (await table_of(request)).whole
    if not request.in_group and key.home != request.sender.id:
        raise Refusal(Why.STALE)  # No private button of ours opens a group's table.
    await check_allowed(request, key.home)
    if request.in_group:
        group = (await request.lookups.home()).group
        if request.in_forum and group.only_topic not in (None, key.topic or 0):
            raise EarlyReply(voice, voice.t("In this group, games are played in another topic."))
        if group.admins_only and not await is_admin(request):
            raise EarlyReply(voice, voice.t("In this group, only an admin can open a game."))
    return key


async def _lobby_is_open(request: Request, key: TableKey, changes: Changes) -> Reply | None:
    """Someone else got there first, and the sender wants the same game."""
    if request.tap and request.in_group:
        return await join(request)
    if changes:
        await act_as_host(request, key, lambda by: ShowLobby(SetOptions(by, changes)))
    else:
        await act(request, key, ShowLobby(Join(request.sender.id) if request.caller.id else None))
    return None
