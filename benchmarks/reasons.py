"""Whether the coach tells the truth: every sentence of its hints and reviews, by `fact_check.py`.

Tables have two to six players, rivals of every kind, and in half of the rounds a score limit in
reach. The player gets a hint for every card and row, follows half of them, and otherwise moves at
random. Then the round is reviewed.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random

from msgspec.structs import replace

from benchmarks import fact_check
from benchmarks.fact_check import Finding, Record
from benchmarks.figures import MISSED
from benchmarks.thinking import PLAIN, VARIANTS, run_on_one_thread
from engine import draft
from engine.computer.hint import hint
from engine.computer.players import choose
from engine.computer.position import Level, Position, Stakes, position_at
from engine.computer.review import OwnRound, Review, mistake_in, review, worth_retrying
from engine.round import Turn, deal, play_turn, with_choices
from engine.rules import Rules
from handlers.messages.coach import hint_text
from handlers.messages.practice import exercise_of
from handlers.messages.review import answer, summary
from handlers.messages.speech.voice import Voice, lines, plain
from handlers.stored.profile import Practice

SEED = 2031
ROUNDS = 500
GAMES = {"plain": PLAIN, **VARIANTS}
# None is a person, who here plays as easy. Hard is rare, since it takes so long.
RIVALS = {None: 6, Level.EASY: 6, Level.NORMAL: 12, Level.HARD: 1}
LIMIT = 66
VOICE = Voice("SixTakesBot")


def findings_of_a_round(variant: Rules, rng: Random) -> Iterator[Finding]:
    players = rng.randint(2, 6)
    rules = replace(variant, advanced=variant.draft or rng.random() < 0.5)
    rivals = rng.choices(list(RIVALS), list(RIVALS.values()), k=players - 1)
    totals = tuple(rng.choices(range(rng.choice((10, LIMIT))), k=players))
    round_, advise = deal(players, rng, rules), cache(hint)
    hints: dict[tuple[int, bool], str] = {}

    def own_move(position: Position) -> int:
        mine, *theirs = map(sum, zip(totals, round_.ducks, strict=True))
        position = replace(position.against(rivals), stakes=Stakes(mine, tuple(theirs), LIMIT))
        advice, card = advise(position, position.seed), position.played
        hints[len(round_.turns) + 1, card is not None] = hint_text(VOICE, advice, position)
        return advice.move if rng.random() < 0.5 else rng.choice(position.moves)

    def move(seat: int, turn: Turn | None = None) -> int:
        position = position_at(round_, seat, turn)
        if seat == 0 and not position.is_drafting and (turn or len(position.hand) > 1):
            return own_move(position)
        return choose(position, (None, *rivals)[seat] or Level.EASY, rng.getrandbits(32))

    while round_.is_drafting:
        seat = draft.next_to_take(round_, first=0)
        round_ = draft.take(round_, seat, move(seat))
    while not round_.is_over:
        round_, _ = play_turn(round_, with_choices(round_, tuple(map(move, range(players))), move))

    turns = [(turn.cards, turn.choices) for turn in round_.turns]
    both_sides, highest = rules.placing.grows_left, rules.deck(players)[-1]
    record = Record(both_sides, rules.draft, highest, round_.opening, turns, totals, LIMIT)
    moments = fact_check.moments(record)
    for when, text in hints.items():
        yield from fact_check.check_hint(text, moments[when])
    found = review(OwnRound(1, round_, 0, tuple(rivals), Stakes(0, totals, LIMIT)), advise)
    yield from fact_check.check_review(whole_review(found), record)


def whole_review(found: Review) -> str:
    """As it reads to someone who asks for each answer."""
    puzzles = tuple(worth_retrying([found]))
    parts = [summary(VOICE, [found], has_puzzles=bool(puzzles))]
    for step, puzzle in enumerate(puzzles):
        shown = exercise_of(VOICE, Practice(0, 0, puzzles, step))
        told = answer(VOICE, puzzle.decision, mistake_in(puzzle))
        parts.append(
            lines(shown.title, shown.lead, *shown.row_lines, shown.waiting, shown.held, told)
        )
    return plain("\n\n".join(parts))


def findings(game: str, rounds: int, seed: int = SEED) -> Iterator[Finding]:
    for number in range(rounds):
        yield from findings_of_a_round(GAMES[game], Random(f"{seed}/{game}/{number}"))


def report(*games: str, rounds: int = ROUNDS, seed: int = SEED) -> None:
    print("| Game | Rounds | Claims | False | None false |\n" + "|---" * 5 + "|")
    kinds, false = Counter(dict.fromkeys(fact_check.CLAIMS, 0)), []
    for game in games or GAMES:
        found = list(findings(game, rounds, seed))
        kinds.update(kind for kind, _, _ in found)
        faults = [f"False ({game}): {words}" for _, words, is_true in found if not is_true]
        false += faults
        verdict = MISSED if faults else "met"
        print(f"| {game} | {rounds} | {len(found):,} | {len(faults)} | {verdict} |", flush=True)
    print("\n| Claim | Times made |\n|---|---|")
    print(*(f"| {kind} | {count:,} |" for kind, count in kinds.most_common()), "", *false, sep="\n")


def main() -> None:
    run_on_one_thread("from benchmarks.reasons import report; report()")


if __name__ == "__main__":
    main()
