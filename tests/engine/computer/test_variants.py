"""Computer players under the variants."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.thinking import VARIANTS, positions
from cli.arena.entrants import Entrant
from cli.arena.match import play_round
from engine.computer import hard
from engine.computer.hard import whole_rounds
from engine.computer.hint import hint
from engine.computer.odds import chance_given_hands
from engine.computer.plain import normal_move
from engine.computer.players import choose
from engine.computer.position import Level, position_at
from engine.computer.risk import risk_of
from engine.round import deal, play_turn, with_choices
from engine.rules import Rules, Sides
from tests.engine.computer.positions import position


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_level_finishes_a_round_and_a_hint_names_a_card_held(variant):
    rng = Random(1)
    assert play_round(deal(3, rng, VARIANTS[variant]), list(map(Entrant, Level)), rng).is_over
    for at in positions(4, VARIANTS[variant])[::25]:
        advice = hint(at, seed=1)
        assert {advice.move, *advice.as_good} <= set(at.hand)


@pytest.mark.parametrize("sides", Sides)
def test_the_playouts_play_a_round_as_normal_does(sides, monkeypatch):
    """With open hands and no slips they hold no luck, so the ducks must be the very same."""
    monkeypatch.setattr(whole_rounds, "EFFORT", 0)
    agreeing = 0
    for seed in range(20):
        dealt = round_ = deal(4, Random(seed), Rules(sides=sides))
        while not round_.is_over:
            cards = tuple(normal_move(position_at(round_, seat)) for seat in range(4))

            def cheapest(seat, turn, round_=round_):
                return choose(position_at(round_, seat, turn), Level.EASY, 0)

            round_, _ = play_turn(round_, with_choices(round_, cards, cheapest))
        at = replace(position_at(dealt, 0), hands=dealt.hands[1:])
        ducks = whole_rounds.play_out(
            at, [whole_rounds.Start(at.rows)], 0, whole_rounds.Slips()
        ).ducks
        agreeing += tuple(ducks[:, 0, 0]) == round_.ducks
    # In the plain game they do not prefer the shorter of two rows with equal ducks.
    assert agreeing >= (20 if sides is Sides.BOTH else 15)


def test_normal_uses_what_a_draft_made_public():
    """Two cards can fill the row before the 9, but not if one rival holds them both."""
    at = position("1 2 3 | 16 17 18 | 30 | 33", "9 28", players=3, unseen="4 5 24 25")
    split, together = (replace(at, hands=h) for h in (((4, 24), (5, 25)), ((4, 5), (24, 25))))
    assert chance_given_hands(3, [4, 5], split.hands) == 0.25
    assert (
        risk_of(9, together, 0).chance == 0.01
        and chance_given_hands(3, [4, 5], together.hands) == 0
    )
    drafted = positions(4, VARIANTS["draft"])
    assert any(normal_move(each) != normal_move(replace(each, hands=())) for each in drafted)


def test_hard_plays_as_normal_under_rules_that_it_has_no_search_for(monkeypatch):
    monkeypatch.delitem(hard.SEARCHES, Sides.BOTH)
    for at in positions(4, VARIANTS["both sides"])[:9]:
        assert choose(at, Level.HARD, 0) == normal_move(at)
