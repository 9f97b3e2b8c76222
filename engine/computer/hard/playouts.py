"""The coach's one model of the rivals. Every risk and every duck that it expects is read from here.

The coming turn is played many times against the rivals who are seated, and the rest of the round
goes on from those same turns. The search's own playouts will not do. They prepare for any table,
careless rivals included, and the card that wins among them is one that they flattered.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.cards import Card
from engine.computer import open_hands
from engine.computer.hard.correction import corrected
from engine.computer.hard.deals import deal_unseen
from engine.computer.hard.fast_levels import card_choice, row_choice
from engine.computer.hard.fast_rules import Ints, end_of, pack_cards, pack_rows, spread
from engine.computer.hard.fast_tables import UNCHOSEN, Tables, deal_hands, live_cards, normal_costs
from engine.computer.hard.features import Floats
from engine.computer.hard.network import cost_of
from engine.computer.hard.whole_rounds import (
    USUAL_SLIPS,
    FirstTurn,
    Slips,
    Start,
    ducks_after_rows,
    play_out,
)
from engine.computer.hard.win_chance import chance_of_winning, plays_to_win
from engine.computer.odds import hands_are_known
from engine.computer.plain import CARELESS_TURNS
from engine.computer.position import Level, Position
from engine.rules import Sides

DEALS = 600
"""Enough for a standard error of 2 points at worst."""
# With both sides, hard picks normal's card only one time in three. These log odds of its picking a
# card are a logistic regression on the rounds that `training.risks` plays.
HARD_SHUNS_DUCKS, HARD_LIKES_HIGH, HARD_LIKES_OUTER = 0.32, 0.88, 1.78


class Outlook(NamedTuple):
    """What a move is expected to lead to, from this turn to the end of the round."""

    ducks: float
    cost: float
    """Those ducks, less most of the rivals' mean."""
    winning: float | None
    """For a card: the chance of winning the game, where hard plays for that."""
    by_card: dict[Card, float]
    """For a card: the ducks that each card of the hand takes, whenever it is played."""


