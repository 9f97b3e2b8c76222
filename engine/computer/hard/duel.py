"""Two players who know each other's hand: every pair of cards is tried, and the last turns in full.

Both pick at once, so each turn is a small matrix game. The rival is taken to find the best reply
only some of the time, and otherwise to mind their own ducks alone. The network
judges where the search stops.

The last axis of every array counts tables. A cost is the first player's, who wants it low.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from engine.cards import ROW_COUNT
from engine.computer.hard import fast_rules
from engine.computer.hard.fast_rules import Ints, pack_cards, pack_rows
from engine.computer.hard.features import Floats, Unseen, describe
from engine.computer.hard.network import (
    COST,
    OWN_DUCKS,
    SPITE,
    best_forecast,
    forecast,
    trained_network,
)
from engine.computer.hard.win_chance import chance_of_winning, plays_to_win
from engine.computer.odds import unseen_cards
from engine.computer.position import Position

# The turns that are searched, by the cards in a hand. With more cards, a second gained nothing.
DEPTHS = {1: 1, 2: 2, 3: 3, 4: 4, 5: 2}
SELFISH = 0.5
"""How often the rival minds only their own ducks."""
FORESIGHT, VAGUENESS = 0.6, 0.3
"""How much they then weigh the whole round against this turn, and by how many ducks they err."""
# A card that is less likely than this is left over from the first iterations.
RAREST = 0.05
DUCKS_FOR_A_WIN = 400
ITERATIONS = 24


class Duels(NamedTuple):
    rows: Ints
    hands: Ints
    """By player and card."""
    ducks: Ints
    """By player, since the search began."""

    def at(self, tables: Ints) -> "Duels":
        return Duels(*(part[..., tables] for part in self))


def search(position: Position, seed: int) -> list[tuple[int, float]]:
    """Each card to play, or each row (from 0) to take, with its cost."""
    if position.played is None:
        costs, mix = _solved(position)
        # The cards of the best mix cost alike, and a rival could learn a fixed choice among them.
        drawn = Random(seed).choices(range(len(mix)), mix)[0]
        costs[drawn] = min(costs) - 0.01
        return list(zip(sorted(position.hand), costs, strict=True))
    cards = pack_cards(sorted(position.revealed))[:, None].repeat(ROW_COUNT, axis=1)
    after = _placed(_start(position).at(np.zeros(ROW_COUNT, np.intp)), cards, np.arange(ROW_COUNT))
    size = len(position.hand)
    return list(enumerate(_costs(after, size if size < 4 else 1, position).tolist()))


def card_mix(position: Position) -> list[float]:
    """How likely each card of the sorted hand is to be played."""
    return _solved(position)[1]


def _solved(position: Position) -> tuple[list[float], list[float]]:
    matrix = _matrix(_start(position), DEPTHS.get(len(position.hand), 1), position)
    own, theirs = _equilibrium(matrix, 10 * ITERATIONS)
    return np.einsum("ijt,jt->i", matrix, theirs).tolist(), (own * (own >= RAREST))[:, 0].tolist()


def _start(position: Position) -> Duels:
    hands = np.stack([pack_cards(sorted(position.hand)), pack_cards(unseen_cards(position))])
    return Duels(pack_rows(position.rows)[:, None], hands[..., None], np.zeros((2, 1), np.int16))


def _costs(duels: Duels, depth: int, position: Position) -> Floats:
    size = duels.hands.shape[1]
    if not depth or not size:
        return _judged(duels, position)
    matrix = _matrix(duels, depth, position)
    costs: Floats = matrix[0, 0]
    if size > 1:
        costs = np.einsum("ijt,it,jt->t", matrix, *_equilibrium(matrix, ITERATIONS))
    return costs


def _matrix(duels: Duels, depth: int, position: Position) -> Floats:
    """The cost of each of one's own cards against each of the rival's, were they to think."""
    _, size, count = duels.hands.shape
    own, theirs, table = np.indices((size, size, count)).reshape(3, -1)
    cards = np.stack([duels.hands[0, own, table], duels.hands[1, theirs, table]])
    left = [fast_rules.hands_left(hand) for hand in duels.hands]
    hands = np.stack([left[0][:, own, table], left[1][:, theirs, table]])
    pairs = Duels(duels.rows[:, table], hands, duels.ducks[:, table])

    # Every pair is tried with the cheapest row, and one that is too low with the other three.
    low = np.flatnonzero(cards.min(axis=0) < pairs.rows.min(axis=0))
    cheapest = fast_rules.cheapest_row(pairs.rows)
    others = (cheapest[low] + np.arange(1, ROW_COUNT)[:, None]) % ROW_COUNT
    tried = np.concatenate([np.arange(len(table)), np.tile(low, ROW_COUNT - 1)])
    after = _placed(pairs.at(tried), cards[:, tried], np.concatenate([cheapest, *others]))
    costs, elsewhere = np.split(_costs(after, depth - 1, position), [len(table)])
    by_row = np.vstack([costs[low], elsewhere.reshape(ROW_COUNT - 1, -1)])
    by_rival = SELFISH * costs[low] + (1 - SELFISH) * by_row.max(axis=0)
    costs[low] = np.where(cards[0, low] < cards[1, low], by_row.min(axis=0), by_rival)

    matrix = costs.reshape(size, size, count)
    taken = (after.ducks[1, : len(table)] - pairs.ducks[1]).reshape(matrix.shape).mean(axis=0)
    if size > 2:
        seen = describe(duels.rows, duels.hands[1], Unseen(duels.hands[0]), 2)
        taken = (1 - FORESIGHT) * taken + FORESIGHT * forecast(trained_network(), seen)[OWN_DUCKS]
    liking = np.exp((taken.min(axis=0) - taken) / VAGUENESS).astype(np.float32)
    if_selfish = np.einsum("ijt,jt->it", matrix, liking / liking.sum(axis=0))
    mixed: Floats = SELFISH * if_selfish[:, None] + (1 - SELFISH) * matrix
    return mixed


def _placed(duels: Duels, cards: Ints, chosen_row: Ints) -> Duels:
    rows, taken = fast_rules.play_turn(duels.rows, cards, chosen_row.astype(np.int16))
    return Duels(rows, duels.hands, duels.ducks + taken)


def _judged(duels: Duels, position: Position) -> Floats:
    ducks, size = duels.ducks.astype(np.float32), duels.hands.shape[1]
    if size:
        own, theirs = (
            best_forecast(trained_network(), describe(duels.rows, hand, Unseen(other), 2))
            for hand, other in (duels.hands, duels.hands[::-1])
        )
        lead, both = (own[COST] - theirs[COST]) / (1 + SPITE), own[OWN_DUCKS] + theirs[OWN_DUCKS]
        ducks += np.stack([both + lead, both - lead]) / 2
    costs: Floats = ducks[0] - ducks[1]
    if (stakes := position.stakes) and plays_to_win(position):
        totals = ducks + np.array([stakes.mine, stakes.rivals[0]], np.float32)[:, None]
        costs = costs - DUCKS_FOR_A_WIN * chance_of_winning(totals, size, stakes)
    return costs


def _equilibrium(matrix: Floats, iterations: int) -> tuple[Floats, Floats]:
    """How often each should play each card, by regret matching. Later steps weigh more."""
    regrets = np.zeros((2, *matrix.shape[1:]), np.float32)
    mixes, sums = np.full_like(regrets, 1 / len(matrix)), np.zeros_like(regrets)
    for step in range(1, iterations + 1):
        for player, (axes, sign) in enumerate((("ijt,jt->it", -1), ("ijt,it->jt", 1))):
            gains = sign * np.einsum(axes, matrix, mixes[1 - player])
            gains -= (gains * mixes[player]).sum(axis=0)
            regrets[player] = np.maximum(regrets[player] + gains, 1e-6)
            mixes[player] = regrets[player] / regrets[player].sum(axis=0)
        sums += step * mixes
    own, theirs = sums / sums.sum(axis=1, keepdims=True)
    return own, theirs
