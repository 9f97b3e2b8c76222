"""The check that is written apart from the coach passes it, and fails a coach that lies."""

import ast
from pathlib import Path

import pytest

from benchmarks import fact_check, reasons
from benchmarks.fact_check import UNKNOWN, UNSAID, Record, check_hint, check_review, moments
from engine.computer import hint, risk
from handlers.messages import coach, review

# Turn 4 begins with the rows 10 11 12 13 | 30 31 32 | 50 51 | 70, and the hand 1, 15, 33.
TURNS = [((11, 12), ()), ((13, 31), ()), ((32, 51), ()), ((15, 14), ()), ((1, 71), (2,))]
RECORD = Record(False, False, 104, (10, 30, 50, 70), [*TURNS, ((33, 72), ())], (0, 0), 66)


def false_kinds(findings):
    return {kind for kind, _, is_true in findings if not is_true}


@pytest.mark.parametrize("game", reasons.GAMES)
def test_every_claim_of_a_few_rounds_is_true(game):
    found = list(reasons.findings(game, rounds=1, seed=1))
    assert len(found) > 18 and not false_kinds(found)


@pytest.mark.parametrize(
    ("module", "name", "lie", "caught"),
    [
        (risk, "certain_fate", lambda *_: False, "It cannot take a row this turn."),
        (hint, "_plays_to_win", lambda _: True, "This goes by your chance"),
        (coach, "_reason", lambda *_: "It leaves you a better hand.", UNKNOWN),
        (review, "expectation", lambda *_: "", UNSAID),
    ],
)
def test_a_coach_that_lies_is_caught(module, name, lie, caught, monkeypatch):
    monkeypatch.setattr(module, name, lie)
    found = reasons.findings("plain", rounds=5, seed=1)
    assert any(kind.startswith(caught) and not is_true for kind, _, is_true in found)


@pytest.mark.parametrize(
    ("when", "true", "false"),
    [
        ((4, False), "Try 33. It cannot take a row this turn.", ("33", "15")),
        ((4, False), "Try 1. It will take a row.", ("1", "15")),
        (
            (4, False),
            "Try 33. Rivals can fill row 1 before the 15. Free places: 1. "
            "Cards that could get there first: 1.",
            ("first: 1", "first: 2"),
        ),
        (
            (4, False),
            "Try 1. Now the 1 can take the cheapest row (3 ducks). "
            "Later it is likely to cost more.",
            ("3 ducks", "2 ducks"),
        ),
        (
            (4, False),
            "Try 1. Later the 1 is likely to cost more: few cards that rivals may hold are lower.",
            ("lower", "higher"),
        ),
        ((5, True), "Try row 1 (2 ducks): no row costs less.", ("1 (2", "2 (5")),
    ],
)
def test_a_claim_is_true_only_with_the_right_figures(when, true, false):
    at = moments(RECORD)[when]
    assert not false_kinds(check_hint(true, at))
    assert false_kinds(check_hint(true.replace(*false), at))


def test_a_review_must_count_the_ducks_that_were_taken():
    # The 15 takes 10 to 14, which is 11 ducks, and the 1 takes 50 and 51, which is 4.
    assert not false_kinds(check_review("Your round: 15 ducks", RECORD))
    assert false_kinds(check_review("Your round: 11 ducks", RECORD))


def test_the_check_imports_nothing_of_the_project():
    nodes = list(ast.walk(ast.parse(Path(fact_check.__file__).read_text("utf-8"))))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert imported <= {"re", "collections.abc", "dataclasses", "itertools"}
