from math import exp
from random import Random
from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.hints import Band, Quote, quotes_of_a_round, summary, verdict
from engine.computer.hard import correction, playouts
from engine.computer.hard.fast_tables import live_cards
from engine.computer.hard.playouts import Playouts
from engine.computer.hint import hint
from engine.computer.position import Level
from engine.computer.risk import risk_of
from engine.rules import Rules, Sides
from tests.engine.computer.positions import position
from training import risks

EASY, NORMAL, HARD = Level
# The 24 is the sixth card if the rival plays the 21, and not if they play the 1.
DUEL = position("2 3 4 5 | 6 7 8 | 9 10 11 | 17 18 19 20", "23 24", players=2, unseen="1 21")


@pytest.mark.parametrize(
    ("rivals", "risk"), [((), 0.99), ((NORMAL,), 0.99), ((EASY,), pytest.approx(0.8, abs=0.04))]
)
def test_a_hints_risk_is_for_the_rival_who_is_seated(rivals, risk):
    assert hint(replace(DUEL, rivals=rivals), seed=0).risk.chance == risk


def test_each_rival_at_a_mixed_table_plays_at_their_own_level():
    # Only the 29 makes the 30 a sixth card. Normal plays it, and easy as often as the other card.
    at = position("1 | 2 | 3 | 25 26 27 28", "30 31", players=3, unseen="29 32 33 34")

    def share(*rivals):
        return Playouts(replace(at, rivals=rivals), seed=0).share(30)

    assert share(EASY, EASY) == pytest.approx(0.5, abs=0.05)
    mixed = fmean([share(EASY, EASY), share(NORMAL, NORMAL)])
    assert abs(mixed - 0.5) > 0.08
    assert [share(EASY, NORMAL), share(NORMAL, EASY)] == pytest.approx([mixed] * 2, abs=0.05)


@pytest.mark.parametrize("level", [NORMAL, HARD])
def test_hints_come_true_against_a_rival_whose_hand_is_known(level):
    rounds = [quotes_of_a_round(level, 2, Random(seed), Rules()) for seed in range(6)]
    assert fmean(abs(took - risk) for quotes in rounds for risk, took in quotes) < 0.1


def test_high_risks_allow_for_the_cards_that_rivals_have_kept_back():
    rng = Random(0)
    rounds = [risks.cases_of_a_round(NORMAL, 4, rng, Rules(advanced=False)) for _ in range(30)]
    cases = [case for cases in rounds for case in cases if case.share > 0.4]
    happened = fmean(case.took_a_row for case in cases)
    assert fmean(case.share for case in cases) > happened + 0.1
    quoted = fmean(risk_of(case.card, case.position, seed=0).chance for case in cases)
    assert quoted == pytest.approx(happened, abs=0.06)


def test_with_both_sides_too_high_risks_allow_for_the_cards_kept_back():
    rng, rules = Random(0), Rules(advanced=False, sides=Sides.BOTH)
    rounds = [risks.cases_of_a_round(NORMAL, 4, rng, rules) for _ in range(15)]
    cases = [case for cases in rounds for case in cases if case.share > 0.4]
    happened, share = fmean(case.took_a_row for case in cases), fmean(case.share for case in cases)
    quoted = fmean(risk_of(case.card, case.position, seed=0).chance for case in cases)
    assert quoted < share - 0.02 and quoted == pytest.approx(happened, abs=0.06)


def test_with_both_sides_hard_is_not_taken_for_normal():
    # The rival holds the 1 and the 21, and only the 21 makes the 24 the sixth card. Both are safe,
    # so normal plays the lower. Of the four cards in play they stand at 0 and at 1/2.
    rows = "2 3 4 | 6 7 8 | 9 10 11 | 17 18 19 20"
    at = replace(position(rows, "12 24", players=2, unseen="1 21"), sides=Sides.BOTH)
    odds = exp(playouts.HARD_LIKES_HIGH / 2 - playouts.HARD_LIKES_OUTER / 2)
    assert Playouts(at.against([NORMAL]), seed=0).share(24) == 0
    _, choice = playouts._with_any_sides(
        at.against([HARD]), live_cards(at), np.random.default_rng(0)
    )
    assert choice.mean() == pytest.approx(odds / (1 + odds), abs=0.05)


def test_a_tie_that_leaves_its_player_a_choice_is_not_certain():
    # The 14 is 4 from the 10 and from the 18, and only one of those rows is full.
    at = replace(
        position("1 2 3 4 10 | 18 | 19 20 | 21 22", "14 23", players=2, unseen="15 16"),
        sides=Sides.BOTH,
    )
    assert not risk_of(14, at, seed=0).certain


def test_a_person_is_not_foreseen_as_normal_is_though_their_hand_can_be_counted():
    # Half of the time they play the 21 as normal does, and otherwise four times in five as easy.
    chances = [risk_of(24, DUEL.against([None]), seed).chance for seed in range(10)]
    assert fmean(chances) == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("level", [EASY, NORMAL])
def test_nothing_is_corrected_before_the_first_pick(level):
    at = position("10 | 40 | 60 | 80", "5 15 25 35 45 55 65 75 85 95")
    assert correction.corrected(0.3, 5, replace(at, rivals=(level,) * 3)) == pytest.approx(0.3)


def test_the_fit_finds_a_bias_and_has_the_committed_shape():
    at = position("9 12 21 | 19 24 | 33 42 50 57 | 69 72 81", "7 15 23 30 55 61 90 100")
    weights = risks.fit([risks.Case(at, 7, 0.8, n % 2 == 0) for n in range(4000)], NORMAL)
    shift = weights @ correction.terms(0.8, 7, at, NORMAL)
    assert correction.log_odds(0.8) + shift == pytest.approx(0, abs=0.1)
    for path in risks.WEIGHTS.values():
        with np.load(path) as stored:
            assert [stored[level].shape for level in Level] == [weights.shape] * 3


def test_failed_playouts_log_no_cards(monkeypatch, caplog):
    def fail(playouts, card):
        raise MemoryError(card)

    monkeypatch.setattr(Playouts, "share", fail)
    assert risk_of(24, DUEL, seed=0).chance == 0.5
    (record,) = caplog.records
    assert record.getMessage() == "The playouts failed with MemoryError; counting cards instead"


def test_the_benchmark_sums_up_a_band_by_rounds():
    rounds = [[Quote(0.4, True), Quote(0.4, True), Quote(0.1, True)], [Quote(0.4, False)] * 2, []]
    assert summary("to 40%", rounds) == pytest.approx((4, 0.4, 0.5, 0.5))
    assert summary("to 10%", rounds) is None
    assert summary("to 40%", [[Quote(0.2, False)]] * 4).error == pytest.approx(
        (0.2 * 0.8 / 4) ** 0.5
    )
    assert [verdict(Band(99, 0.2, took, 0.02)) for took in (0.21, 0.25, 0.13, 0.11)] == [
        "met",
        "met, but too few to be sure",
        "met only within its error",
        "**missed**",
    ]
