"""Corrects the playouts' risk for what they cannot know.

They deal the unseen cards evenly, but a rival's hand is what is left after that rival's earlier
picks, and a position does not say what those were. They also let a quicker player stand in for
hard's search. Logistic regressions, fitted to real rounds for each level and each number of sides,
make up for both.
"""

from bisect import bisect
from functools import cache
from importlib.resources import files
from math import exp, log

import numpy as np

from engine.cards import HAND_SIZE, ROW_COUNT, Card
from engine.computer.hard.features import Floats
from engine.computer.odds import blind_risk, size_and_gap, unseen_cards
from engine.computer.position import Level, Position
from engine.rows import FULL_ROW
from engine.rules import Sides

_LEAST = 0.005


def corrected(share: float, card: Card, position: Position) -> float:
    """At a mixed table, each rival has an equal say."""
    shifts = {
        level: float(_fitted(position.sides)[level] @ terms(share, card, position, level))
        for level in set(position.rival_levels)
    }
    shift = sum(shifts[level] for level in position.rival_levels) / (position.players - 1)
    return 1 / (1 + exp(-log_odds(share) - shift))


def terms(share: float, card: Card, position: Position, level: Level) -> Floats:
    """What the regression is shown. Any change here needs a new fit."""
    unseen, rivals = unseen_cards(position), position.players - 1
    size, _ = size_and_gap(card, position, unseen)
    kind = [size == 0, 0 < size < FULL_ROW, size == FULL_ROW]

    odds, blind_odds = log_odds(share), log_odds(blind_risk(card, position, unseen))
    about_card = [1, odds / 3, (blind_odds - odds) / 2, 2 * bisect(unseen, card) / len(unseen) - 1]

    # All 0 against easy and normal before the first pick, where the playouts are exact.
    played = sum(map(len, position.rows)) + len(position.gone) - ROW_COUNT
    age = played / (position.players * (HAND_SIZE - 1))
    undealt = 1 - rivals * len(position.hand) / len(unseen)
    causes = [level is Level.HARD, age, age**2, age * undealt, age**2 * undealt]

    products: Floats = np.einsum("k,a,c,r->kacr", kind, about_card, causes, [1, 1 / rivals])
    return products.ravel()


def log_odds(chance: float) -> float:
    chance = min(max(chance, _LEAST), 1 - _LEAST)
    return log(chance / (1 - chance))


@cache
def _fitted(sides: Sides) -> dict[Level, Floats]:
    """The weights that `python -m training.risks` wrote."""
    path = files(__package__) / f"correction_{sides}.npz"
    with path.open("rb") as file, np.load(file) as stored:
        return {level: stored[level] for level in Level}
