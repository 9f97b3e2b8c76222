"""Playing with friends by a link: /invite, and following the link."""

from engine.table.actions import Actor, SetOptions
from engine.table.refusals import Refusal, Why
from handlers.chat.commands.join import join_from_outside, seat_reply
from handlers.chat.commands.options import typed_changes
from handlers.chat.host_rights import check_allowed
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act, tables_of
from handlers.links import Invitation, new_table
from handlers.messages.announcements import offer_to_deal_in
from handlers.messages.buttons import Label
from handlers.messages.controls import share_button
from handlers.messages.lobby import link_line
from handlers.messages.preferences import ways_keyboard
from handlers.messages.speech.voice import bold, lines
from handlers.tables.changes.operations import Decline, FollowLink, ReplaceLink, ShowLobby
from handlers.tables.outcome import Outcome, Refused, TableView
from handlers.tables.service import open_table
from handlers.venues import Door


async def invite(request: Request) -> Reply | None:
    me, bot = request.sender.id, request.bot
    tables = [t for t in await tables_of(request) if t.key.venue.door is Door.LINK]
    hosted = [table for table in tables if table.stage and table.stage.host == me]
    if request.argument and typed.switch(request.argument) is False:
        return await _decline(request, tables)
    if (wish := in_english(request.argument)) in ("new", "link"):
        if not any(table.stage for table in tables):
            raise Refusal(Why.NO_GAME)
        if not hosted:
            raise Refusal(Why.NOT_HOST)
        return await _give_link(request, hosted[-1], is_new=wish == "new")
    changes = await typed_changes(request)
    if lobbies := [table for table in hosted if table.lobby]:
        await act(request, lobbies[-1].key, ShowLobby(SetOptions(Actor(me), changes), me))
        return None
    await check_allowed(request, me)
    key = new_table(bot.settings.webhook_secret, me, request.id.number)
    await open_table(bot, key, request.caller, changes)
    return None


async def rematch(request: Request, table: TableView) -> Reply | None:
    """Whoever asks first is the host, and the table asks its other guests."""
    if table.stage is None:
        allowed = request.bot.settings.allowed_chats
        if allowed and request.sender.id not in allowed:
            voice = await voice_for(request)
            return Reply(
                voice, voice.t("This bot is private, so your host must ask for the rematch.")
            )
        try:
            await open_table(request.bot, table.key, request.caller, {}, rematch=True)
        except Refused as refused:
            if refused.why is not Why.GAME_IN_PROGRESS:
                raise
        else:
            return None
    return await join_from_outside(request, table.key)


async def follow_link(request: Request, payload: str) -> Reply | None:
    me, voice = request.sender.id, await voice_for(request)
    ways = ways_keyboard(voice, finds=request.bot.settings.seats_strangers)
    own_table = voice.t("Or open a table of your own with /invite.")
    try:
        key, secret = Invitation.parse(payload)
        outcome = await act(request, key, FollowLink(me, secret))
    except ValueError:
        wrong = voice.t("That link is wrong: part of it may be missing. Ask for it again.")
        return Reply(voice, lines(wrong, own_table), keyboard=ways)
    except Refused as refused:
        if refused.why is not Why.OLD_LINK:
            raise
        if refused.view.stage and refused.view.has_seat(me):
            return await seat_reply(request, Outcome(refused.view))
        if refused.view.active_at:
            old = voice.t("That link is old: the host has replaced it. Ask for the new one.")
        else:
            old = voice.t("That link is old: its table has closed. Ask for a new one.")
        return Reply(voice, lines(old, own_table), keyboard=ways)
    if outcome.view.stage and me in outcome.view.stage.players:
        return await seat_reply(request, outcome)
    scene = await scene_for(request, outcome.view)
    if outcome.view.stage is None:
        between = voice.t(
            "This table is between games. I will tell you when the next opens, or /again opens it."
        )
        again = scene.button(Label.PLAY_AGAIN, style="primary")
        return Reply(voice, lines(bold(scene.table_name), between), keyboard=[[again]])
    keyboard = [[scene.game_button(Label.WATCH, style="primary")]]
    if outcome.view.lobby:
        late = lines((await seat_reply(request, outcome)).text, voice.t("/watch follows its game."))
    elif outcome.view.may_come_late(me):
        watching = voice.t("The cards are already dealt. /watch follows this game.")
        late = lines(watching, offer_to_deal_in(voice))
        keyboard.insert(0, [scene.game_button(Label.DEAL_ME_IN, style="success")])
    else:
        late = voice.t(
            "The cards are already dealt. /watch follows this game, "
            "and /join keeps you a seat in the next."
        )
        keyboard.append([scene.button(Label.JOIN_THE_NEXT_GAME)])
    keyboard.append([Label.INVITE_FRIENDS.button(voice)])
    return Reply(voice, lines(late, own_table), keyboard=keyboard)


async def _give_link(request: Request, table: TableView, *, is_new: bool) -> Reply:
    if is_new:
        table = (await act(request, table.key, ReplaceLink(Actor(request.sender.id)))).view
    scene = await scene_for(request, table)
    replaced = (
        scene.voice.t("The old link no longer works, and its latecomers are shut out.")
        if is_new
        else ""
    )
    text = lines(replaced, link_line(scene))
    return Reply(scene.voice, text, Manner.MESSAGE, [[share_button(scene)]])


async def _decline(request: Request, tables: list[TableView]) -> Reply:
    me, voice = request.sender.id, await voice_for(request)
    asking = [t for t in tables if not t.game and me in t.invited and not t.has_seat(me)]
    for table in asking:
        await act(request, table.key, Decline(me))
    if not asking:
        return Reply(voice, voice.t("No invitation is waiting for your answer."))
    return Reply(voice, voice.t("Very well. That table will not ask you again."), Manner.NOTE)
