from itertools import accumulate, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.table.events import Standing, Tally
from handlers.records.ratings import with_game
from handlers.stored.stats import Skill, Stats


def assert_in_order(ties, skill=None):
    """`ties` says of each player after the first whether they share the place before."""
    places = [*accumulate(enumerate(ties, 2), lambda last, n: last if n[1] else n[0], initial=1)]
    standings = [Standing(player, place, 0, Tally()) for player, place in enumerate(places, 1)]
    after = with_game({standing.player: Stats(skill=skill) for standing in standings}, standings)
    ratings = [stats.skill.rating for stats in after.values()]
    for tied, better, worse in zip(ties, ratings, ratings[1:], strict=False):
        assert better == worse if tied else better > worse, (places, ratings)


@pytest.mark.parametrize("players", range(2, 11))
def test_between_newcomers_a_better_place_gives_a_better_rating_whatever_the_ties(players):
    for ties in product((False, True), repeat=players - 1):
        assert_in_order(ties)


@settings(max_examples=200)
@given(st.lists(st.booleans(), min_size=1, max_size=9), st.floats(0, 60), st.floats(1, 8.4))
def test_so_it_does_between_any_equals(ties, mean, doubt):
    assert_in_order(ties, Skill(mean, doubt))
