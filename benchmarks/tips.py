"""What each of the five lines of strategy in /rules is worth, in the arena's rounds.

A beginner plays whichever card would take fewest ducks if it were placed alone, against three
`normal`. Each line is then taught alone, as the smallest change to that rule, on the same deals.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev

from benchmarks.figures import MISSED
from cli.arena.entrants import Entrant, move_of
from engine.cards import Card
from engine.computer.position import Position, position_at
from engine.round import Round, Turn, deal, play_out
from engine.rows import FULL_ROW, Placement
from engine.rules import Rules

SEED = 2032
DEALS = 4000
PLAYERS = 4
RULES = Rules()
HIGHEST = RULES.deck(PLAYERS)[-1]

Tip = Callable[[Placement, Sequence[Card]], float]
"""The ducks that it holds against a card, given where that would go, and that row."""

TIPS: dict[str, Tip] = {
    "Highest and lowest first": lambda went, _: -abs(went.card / HIGHEST - 0.5) * (not went.taken),
    "Close above a row's end": lambda went, row: (went.card - row[-1]) / HIGHEST * (not went.taken),
    "The shorter row": lambda went, row: len(row) / FULL_ROW * (not went.taken),
    "A fifth card only within two": lambda went, row: (
        2 * (len(row) == FULL_ROW - 1 and not went.taken and went.card - row[-1] > 2)
    ),
    "A row of one duck": lambda went, _: -2 * (went.misfit and went.ducks == 1),
}


def card_by(tips: Sequence[Tip], position: Position) -> Card:
    def cost(card: Card) -> tuple[float, float]:
        _, went = position.placing.place(card, position.rows)
        taught = sum(tip(went, position.rows[went.row]) for tip in tips)
        return went.ducks + taught, Random(position.seed + card).random()

    return min(position.hand, key=cost)


def ducks_with(tips: Sequence[Tip], deals: int) -> list[int]:
    def move(round_: Round, seat: int, turn: Turn | None) -> int:
        position = position_at(round_, seat, turn)
        if seat or turn:
            return move_of(Entrant.NORMAL if seat else Entrant.EASY, position, 0)
        return card_by(tips, position)

    dealt = (deal(PLAYERS, Random(f"{SEED}/{number}"), RULES) for number in range(deals))
    return [play_out(round_, move).ducks[0] for round_ in dealt]


def main(deals: int = DEALS) -> None:
    untaught = ducks_with([], deals)
    print(f"Untaught: {fmean(untaught):.1f} ducks a round, over {deals:,} deals.\n")
    print("| Line | Ducks saved a round | Above two standard errors |\n|---|---|---|")
    lessons = {name: [tip] for name, tip in TIPS.items()} | {"All five": list(TIPS.values())}
    for name, tips in lessons.items():
        saved = [a - b for a, b in zip(untaught, ducks_with(tips, deals), strict=True)]
        mean, error = fmean(saved), stdev(saved) / sqrt(deals)
        verdict = "met" if mean > 2 * error else MISSED
        print(f"| {name} | {mean:.2f} ± {error:.2f} | {verdict} |", flush=True)
