"""What may be seen of a table. Messages and computer players are built from these alone.

Each view lists what it shows, so a new secret in the state stays hidden by default.
"""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Card, Cards
from engine.computer.position import Position, Stakes, position_at
from engine.draft import cards_left
from engine.options import Ending, Helpers, Options
from engine.players import PlayerId, level_of
from engine.round import Turn, lay_out, play_turn, progress
from engine.rows import Placement, Rows
from engine.rules import Rules
from engine.table import finish, latecomers
from engine.table.events import GameEnded, Play, Score
from engine.table.state import Ask as Ask
from engine.table.state import FinishedRound, Game, Lobby, Part, Presence, Split, Table


class LobbyView(Struct, frozen=True):
    id: int
    options: Options
    host: PlayerId | None
    players: tuple[PlayerId, ...]
    expected: tuple[PlayerId, ...]
    deals_at: int | None
    most_players: int
    waiting: tuple[PlayerId, ...]


class SplitView(Struct, frozen=True):
    id: int
    options: Options
    host: PlayerId | None
    playing: tuple[PlayerId, ...]
    paused: bool
    players: tuple[PlayerId, ...] = ()
    """Nobody has a seat here: they sit at its parts."""


class GameView(Struct, frozen=True):
    id: int
    options: Options
    host: PlayerId | None
    players: tuple[PlayerId, ...]
    """Those who can still win."""
    round: int
    turn: int
    prompt: int
    deadline: int | None
    time_allowed: int | None
    paused: bool
    all_away: bool
    """Whether no person is there to be waited for."""
    rows: Rows
    scores: tuple[Score, ...]
    awaited: tuple[PlayerId, ...]
    away: tuple[PlayerId, ...]
    cut_off: tuple[PlayerId, ...]
    ask: Ask
    asked: PlayerId | None
    """The one player whom the question is for, unless it is for all."""
    revealed: tuple[tuple[PlayerId, Card], ...]
    """While a row is chosen: the cards still to place. `rows` holds those before them."""
    row_choices: tuple[int, ...]
    cards_left: Cards
    """In the draft."""
    drafted: tuple[tuple[PlayerId, Cards], ...]
    """The hands, if a draft has made them public. During it, in the order of their taking."""
    unseen: Cards
    dealt_in: tuple[PlayerId, ...]
    opening: Cards
    turns: tuple[Turn, ...]
    placed: tuple[tuple[PlayerId, Placement], ...]
    """Those of this turn's cards that are in the rows already."""
    may_return: tuple[PlayerId, ...]
    """They have left, and can undo that until the round ends."""
    would_finish: tuple[PlayerId, ...]
    have_voted: tuple[PlayerId, ...]
    """They have asked to finish in this round, whether or not they still do."""
    voices_lacking: int
    """For this round to be the last."""
    asked_at: int
    began_at: int

    @property
    def is_last_round(self) -> bool:
        return self.options.rounds == self.round

    @property
    def may_count(self) -> bool:
        """Whether the unseen cards may be listed."""
        return self.options.helpers is not Helpers.OFF or bool(self.drafted)

    @property
    def chooser(self) -> PlayerId | None:
        return self.asked if self.ask is Ask.ROW else None

    @property
    def is_tie(self) -> bool:
        """Whether the card whose row is being chosen fits several, rather than none."""
        fits = self.options.rules.placing.fits
        return bool(self.row_choices and fits(self.revealed[0][1], self.rows))


class HandView(Struct, frozen=True):
    """What one player knows beyond the public view."""

    cards: Cards
    pick: Card | None
    stood_in: bool
    """Whether the computer made that pick."""
    position: Position
    """The same and the public view, as a computer player takes them."""
    wishes: Cards = ()
    delegates: bool = False


class View(Struct, frozen=True):
    stage: LobbyView | GameView | SplitView | None = None
    hand: HandView | None = None
    next_up: tuple[PlayerId, ...] = ()
    result: GameEnded | None = None
    last_round: FinishedRound | None = None
    expected: tuple[PlayerId, ...] = ()
    active_at: int = 0
    parts: tuple[Part, ...] = ()
    """Those of this game if it is split, or with no game going on, of the last."""
    latecomers: tuple[PlayerId, ...] = ()
    deals_in: bool = False
    """Whether one more latecomer could be dealt in at the next round."""
    last_options: Options | None = None

    def may_come_late(self, player: PlayerId) -> bool:
        has_sat = self.game and any(score.player == player for score in self.game.scores)
        return self.deals_in and not has_sat and player not in self.latecomers

    def has_seat(self, player: PlayerId) -> bool:
        """In this game or lobby, or kept for the next."""
        return player in (*(self.stage.players if self.stage else ()), *self.next_up)

    def is_out(self, player: PlayerId | None) -> bool:
        """Whether they have reached the limit in a game that goes on."""
        scores = self.game.scores if self.game else ()
        return any(score.player == player and score.out and not score.left for score in scores)

    @property
    def lobby(self) -> LobbyView | None:
        return self.stage if isinstance(self.stage, LobbyView) else None

    @property
    def split(self) -> SplitView | None:
        return self.stage if isinstance(self.stage, SplitView) else None

    @property
    def game(self) -> GameView | None:
        return self.stage if isinstance(self.stage, GameView) else None


