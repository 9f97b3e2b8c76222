"""Words for a game's end: a last round, by agreement or by the limit, and a stop."""

from collections.abc import Sequence

from engine.table import events as news
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines
from handlers.messages.table import score_lines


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
    is_out = ended.puts_out(voice.listener)
    still_in = [score for score in ended.scores if not (score.out or score.left)]
    if not (is_out and still_in[1:] and later and isinstance(later[0], news.GameEnded)):
        return ""
    return voice.t("You are out, and only computers are left, so the game ends here.")


def stopped(scene: Scene, scores: Sequence[news.Score]) -> str:
    voice = scene.voice
    if not any(score.total for score in scores):
        return voice.t("The game was stopped.")
    return lines(
        voice.t("The game was stopped. This is how it stood:"),
        score_lines(voice, scores),
        voice.t("Another time, /finish ends a game with its round, and with a winner."),
    )
