"""The move to advise, with the facts behind it.

Hard's search names the moves that are worth a look. It prepares for any table, so where its move
looks costly, the playouts against the rivals who are seated have the last word.
"""

import logging
from typing import TYPE_CHECKING, NamedTuple

from engine.cards import Card
from engine.computer.odds import heading_for
from engine.computer.players import hard_ranking
from engine.computer.position import Position
from engine.computer.reasons import Reason, awkward_to_keep, better_row, ducks_at_once, no_way_out
from engine.computer.risk import Risk, risk_of

if TYPE_CHECKING:
    from engine.computer.hard.playouts import Outlook

log = logging.getLogger(__name__)

# In ducks: a move this near is as good, and one this much worse is a mistake.
CLOSE, REAL_MISTAKE = 0.25, 1.5
# A card that costs this many more ducks later is worth shedding.
DEARER = 1
# A card at this risk needs a second look and a reason. One with this much more is the riskier.
DOUBTFUL, RISKIER = 0.3, 0.1
SHORTLIST = 4
# With so few left, playouts hold little luck and judge better than the network.
LAST_CARDS = 3


class Hint(NamedTuple):
    move: int
    """The card to play, or the row (from 0) to take."""
    risk: Risk | None
    """None for a row."""
    row: int | None = None
    """Where the card would go if placed now, or None if it fits nowhere."""
    reasons: tuple[Reason, ...] = ()
    as_good: tuple[int, ...] = ()
    """The other moves that are nearly as good, best first."""
    ranking: tuple[int, ...] = ()
    """The moves that hard's search weighed, best first."""
    plays_to_win: bool = False
    """Whether the moves were ranked by the chance of winning the game, and not by ducks."""


def hint(position: Position, seed: int) -> Hint:
    costs = dict(hard_ranking(position, seed))
    first, *others = list(costs)[:SHORTLIST]
    # A search that has failed leaves one move, which was not ranked at all.
    plays_to_win = bool(others) and _plays_to_win(position)
    close = [other for other in others if costs[other] - costs[first] < CLOSE]

    outlooks = {}
    if others and _is_doubtful(first, close, position, seed):
        outlooks = _outlooks([first, *others], position, seed)
    better = [m for m in outlooks if _is_far_better(outlooks[m], outlooks[first], plays_to_win)]
    move = min(better, key=lambda other: outlooks[other].cost, default=first)
    risk = risk_of(move, position, seed) if position.played is None else None

    def is_as_good(other: int) -> bool:
        if outlooks:
            return move == first and outlooks[other].ducks < outlooks[move].ducks + REAL_MISTAKE
        return not risk or risk_of(other, position, seed).chance < risk.chance + RISKIER

    row, reasons = None, tuple[Reason, ...]()
    if risk is None:
        cheapest = min((move, *costs), key=lambda other: ducks_at_once(other, position))
        reasons = tuple(better_row(move, cheapest, position))
    else:
        row = heading_for(move, position)
        if outlooks and risk.chance >= DOUBTFUL:
            reasons = _reasons_to_risk(move, outlooks, position)
    as_good = tuple(filter(is_as_good, close))
    return Hint(move, risk, row, reasons, as_good, tuple(costs), plays_to_win)


def reasons_to_shed(
    card: Card, other: Card, position: Position, played: "Outlook", kept: "Outlook"
) -> tuple[Reason, ...]:
    """Why to play the card now, when it would be kept by playing the other."""
    now, later = played.by_card[card], kept.by_card[card]
    if heading_for(card, position) is None and (not now or later <= ducks_at_once(card, position)):
        return ()  # The rivals' cards will make it a place, or the row is no bargain.
    return tuple(awkward_to_keep(card, other, position)) if later >= now + DEARER else ()


def _reasons_to_risk(
    card: Card, outlooks: dict[Card, "Outlook"], position: Position
) -> tuple[Reason, ...]:
    other = min(outlooks.keys() - {card}, key=lambda each: (outlooks[each].cost, each))
    return tuple(no_way_out(card, position)) or reasons_to_shed(
        card, other, position, outlooks[card], outlooks[other]
    )


def _is_doubtful(first: int, close: list[int], position: Position, seed: int) -> bool:
    """Whether a card is at risk or among the last, or a row to be named is not the cheapest."""
    if position.played is None:
        return len(position.hand) <= LAST_CARDS or risk_of(first, position, seed).chance >= DOUBTFUL
    least = ducks_at_once(position.placing.default_row(position.played, position.rows), position)
    return any(ducks_at_once(row, position) > least for row in (first, *close))


def _is_far_better(one: "Outlook", other: "Outlook", plays_to_win: bool) -> bool:
    if min(other.ducks - one.ducks, other.cost - one.cost) < REAL_MISTAKE:
        return False
    if one.winning is None or other.winning is None:
        return not plays_to_win
    return one.winning >= other.winning


def _outlooks(moves: list[int], position: Position, seed: int) -> dict[int, "Outlook"]:
    try:
        # Imported here, so that a plain pick never waits for NumPy.
        from engine.computer.hard.playouts import playouts_of

        return dict(zip(moves, playouts_of(position, seed).outlooks(moves), strict=True))
    except Exception as error:
        # The message or the traceback could show a hand.
        log.error("The playouts failed with %s; leaving a reason out", type(error).__name__)
        return {}


def _plays_to_win(position: Position) -> bool:
    from engine.computer.hard.win_chance import plays_to_win

    return plays_to_win(position)
