"""Playing with anyone: /find."""

from engine.table.public_lobby import WAITS_ON_FOR
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import Manner, Reply, scene_for, send_here, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act, playing_at, tables_of
from handlers.delivery.searchers import tell_later, tell_no_more, tell_of_a_search
from handlers.messages.announcements import find_keyboard, someone_looks
from handlers.messages.preferences import ways_keyboard
from handlers.messages.speech.names import for_strangers
from handlers.tables.changes.operations import StopLooking
from handlers.tables.outcome import TableView
from handlers.tables.seats.admission import check_admission
from handlers.tables.seats.matchmaking import find_table, is_anyone_looking
from handlers.venues import Door, TableKey


async def find(request: Request) -> Reply | None:
    voice, waiting = await voice_for(request), await _searching_at(request)
    if typed.switch(request.argument) is False:
        was_to_be_told = await tell_no_more(request.bot, request.sender.id)
        if waiting is None and was_to_be_told:
            return Reply(voice, voice.t("I will not tell you when someone looks."))
        if waiting is None:
            return Reply(voice, voice.t("I am not looking for a table for you."))
        await act(request, waiting.key, StopLooking(request.sender.id))
        return None
    if not request.bot.settings.seats_strangers:
        text = voice.t("This bot has no public tables. /invite gives a link for friends.")
        return Reply(voice, text, keyboard=ways_keyboard(voice, finds=False))
    if in_english(request.argument) == "notify":
        return await _tell_later(request, waiting)
    if request.argument and not typed.switch(request.argument):
        return Reply(voice, voice.t("A public table's options are fixed. Send /find alone."))
    was_told = await _say_what_strangers_see(request)
    if waiting is None:
        await _warn_of_a_second_hand(request)
    outcome = await find_table(request.bot, request.caller, was_told=was_told)
    lobby = outcome.view.lobby
    if lobby and outcome.took_effect:
        await tell_of_a_search(request.bot, lobby.players, request.id.number)
    if lobby and not lobby.deals_at:
        text = voice.t(
            "I will go on looking. Time left: {time}.", time=voice.duration(WAITS_ON_FOR)
        )
        return Reply(voice, text, Manner.NOTE)
    if outcome.took_effect:
        return None  # The table has sent its lobby, or their hand.
    if lobby:
        return Reply(voice, voice.t("I am already looking for players for you."), Manner.NOTE)
    return Reply(voice, voice.t("You are already at a public table. /hand shows your cards."))


async def _tell_later(request: Request, waiting: TableView | None) -> Reply:
    bot, me, voice = request.bot, request.sender.id, await voice_for(request)
    if waiting and waiting.lobby and waiting.lobby.players[1:]:
        return Reply(voice, voice.t("Someone has come, so the game is about to begin."))
    await check_admission(bot, TableKey(me), request.caller, new_game=False)
    if waiting is None and await is_anyone_looking(bot):
        return Reply(voice, someone_looks(voice), Manner.MESSAGE, find_keyboard(voice))
    await tell_later(bot, me, voice.language)
    if waiting:
        await act(request, waiting.key, StopLooking(me))
    text = voice.t("If someone looks within a day, I will tell you once. /find off cancels that.")
    return Reply(voice, text, Manner.MESSAGE)


async def asked_to_wait(request: Request) -> TableView | None:
    """The public table that has asked whether they want to play the computer."""
    table = None if request.names_its_table or request.argument else await _searching_at(request)
    return table if table and table.lobby and not table.lobby.deals_at else None


async def _searching_at(request: Request) -> TableView | None:
    seated = playing_at(request, await tables_of(request))
    return next((t for t in seated if t.lobby and t.key.venue.door is Door.SEARCH), None)


async def _warn_of_a_second_hand(request: Request) -> None:
    for table in playing_at(request, await tables_of(request)):
        if table.stage and table.stage.options.timer and table.key.venue.door is not Door.SEARCH:
            scene = await scene_for(request, table)
            text = scene.voice.t(
                "You also have a seat at a timed table: {table}. A public game would be a second "
                "hand, with its own clock. /find off stops looking.",
                table=scene.table_name,
            )
            await send_here(request, Reply(scene.voice, text))
            return


async def _say_what_strangers_see(request: Request) -> bool:
    """Whether it has been said just now."""
    if (await request.lookups.profile()).has_searched:
        return False
    voice = await voice_for(request)
    text = voice.t(
        "Strangers will see you as {name}, and learn nothing else about you.",
        name=voice.quote_name(for_strangers(request.sender.first_name)),
    )
    return await send_here(request, Reply(voice, text))
