"""A card's risk, its expected ducks and the hint all come from the same rivals."""

import pytest
from msgspec.structs import replace

from benchmarks.thinking import VARIANTS, positions
from engine.computer.hard.playouts import Playouts
from engine.computer.hint import hint
from engine.computer.plain import normal_move
from engine.computer.position import Level
from tests.engine.computer.positions import position

NORMALS = (Level.NORMAL,) * 3


def ducks_against_normal(card, at):
    """After a draft, normal's picks are known, and so is what the card takes in this turn."""
    hands, rows = (*at.hands, at.hand), at.rows
    picks = [
        normal_move(replace(at, hand=hand, hands=hands[:n] + hands[n + 1 :]))
        for n, hand in enumerate(at.hands)
    ]
    waiting = sorted((*picks, card))
    while (other := waiting[0]) != card:
        asked = replace(at, rows=rows, revealed=tuple(waiting), played=other)
        row = normal_move(asked) if at.placing.choices(other, rows) else None
        rows, _ = at.placing.place(waiting.pop(0), rows, row)
    return at.placing.place(card, rows)[1].ducks


@pytest.mark.parametrize("variant", ["draft", "both sides, draft"])
def test_after_a_draft_risk_and_ducks_are_those_of_the_real_rivals(variant):
    for at in positions(4, VARIANTS[variant])[3:60:5]:
        playouts = Playouts(at.against(NORMALS), seed=0)
        for card, outlook in zip(at.hand, playouts.outlooks(at.hand), strict=True):
            ducks = ducks_against_normal(card, at)
            assert (playouts.risk(card), outlook.by_card[card]) == (ducks > 0, ducks)


def test_expected_ducks_follow_the_corrected_risk():
    # Unless a rival plays a lower card, the 9 takes the cheapest row, which has 3 ducks.
    at = position("40 | 41 44 | 55 66 | 77 88", "9 50")
    at = replace(at, gone=tuple(range(10, 39)))
    playouts = Playouts(at, seed=0)
    assert abs(playouts.risk(9) - playouts.share(9)) > 0.03
    assert playouts.outlooks([9])[0].by_card[9] == pytest.approx(playouts.risk(9) * 3)


def test_a_hint_leaves_hards_card_where_the_seated_rivals_would_punish_it():
    saved = []
    for at in positions(4, VARIANTS["draft"])[:36]:
        advice = hint(replace(at, stakes=None).against(NORMALS), seed=0)
        if advice.move != (first := advice.ranking[0]):
            saved.append(ducks_against_normal(first, at) - ducks_against_normal(advice.move, at))
    assert saved and sum(saved) > 0
