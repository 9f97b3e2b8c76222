"""Plays the rest of a round many times at once, with all but easy picking as normal does.

It needs no training, so it is hard's search where the network does not know the rules. It also
says what a move is worth in ducks, for a hint and for a review.

The last axis of every array counts tables: all the deals for one start, then for the next.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.cards import Card
from engine.computer.hard.fast_rules import Ints
from engine.computer.hard.fast_tables import Tables, deal_hands, live_cards, normal_costs
from engine.computer.hard.features import Floats
from engine.computer.hard.network import cost_of
from engine.computer.plain import CARELESS_TURNS, after_choosing
from engine.computer.position import Level, Position
from engine.rows import Rows

# Tables times cards in play: what one core plays out in about 60 ms.
EFFORT = 130_000
FEWEST_DEALS = 60


class Slips(NamedTuple):
    """How often each is taken to play any card at all. Easy has a rate of its own."""

    own: float = 0
    rivals: float = 0


# So that no plan rests on foreseeing the rivals exactly.
USUAL_SLIPS = Slips(rivals=0.1)


class Start(NamedTuple):
    rows: Rows
    card: Card | None = None
    """The asker's first, if it is fixed."""


class FirstTurn(NamedTuple):
    """The deals to play out, and how each begins."""

    hands: Ints
    """By seat, card and deal."""
    cards: Ints
    """By seat and table, as is `chosen`."""
    chosen: Ints


class Outcomes(NamedTuple):
    """The last two axes count the starts and the deals."""

    ducks: Ints
    """By seat, with the asker first."""
    by_card: Ints
    """The ducks that each card of the asker's hand takes, whenever it is played."""


def search(position: Position, seed: int) -> list[tuple[int, float]]:
    """Each card to play, or each row (from 0) to choose, with its cost."""
    position = replace(position, rivals=())
    if position.played is None:
        moves = position.hand
        starts = [Start(position.rows, card) for card in moves]
        ducks = play_out(position, starts, seed).ducks.mean(axis=-1)
    else:
        moves = position.placing.choices(position.played, position.rows)
        ducks = ducks_after_rows(position, moves, seed, USUAL_SLIPS)
    return list(zip(moves, cost_of(ducks).tolist(), strict=True))


def ducks_after_rows(position: Position, rows: Sequence[int], seed: int, slips: Slips) -> Floats:
    """The mean ducks from this choice on, by seat and row. Rivals share this turn's evenly."""
    after = [after_choosing(row, position) for row in rows]
    starts = [Start(left) for left, _ in after]
    ducks: Floats = play_out(position, starts, seed, slips).ducks.mean(axis=-1)
    ducks[0] += [now[0] for _, now in after]
    ducks[1:] += [sum(now[1:]) / (position.players - 1) for _, now in after]
    return ducks


def play_out(
    position: Position,
    starts: Sequence[Start],
    seed: int,
    slips: Slips = USUAL_SLIPS,
    first: FirstTurn | None = None,
) -> Outcomes:
    """Every start meets the same deals and slips, so luck cancels between them."""
    rng, count, live = np.random.default_rng([abs(seed), 2]), len(starts), live_cards(position)
    deals = max(FEWEST_DEALS, EFFORT // (count * max(len(live), 30)))
    dealt = first.hands if first else deal_hands(position, live, deals, rng)
    hands, deals = np.tile(dealt, count), dealt.shape[-1]
    tables = Tables([start.rows for start in starts], deals, position.sides)
    each, alive = np.arange(count * deals), np.ones((len(live), count * deals), bool)
    taken, own = np.zeros(hands.shape[::2], np.int16), np.zeros(alive.shape, np.int16)
    is_easy = np.array([False, *(level is Level.EASY for level in position.rival_levels)])
    slip_rates = np.where(is_easy, CARELESS_TURNS, slips.rivals)
    slip_rates[0] = slips.own
    for size in range(len(position.hand), 0, -1):
        is_first, chosen = size == len(position.hand), None
        if is_first and first:
            choice, chosen = (live[hands] == first.cards[:, None]).argmax(axis=1), first.chosen
        else:
            costs = normal_costs(tables, live, alive, hands)
            for seat in np.flatnonzero(is_easy):
                luck = np.tile(rng.random((size, deals)), count)
                costs[seat] = tables.ducks_at_once(live[hands[seat]]) + luck
            slipped = rng.random((position.players, deals)) < slip_rates[:, None]
            any_card = np.tile(rng.integers(size, size=slipped.shape), count)
            choice = np.where(np.tile(slipped, count), any_card, costs.argmin(axis=1))
        if is_first and starts[0].card is not None:
            choice[0] = np.repeat([sorted(position.hand).index(s.card or 0) for s in starts], deals)
        played = np.take_along_axis(hands, choice[:, None], axis=1)[:, 0]
        hands = np.where(
            np.arange(size - 1)[:, None] < choice[:, None], hands[:, :-1], hands[:, 1:]
        )
        alive[played, each] = False
        ducks = tables.play_turn(live[played], chosen)
        taken += ducks
        own[played[0], each] = ducks[0]
    by_card = own[np.searchsorted(live, position.hand)]
    return Outcomes(*(ducks.reshape(len(ducks), count, deals) for ducks in (taken, by_card)))
