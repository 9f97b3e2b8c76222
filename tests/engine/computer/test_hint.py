import pytest

from engine.computer.hard import SEARCHES
from engine.computer.hint import hint
from engine.computer.players import choose
from engine.computer.position import Level
from engine.computer.risk import Risk
from engine.rules import Sides
from tests.engine.computer.positions import position, positions_of_a_round

ROWS = "9 12 21 | 19 24 | 33 42 50 57 64 | 69 72 81"


def test_a_hint_starts_from_the_hard_players_move():
    for at in positions_of_a_round(3, seed=2, advanced=True):
        assert hint(at, seed=5).ranking[0] == choose(at, Level.HARD, seed=5)


def test_a_card_that_cannot_take_a_row():
    assert hint(position(ROWS, "23"), seed=0)[:3] == (23, Risk(0, certain=True), 0)


def test_a_card_that_must_take_a_row():
    assert hint(position(ROWS, "1"), seed=0)[:3] == (1, Risk(1, certain=True), None)


def test_a_risk_too_small_for_the_playouts_is_not_called_certain():
    # Only 25, 26 and 27 together would fill the row.
    advice = hint(position(ROWS, "28"), seed=0)
    assert (advice.risk.certain, advice.row) == (False, 1)
    assert 0.01 <= advice.risk.chance < 0.02


@pytest.mark.parametrize("search_works", [True, False])
def test_the_risk_is_the_chance_of_taking_a_row(search_works, monkeypatch):
    if not search_works:
        monkeypatch.setitem(SEARCHES, Sides.ONE, lambda position, seed: 1 / 0)
    # The card is too low unless the one rival holds a lower one, as 50 of the 99 unseen are.
    advice = hint(position("101 | 102 | 103 | 104", "51", players=2), seed=0)
    assert (advice.risk.certain, advice.row) == (False, None)
    assert advice.risk.chance == pytest.approx(49 / 99, abs=0.06)
