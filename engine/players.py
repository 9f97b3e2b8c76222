"""Who can sit at a table. The engine knows a player only by a number."""

from typing import Annotated, TypeAlias

from engine.computer.position import Level

PlayerId: TypeAlias = Annotated[int, "player"]
"""Positive for a person. A computer player's is negative, and holds its level and its number.

The annotation is how /forget tells a stored id from any other number.
"""

# The game is at its best with four.
RIVALS_WHEN_ALONE = 3

_LEVELS = (Level.EASY, Level.NORMAL, Level.HARD)


def computer_player(level: Level, number: int) -> PlayerId:
    return -(10 * number + _LEVELS.index(level))


def is_person(player: PlayerId) -> bool:
    return player > 0


def level_of(player: PlayerId) -> Level | None:
    return None if is_person(player) else _LEVELS[-player % 10]


def number_of(computer: PlayerId) -> int:
    return -computer // 10
