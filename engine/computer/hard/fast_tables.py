"""Thousands of tables with one side or both, and the cards that easy and normal play at them.

`fast_rules` is quicker, but knows only one side. The last axis of every array counts tables.
A hand holds places in `live`, the ascending cards that were still in play at the start.
"""

from collections.abc import Sequence

import numpy as np

from engine.cards import HIGHEST_CARD, ROW_COUNT, ducks_in, ducks_on
from engine.computer.hard.fast_levels import rules_of_thumb
from engine.computer.hard.fast_rules import Ints
from engine.computer.hard.features import Floats
from engine.computer.odds import unseen_cards
from engine.computer.position import Position
from engine.rows import FULL_ROW, Rows
from engine.rules import Sides

GROWS_LEFT = {Sides.ONE: False, Sides.BOTH: True}
"""The rules that these tables know. Any other fails, and is never played as one of them."""
UNCHOSEN = -1

_DUCKS = np.array([ducks_on(card) for card in range(HIGHEST_CARD + 1)], np.int16)
_ROWS = np.arange(ROW_COUNT, dtype=np.int16)[:, None]
_NOWHERE = 127


class Tables:
    def __init__(self, starts: Sequence[Rows], deals: int, sides: Sides) -> None:
        facts = [[(row[0], row[-1], len(row), ducks_in(row)) for row in rows] for rows in starts]
        self.first, self.last, self.size, self.ducks = np.array(facts, np.int16).T.repeat(deals, -1)
        self.grows_left = GROWS_LEFT[sides]

    def headings(self, cards: Ints) -> Ints:
        """Packed: the gap, then the ducks that the card takes, then its row. Choices are cheap."""
        best: Ints = self._by_row(cards).min(axis=0)
        return best

    def ducks_at_once(self, cards: Ints) -> Ints:
        """What each card would take if nobody else had one to place."""
        return self.headings(cards) >> 2 & 31

    def play_turn(self, cards: Ints, chosen: Ints | None = None) -> Ints:
        """The ducks that each seat takes. `chosen` has the row of each seat that must choose."""
        taken = np.zeros(cards.shape, np.int16)
        for card in np.sort(cards, axis=0):
            seat, by_row = cards == card, self._by_row(card[None])[:, 0]
            heading = by_row.min(axis=0)
            if chosen is not None:
                row = (chosen * seat).sum(axis=0)
                heading = np.where(row == UNCHOSEN, heading, (by_row * (row == _ROWS)).sum(axis=0))
            ducks, here = heading >> 2 & 31, heading & 3 == _ROWS
            anew = here & (ducks > 0)
            self.first = np.where(anew | (here & (card < self.first)), card, self.first)
            self.last = np.where(anew | (here & (card > self.last)), card, self.last)
            self.size = self.size * ~anew + here
            self.ducks = self.ducks * ~anew + here * _DUCKS[card]
            taken += seat * ducks
        return taken

    def _by_row(self, cards: Ints) -> Ints:
        gap = cards - self.last[:, None]
        if self.grows_left:
            gap = np.maximum(gap, self.first[:, None] - cards)
        fitting = (self.ducks * (self.size == FULL_ROW) << 2 | _ROWS)[:, None]
        taking = (_NOWHERE << 7 | self.ducks << 2 | _ROWS)[:, None]
        headings: Ints = np.where(gap > 0, gap << 7 | fitting, taking)
        return headings


def live_cards(position: Position) -> Ints:
    return np.array(sorted((*position.hand, *unseen_cards(position))), np.int16)


def deal_hands(position: Position, live: Ints, deals: int, rng: np.random.Generator) -> Ints:
    """By seat, card and deal, with the asker first."""
    known = np.searchsorted(live, [sorted(hand) for hand in (position.hand, *position.hands)])
    hands: Ints = known[..., None].repeat(deals, axis=-1)
    if position.hands:
        return hands
    unseen = np.searchsorted(live, unseen_cards(position))[:, None].repeat(deals, axis=1)
    shape = position.players - 1, len(position.hand), deals
    dealt = rng.permuted(unseen, axis=0)[: shape[0] * shape[1]].reshape(shape)
    return np.concatenate([hands, np.sort(dealt, axis=1)])


def normal_costs(tables: Tables, live: Ints, alive: Ints, hands: Ints) -> Floats:
    """Normal's cost of each card in each hand."""
    seats, size, count = hands.shape
    headings = tables.headings(live[:, None])
    way = np.where(headings >> 7 == _NOWHERE, ROW_COUNT, headings & 3).astype(np.int8)
    # For each card, how many are still in play below it: going its way, and in all.
    ahead, going = np.zeros(way.shape, np.int8), np.zeros((ROW_COUNT + 1, count), np.int8)
    below, ways = np.zeros_like(ahead), np.arange(ROW_COUNT + 1, dtype=np.int8)[:, None]
    for place in range(len(live)):
        same = way[place] == ways
        ahead[place], below[place] = (going * same).max(axis=0), going.sum(axis=0, dtype=np.int8)
        going += same & alive[place]
    held = hands * count + np.arange(count)
    its_way, gap = way.take(held), ahead.take(held)
    for place in range(size - 1):  # A player's own cards are no danger.
        gap[:, place + 1 :] -= its_way[:, place + 1 :] == its_way[:, place, None]
    unseen = int(alive[:, 0].sum()) - size
    fears, wishes = rules_of_thumb(unseen, seats - 1)
    row = its_way.astype(np.intp) * count + np.arange(count)
    sizes = np.vstack([tables.size, np.zeros(count, np.int16)]).take(row)
    ducks = np.vstack([tables.ducks, tables.ducks.min(axis=0)]).take(row)
    costs: Floats = fears.take(sizes * (unseen + 1) + gap) * ducks
    if not tables.grows_left:
        costs -= wishes[below.take(held) - np.arange(size)[:, None]]
    return costs
