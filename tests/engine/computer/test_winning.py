import numpy as np
import pytest
from msgspec.structs import replace

from engine.computer.hard.win_chance import chance_of_winning, end_is_near
from engine.computer.players import choose
from engine.computer.position import Level, Stakes
from tests.engine.computer.positions import position


def chance(mine, *rivals, turns_left=0, limit=66, **ending):
    totals = np.array([mine, *rivals], float)
    return chance_of_winning(totals, turns_left, Stakes(mine, rivals, limit, **ending))


def test_a_finished_game_is_judged_by_its_rules():
    assert chance(65, 66, 70) == pytest.approx(1, abs=0.01)
    assert chance(66, 65, 90) == pytest.approx(0, abs=0.01)
    assert chance(70, 75, 80) == pytest.approx(1, abs=0.01)
    assert chance(30, 30, 50, limit=None, last_round=True) == pytest.approx(0.5)


def test_a_lead_wins_a_classic_game_that_an_elimination_game_would_continue():
    assert chance(40, 42, 70, knockout=False) == pytest.approx(1, abs=0.01)
    assert 0.5 < chance(40, 42, 70) < 0.6


def test_a_lead_is_worth_less_with_more_turns_to_play():
    early, late = (chance(20, 25, turns_left=turns, limit=None) for turns in (9, 1))
    assert 0.5 < early < late < 1


def test_the_end_is_near_in_a_last_round_or_within_reach_of_the_limit():
    assert end_is_near(Stakes(0, (50,), limit=66))
    assert end_is_near(Stakes(0, (0,), limit=None, last_round=True))
    assert not end_is_near(Stakes(20, (20,), limit=66))
    assert not end_is_near(Stakes(90, (90,), limit=None))


def test_hard_gives_up_a_better_margin_to_stay_in_the_game():
    at = position("22 33 44 55 66 | 71 72 | 83 | 91 92 93", "", players=2, revealed="1 73")
    assert choose(at, Level.HARD, seed=0) == 1
    # The 71 and 72 would cost the rival 27 ducks, but their 2 would put the chooser out.
    on_the_brink = replace(at, stakes=Stakes(64, (30,), limit=66))
    assert choose(on_the_brink, Level.HARD, seed=0) == 2
