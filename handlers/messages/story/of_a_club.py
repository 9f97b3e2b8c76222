"""News of a start time, a waiting list, and a game at several tables."""

from typing import TypeAlias, assert_never

from engine.table import events as news
from handlers.messages.buttons import Label
from handlers.messages.lobby import start_line, tables_offer
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.messages.table import game_summary
from infra.telegram import Button, Keyboard

ClubNews: TypeAlias = (
    news.StartsSoon
    | news.NotStarted
    | news.Overflowed
    | news.Unseated
    | news.TablesDrawn
    | news.PartEnded
    | news.PartStalled
    | news.AllEnded
    | news.Unfinished
)


def club_news(scene: Scene, event: ClubNews) -> str:
    voice, lobby = scene.voice, scene.view.lobby
    match event:
        case news.StartsSoon() if lobby and lobby.id == event.game and lobby.deals_at:
            return lines(voice.t("The game is about to begin."), start_line(scene, lobby.deals_at))
        case news.NotStarted(too_few=True):
            return voice.t(
                "It is time, but a game needs two players. The lobby stays open: /begin deals."
            )
        case news.NotStarted():
            return voice.t("I was down at the start time. The lobby stays open: /begin deals.")
        case news.Overflowed() if lobby and (offer := tables_offer(scene)):
            return lines(voice.t("Waiting list: {names}.", names=voice.names(lobby.waiting)), offer)
        case news.Unseated(player) if lobby and player in lobby.waiting:
            return voice.t("The game now has fewer seats, so you are on the waiting list.")
        case news.TablesDrawn():
            tables = (
                voice.t("Table {n}: {names}.", n=number, names=voice.names(players))
                for number, players in enumerate(event.players, 1)
            )
            where = voice.t("Your cards are in our private chat: {link}", link=voice.link())
            return lines(bold(voice.t("The tables are drawn")), *tables, where)
        case news.PartEnded(number, result):
            if result is None:
                return voice.t("Table {n} has closed with no result.", n=number)
            return lines(bold(voice.t("Table {n}", n=number)), game_summary(voice, result))
        case news.PartStalled(number, is_stalled=True):
            return stalled_part(voice, number)
        case news.PartStalled(number):
            return voice.t("Table {n} goes on.", n=number)
        case news.AllEnded():
            return voice.t("Every table has finished. For a rematch at new tables, send /again.")
        case news.StartsSoon() | news.Overflowed() | news.Unseated():
            return ""  # The lobby has moved on since.
        case news.Unfinished():
            return ""  # It is for the records. People are told `Closed`.
        case _:
            assert_never(event)


def stalled_part(voice: Voice, number: int) -> str:
    return voice.t(
        "Table {n} is paused, since everyone there is away. "
        "It goes on when one of them writes to me.",
        n=number,
    )


def split_keyboard(scene: Scene) -> Keyboard:
    button, split = scene.game_button, scene.view.split
    if split is None:
        return []
    if split.paused:
        return [[button(Label.RESUME, style="primary")]]
    skip = [button(Label.STOP_WAITING)] if split.options.timer is None else []
    return [
        [Button(Label.PICK_MY_CARD.text(scene.voice), url=scene.voice.link(), style="primary")],
        [button(Label.WHO_PLAYED), button(Label.SCORES), button(Label.WATCH)],
        [*skip, button(Label.JOIN_THE_NEXT_GAME), button(Label.HOSTS_MENU)],
    ]
