"""Dealing someone into a game that has begun. They wait in `next_up`, in case it ends first."""

from itertools import takewhile

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.endings import who_plays_on
from engine.table.events import DealtIn, NotDealtIn, Obstacle
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Moment, Seat, Table

# Those who have left keep their line in the standings, and all must fit in a message.
MOST_SEATS = 20


def why_not(table: Table, player: PlayerId) -> Why | None:
    """What keeps them from being dealt in at the next round, as things stand."""
    game = table.stage
    if not isinstance(game, Game) or game.host is None:  # Public tables and a split's have none.
        return Why.SEATS_ARE_FIXED
    if game.seat_of(player):
        return Why.HAS_SAT_HERE
    if game.is_last_round:
        return Why.NO_NEXT_ROUND
    playing_on = who_plays_on(game)
    if _is_anyone_out(game, playing_on):
        return Why.SOMEONE_IS_OUT
    ahead = [
        other for other in takewhile(player.__ne__, table.latecomers) if other in table.next_up
    ]
    return None if len(ahead) < _free_seats(game, playing_on) else Why.TABLE_FULL


def ask(table: Table, player: PlayerId) -> Table:
    if why := why_not(table, player):
        raise Refusal(why)
    return replace(table, latecomers=tuple(dict.fromkeys((*table.latecomers, player))))


def deal_in(table: Table, game: Game, playing_on: list[PlayerId], moment: Moment) -> Table:
    """Between two rounds. Each gets as many ducks as whoever has most."""
    ready = [player for player in table.latecomers if player in table.next_up]
    is_closed = _is_anyone_out(game, playing_on)
    seated = [] if is_closed else ready[: _free_seats(game, playing_on)]
    ducks = max(seat.total for seat in game.seats if seat.player in playing_on)
    why = Obstacle.SOMEONE_OUT if is_closed else Obstacle.NO_SEAT
    for player in ready:
        moment.tell(DealtIn(player, ducks) if player in seated else NotDealtIn(player, why))
    number = game.round_number + 1
    seats = (Seat(player, number, ducks, first_round=number) for player in seated)
    return replace(
        table,
        stage=replace(game, seats=(*game.seats, *seats)),
        next_up=tuple(player for player in table.next_up if player not in seated),
        latecomers=tuple(player for player in table.latecomers if player not in ready),
    )


def turn_away(table: Table, moment: Moment) -> Table:
    """There is to be no next round."""
    for player in table.latecomers:
        moment.tell(NotDealtIn(player, Obstacle.LAST_ROUND))
    return replace(table, latecomers=())


def only_those_waiting(table: Table) -> Table:
    waiting = (*table.next_up, *table.expected) if isinstance(table.stage, Game) else ()
    return replace(table, latecomers=tuple(p for p in table.latecomers if p in waiting))


def _is_anyone_out(game: Game, playing_on: list[PlayerId]) -> bool:
    return any(not seat.has_left and seat.player not in playing_on for seat in game.seats)


def _free_seats(game: Game, playing_on: list[PlayerId]) -> int:
    return min(game.options.table_size - len(playing_on), MOST_SEATS - len(game.seats))