class Playouts:
    def __init__(self, position: Position, seed: int) -> None:
        self._position, self._seed, self._live = position, seed, live_cards(position)
        self._asks_rivals = open_hands.is_worth_asking(position)
        self._turns: dict[Card, tuple[Ints, Ints]] = {}

    def share(self, card: Card) -> float:
        """Of the playouts in which the card takes a row this turn."""
        tables = Tables([self._position.rows], DEALS, self._position.sides)
        return float(np.mean(tables.play_turn(*self._turn(card))[0] > 0))

    def risk(self, card: Card) -> float:
        return self._corrected(self.share(card), card)

    def outlooks(self, moves: Sequence[int], own_slips: float = 0) -> list[Outlook]:
        """`own_slips` is how often the asker plays any card at all, later in the round."""
        weigh = self._of_cards if self._position.played is None else self._of_rows
        return weigh(moves, USUAL_SLIPS._replace(own=own_slips))

    def _of_cards(self, cards: Sequence[Card], slips: Slips) -> list[Outlook]:
        position, (hands, _) = self._position, self._deals
        first = FirstTurn(hands, *map(np.hstack, zip(*map(self._turn, cards), strict=True)))
        starts = [Start(position.rows, card) for card in cards]
        ducks, by_card = play_out(position, starts, self._seed, slips, first)
        return [self._outlook(card, ducks[:, n], by_card[:, n]) for n, card in enumerate(cards)]

    def _of_rows(self, rows: Sequence[int], slips: Slips) -> list[Outlook]:
        ducks = ducks_after_rows(self._position, rows, self._seed, slips)
        return [Outlook(float(each[0]), float(cost_of(each)), None, {}) for each in ducks.T]

    def _corrected(self, share: float, card: Card) -> float:
        if self._asks_rivals or hands_are_known(self._position):
            return share
        return corrected(share, card, self._position)

    def _outlook(self, card: Card, ducks: Ints, by_card: Ints) -> Outlook:
        position, stakes = self._position, self._position.stakes
        takes = by_card[position.hand.index(card)] > 0
        share, weights = float(takes.mean()), np.ones(DEALS)
        if 0 < share < 1:  # Weighted, so that the card takes a row as often as its risk says.
            risk = self._corrected(share, card)
            weights = np.where(takes, risk / share, (1 - risk) / (1 - share))

        def mean(values: Ints | Floats) -> float:
            return float(np.average(values, weights=weights))

        winning = None
        if stakes and plays_to_win(position):
            totals = np.array([stakes.mine, *stakes.rivals], float)[:, None]
            winning = mean(chance_of_winning(totals + ducks[: len(totals)], 0, stakes))
        kept = dict(zip(position.hand, map(mean, by_card), strict=True))
        return Outlook(mean(ducks[0]), mean(cost_of(ducks)), winning, kept)

    def _turn(self, card: Card) -> tuple[Ints, Ints]:
        """Each seat's card and chosen row, by deal."""
        if card not in self._turns:
            cards = np.vstack([np.full(DEALS, card, np.int16), self._deals[1]])
            chosen = np.full(cards.shape, UNCHOSEN, np.int16)
            if self._asks_rivals:
                chosen[1:] = self._rows_asked(card)
            elif self._position.sides is Sides.ONE:
                chosen[1:] = self._rows_imagined(cards)
            self._turns[card] = cards, chosen
        return self._turns[card]

    def _rows_asked(self, card: Card) -> Ints:
        turns = [tuple(picks) for picks in self._deals[1].T.tolist()]
        rows = {
            picks: open_hands.rows_chosen(card, picks, self._position, self._seed)
            for picks in set(turns)
        }
        rivals = range(self._position.players - 1)
        return np.array([[rows[picks].get(rival, UNCHOSEN) for picks in turns] for rival in rivals])

    def _rows_imagined(self, cards: Ints) -> Ints:
        levels, rows = self._position.rival_levels, spread(pack_rows(self._position.rows), DEALS)
        packed = pack_cards(self._live.tolist())[np.searchsorted(self._live, cards)]
        choices = {level: row_choice(level, rows, packed) for level in set(levels)}
        too_low = (packed == packed.min(axis=0)) & (packed < rows.min(axis=0))
        return np.where(too_low[1:], [choices[level] for level in levels], UNCHOSEN)

    @cached_property
    def _deals(self) -> tuple[Ints, Ints]:
        """The hands by seat, card and deal, and the picks by rival and deal."""
        position, live = self._position, self._live
        # Not the search's stream of numbers, which would deal the same hands again.
        rng = np.random.default_rng([abs(self._seed), 1])
        if self._asks_rivals:
            picks = np.array(open_hands.likely_picks(position, self._seed), np.int16)
            return deal_hands(position, live, DEALS, rng), picks[np.arange(DEALS) % len(picks)].T
        imagine = _with_one_side if position.sides is Sides.ONE else _with_any_sides
        hands, choice = imagine(position, live, rng)
        return hands, live[np.take_along_axis(hands[1:], choice[:, None], axis=1)[:, 0]]


@lru_cache(maxsize=1)
def playouts_of(position: Position, seed: int) -> Playouts:
    """Kept, since one hint asks many things of them."""
    return Playouts(position, seed)


def _with_one_side(position: Position, live: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The hands, and which of their cards each rival plays."""
    rivals = position.rival_levels
    seats, _ = deal_unseen(position, DEALS, rng)
    choices = {level: card_choice(level, seats, rng) for level in Level if level in rivals}
    choice = np.stack([choices[level].reshape(-1, DEALS)[n] for n, level in enumerate(rivals)])
    own = spread(np.array(sorted(position.hand)), DEALS)[None]
    theirs = end_of(seats.hands).reshape(-1, len(rivals), DEALS).swapaxes(0, 1)
    return np.searchsorted(live, np.concatenate([own, theirs])), choice


def _with_any_sides(position: Position, live: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The same where the network does not know the rules, and cannot stand in for hard."""
    hands = deal_hands(position, live, DEALS, rng)
    tables = Tables([position.rows], DEALS, position.sides)
    costs = normal_costs(tables, live, np.ones((len(live), DEALS), bool), hands)
    for seat, level in enumerate(position.rival_levels, 1):
        ducks, height = tables.ducks_at_once(live[hands[seat]]), hands[seat] / len(live)
        if level is Level.EASY:
            costs[seat] = (rng.random(DEALS) >= CARELESS_TURNS) * ducks + rng.random(ducks.shape)
        elif level is Level.HARD:
            liking = HARD_LIKES_HIGH * height + HARD_LIKES_OUTER * abs(height - 0.5)
            costs[seat] = HARD_SHUNS_DUCKS * ducks - liking - rng.gumbel(size=ducks.shape)
    return hands, costs[1:].argmin(axis=1)
