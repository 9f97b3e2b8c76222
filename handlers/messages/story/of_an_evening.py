"""News of latecomers, of a last round, and of a game that is cut short."""

from collections.abc import Sequence
from typing import TypeAlias, assert_never

from engine.table import events as news
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines, sentences
from handlers.messages.table import score_lines

EveningNews: TypeAlias = (
    news.DealtIn | news.NotDealtIn | news.FinishAsked | news.FinishAgreed | news.TimerChanged
)


def evening_news(scene: Scene, event: EveningNews) -> str:
    voice = scene.voice
    match event:
        case news.DealtIn(voice.listener, ducks):
            return voice.t(
                "You are dealt in, level with whoever has most: {ducks}.", ducks=voice.ducks(ducks)
            )
        case news.DealtIn(player, ducks):
            name = voice.name(player)
            return voice.t("{name} is dealt in: {ducks}.", name=name, ducks=voice.ducks(ducks))
        case news.NotDealtIn(is_full=True):
            return voice.t("No seat was free, so yours is kept for the next game.")
        case news.NotDealtIn():
            return voice.t(
                "Someone is out, so I cannot deal you in. Your seat in the next game is kept."
            )
        case news.FinishAsked():
            wish = wish_to_finish(scene, event)
            return wish and sentences(wish, voice.t("To agree, send /finish."))
        case news.FinishAgreed(number):
            return voice.t("Agreed: round {round} is the last. Fewest ducks wins.", round=number)
        case news.TimerChanged(None):
            return voice.t("The timer is now off.")
        case news.TimerChanged(timer):
            time = voice.duration(timer or 0, exact=True)
            return voice.t("The timer has been changed. Time for each move: {time}.", time=time)
        case _:
            assert_never(event)


def wish_to_finish(scene: Scene, asked: news.FinishAsked) -> str:
    """Empty once there is nothing left to agree to."""
    game, voice = scene.view.game, scene.voice
    if game is None or game.round != asked.round or game.is_last_round:
        return ""
    return voice.t("{name} asks that this round be the last.", name=voice.name(asked.player))


def past_the_limit(voice: Voice, turn: news.TurnPlayed, later: Sequence[object]) -> str:
    """For the turn that takes the listener there, unless the round's result comes with it."""
    limit = turn.options.limit_in_force
    own = next((play for play in turn.plays if play.player == voice.listener), None)
    if not (own and limit and own.total - own.placement.ducks < limit <= own.total):
        return ""
    if any(isinstance(event, news.RoundEnded | news.Closed | news.GameEnded) for event in later):
        return ""
    return voice.t(
        "You have reached the limit of {limit}, so this round is your last.", limit=limit
    )


def out_at_the_end(voice: Voice, ended: news.RoundEnded, later: Sequence[object]) -> str:
    """Why a game stops with several computers still under the limit."""
    is_out = any(score.out and score.player == voice.listener for score in ended.scores)
    still_in = [score for score in ended.scores if not (score.out or score.left)]
    if not (is_out and still_in[1:] and later and isinstance(later[0], news.GameEnded)):
        return ""
    return voice.t("You are out, and only computers are left, so the game ends here.")


def offer_to_deal_in(voice: Voice) -> str:
    return voice.t(
        "/join now deals you in at the next round, with as many ducks as whoever then has most."
    )


def stopped(scene: Scene, scores: Sequence[news.Score]) -> str:
    voice = scene.voice
    if not any(score.total for score in scores):
        return voice.t("The game was stopped.")
    return lines(
        voice.t("The game was stopped. This is how it stood:"),
        score_lines(voice, scores),
        voice.t("Another time, /finish ends a game with its round, and with a winner."),
    )
