"""Whether hints come true: the risk they quote, beside how often the card then takes a row.

Real rounds are played, half with each deck, on a seed that no fitting used. One seat
follows the hints, and the others play at the level named. At a table of `hard` every seat plays as
`hard` does, and each one's hint is tried against the others' cards. Not measured: mixed tables,
each deck alone, play near the score limit, and the cards that `easy` and `normal` would choose.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.figures import MISSED
from benchmarks.thinking import PLAIN, VARIANTS, run_on_one_thread
from engine import draft
from engine.computer.hint import hint
from engine.computer.players import choose
from engine.computer.position import Level, Position, position_at
from engine.round import Turn, deal, play_turn, with_choices
from engine.rules import Rules

SEED = 2027
BANDS = {"to 10%": 0.1, "to 40%": 0.4, "above": 1.0}
TARGET = 0.06
# By rivals and players. Against hard every seat takes hints, so fewer rounds give as many.
ROUNDS = {
    Level.EASY: {2: 600, 4: 360, 8: 200},
    Level.NORMAL: {2: 600, 4: 360, 8: 200},
    Level.HARD: {2: 300, 4: 90, 8: 24},
}
# After a draft, a hint against hard runs its rivals' searches too, and takes seven times as long.
VARIANT_ROUNDS = {Level.EASY: 100, Level.NORMAL: 150, Level.HARD: 48}
DRAFTS_AGAINST_HARD = 20


class Quote(NamedTuple):
    risk: float
    took_a_row: bool


class Band(NamedTuple):
    hints: int
    quoted: float
    happened: float
    error: float
    """The standard error of `happened` less `quoted`."""


def quotes_of_a_round(level: Level, players: int, rng: Random, rules: Rules) -> list[Quote]:
    """Play a round by the hints. Certain ones are left out, since they would flatter the rest."""
    levels = (Level.HARD, *[level] * (players - 1))
    hinted = range(players if level is Level.HARD else 1)
    round_, quotes = deal(players, rng, rules), []

    def view(seat: int, turn: Turn | None = None) -> Position:
        position = position_at(round_, seat, turn)
        return replace(position, rivals=levels[:seat] + levels[seat + 1 :])

    def move(seat: int, turn: Turn | None = None) -> int:
        return choose(view(seat, turn), levels[seat], rng.getrandbits(32))

    while round_.is_drafting:
        seat = draft.next_to_take(round_, first=0)
        round_ = draft.take(round_, seat, move(seat))
    while not round_.is_over:
        hints = [hint(view(seat), rng.getrandbits(32)) for seat in hinted]
        own = [given.ranking[0] if level is Level.HARD else given.move for given in hints]
        cards = (*own, *map(move, range(len(hints), players)))
        after, placed = play_turn(round_, with_choices(round_, cards, move))
        for seat, given in enumerate(hints):
            if given.risk and not given.risk.certain:
                tried, placement = (*cards[:seat], given.move, *cards[seat + 1 :]), placed[seat]
                if tried != cards:
                    placement = play_turn(round_, with_choices(round_, tried, move))[1][seat]
                quotes.append(Quote(given.risk.chance, bool(placement.taken)))
        round_ = after
    return quotes


def band_of(risk: float) -> str:
    return list(BANDS)[bisect_left(list(BANDS.values()), risk)]


def summary(band: str, rounds: Sequence[Sequence[Quote]]) -> Band | None:
    """None if too few rounds have a hint in this band to give a standard error."""
    in_band = ([quote for quote in quotes if band_of(quote.risk) == band] for quotes in rounds)
    groups = [quotes for quotes in in_band if quotes]
    if len(groups) < 2:
        return None
    hints = sum(map(len, groups))
    quoted = sum(quote.risk for quotes in groups for quote in quotes) / hints
    happened = sum(quote.took_a_row for quotes in groups for quote in quotes) / hints
    # The hints of one round are not independent, so each round is one observation.
    squares = sum(
        sum(took - risk - (happened - quoted) for risk, took in quotes) ** 2 for quotes in groups
    )
    by_rounds = squares * len(groups) / (len(groups) - 1)
    # A few hints that all come out alike show no spread, though the quoted risks imply one.
    by_chance = sum(quote.risk * (1 - quote.risk) for quotes in groups for quote in quotes)
    return Band(hints, quoted, happened, sqrt(max(by_rounds, by_chance)) / hints)


def verdict(band: Band) -> str:
    gap = abs(band.happened - band.quoted)
    if gap > TARGET:
        return MISSED if gap > TARGET + band.error else "met only within its error"
    return "met" if gap + 2 * band.error <= TARGET else "met, but too few to be sure"


def cases() -> Iterator[tuple[str, Rules, Level, int, int]]:
    for level, sizes in ROUNDS.items():
        for players, count in sizes.items():
            yield "plain", PLAIN, level, players, count
    for name, variant in VARIANTS.items():
        for level, count in VARIANT_ROUNDS.items():
            is_slow = variant.draft and level is Level.HARD
            yield name, variant, level, 4, DRAFTS_AGAINST_HARD if is_slow else count


def lines(seed: int, games: Collection[str]) -> Iterator[str]:
    target = f"Within {100 * TARGET:.0f} points"
    yield f"| Game | Rivals | Players | Band | Hints | Quoted | Took a row | Gap | {target} |"
    yield "|---" * 9 + "|"
    for game, variant, level, players, count in cases():
        if games and game not in games:
            continue
        decks = variant, replace(variant, advanced=variant.draft)
        rounds = [
            quotes_of_a_round(level, players, Random(f"{seed}/{level}/{players}/{n}"), decks[n % 2])
            for n in range(count)
        ]
        for name in BANDS:
            yield f"| {game} | `{level}` | {players} | {name} | {_cells(summary(name, rounds))} |"


def _cells(band: Band | None) -> str:
    if band is None:
        return " | | | | too few"
    gap = f"{100 * (band.happened - band.quoted):+.1f} ± {100 * band.error:.1f}".replace("-", "−")
    return f"{band.hints:,} | {band.quoted:.1%} | {band.happened:.1%} | {gap} | {verdict(band)}"


def report(*games: str, seed: int = SEED) -> None:
    for line in lines(seed, games):
        print(line, flush=True)


def main() -> None:
    run_on_one_thread("from benchmarks.hints import report; report()")


if __name__ == "__main__":
    main()
