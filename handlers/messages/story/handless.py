"""How a private message ends when it has no hand: what a watcher sees, and what to do next."""

from engine.table import events as news
from handlers.messages import daily
from handlers.messages.buttons import Label
from handlers.messages.controls import (
    last_round_button,
    learn_button,
    several_tables_button,
    wants_more_tables,
)
from handlers.messages.guide import add_link
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, paragraphs
from handlers.messages.story.batches import Picture, picture_of
from handlers.messages.table import row_ends, row_lines, totals_line
from handlers.stored.stored_table import DailyResult, News, Watching
from handlers.venues import Door
from infra.telegram import Button, Keyboard


def is_watched(scene: Scene, last: News) -> bool:
    """Whether a message that ends with this event is a watcher's report."""
    is_report = isinstance(last, news.TurnPlayed | news.RoundDealt | Watching)
    return is_report and scene.view.game is not None and scene.view.hand is None


def table_as_watched(scene: Scene, last: News) -> str:
    voice, game = scene.voice, scene.view.game
    if game is None or not is_watched(scene, last):
        return ""
    rows = last.rows if isinstance(last, news.TurnPlayed | news.RoundDealt) else game.rows
    if voice.brief:
        return row_ends(voice, rows, game.options.sides, numbered=False) if rows else ""
    totals = totals_line(voice, last) if isinstance(last, news.TurnPlayed) else ""
    return paragraphs(row_lines(voice, rows), totals)


def picture_as_watched(scene: Scene, last: News) -> Picture | None:
    return picture_of(last) if scene.voice.sees_pictures and is_watched(scene, last) else None


def out_of_the_game(voice: Voice) -> str:
    return voice.t(
        "You are out. I will tell you each round's result, or every turn with /watch. "
        "/leave stops the messages."
    )


def how_to_play_again(scene: Scene, ended: news.GameEnded) -> str:
    if not _has_played(scene, ended) or scene.venue.is_daily:
        return ""
    if scene.venue.door is Door.SEARCH:
        return scene.voice.t("For another game, send /find.")
    return scene.voice.t("For a rematch, send /again.")


def keyboard_after(scene: Scene, last: News) -> Keyboard:
    voice, button = scene.voice, scene.game_button
    match last:
        case _ if is_watched(scene, last):
            asking = [scene.button(Label.WHO_PLAYED), scene.button(Label.SCORES)]
            return [[*asking, scene.button(Label.STOP_WATCHING)], scene.to_the_page]
        case news.LobbyOpened():
            join = button(Label.JOIN, style="success")
            no = scene.button(Label.NO_THANKS)
            return [[join, no] if scene.venue.door is Door.LINK else [join]]
        case news.Seated() if scene.is_host and scene.venue.door is Door.LINK:
            return [[button(Label.START, style="primary")], scene.to_the_page]
        case news.Seated(voice.listener):
            return [learn_button(scene), scene.to_the_page]
        case DailyResult():
            return daily.result_keyboard(voice, last)
        case news.GameEnded() if scene.venue.is_daily:
            return []  # Its result follows.
        case news.Departed(voice.listener) if scene.may_return:
            return [[button(Label.I_AM_BACK)]]
        case news.FinishAsked() if scene.view.game:
            return [last_round_button(scene)]
        case news.Overflowed() if wants_more_tables(scene):
            return [[several_tables_button(scene)]]
        case news.StillAlone():
            now = [button(Label.PLAY_THE_COMPUTER, "begin"), Label.WAIT_ON.button(voice)]
            return [now, [Label.TELL_ME_LATER.button(voice)]]
        case news.Closed(news.Closing.NOBODY_CAME):
            return [[Label.TELL_ME_LATER.button(voice)]]
        case news.RoundEnded() if scene.view.is_out(scene.voice.listener):
            return [[button(Label.WATCH), button(Label.LEAVE)], scene.to_the_page]
        case news.GameEnded() if _has_played(scene, last):
            again = [scene.button(Label.PLAY_AGAIN, style="primary"), scene.button(Label.REVIEW)]
            deal = [] if scene.venue.seats_others else [Label.DAILY_DEAL.button(voice)]
            return [again, deal + _to_a_group(scene)]
    return []


def _has_played(scene: Scene, ended: news.GameEnded) -> bool:
    return any(standing.player == scene.voice.listener for standing in ended.standings)


def _to_a_group(scene: Scene) -> list[Button]:
    voice = scene.voice
    label, link = Label.GO_TO_THE_GROUP.text(voice), scene.group_link
    if not scene.venue.seats_others:
        label, link = Label.ADD_TO_A_GROUP.text(voice), add_link(voice)
    # A listener's links must also stand in the text, and these are not worth hearing spelled out.
    return [Button(label, url=link)] if link and not voice.reader else []
