"""A draft at a table: whose take it is, wish lists, and takes made for people."""

from msgspec.structs import replace

from engine import draft
from engine.cards import Card
from engine.computer.players import choose
from engine.computer.position import Level
from engine.players import PlayerId, level_of
from engine.table import turns
from engine.table.actions import Wish
from engine.table.events import DraftOpened, TakeAwaited, TakeMissed
from engine.table.refusals import Refusal, Why
from engine.table.state import Ask, Game, Moment, Question
from engine.table.views import position_of


def open_draft(game: Game, moment: Moment) -> Game:
    moment.tell(DraftOpened(game.round_number, tuple(seat.player for seat in game.dealt_in)))
    return _ask_next(game, moment)


def wish(game: Game, wished: Wish) -> Game:
    """Cards that have gone are passed over, unless none of them is left."""
    _check_drafting(game, wished.player)
    left, seat = draft.cards_left(game.round), game.contender(wished.player)
    if not (cards := [card for card in wished.cards if card in left]):
        raise Refusal(Why.ALREADY_TAKEN)
    earlier = seat.wishes if seat and wished.adds else ()
    return game.with_seat(wished.player, wishes=tuple(dict.fromkeys((*earlier, *cards))), misses=0)


def delegate(game: Game, player: PlayerId) -> Game:
    _check_drafting(game, player)
    return game.with_seat(player, delegates=True, misses=0)


def next_take(game: Game, moment: Moment) -> Game:
    """One take, by a wish or else by the computer."""
    seats = game.dealt_in
    hand = draft.next_to_take(game.round, first=game.round_number - 1)
    seat = seats[hand]
    card = seat.wishes[0] if seat.wishes else _computers_take(game, seat.player, moment)
    if seat.player in game.awaited:
        moment.tell(TakeMissed(seat.player, card))
    game = replace(game, round=draft.take(game.round, hand, card))
    for other in seats:
        wishes = tuple(each for each in other.wishes if each != card and game.round.is_drafting)
        delegates = other.delegates and game.round.is_drafting
        game = game.with_seat(other.player, wishes=wishes, delegates=delegates)
    return _ask_next(game, moment) if game.round.is_drafting else turns.open_play(game, moment)


def _ask_next(game: Game, moment: Moment) -> Game:
    seat = game.dealt_in[draft.next_to_take(game.round, first=game.round_number - 1)]
    game = turns.ask_anew(replace(game, question=Question(Ask.DRAFT, seat.player)), moment)
    if game.awaited:
        moment.tell(TakeAwaited(seat.player))
    return game


def _computers_take(game: Game, player: PlayerId, moment: Moment) -> Card:
    level = level_of(player) or Level.NORMAL
    return choose(position_of(game, player), level, moment.rng.getrandbits(32))


def _check_drafting(game: Game, player: PlayerId) -> None:
    turns.check_may_move(game, player)
    if game.question.ask is not Ask.DRAFT:
        raise Refusal(Why.NOT_DRAFTING)
