"""The chance that a card takes a row this turn, against the rivals who are seated.

It is called certain only when no picks could change it. Otherwise it comes from hard/playouts.py.
"""

import logging
from typing import NamedTuple

from engine.cards import Card
from engine.computer.odds import blind_risk, certain_fate, unseen_cards
from engine.computer.position import Position

log = logging.getLogger(__name__)


class Risk(NamedTuple):
    chance: float
    certain: bool
    """Whether the rules make `chance` exactly 0 or 1. If not, it lies from 0.01 to 0.99."""


def risk_of(card: Card, position: Position, seed: int) -> Risk:
    fate = certain_fate(card, position)
    if fate is not None:
        return Risk(float(fate), certain=True)
    return Risk(min(max(_estimate(card, position, seed), 0.01), 0.99), certain=False)


def _estimate(card: Card, position: Position, seed: int) -> float:
    try:
        # Imported here, so that a plain pick never waits for NumPy.
        from engine.computer.hard.playouts import playouts_of

        return playouts_of(position, seed).risk(card)
    except Exception as error:
        # The message or the traceback could show a hand.
        log.error("The playouts failed with %s; counting cards instead", type(error).__name__)
        return blind_risk(card, position, unseen_cards(position))
