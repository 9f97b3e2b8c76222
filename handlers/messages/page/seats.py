"""The players as a page shows them: in a lobby, in a game, and in the standings."""

from collections.abc import Sequence

from engine.players import PlayerId, level_of
from engine.table.events import GameEnded, Score, Standing
from engine.table.views import Ask, GameView, LobbyView
from handlers.messages.page.frames import Seat, State
from handlers.messages.speech.voice import Voice, plain
from handlers.messages.table import score_lines, standing_line


def in_lobby(voice: Voice, lobby: LobbyView) -> list[Seat]:
    def note(player: PlayerId) -> str:
        if level := level_of(player):
            return voice.level(level)
        # Translators: this and the next five stand alone, beside a player's name.
        return voice.t("hosting") if player == lobby.host else ""

    return [_seat(voice, player, note=note(player)) for player in lobby.players]


def in_game(voice: Voice, game: GameView) -> list[Seat]:
    notes: dict[State, str] = {
        "thinking": voice.t("thinking"),
        "picked": voice.t("picked"),
        "away": voice.t("away"),
        "out": voice.t("out"),
        "left": voice.t("gone"),
    }
    shown = {who: voice.t("card {card}", card=card) for who, card in game.revealed}
    return [
        _seat(voice, score.player, score, state, shown.get(score.player) or notes.get(state, ""))
        for score in game.scores
        for state in [_state(game, score)]
    ]


def ranked(voice: Voice, scores: Sequence[Score]) -> list[Seat]:
    """Fewest ducks first, and those who have left last."""
    order = sorted(scores, key=lambda score: (score.left, score.total))
    results = [(score.left, score.total) for score in order]
    return [
        Seat(
            _name(voice, score.player),
            plain(score_lines(voice, [score])),
            score.player == voice.listener,
            "left" if score.left else "out" if score.out else "here",
            voice.t("gone") if score.left else voice.t("out") if score.out else "",
            score.total,
            score.in_round,
            results.index((score.left, score.total)) + 1,
        )
        for score in order
    ]


def in_result(voice: Voice, ended: GameEnded) -> list[Seat]:
    # Whoever lasted longer is ahead, even with more ducks, and the list must show why.
    lengths = {each.last_finished for each in ended.standings if not each.left}

    def note(each: Standing) -> str:
        if each.left:
            return voice.t("gone")
        return voice.rounds(each.last_finished) if len(lengths) > 1 else ""

    return [
        Seat(
            _name(voice, each.player),
            plain(standing_line(voice, each, ended)),
            each.player == voice.listener,
            "left" if each.left else "here" if each.won else "out",
            note(each),
            each.total,
            place=each.place,
        )
        for each in ended.standings
    ]


def _state(game: GameView, score: Score) -> State:
    if score.left or score.out:
        return "left" if score.left else "out"
    if score.player in (*game.away, *game.cut_off):
        return "away"
    if score.player in game.awaited:
        return "thinking"
    return "picked" if game.ask is Ask.CARD else "here"


def _seat(
    voice: Voice,
    player: PlayerId,
    score: Score | None = None,
    state: State = "here",
    note: str = "",
) -> Seat:
    ducks = voice.ducks(score.total) if score else ""
    label = plain(voice.series(filter(None, (voice.opening_name(player), ducks, note))))
    totals = (score.total, score.in_round) if score else (None, None)
    return Seat(_name(voice, player), label, player == voice.listener, state, note, *totals)


def _name(voice: Voice, player: PlayerId) -> str:
    return voice.t("you").capitalize() if player == voice.listener else voice.plain_name(player)
