"""A page's buttons. Each is one of the chat's, and runs the same command."""

from engine.players import is_person
from engine.table.views import Ask, GameView, LobbyView
from handlers.messages.buttons import Label
from handlers.messages.controls import share_button
from handlers.messages.length import length_choices
from handlers.messages.options import spelled, table_options
from handlers.messages.page.frames import Button
from handlers.messages.phrases import phrases
from handlers.messages.scene import Scene
from handlers.venues import Door

COMMANDS = (
    *("join", "leave", "bot", "begin", "find", "again", "watch"),
    *("back", "auto", "say", "skip", "pause", "resume", "finish", "set"),
)
"""All that a page may run. It has its own messages for a move and a hint."""
QUICK_TIMERS = (30, 90, None)
SHARE = "share"
"""The page opens this button's argument, which is a link."""


def main_buttons(scene: Scene, *, watches: bool) -> list[Button]:
    view, me = scene.view, scene.voice.listener
    if view.lobby:
        return _in_lobby(scene, view.lobby)
    if (game := view.game) is None:
        return [] if view.split else [_button(scene, Label.PLAY_AGAIN, is_primary=True)]
    if me in game.away or scene.may_return:
        return [_button(scene, Label.I_AM_BACK, is_primary=True)]
    if game.paused:
        return [_button(scene, Label.RESUME, is_primary=True)] if scene.may_pause else []
    if view.hand is None:
        late = [Label.DEAL_ME_IN] * view.may_come_late(me or 0)
        return [_button(scene, label) for label in (*late, *[Label.WATCH] * (not watches))]
    is_drafting = game.ask is Ask.DRAFT and not view.hand.delegates
    return [_button(scene, Label.FINISH_MY_DRAFT)] if is_drafting else []


def extras_in_lobby(scene: Scene) -> list[Button]:
    """A host has no room for it beside their other buttons."""
    return [_button(scene, Label.LEAVE)] if scene.is_host and scene.venue.seats_others else []


def extra_buttons(scene: Scene, game: GameView) -> list[Button]:
    me, has_company, timer = scene.voice.listener, scene.venue.seats_others, game.options.timer
    is_seated, runs = scene.view.hand is not None, has_company and not game.paused
    may_ask = (is_seated or scene.view.is_out(me)) and me not in game.would_finish
    offered = {
        Label.STOP_WAITING: runs and scene.is_host and timer is None,
        Label.PAUSE: runs and scene.may_pause,
        Label.STEP_OUT: runs and is_seated and me not in game.away and not game.cards_left,
        Label.LAST_ROUND: may_ask and not game.is_last_round,
        Label.LEAVE: scene.could_undo_leaving,
    }
    option = table_options(scene.voice)["timer"]
    timers = [
        Button(option.label(other), "set", f"timer={spelled(other)}")
        for other in QUICK_TIMERS
        if has_company and scene.is_host and other != timer
    ]
    return [_button(scene, label) for label, is_offered in offered.items() if is_offered] + timers


def phrase_buttons(scene: Scene, game: GameView) -> list[Button]:
    me, people = scene.voice.listener, [s.player for s in game.scores if is_person(s.player)]
    if not (scene.view.hand or scene.view.is_out(me)) or people == [me]:
        return []
    return [Button(words, "say", str(each.value)) for each, words in phrases(scene.voice).items()]


def _in_lobby(scene: Scene, lobby: LobbyView) -> list[Button]:
    door, start = scene.venue.door, _button(scene, Label.START, is_primary=True)
    computers = sum(not is_person(player) for player in lobby.players)
    lengths = [
        Button(label, "set", argument)
        for label, argument, is_chosen in length_choices(scene, lobby)
        if not is_chosen
    ]
    if door is Door.NONE:
        levels = [_button(scene, level) for level in (Label.EASY, Label.NORMAL, Label.HARD)]
        return [*lengths, *[start] * bool(computers), *levels]
    if not scene.view.has_seat(scene.voice.listener or 0):
        return [_button(scene, Label.JOIN, is_primary=True)]
    if door is Door.SEARCH:
        alone = Button(Label.PLAY_THE_COMPUTER.text(scene.voice), "begin", is_primary=True)
        later = [_button(scene, Label.WAIT_ON), _button(scene, Label.TELL_ME_LATER)]
        asked = [] if lobby.deals_at else [alone, *later]
        return [*asked, _button(scene, Label.STOP_LOOKING)]
    if not scene.is_host:
        return [_button(scene, Label.LEAVE)]
    add = Button(Label.ADD_COMPUTER.text(scene.voice), "bot", f"normal {computers}")
    link = share_button(scene) if door is Door.LINK else None
    share = [Button(link.label, SHARE, link.url or "")] if link else []
    has_room = len(lobby.players) < lobby.most_players
    return [start, *share, *lengths, *[add] * has_room]


def _button(scene: Scene, label: Label, *, is_primary: bool = False) -> Button:
    command, _, argument = label.meaning.partition(" ")
    return Button(label.text(scene.voice), command, argument, is_primary)
