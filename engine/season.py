"""A season's points. A game gives each person the percentage of the others that they beat.

So first gets 100 and last 0 at a table of any size, and the average is 50. A tie is half a win.
"""

from collections.abc import Sequence
from fractions import Fraction


def points_for(place: int, places: Sequence[int]) -> Fraction:
    """`places` are those of everyone who counts, the player included."""
    halves = 2 * sum(other > place for other in places) + places.count(place) - 1
    return Fraction(50 * halves, len(places) - 1)
