"""Ending a game early: /finish, with a winner, /stop, with none, and /leave, for oneself."""

from engine.table.actions import Finish, Leave, Stop
from engine.table.refusals import Refusal, Why
from handlers.chat.commands.host import menu
from handlers.chat.commands.watch import stop_watching
from handlers.chat.host_rights import act_as_host, hosted_table, is_admin
from handlers.chat.parse import typed
from handlers.chat.replies import Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import (
    act,
    choose_table,
    in_order,
    playing_at,
    table_of,
    tables_of,
    tables_played,
    why_no_game,
    with_parts,
)
from handlers.chat.yes_or_no import remember
from handlers.messages.buttons import Label
from handlers.messages.controls import last_round_button, stop_warning
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import bold, lines
from handlers.tables.service import look


async def finish(request: Request) -> Reply:
    me, number = request.sender.id, typed.number(request.argument)
    known = await tables_played(request)
    tables = in_order([t for t in known if t.game and (me in t.game.players or t.is_out(me))])
    if not tables:
        raise Refusal(await why_no_game(request))
    if request.tap and number:  # A button names its round, and typing names a table.
        if tables[0].game and tables[0].game.round != number:
            raise Refusal(Why.STALE)
        number = None
    agrees = number is not None or typed.switch(request.argument) is not False
    unsettled = [table for table in tables if table.game and not table.game.is_last_round]
    asked = [table for table in unsettled if table.game and table.game.would_finish]
    key = await choose_table(request, tables, asked or unsettled or tables[:1], number)
    is_first = any(t.key == key and t.game and me not in t.game.have_voted for t in tables)
    outcome = await act(request, key, Finish(me, agrees))
    voice, game = await voice_for(request, outcome.view), outcome.view.game
    if game is None or game.is_last_round:
        return Reply(voice, voice.t("This round is the last."), Manner.NOD)
    if not agrees:
        return Reply(voice, voice.t("You no longer ask that this round be the last."), Manner.NOTE)
    text = voice.t(
        "More players must agree to make this the last round. Still needed: {count}.",
        count=game.voices_lacking,
    )
    is_announced = request.in_group and not key.part and is_first and game.would_finish == (me,)
    return Reply(voice, text, Manner.NOD if is_announced and outcome.took_effect else Manner.NOTE)


async def stop(request: Request) -> Reply | None:
    key = await hosted_table(request, numbered=True, ends_game=True)
    # Privately a command is a link in a list, and one stray tap must not end others' game.
    is_bare = not (request.argument or request.names_its_table)
    if request.argument == "ask" or (is_bare and (key.venue.seats_others or key.venue.is_daily)):
        table = await look(request.bot, key, request.caller)
        if table.stage and (table.stage.host == request.sender.id or await is_admin(request)):
            return await _ask_first(request, await scene_for(request, table, for_chat=True))
        if table.hand and request.argument:  # There is much else that they can do.
            return await menu(request)
    await act_as_host(request, key, Stop)
    return None


async def _ask_first(request: Request, scene: Scene) -> Reply:
    voice, stage, has_begun = scene.voice, scene.view.stage, scene.view.lobby is None
    how = voice.t("To stop it, send /stop.")
    if stage and not request.in_group:
        await remember(request, "stop yes", "", stage.id)
        how = lines(bold(scene.table_name), voice.t("Stop it? Answer yes or no."))
    pause = [scene.game_button(Label.PAUSE)] if has_begun else []
    stopping = scene.game_button(Label.STOP_THE_GAME, style="danger")
    warning = stop_warning(voice, has_begun=has_begun)
    if scene.venue.is_daily:
        warning = voice.t("A first try that you give up still counts, and ranks last.")
    text = lines(warning, how)
    return Reply(voice, text, Manner.MESSAGE, [pause, last_round_button(scene), [stopping]])


async def leave(request: Request) -> Reply | None:
    me = request.sender.id
    if request.in_group or request.tap:
        key = await table_of(request)
    else:
        known = await tables_of(request)
        tables = playing_at(request, known)
        if not tables and any(me in table.watchers or table.is_out(me) for table in known):
            return await stop_watching(request)
        if not tables:
            raise Refusal(Why.NOT_PLAYING)
        key = await choose_table(request, tables, tables, typed.number(request.argument))
    table = await look(request.bot, key, request.caller)
    if key.venue.is_daily and table.hand:  # It would give up the one try that counts.
        return await _ask_first(request, await scene_for(request, table, for_chat=True))
    was_waiting = me in table.next_up
    is_out = any(each.is_out(me) for each in await with_parts(request, [table]))
    if is_out and not was_waiting:
        return await stop_watching(request)
    voice = await voice_for(request, (await act(request, key, Leave(me))).view)
    if was_waiting:
        return Reply(voice, voice.t("The place on the waiting list is given up."), Manner.NOTE)
    return Reply(voice, voice.t("You have left the game."), Manner.NOD)
