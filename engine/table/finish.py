"""Agreeing that this round be the last. The game then has a set number of rounds."""

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table.events import FinishAgreed, FinishAsked
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Moment, Presence


def vote(game: Game, player: PlayerId, moment: Moment, *, agrees: bool) -> Game:
    """Someone who is out may ask, though only those still in are counted."""
    seat = game.seat_of(player)
    if seat is None or seat.has_left or player in game.barred:
        raise Refusal(Why.NOT_PLAYING)
    if game.is_last_round:
        raise Refusal(Why.LAST_ROUND)
    is_new = agrees and seat.would_finish is None  # Or asking again would be a way to pester.
    is_first = is_new and not any(each.would_finish for each in game.seats)
    if not agrees and not seat.would_finish:
        return game
    game = game.with_seat(player, would_finish=agrees)
    if is_first and voices_lacking(game):
        moment.tell(FinishAsked(player, game.round_number))
    return game


def voices_lacking(game: Game) -> int:
    """It takes more than half of the people who are still in, and not away."""
    voters = [s for s in game.contenders if is_person(s.player) and s.presence is not Presence.AWAY]
    return max(0, len(voters) // 2 + 1 - sum(bool(seat.would_finish) for seat in voters))


def is_carried(game: Game) -> bool:
    """That can also come of someone's going."""
    return not game.is_last_round and not voices_lacking(game)


def make_last(game: Game, moment: Moment) -> Game:
    moment.tell(FinishAgreed(game.round_number))
    return replace(game, options=replace(game.options, rounds=game.round_number))
