"""A page's buttons. Each is one of the chat's, and runs the same command."""

from engine.players import is_person
from engine.table.views import Ask, GameView, LobbyView
from handlers.messages.buttons import Label
from handlers.messages.controls import share_button
from handlers.messages.daily import share_url
from handlers.messages.length import length_choices
from handlers.messages.options import spelled, table_options
from handlers.messages.page.frames import Button
from handlers.messages.phrases import phrases
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.stored.daily import GAVE_UP
from handlers.stored.repository import DAY
from handlers.venues import Door

COMMANDS = (
    *("join", "leave", "bot", "begin", "find", "again", "watch"),
    *("back", "auto", "say", "skip", "pause", "resume", "finish", "set", "learn", "review"),
    "daily",
)
"""All that a page may run. It has its own messages for a move and a hint."""
# With more players than this, a phone has no room for the lengths.
ROOM_FOR_LENGTHS = 3
QUICK_TIMERS = (30, 90, None)
SHARE = "share"
"""The page opens this button's argument, which is a link."""


def main_buttons(scene: Scene, now: float, *, watches: bool) -> list[Button]:
    view, me = scene.view, scene.voice.listener
    if view.lobby:
        return _in_lobby(scene, view.lobby)
    if (game := view.game) is None:
        return [] if view.split else _afterwards(scene, now)
    if me in game.away or scene.may_return:
        return [button_of(scene.voice, Label.I_AM_BACK, is_primary=True)]
    if game.paused:
        return [button_of(scene.voice, Label.RESUME, is_primary=True)] if scene.may_pause else []
    if view.hand is None:
        late = [Label.DEAL_ME_IN] * view.may_come_late(me or 0)
        return [button_of(scene.voice, label) for label in (*late, *[Label.WATCH] * (not watches))]
    is_drafting = game.ask is Ask.DRAFT and not view.hand.delegates
    return [button_of(scene.voice, Label.FINISH_MY_DRAFT)] if is_drafting else []


def _afterwards(scene: Scene, now: float) -> list[Button]:
    voice, last, result = scene.voice, scene.view.last_round, scene.daily_result
    again = Label.TRY_THE_DEAL_AGAIN if scene.venue.is_daily else Label.PLAY_AGAIN
    buttons = [Button(again.text(voice), "again", is_primary=True)]
    if result and result.day < now // DAY:
        buttons = [button_of(voice, Label.DAILY_DEAL, is_primary=True)]
    if scene.view.result and last and voice.listener in last.seated:
        buttons.append(button_of(voice, Label.REVIEW))
    if result and result.ducks != GAVE_UP:
        buttons.append(Button(Label.SHARE.text(voice), SHARE, share_url(voice, result)))
    return buttons


def extras_in_lobby(scene: Scene, lobby: LobbyView) -> list[Button]:
    """A host has no room for these beside their other buttons."""
    if not (scene.is_host and scene.venue.seats_others):
        return []
    lengths = _lengths(scene, lobby) if len(lobby.players) > ROOM_FOR_LENGTHS else []
    return [*lengths, button_of(scene.voice, Label.LEAVE)]


def _lengths(scene: Scene, lobby: LobbyView) -> list[Button]:
    choices = length_choices(scene, lobby)
    return [
        Button(label, "set", argument) for label, argument, is_chosen in choices if not is_chosen
    ]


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
    shown = [button_of(scene.voice, label) for label, is_offered in offered.items() if is_offered]
    return shown + timers


def phrase_buttons(scene: Scene, game: GameView) -> list[Button]:
    me, people = scene.voice.listener, [s.player for s in game.scores if is_person(s.player)]
    if not (scene.view.hand or scene.view.is_out(me)) or people == [me]:
        return []
    return [Button(words, "say", str(each.value)) for each, words in phrases(scene.voice).items()]


def _in_lobby(scene: Scene, lobby: LobbyView) -> list[Button]:
    door, start = scene.venue.door, button_of(scene.voice, Label.START, is_primary=True)
    computers = sum(not is_person(player) for player in lobby.players)
    has_room = len(lobby.players) <= ROOM_FOR_LENGTHS or door is Door.NONE
    lengths = _lengths(scene, lobby) if has_room else []
    if door is Door.NONE:
        levels = [button_of(scene.voice, level) for level in (Label.EASY, Label.NORMAL, Label.HARD)]
        return [*lengths, *[start] * bool(computers), *levels]
    if not scene.view.has_seat(scene.voice.listener or 0):
        return [button_of(scene.voice, Label.JOIN, is_primary=True)]
    if door is Door.SEARCH:
        alone = Button(Label.PLAY_THE_COMPUTER.text(scene.voice), "begin", is_primary=True)
        later = [button_of(scene.voice, Label.WAIT_ON), button_of(scene.voice, Label.TELL_ME_LATER)]
        asked = [] if lobby.deals_at else [alone, *later]
        return [*asked, button_of(scene.voice, Label.STOP_LOOKING)]
    if not scene.is_host:
        labels = (*[Label.LEARN] * scene.voice.is_novice, Label.LEAVE)
        return [button_of(scene.voice, label) for label in labels]
    add = Button(Label.ADD_COMPUTER.text(scene.voice), "bot", f"normal {computers}")
    link = share_button(scene) if door is Door.LINK else None
    share = [Button(link.label, SHARE, link.url or "")] if link else []
    return [start, *share, *lengths, *[add] * (len(lobby.players) < lobby.most_players)]


def button_of(voice: Voice, label: Label, *, is_primary: bool = False) -> Button:
    command, _, argument = label.meaning.partition(" ")
    return Button(label.text(voice), command, argument, is_primary)
