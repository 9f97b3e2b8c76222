"""One deal and its ten turns. Players are known here only by their place in `hands`."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import HAND_SIZE, ROW_COUNT, Card, Cards
from engine.rows import Placement, Rows
from engine.rules import Rules


class Turn(Struct, frozen=True, array_like=True):
    """A turn as it was played, or as far as it has got."""

    cards: Cards
    """Each hand's."""
    choices: tuple[int, ...] = ()
    """The rows that were chosen, in the order of placing."""
    stood_in: tuple[int, ...] = ()
    """The hands whose card the computer picked for a person."""


class Round(Struct, frozen=True, array_like=True):
    opening: Cards
    rows: Rows
    hands: tuple[Cards, ...]
    ducks: tuple[int, ...]
    turns: tuple[Turn, ...] = ()
    rules: Rules = Rules()

    @property
    def is_drafting(self) -> bool:
        return not self.rows

    @property
    def is_over(self) -> bool:
        return not self.is_drafting and not self.hands[0]

    @property
    def seen(self) -> frozenset[Card]:
        """Every card that has been on the table this round."""
        return frozenset(self.opening).union(*(turn.cards for turn in self.turns))


class Progress(NamedTuple):
    rows: Rows
    placements: dict[int, Placement]
    """By hand, lowest card first."""
    chooser: int | None
    """The hand whose card waits for a choice, or None once all are placed."""


def lay_out(opening: Sequence[Card], hands: Sequence[Sequence[Card]], rules: Rules) -> Round:
    """A round that starts from these cards."""
    return Round(
        opening=tuple(opening),
        rows=tuple((card,) for card in opening),
        hands=tuple(tuple(sorted(hand)) for hand in hands),
        ducks=(0,) * len(hands),
        rules=rules,
    )


def deal(players: int, rng: Random, rules: Rules) -> Round:
    if rules.draft:
        return lay_out((), [()] * players, rules)
    cards = rng.sample(rules.deck(players), HAND_SIZE * players + ROW_COUNT)
    return from_shuffled(cards, players, rules)


def from_shuffled(cards: Sequence[Card], players: int, rules: Rules) -> Round:
    dealt = HAND_SIZE * players
    hands = [cards[first : first + HAND_SIZE] for first in range(0, dealt, HAND_SIZE)]
    return lay_out(sorted(cards[dealt:]), hands, rules)


def as_dealt(round_: Round) -> Round:
    hands = [
        [*held, *(turn.cards[n] for turn in round_.turns)] for n, held in enumerate(round_.hands)
    ]
    return lay_out(round_.opening, hands, round_.rules)


def progress(round_: Round, turn: Turn) -> Progress:
    """Place the turn's cards, lowest first, until one needs a choice that has not been made."""
    placing, rows, placements = round_.rules.placing, round_.rows, dict[int, Placement]()
    choices = iter(turn.choices)
    for card in sorted(turn.cards):
        hand, chosen = turn.cards.index(card), None
        if placing.choices(card, rows) and (chosen := next(choices, None)) is None:
            return Progress(rows, placements, hand)
        rows, placements[hand] = placing.place(card, rows, chosen)
    return Progress(rows, placements, None)


def with_choices(round_: Round, cards: Cards, choose: Callable[[int, Turn], int]) -> Turn:
    """`choose` is given each hand that must, and the turn so far."""
    turn = Turn(cards)
    while (hand := progress(round_, turn).chooser) is not None:
        turn = Turn(cards, (*turn.choices, choose(hand, turn)))
    return turn


def play_out(round_: Round, move: Callable[[Round, int, Turn | None], int]) -> Round:
    """`move` gives a hand's card or, if it is given the turn so far, its row."""
    while not round_.is_over:
        cards = tuple(move(round_, hand, None) for hand in range(len(round_.hands)))
        round_, _ = play_turn(round_, with_choices(round_, cards, partial(move, round_)))
    return round_


def play_turn(round_: Round, turn: Turn) -> tuple[Round, dict[int, Placement]]:
    """The placements come by hand, lowest card first."""
    rows, placements, chooser = progress(round_, turn)
    if chooser is not None:
        raise ValueError("the turn lacks a choice")
    played = replace(
        round_,
        rows=rows,
        hands=tuple(tuple(c for c in hand if c not in turn.cards) for hand in round_.hands),
        ducks=tuple(ducks + placements[hand].ducks for hand, ducks in enumerate(round_.ducks)),
        turns=(*round_.turns, turn),
    )
    return played, placements
