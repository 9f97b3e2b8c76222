"""Whether a review's averages are worth believing, beside what real play makes of them.

`easy` plays rounds against three `normal`. Each move that its review flags is then played both ways
from the real deal, several times, with `easy` going on as it does.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean, stdev

from benchmarks.thinking import PLAIN, VARIANTS, run_on_one_thread
from cli.arena.entrants import Entrant, move_of
from cli.arena.match import play_round
from engine.cards import Card
from engine.computer.position import Level, position_at
from engine.computer.reasons import CheapExit, Extreme
from engine.computer.review import Mistake, OwnRound, mistake_in, review, whole, worth_retrying
from engine.round import Round, Turn, as_dealt, deal, play_turn, with_choices
from engine.rules import Rules

SEED = 2028
SEATED = (Entrant.EASY, *[Entrant.NORMAL] * 3)
ROUNDS = {"plain": 100, "both sides": 50, "draft": 50}
REPLAYS = 8


def ducks_by_card(round_: Round, card: Card, seed: int) -> dict[Card, int]:
    """What each card of the first seat takes, if it plays this one now."""
    rng = Random(seed)

    def move(seat: int, turn: Turn | None = None) -> int:
        return move_of(SEATED[seat], position_at(round_, seat, turn), rng.getrandbits(32))

    cards = (card, *map(move, range(1, len(SEATED))))
    after, _ = play_turn(round_, with_choices(round_, cards, move))
    taken = {}
    for turn in play_round(after, SEATED, rng).turns[len(round_.turns) :]:
        round_, placed = play_turn(round_, turn)
        taken[turn.cards[0]] = placed[0].ducks
    return taken


def claims(mistake: Mistake, before: Round, rng: Random) -> Iterator[tuple[str, float, float]]:
    """Each figure's name, what was said, and what the replays gave."""
    card, better = mistake.decision.move, mistake.better
    seeds = [rng.getrandbits(32) for _ in range(REPLAYS)]
    played, advised = ([ducks_by_card(before, c, seed) for seed in seeds] for c in (card, better))
    ducks, fewer = (fmean(sum(taken.values()) for taken in each) for each in (played, advised))
    expected = whole(mistake.expected)
    yield "Ducks with the player's card", expected, ducks
    yield "Fewer with the better one", expected - whole(mistake.expected_if_better), ducks - fewer
    if mistake.risks:
        took = fmean(taken[card] > 0 for taken in played)
        yield "Risk of the player's card, in %", 100 * mistake.risks[0].chance, 100 * took
    if any(isinstance(reason, CheapExit | Extreme) for reason in mistake.reasons):
        later, now = (fmean(taken[better] for taken in each) for each in (played, advised))
        yield "Ducks more if a card is kept, at least", 1, later - now


def claims_of_a_round(rules: Rules, rng: Random) -> Iterator[tuple[str, float, float]]:
    """Easy takes the cheapest row, so only its cards are flagged."""
    played = play_round(deal(len(SEATED), rng, rules), SEATED, rng)
    found = review(OwnRound(1, played, 0, (Level.NORMAL,) * 3))
    for mistake in filter(None, map(mistake_in, worth_retrying([found]))):
        before = as_dealt(played)
        for turn in played.turns[: mistake.decision.turn - 1]:
            before, _ = play_turn(before, turn)
        yield from claims(mistake, before, rng)


def report(seed: int = SEED) -> None:
    print("| Game | Rounds | Figure | Times given | Said | Replayed |\n" + "|---" * 6 + "|")
    for name, count in ROUNDS.items():
        rng, rules = Random(f"{seed}/{name}"), VARIANTS.get(name, PLAIN)
        figures = defaultdict(list)
        for _ in range(count):
            for figure, said, replayed in claims_of_a_round(rules, rng):
                figures[figure].append((said, replayed))
        for figure, pairs in figures.items():
            gaps = [replayed - said for said, replayed in pairs]
            error = f" ± {stdev(gaps) / len(gaps) ** 0.5:.1f}" if gaps[1:] else ""
            said, replayed = map(fmean, zip(*pairs, strict=True))
            cells = f"{figure} | {len(pairs)} | {said:.1f} | {replayed:.1f}{error}"
            print(f"| {name} | {count} | {cells} |", flush=True)


def main() -> None:
    run_on_one_thread("from benchmarks.reviews import report; report()")


if __name__ == "__main__":
    main()
