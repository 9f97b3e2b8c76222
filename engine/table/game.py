"""A game from its first deal to its winner: all that happens without anyone being asked."""

from msgspec.structs import replace

from engine.computer.position import Terms
from engine.players import PlayerId
from engine.round import Round, deal
from engine.table import absence, draft, endings, finish, latecomers, turns
from engine.table.events import Dropped, GameEnded, RoundEnded, Score, Tally
from engine.table.progress import move_on
from engine.table.state import Ask, FinishedRound, Game, Halt, Lobby, Moment, Presence, Seat, Table
from engine.table.views import stakes_of


def begin(
    table: Table,
    lobby: Lobby,
    moment: Moment,
    began_at: int | None = None,
    dealt: Round | None = None,
) -> Table:
    game = Game(
        id=lobby.id,
        options=lobby.options,
        host=lobby.host,
        seats=tuple(Seat(player) for player in lobby.players),
        barred=lobby.barred,
        round=dealt or deal(len(lobby.players), moment.rng, lobby.options.rules),
        began_at=moment.now if began_at is None else began_at,
    )
    return replace(
        table,
        stage=_open_round(game, moment),
        last_options=lobby.options,
        result=None,
        last_parts=(),
    )


def play_on(table: Table, moment: Moment) -> Table:
    """Play until someone must be waited for, or the game ends."""
    while isinstance(table.stage, Game):
        table = replace(table, stage=(game := _with_terms_noted(table.stage)))
        if game.round.is_over:
            table = _end_round(table, game, moment)
        elif not endings.make_a_game([seat.player for seat in game.contenders]):
            table = _end_game(table, game, moment)
        elif finish.is_carried(game):
            table = replace(table, stage=finish.make_last(game, moment))
            table = latecomers.turn_away(table, moment)
        elif game.halt:
            break
        elif game.everyone_is_away and game.question.ask is not Ask.ROW:
            table = replace(table, stage=absence.pause(game, Halt.ALL_AWAY, moment))
        elif game.awaited:
            break
        else:
            table = replace(table, stage=move_on(game, moment))
    return table


def _with_terms_noted(game: Game) -> Game:
    hands = list(enumerate(game.dealt_in))
    gone = tuple(hand for hand, seat in hands if seat.has_left)
    terms = Terms(game.options.limit_in_force, game.is_last_round, gone)
    if game.terms and replace(game.terms[-1], turn=1, had_picked=()) == terms:
        return game
    had_picked = tuple(hand for hand, seat in hands if seat.pick is not None)
    since = game.turn_number, had_picked
    earlier = (each for each in game.terms if (each.turn, each.had_picked) != since)
    return replace(game, terms=(*earlier, replace(terms, turn=since[0], had_picked=had_picked)))


def _open_round(game: Game, moment: Moment) -> Game:
    return (draft.open_draft if game.round.is_drafting else turns.open_play)(game, moment)


def _end_round(table: Table, game: Game, moment: Moment) -> Table:
    for seat in game.contenders:
        if absence.has_missed_the_round(game, seat, moment.now):
            game = absence.depart(game, Dropped(seat.player), moment)
    playing_on = endings.who_plays_on(game)
    goes_on = endings.make_a_game(playing_on)
    scores = []
    for seat, ducks in zip(game.dealt_in, game.round.ducks, strict=True):
        out = bool(playing_on) and seat.player not in playing_on
        scores.append(Score(seat.player, ducks, seat.total, out, seat.has_left, bool(seat.removal)))
        if not seat.has_left:
            game = game.with_seat(seat.player, tally=seat.tally.plus(Tally(1, ducks, ducks)))
    moment.tell(RoundEnded(game.round_number, tuple(scores), game.worst_of_round))
    players = tuple(score.player for score in scores)
    stakes = stakes_of(game, 0, (score.total - score.in_round for score in scores))
    others = tuple((n, s.player) for n, s in enumerate(game.seats) if s.player not in players)
    finished = FinishedRound(
        game.round, players, moment.now, stakes, game.round_number, others, game.terms
    )
    table = replace(table, last_round=finished)
    if goes_on:
        table = latecomers.deal_in(table, game, playing_on, moment)
        assert isinstance(table.stage, Game)
        return replace(table, stage=_next_round(table.stage, playing_on, moment))
    return _end_game(table, game, moment)


def _next_round(game: Game, players: list[PlayerId], moment: Moment) -> Game:
    number = game.round_number + 1
    for seat in game.contenders:
        if seat.player in players:
            away = seat.presence is Presence.AWAY
            game = game.with_seat(seat.player, last_round=number, away_since_deal=away)
    seats = tuple(replace(seat, may_return=False, would_finish=None) for seat in game.seats)
    game = replace(game, seats=seats, round_number=number, worst_of_round=None, terms=())
    game = replace(game, round=deal(len(game.dealt_in), moment.rng, game.options.rules))
    dealt_at = moment.now if any(seat.away_since_deal for seat in game.contenders) else 0
    return _open_round(replace(game, dealt_at=dealt_at), moment)


def _end_game(table: Table, game: Game, moment: Moment) -> Table:
    result = GameEnded(game.id, endings.standings(game), game.worst_of_game, game.began_at)
    moment.tell(result)
    return replace(
        table, stage=None, result=result, last_computers=game.computers, active_at=moment.now
    )
