"""A computer player's move, at any level."""

import logging

from engine.computer.draft import draft_move
from engine.computer.plain import easy_move, normal_move
from engine.computer.position import Level, Position

log = logging.getLogger(__name__)


def choose(position: Position, level: Level, seed: int) -> int:
    """The card to play or to draft, or the row (from 0) to take when `position.played` is set."""
    if position.is_drafting:
        return draft_move(position, level, seed)
    if position.played is None and len(position.hand) == 1:
        return position.hand[0]
    match level:
        case Level.EASY:
            return easy_move(position, seed)
        case Level.NORMAL:
            return normal_move(position)
        case Level.HARD:
            return hard_ranking(position, seed)[0][0]


def hard_ranking(position: Position, seed: int) -> list[tuple[int, float]]:
    """Hard's likeliest moves with their costs, best first.

    It is just normal's move if the search fails, or under rules that no search knows.
    """
    try:
        # Imported here, so that a plain pick never waits for NumPy.
        from engine.computer.hard import SEARCHES

        if search := SEARCHES.get(position.sides):
            return sorted(search(position, seed), key=lambda weighed: weighed[1])
    except Exception as error:
        # The message or the traceback could show a hand.
        log.error("The search failed with %s; playing as normal", type(error).__name__)
    return [(normal_move(position), 0.0)]
