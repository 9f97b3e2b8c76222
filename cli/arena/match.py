"""Plays rounds by the engine's own rules, and sums them up."""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from cli.arena.entrants import Entrant, move_of
from engine import draft
from engine.computer.position import position_at
from engine.round import Round, Turn, deal, play_out
from engine.rules import Rules

Ducks: TypeAlias = tuple[int, ...]
"""A round's ducks, in the order of the lineup."""


class Estimate(NamedTuple):
    mean: float
    error: float


class Strength(NamedTuple):
    ducks: Estimate
    margin: Estimate
    wins: Estimate


def play_deal(lineup: Sequence[Entrant], seed: str, rules: Rules) -> list[Ducks]:
    """One deal, played once for each player, with the hands passed on in between."""
    rng = Random(seed)
    dealt = deal(len(lineup), rng, rules)
    results = []
    for shift in range(len(lineup)):
        seated = [*lineup[shift:], *lineup[:shift]]
        ducks = play_round(dealt, seated, rng).ducks
        results.append(ducks[-shift:] + ducks[:-shift])
    return results


def play_round(round_: Round, seated: Sequence[Entrant], rng: Random) -> Round:
    def move(round_: Round, seat: int, turn: Turn | None = None) -> int:
        return move_of(seated[seat], position_at(round_, seat, turn), rng.getrandbits(32))

    while round_.is_drafting:
        seat = draft.next_to_take(round_, first=0)
        round_ = draft.take(round_, seat, move(round_, seat))
    return play_out(round_, move)


def strength_of(
    entrant: Entrant, lineup: Sequence[Entrant], deals: Sequence[Sequence[Ducks]]
) -> Strength:
    seats = [seat for seat, seated in enumerate(lineup) if seated is entrant]

    def estimate(score: Callable[[Ducks, int], float]) -> Estimate:
        # The rounds of one deal are not independent, so each deal is one observation.
        means = [
            fmean(score(ducks, seat) for ducks in rounds for seat in seats) for rounds in deals
        ]
        return Estimate(fmean(means), stdev(means) / sqrt(len(means)))

    return Strength(estimate(lambda ducks, seat: ducks[seat]), estimate(_margin), estimate(_win))


def _margin(ducks: Ducks, seat: int) -> float:
    return ducks[seat] - (sum(ducks) - ducks[seat]) / (len(ducks) - 1)


def _win(ducks: Ducks, seat: int) -> float:
    """A shared win counts as its share."""
    return (ducks[seat] == min(ducks)) / ducks.count(min(ducks))
