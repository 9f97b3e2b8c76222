"""What hints and reviews say, beside values worked out by hand."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.reasons import whole_review
from cli.arena.entrants import Entrant
from cli.arena.match import play_round
from engine.computer.hard.playouts import Playouts
from engine.computer.hint import hint
from engine.computer.position import Level, Stakes
from engine.computer.reasons import CrowdedRow, Extreme, awkward_to_keep, danger_to
from engine.computer.review import (
    Decision,
    Luck,
    Mistake,
    OwnRound,
    decisions,
    judge,
    review,
    second_opinion,
)
from engine.round import Turn, deal, lay_out, play_turn
from engine.rules import Rules, Sides
from handlers.messages.coach import hint_text, opinion_text
from handlers.messages.review import answer
from handlers.messages.speech.voice import Voice, plain
from tests.engine.computer.positions import position

VOICE = Voice("SixTakesBot")
NORMALS = (Level.NORMAL,) * 3
TO_WIN = "This goes by your chance of winning, not by ducks alone."


def advice_on(at):
    return hint_text(VOICE, hint(at, at.seed), at)


def verdict_on(at, move, taken):
    mistake = judge(Decision(9, at, move, taken, taken, (move,)), hint(at, at.seed))
    return plain(answer(VOICE, mistake.decision, mistake)).split("\n")


def round_by(first, seed):
    rng = Random(seed)
    return play_round(deal(4, rng, Rules()), [first, *[Entrant.NORMAL] * 3], rng)


def test_a_risk_that_cost_nothing_is_called_luck_and_no_saving():
    # Normal plays its 21, and the 24 is then the sixth card: 1 + 1 + 1 + 3 + 1 ducks.
    # The 12 is safe, and leaves the 24 to follow the 22 into the row that it has emptied.
    at = position("1 | 2 | 9 10 11 | 17 18 19 20", "12 24", players=2, unseen="21 22")
    assert verdict_on(at, 24, taken=0) == [
        "Better was 12. The 12 cannot take a row. The 24 is sure to take a row. Rivals can fill "
        "row 4 before the 24. Free places: 1. Cards that could get there first: 2.",
        "Expected by the round's end: about 7 ducks with your move, and about 0 ducks with the "
        "better one.",
        "The picks were 24. Your 24 went to row 1. From this turn to the end, you took: 0 ducks. "
        "That total was good luck.",
        "Next time: count the free places, and the cards that can get there first.",
    ]


def test_a_card_in_mind_is_judged_against_the_best():
    at = position("1 | 2 | 9 10 11 | 17 18 19 20", "12 24", players=2, unseen="21 22")

    def opinion(card):
        return opinion_text(VOICE, at, second_opinion(at, card))

    assert opinion(12) == "That is my choice too. Try 12. It cannot take a row this turn."
    assert opinion(24).startswith("Better is 12.\nThe 12 cannot take a row. The 24 is sure to")
    assert "about 7 ducks with your move, and about 0 ducks" in opinion(24)


@pytest.mark.parametrize(
    ("expected", "if_better", "later_loss", "taken", "luck"),
    [
        (3, 0, 0, 2, Luck.GOOD),  # Less than the 3 that the mistake should have cost.
        (3, 0, 0, 3, None),
        (12, 10, 0, 8, Luck.GOOD),
        (12, 10, 0, 16, Luck.BAD),
        (12, 10, 5, 16, Luck.NONE),  # A later mistake explains it.
    ],
)
def test_luck_is_what_the_moves_do_not_explain(expected, if_better, later_loss, taken, luck):
    decision = Decision(1, None, 1, 0, taken)
    assert Mistake(decision, 2, expected, if_better, (), later_loss=later_loss).luck is luck


def test_a_cheaper_take_is_given_as_the_reason():
    rows = "1 4 7 | 2 8 9 10 11 | 3 15 18 28 30 | 5 33 44"
    at = replace(position(rows, "6 20", unseen="21 22 23 24 25 26"), sides=Sides.BOTH)
    # The 6 lies inside every row and takes 1, 4, 7. The 20 is the sixth of 2, 8, 9, 10, 11.
    why, *_, lesson = verdict_on(at, 20, taken=11)
    assert why == (
        "Better was 6. If placed first, the 6 would take fewer ducks than the 20: 3 against 11."
    )
    assert lesson == "Next time: if you must take a row, count what each card would cost."


def test_where_no_reason_holds_none_is_given():
    at = position("1 | 2 | 9 10 11 | 17 18 19 20", "12 24", players=2, unseen="21 22")
    mistake = Mistake(Decision(9, at, 24, 7, 7), 12, 7, 0, reasons=())
    assert answer(VOICE, mistake.decision, mistake).startswith("Better was 12.\nExpected")


def test_a_row_is_not_said_to_be_fillable_unless_the_rivals_can_fill_it():
    at = position("1 2 3 | 16 17 18 | 30 | 33", "9 28", players=3, unseen="4 5 24 25")
    assert list(danger_to(9, at)) == [CrowdedRow(9, row=0, room=2, ahead=2)]
    assert not list(danger_to(9, replace(at, hands=((4, 5), (24, 25)))))
    # With both sides the 14 joins on the left, and the 15 then lies inside the row.
    at = position("1 | 16 17 18 | 30 | 33", "19 28", players=3, unseen="14 15 24 25")
    assert not list(danger_to(19, replace(at, sides=Sides.BOTH)))


def played(opening, *turns):
    hands = list(zip(*(turn.cards for turn in turns), strict=True))
    round_ = lay_out(opening, hands, Rules(advanced=False))
    for turn in turns:
        round_, _ = play_turn(round_, turn)
    return round_


def ending_in_row(row):
    """The computer picked their cards. The last is too low for rows of 11, 4, 8 and 5 ducks."""
    turns = [Turn((22, 33), (), (0,)), Turn((41, 56), (), (0,)), Turn((1, 101), (row,))]
    return played((21, 40, 55, 99), *turns)


def test_going_out_by_a_row_of_11_where_4_was_offered_is_a_mistake():
    round_ = ending_in_row(0)
    found = review(OwnRound(1, round_, 0, (None,), Stakes(0, (58, 50), limit=66)))
    assert whole_review(found).split("\n") == [
        "Your round: 11 ducks",
        "",
        "1 of 1: Round 1, turn 3",
        "For your 1 you chose row 1 (11 ducks).",
        "Row 1: 21, 22, 33 (11 ducks)",
        "Row 2: 40, 41 (4 ducks)",
        "Row 3: 55, 56 (8 ducks)",
        "Row 4: 99 (5 ducks)",
        "Still to be placed: 101.",
        f"Better was row 2 (4 ducks). {TO_WIN} "
        "Row 1 brings you to the score limit, and row 2 does not.",
        "Expected by the round's end: about 11 ducks with your move, and about 4 ducks "
        "with the better one.",
        "The picks were 1, 101. Your 1 took row 1: 11 ducks. "
        "From this turn to the end, you took: 11 ducks.",
        "Next time: add the row's ducks to your total, and mind the limit.",
    ]


@pytest.mark.parametrize(("total", "mistakes"), [(61, 1), (40, 0)])
def test_one_duck_is_a_mistake_only_if_it_reaches_the_limit(total, mistakes):
    found = review(OwnRound(1, ending_in_row(3), 0, (None,), Stakes(0, (total, 50), limit=66)))
    assert len(found.mistakes) == mistakes


def test_the_row_that_an_absent_player_gets_is_not_judged():
    assert not list(decisions(OwnRound(1, ending_in_row(1), 0, (None,))))


def test_a_row_that_is_not_the_cheapest_comes_with_what_it_gains():
    # With the 81 gone the 88 is the sixth of 33, 42, 50, 57, 64: 5 + 1 + 3 + 1 + 1 ducks.
    at = position("9 12 21 | 19 24 | 33 42 50 57 | 69 72 81", "", revealed="7 25 64 88")
    assert advice_on(at) == (
        "Try row 4 (3 ducks), though it is not the cheapest. "
        "Your rivals take more ducks this turn after row 4 than after row 2: 11 against 0."
    )


def test_a_hint_that_plays_to_win_says_so_and_does_not_call_its_card_cheaper():
    # The 18 takes 7 ducks, and the 4 then takes the 18: 8 in all. The 4 takes 3 now, and the 18
    # its 7 later: 10 in all. So the 4 is the cheaper only as the rows stand.
    rows = "3 5 6 12 13 | 7 10 14 16 17 | 15 19 20 22 24 | 1 2 9"
    stakes = Stakes(0, (5,), limit=None, last_round=True)
    assert advice_on(position(rows, "4 18", players=2, unseen="8 11", stakes=stakes)) == (
        "Try 4. It will take a row. If placed first, each of your cards would take a row, "
        f"and none would cost less (3 ducks). {TO_WIN}"
    )


def test_a_hint_speaks_of_winning_only_where_that_ranked_it():
    # Row 2 hands the rival 5 + 5 + 5 + 7 + 5 ducks, but its own 2 would make 66.
    at = position("22 33 44 55 66 | 71 72 | 83 | 91 92 93", "", players=2, revealed="1 73")
    assert advice_on(replace(at, stakes=Stakes(4, (3,), limit=66))).endswith(": 27 against 0.")
    assert advice_on(replace(at, stakes=Stakes(64, (30,), limit=66))) == (
        f"Try row 3 (1 duck): no row costs less. {TO_WIN}"
    )


def test_a_review_judges_by_what_was_seen_and_skips_the_computers_picks():
    round_ = round_by(Entrant.RANDOM, seed=3)
    first, second, *_ = review(OwnRound(1, round_, 0, NORMALS)).mistakes
    number, _, card, _, taken_since, *_ = first.decision
    assert first.decision.turn <= second.decision.turn and min(first.loss, second.loss) >= 1.5
    assert card == round_.turns[number - 1].cards[0] != first.better
    assert (
        taken_since
        == round_.ducks[0] - played(round_.opening, *round_.turns[: number - 1]).ducks[0]
    )
    turns = [replace(t, stood_in=(0,)) if n == number else t for n, t in enumerate(round_.turns, 1)]
    again = review(OwnRound(1, replace(round_, turns=tuple(turns)), 0, NORMALS))
    assert again.moves == 8 and first.decision not in [each.decision for each in again.mistakes]


def test_hards_own_rounds_have_next_to_no_mistakes():
    reviews = [review(OwnRound(1, round_by(Entrant.HARD, seed), 0, NORMALS)) for seed in range(3)]
    assert sum(len(each.mistakes) for each in reviews) <= 1


def test_a_card_that_the_rivals_must_make_a_place_for_is_not_said_to_take_the_cheapest_row():
    rows = "31 32 33 34 35 | 10 12 14 15 37 | 13 24 25 30 | 19 39 42 44"
    at = position(rows, "21 26", players=4, unseen="9 16 17 20 22 23")
    assert "26. It cannot take a row" in advice_on(at)
    assert "cheapest row" not in " ".join(verdict_on(at, 21, taken=2))


def test_a_card_is_not_called_too_high_to_keep_if_the_one_played_is_as_high():
    at = position(
        "27 29 31 | 24 28 39 42 | 5 | 35 37 43 44", "3 36 38", players=2, unseen="6 7 8 9 34"
    )
    assert not list(awkward_to_keep(38, 36, at))
    assert list(awkward_to_keep(38, 3, at)) == [Extreme(38, is_low=False)]


def test_a_card_that_takes_more_ducks_and_wins_more_often_is_no_mistake(monkeypatch):
    at = position("1 | 2 | 9 10 11 | 17 18 19 20", "12 24", players=2, unseen="21 22")
    advice, decision = hint(at, at.seed), Decision(9, at, 24, 0, 0)
    assert judge(decision, advice)
    outlooks = Playouts.outlooks

    def with_chances(*given):
        theirs, advised = outlooks(*given)
        return theirs._replace(winning=0.15), advised._replace(winning=0.06)

    monkeypatch.setattr(Playouts, "outlooks", with_chances)
    assert judge(decision, advice) is None
