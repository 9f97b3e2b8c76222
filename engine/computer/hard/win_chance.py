"""A rough chance of winning the game, which near its end matters more than the ducks.

Each total is blurred by the luck still to come. So a leader shuns risk, and a player who is
behind, or about to go out, seeks it.
"""

import numpy as np

from engine.computer.hard.features import Floats
from engine.computer.position import Position, Stakes
from engine.rules import Sides

# Few rounds cost a player more ducks than this.
LONG_ROUND = 30
DUCKS_PER_ROUND = 11
# The standard deviation of one player's ducks, which grows with the root of the turns played.
LUCK_PER_TURN = 2.4
_LOGISTIC_SCALE, _GUMBEL_SCALE = 0.55, 0.78  # For a standard deviation of 1.


def plays_to_win(position: Position) -> bool:
    """Whether hard ranks its moves by this chance. Only the search of one side can."""
    stakes = position.stakes
    return position.sides is Sides.ONE and stakes is not None and end_is_near(stakes)


def end_is_near(stakes: Stakes) -> bool:
    if not stakes.rivals:
        return False
    if stakes.limit is None:
        return stakes.last_round
    return max(stakes.mine, *stakes.rivals) + LONG_ROUND >= stakes.limit


def chance_of_winning(totals: Floats, turns_left: int, stakes: Stakes) -> Floats:
    """The first player's chance, given every contender's expected total at the round's end."""
    fewest_now = _chance_of_fewest(totals, _luck(turns_left))
    if stakes.limit is None:
        return fewest_now

    excess = (totals - stakes.limit + 0.5) / (_LOGISTIC_SCALE * _luck(turns_left))
    under = (1 - np.tanh(excess / 2)) / 2
    # An elimination game lasts until the runner-up is out, a classic one until anybody is.
    decider = np.sort(totals, axis=0)[1 if stakes.knockout else -1]
    later_turns = 10 * np.maximum((stakes.limit - decider) / DUCKS_PER_ROUND + 0.5, 1)
    later_luck = _luck(turns_left + later_turns)
    if stakes.knockout:
        rivals_out = (1 - under[1:]).prod(axis=0)
        outlasts = _chance_of_fewest(totals, later_luck, rivals_in=under[1:])
        chance: Floats = under[0] * outlasts + (1 - under[0]) * rivals_out * fewest_now
    else:
        goes_on = under.prod(axis=0)
        chance = goes_on * _chance_of_fewest(totals, later_luck) + (1 - goes_on) * fewest_now
    return chance


def _luck(turns: Floats | int) -> Floats:
    # Never quite 0, so that a tie counts as half a win.
    luck: Floats = LUCK_PER_TURN * np.sqrt(turns + 0.001)
    return luck


def _chance_of_fewest(totals: Floats, luck: Floats, rivals_in: Floats | int = 1) -> Floats:
    deficits = (totals[0] - totals[1:]) / (_GUMBEL_SCALE * luck)
    odds_against = np.exp(np.minimum(deficits, 30)) * rivals_in
    chance: Floats = 1 / (1 + odds_against.sum(axis=0))
    return chance
