"""Fits the correction of a hint's risk to real rounds, and writes its weights."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cli.arena.entrants import Entrant
from cli.arena.match import play_round
from engine.cards import Card
from engine.computer.hard import correction
from engine.computer.hard.features import Floats
from engine.computer.hard.playouts import Playouts
from engine.computer.odds import certain_fate, hands_are_known
from engine.computer.players import choose
from engine.computer.position import Level, Position, position_at
from engine.round import Round, deal, play_turn, with_choices
from engine.rules import Rules, Sides

WEIGHTS = {sides: Path(correction.__file__).with_name(f"correction_{sides}.npz") for sides in Sides}
# By rivals and players. Where every seat is asked, fewer rounds give as many cases.
ROUNDS = {
    Sides.ONE: {
        Level.EASY: {2: 400, 3: 200, 4: 300, 6: 120, 8: 100, 10: 40},
        Level.NORMAL: {2: 400, 3: 200, 4: 300, 6: 120, 8: 100, 10: 40},
        Level.HARD: {2: 350, 3: 100, 4: 130, 6: 30, 8: 24, 10: 6},
    },
    Sides.BOTH: {
        Level.EASY: {2: 200, 3: 100, 4: 250, 6: 40, 8: 20},
        Level.NORMAL: {2: 400, 3: 200, 4: 600, 6: 80, 8: 30},
        Level.HARD: {2: 30, 3: 20, 4: 110, 6: 8, 8: 4},
    },
}
RIDGE = 1.0
NEWTON_STEPS = 12


class Case(NamedTuple):
    position: Position
    card: Card
    share: float
    """The playouts' risk."""
    took_a_row: bool


def cases_against(level: Level, sides: Sides) -> Iterator[Case]:
    for players, rounds in ROUNDS[sides][level].items():
        for number in range(rounds):
            rng = Random(f"fit/{level}/{players}/{number}")
            # Two players know each other's hands in the advanced deck, which needs no correction.
            rules = Rules(players > 2 and number % 2 == 0, sides)
            yield from cases_of_a_round(level, players, rng, rules)


def cases_of_a_round(level: Level, players: int, rng: Random, rules: Rules) -> Iterator[Case]:
    """The cards played, and those that the other levels would have played in their place.

    With both sides hard is too slow to give enough of them, so it sits only among its own kind.
    """
    round_ = deal(players, rng, rules)
    first = Level.HARD if rules.sides is Sides.ONE else level
    seated = [Entrant(first), *[Entrant(level)] * (players - 1)]
    for turn in play_round(round_, seated, rng).turns:
        for seat in range(players if level is first else 1):
            position = position_at(round_, seat)
            position = replace(position, rivals=(level,) * (players - 1))
            seed = rng.getrandbits(32)
            others = {choose(position, other, seed) for other in (Level.EASY, Level.NORMAL)}
            cards = [turn.cards[seat], *sorted(others - {turn.cards[seat]})]
            cards = [card for card in cards if certain_fate(card, position) is None]
            if cards and not hands_are_known(position):
                playouts = Playouts(position, seed)
                for card in cards:
                    picks = (*turn.cards[:seat], card, *turn.cards[seat + 1 :])
                    took = takes_a_row(seat, picks, round_, level)
                    yield Case(position, card, playouts.share(card), took)
        round_, _ = play_turn(round_, turn)


def takes_a_row(seat: int, picks: tuple[Card, ...], round_: Round, level: Level) -> bool:
    turn = with_choices(round_, picks, lambda *asked: choose(position_at(round_, *asked), level, 0))
    return bool(play_turn(round_, turn)[1][seat].taken)


def fit(cases: Sequence[Case], level: Level) -> Floats:
    """Ridge logistic regression, on top of the playouts' own log odds."""
    terms = np.stack([correction.terms(c.share, c.card, c.position, level) for c in cases])
    offsets = np.array([correction.log_odds(case.share) for case in cases])
    outcomes = np.array([case.took_a_row for case in cases])
    weights = np.zeros(terms.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-offsets - terms @ weights))
        slope = terms.T @ (outcomes - chances) - RIDGE * weights
        curvature = (terms.T * (chances * (1 - chances))) @ terms + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, slope)
    return weights


def main(sides: Sides) -> None:
    easy, normal, hard = (fit(list(cases_against(level, sides)), level) for level in Level)
    np.savez(WEIGHTS[sides], easy=easy, normal=normal, hard=hard)


if __name__ == "__main__":
    for name in sys.argv[1:] or Sides:
        main(Sides(name))
