"""The buttons by which a table is run: those under its lobby, and the host's menu."""

from engine.computer.position import Level
from engine.options import Tables
from engine.players import is_person
from engine.table.views import LobbyView
from handlers.messages.buttons import Label, in_rows, share_link
from handlers.messages.hand import can_have_hint
from handlers.messages.length import length_choices
from handlers.messages.options import choice_button, option_buttons, table_options
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, sentences
from handlers.stored.stored_table import Panel
from handlers.venues import Door
from infra.telegram import Button, Keyboard


def lobby_keyboard(scene: Scene, lobby: LobbyView, panel: Panel) -> Keyboard:
    button, door = scene.game_button, scene.venue.door
    if door is Door.SEARCH:
        return [[Label.STOP_LOOKING.button(scene.voice), *scene.to_the_page]]
    leave = button(Label.LEAVE)
    if door is Door.LINK and not scene.is_host:
        return [[leave, *scene.to_the_page], learn_button(scene)]
    way_in = [share_button(scene)] if door is Door.LINK else []
    way_in += [button(Label.JOIN, style="success")] if door is Door.GROUP else []
    start = button(Label.START, style="primary")
    if panel is Panel.FIRST:
        screens = [
            button(x) for x in (Label.LENGTH, Label.TIMER, Label.VARIANTS, Label.OTHER_OPTIONS)
        ]
        menu = [button(Label.HOSTS_MENU)] if scene.venue.seats_others else []
        return [way_in, *in_rows(screens, 2), [*menu, button(Label.CLOSE_OPTIONS)], [start]]
    if panel is not Panel.CLOSED:
        return [way_in, *_options_screen(scene, lobby, panel), [button(Label.ALL_OPTIONS), start]]
    computers = [player for player in lobby.players if not is_person(player)]
    seats = [_computer_button(scene, lobby, Label.ADD_COMPUTER, Level.NORMAL)] if way_in else []
    if computers:
        seats.append(button(Label.REMOVE_COMPUTER, argument=f"#{computers[-1]}"))
    options = [button(Label.OPTIONS, "panel", "on")]
    if way_in:
        more = [several_tables_button(scene)] if wants_more_tables(scene) else []
        rules = [Label.RULES.button(scene.voice)] if door is Door.GROUP else []
        first = [[*way_in, leave], more, *_length_buttons(scene, lobby)]
        return [*first, seats, options + rules, [start, *scene.to_the_page]]
    levels = [
        button(Label.EASY, style="success"),
        button(Label.NORMAL, style="primary"),
        button(Label.HARD, style="danger"),
    ]
    deal = [start, *scene.to_the_page] if computers else []
    return [*_length_buttons(scene, lobby), deal, levels, seats + options]


def _options_screen(scene: Scene, lobby: LobbyView, panel: Panel) -> list[list[Button]]:
    rows = option_buttons(scene, lobby.options, panel)
    if panel is Panel.OTHERS:
        levels = (Label.ADD_EASY_COMPUTER, Level.EASY), (Label.ADD_HARD_COMPUTER, Level.HARD)
        rows.append([_computer_button(scene, lobby, *each) for each in levels])
    return [*_length_buttons(scene, lobby), *rows] if panel is Panel.LENGTH else rows


def _length_buttons(scene: Scene, lobby: LobbyView) -> list[list[Button]]:
    first, *others = (
        choice_button(scene, label, argument, is_chosen=is_chosen)
        for label, argument, is_chosen in length_choices(scene, lobby)
    )
    return [[first], others]


def _computer_button(scene: Scene, lobby: LobbyView, label: Label, level: Level) -> Button:
    seated = sum(not is_person(player) for player in lobby.players)
    return scene.game_button(label, argument=f"{level} {seated}")


def table_menu(scene: Scene) -> Keyboard:
    """All that is seldom needed: a player's comings and goings, and a host's controls."""
    button, game = scene.game_button, scene.view.game or scene.view.split
    has_company, is_seated = scene.venue.seats_others, scene.view.hand is not None
    pause = Label.RESUME if game and game.paused else Label.PAUSE
    running = [button(pause)] if game and scene.may_pause else []
    own = [button(Label.STEP_OUT)] if is_seated and has_company else []
    own += [scene.move_button(Label.JUDGE_A_MOVE)] if can_have_hint(scene) else []
    own += [button(Label.LEAVE)] if scene.could_undo_leaving else []
    if not scene.is_host:
        return [own, last_round_button(scene), running]
    if not scene.venue.is_daily:
        running.append(button(Label.TIMER if game else Label.POST_THE_LOBBY_AGAIN))
    people = [button(Label.REMOVE_A_PLAYER), button(Label.CHANGE_THE_HOST)] if has_company else []
    wider = [button(Label.NEW_LINK)] if scene.venue.door is Door.LINK else []
    wider += [scene.button(Label.GROUP_SETTINGS)] if scene.voice.in_group else []
    stop = [button(Label.STOP_THE_GAME, argument="ask" if game else "", style="danger")]
    return [own, running, people, wider, last_round_button(scene), stop]


def learn_button(scene: Scene) -> list[Button]:
    """A keyboard's row."""
    return [Label.LEARN.button(scene.voice)] if scene.voice.is_novice else []


def last_round_button(scene: Scene) -> list[Button]:
    """A keyboard's row. The button names its round, so that an old one ends no later round."""
    game = scene.view.game
    if game is None or game.is_last_round:
        return []
    return [scene.game_button(Label.LAST_ROUND, argument=game.round)]


def share_button(scene: Scene) -> Button:
    url = share_link(scene.join_link, scene.voice.t("Play 6 Takes with me!"))
    return Button(Label.SHARE_THE_LINK.text(scene.voice), url=url, style="success")


def wants_more_tables(scene: Scene) -> bool:
    lobby = scene.view.lobby
    is_single = lobby is not None and lobby.options.tables is Tables.ONE
    return is_single and bool(scene.view.next_up) and scene.venue.has_group


def several_tables_button(scene: Scene) -> Button:
    label = table_options(scene.voice)["tables"].label(Tables.AUTO)
    return scene.game_button(label, "set", "tables=auto")


def stop_warning(voice: Voice, *, has_begun: bool) -> str:
    gentler = voice.t("/finish asks that this round be the last, and the game counts.")
    warning = voice.t("Stopping a game ends it for everyone, with no winner.")
    return sentences(warning, gentler if has_begun else "")