def view_of(table: Table, viewer: PlayerId | None = None) -> View:
    """The public view, with the viewer's own hand if they have one."""
    stage: LobbyView | GameView | SplitView | None = None
    hand, parts = None, table.last_parts
    match table.stage:
        case Lobby() as lobby:
            stage = LobbyView(
                lobby.id,
                lobby.options,
                lobby.host,
                lobby.players,
                table.expected,
                lobby.deals_at,
                lobby.most_players,
                table.next_up,
            )
        case Split(parts=parts) as whole:
            stage = SplitView(whole.id, whole.options, whole.host, whole.playing, whole.paused)
        case Game() as game:
            stage = _game_view(game)
            if viewer is not None and (seat := game.contender(viewer)):
                position = position_of(game, viewer)
                hand = HandView(
                    position.hand, seat.pick, seat.stood_in, position, seat.wishes, seat.delegates
                )
    return View(
        stage,
        hand,
        table.next_up,
        table.result,
        table.last_round,
        table.expected,
        table.active_at,
        parts,
        table.latecomers,
        latecomers.why_not(table, 0) is None,
        table.last_options,
    )


def position_of(game: Game, player: PlayerId) -> Position:
    """The player's view, in the form that computer players take."""
    players = [seat.player for seat in game.dealt_in]
    hand = players.index(player)
    totals = (rival.total for rival in game.contenders if rival.player != player)
    position = position_at(game.round, hand, game.turn_so_far)
    position = position.against(level_of(rival) for rival in players if rival != player)
    return replace(position, stakes=stakes_of(game, game.dealt_in[hand].total, totals))


def stakes_of(game: Game, mine: int, rivals: Iterable[int]) -> Stakes:
    return Stakes(
        mine,
        tuple(rivals),
        limit=game.options.limit_in_force,
        knockout=game.options.ending is Ending.ELIMINATION,
        last_round=game.is_last_round,
    )


def last_plays(game: GameView) -> tuple[Play, ...]:
    """This round's latest turn."""
    return plays_of_last_turn(game.dealt_in, game.opening, game.turns, game.options.rules)


@lru_cache(maxsize=64)  # Everyone at a table is told the same.
def plays_of_last_turn(
    players: tuple[PlayerId, ...], opening: Cards, turns: tuple[Turn, ...], rules: Rules
) -> tuple[Play, ...]:
    """Worked out again from the cards that were played. Each total is that of the round."""
    round_ = lay_out(
        opening, [[turn.cards[hand] for turn in turns] for hand in range(len(players))], rules
    )
    placements: dict[int, Placement] = {}
    for turn in turns:
        round_, placements = play_turn(round_, turn)
    return tuple(
        Play(players[hand], placed, round_.ducks[hand], hand in turns[-1].stood_in)
        for hand, placed in placements.items()
    )


def revealed_cards(game: Game) -> tuple[tuple[PlayerId, Card], ...]:
    """While a row is being chosen: the cards still to place, lowest first."""
    if (turn := game.turn_so_far) is None:
        return ()
    placed = progress(game.round, turn).placements
    cards = [(s.player, turn.cards[n]) for n, s in enumerate(game.dealt_in) if n not in placed]
    return tuple(sorted(cards, key=lambda shown: shown[1]))


def scores_of(game: Game) -> tuple[Score, ...]:
    """With the cards of this turn that are in the rows already."""
    dealt_in, turn = [seat.player for seat in game.dealt_in], game.turn_so_far
    in_round = dict(zip(dealt_in, game.round.ducks, strict=True))
    placed = progress(game.round, turn).placements if turn else {}
    so_far = {dealt_in[hand]: placement.ducks for hand, placement in placed.items()}
    return tuple(
        Score(
            seat.player,
            in_round.get(seat.player, 0) + so_far.get(seat.player, 0),
            seat.total + so_far.get(seat.player, 0),
            out=seat.player not in in_round,
            left=seat.has_left,
            kicked=seat.removal is not None,
        )
        for seat in game.seats
    )


def _game_view(game: Game) -> GameView:
    dealt_in = [seat.player for seat in game.dealt_in]
    round_, turn, revealed = game.round, game.turn_so_far, revealed_cards(game)
    rows, placed, _ = progress(round_, turn) if turn else (round_.rows, {}, None)
    seen, deck = round_.seen.union(turn.cards if turn else ()), round_.rules.deck(len(dealt_in))
    hands = (tuple(card for card in hand if card not in seen) for hand in round_.hands)
    return GameView(
        id=game.id,
        options=game.options,
        host=game.host,
        players=tuple(seat.player for seat in game.contenders),
        round=game.round_number,
        turn=game.turn_number,
        prompt=game.prompt.number,
        deadline=game.prompt.deadline,
        time_allowed=game.time_allowed,
        paused=game.halt is not None,
        all_away=game.everyone_is_away,
        rows=rows,
        scores=scores_of(game),
        awaited=game.awaited,
        away=tuple(seat.player for seat in game.dealt_in if seat.presence is Presence.AWAY),
        cut_off=tuple(seat.player for seat in game.dealt_in if seat.presence is Presence.CUT_OFF),
        ask=game.question.ask,
        asked=game.question.player,
        revealed=revealed,
        row_choices=round_.rules.placing.choices(revealed[0][1], rows) if revealed else (),
        cards_left=cards_left(round_),
        drafted=tuple(zip(dealt_in, hands, strict=True)) if round_.rules.draft else (),
        dealt_in=tuple(dealt_in),
        opening=game.round.opening,
        turns=game.round.turns,
        placed=tuple((dealt_in[hand], placement) for hand, placement in placed.items()),
        unseen=tuple(card for card in deck if card not in seen),
        may_return=tuple(seat.player for seat in game.seats if seat.may_return),
        would_finish=tuple(seat.player for seat in game.seats if seat.would_finish),
        have_voted=tuple(seat.player for seat in game.seats if seat.would_finish is not None),
        voices_lacking=finish.voices_lacking(game),
        asked_at=game.prompt.opened_at,
        began_at=game.began_at,
    )
