"""Seeing and setting a table's options."""

from dataclasses import replace

from engine.options import Changes
from engine.table.actions import SetOptions
from handlers.chat.commands.ask import in_several_messages
from handlers.chat.commands.settings import pictures
from handlers.chat.host_rights import act_as_host, hosted_table, is_lobby
from handlers.chat.parse.options import BadOption, Flaw, pairs, read_options
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of
from handlers.messages.buttons import Label
from handlers.messages.lobby import players_expected, start_line
from handlers.messages.options import option_buttons, option_help, option_labels, option_lines
from handlers.messages.preferences import preferences, preferences_keyboard
from handlers.messages.speech.voice import bold, lines
from handlers.messages.talk import talk_setting
from handlers.stored.stored_table import Panel
from handlers.tables.changes.operations import ShowOptions
from handlers.tables.service import look
from handlers.venues import TableKey


async def options(request: Request) -> Reply | None:
    if request.argument:
        return await set_options(request)
    voice, tables = await voice_for(request), await tables_of(request)
    how = voice.t("In a lobby, the host changes them like this: /options limit=33")
    if request.in_group:
        stage = tables[0].stage
        shown = stage.options if stage else (await request.lookups.home()).group.options
        players = players_expected(await scene_for(request, tables[0]))
        return Reply(voice, f"{option_lines(voice, shown, players)}\n\n{how}")
    hears = (await request.lookups.profile()).hears_talk
    has_talk = not hears or any(table.company for table in tables)
    parts = [lines(preferences(voice), talk_setting(voice, hears=hears) if has_talk else "")]
    for table in playing_at(request, tables):
        scene = await scene_for(request, table)
        if table.stage:
            played = scene.venue.as_played(table.stage.options)
            listed = option_lines(voice, played, players_expected(scene))
            advice = how if table.lobby and table.lobby.host else ""
            parts.append(lines(bold(scene.table_name), listed, advice))
    last = await in_several_messages(request, voice, parts)
    return last._replace(manner=Manner.MESSAGE, keyboard=preferences_keyboard(voice))


async def set_options(request: Request) -> Reply | None:
    match pairs(request.argument):
        case [("pictures", value)] if not request.in_group:
            return await pictures(request, value)
    changes = await typed_changes(request)
    if not changes:
        return await options(replace(request, argument=""))
    key = await _table_to_set(request)
    outcome = await act_as_host(request, key, lambda by: SetOptions(by, changes))
    table = outcome.view
    voice, stage = await voice_for(request, table), table.stage
    labels = option_labels(voice, key.venue.as_played(stage.options)) if stage else {}
    start = start_line(await scene_for(request, table), request.bot.now())
    labels["start"] = start or Label.START_BY_HAND.text(voice)
    is_announced = not table.lobby and outcome.took_effect and (request.in_group or table.hand)
    text = lines(*(labels.get(name, "") for name in changes))
    return Reply(voice, text, Manner.NOD if is_announced else Manner.NOTE)


async def _table_to_set(request: Request) -> TableKey:
    """A lobby if they host one, since a game can change only its timer."""
    tables = [] if request.names_its_table else await tables_of(request)
    hosts_a_lobby = any(t.lobby and t.lobby.host == request.sender.id for t in tables)
    return await (hosted_table(request, is_lobby) if hosts_a_lobby else hosted_table(request))


async def panel(request: Request) -> Reply | None:
    """Show one of the options' screens on the lobby, or none. A game has only the timer's."""
    wanted = Panel(request.argument) if request.argument in list(Panel) else Panel.CLOSED
    key = await _table_to_set(request)
    scene = await scene_for(request, await look(request.bot, key, request.caller), for_chat=True)
    if wanted is Panel.TIMER and (game := scene.view.game or scene.view.split):
        question = scene.voice.t("Which timer? Tap one, or send /options timer=2m.")
        keyboard = option_buttons(scene, game.options, wanted)
        return Reply(scene.voice, question, Manner.MESSAGE, keyboard)
    outcome = await act_as_host(request, key, lambda by: ShowOptions(by, wanted))
    voice = await voice_for(request, outcome.view)
    text = voice.t("The options are now buttons on the lobby's message.")
    if wanted is Panel.CLOSED:
        text = voice.t("The options' buttons are put away.")
    # An edit makes no sound.
    return Reply(voice, text) if voice.reader or not request.tap else None


async def typed_changes(request: Request) -> Changes:
    try:
        return read_options(request.argument)
    except BadOption as bad:
        voice = await voice_for(request)
        accepted = option_help(voice)
        match bad.flaw:
            case Flaw.UNKNOWN_NAME:
                text = voice.t(
                    "There is no option called {name}. The options are: {options}.",
                    name=voice.quote(bad.name),
                    options=voice.series(accepted),
                )
            case Flaw.BAD_VALUE:
                text = lines(
                    voice.t("That value will not do for {name}.", name=bad.name), accepted[bad.name]
                )
            case Flaw.GIVEN_TWICE:
                text = voice.t("{name} is given twice. Which value do you want?", name=bad.name)
        raise EarlyReply(voice, text) from None
