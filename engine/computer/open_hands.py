"""The coming turn when every hand is known, so that the rivals themselves can be asked.

A draft makes the hands public, and with two players in advanced mode they can be counted out.
"""

from math import sqrt
from random import Random
from statistics import fmean

from msgspec.structs import replace

from engine.cards import Card, Cards
from engine.computer.odds import hands_are_known, is_a_duel, unseen_cards
from engine.computer.plain import after_choosing
from engine.computer.players import choose, hard_ranking
from engine.computer.position import Level, Position

TURNS = 200
# A search is slow, so several hard rivals share these. Each needs two.
SEARCHES = 6
# Fitted to what further searches pick: cards that are close rise and fall together.
CONTENDERS, SPREAD = 3, 0.5


def is_worth_asking(position: Position) -> bool:
    """Without a draft, the playouts know easy and normal exactly."""
    is_duel = position.players == 2 and hands_are_known(position)
    return bool(position.hands or (is_duel and (position.people or Level.HARD in position.rivals)))


def likely_picks(position: Position, seed: int) -> list[Cards]:
    """The rivals' cards, in many imagined turns."""
    rng = Random(seed)

    def picks_of(rival: int, level: Level) -> list[Card]:
        seen = _as_seen_by(rival, position)

        def asked(level: Level, times: int) -> list[Card]:
            return [choose(seen, level, rng.getrandbits(32)) for _ in range(times)]

        if level is Level.HARD:
            return _picks_of_hard(seen, max(2, SEARCHES // position.rivals.count(level)), rng)
        if rival in position.people:  # Nobody can foresee a person as one can foresee normal.
            return asked(Level.NORMAL, 1) * (TURNS // 2) + asked(Level.EASY, TURNS // 2)
        return asked(level, TURNS if level is Level.EASY else 1)

    picks = [picks_of(*each) for each in enumerate(position.rival_levels)]
    return [tuple(map(rng.choice, picks)) for _ in range(TURNS)]


def rows_chosen(card: Card, picks: Cards, position: Position, seed: int) -> dict[int, int]:
    """The row of each rival who must choose one before this card is placed."""
    rows, placing, chosen = position.rows, position.placing, {}
    for other in sorted(other for other in picks if other < card):
        rival = picks.index(other)
        if placing.choices(other, rows):
            seen = _as_seen_by(rival, position)
            asked = replace(
                seen,
                rows=rows,
                hand=tuple(held for held in seen.hand if held != other),
                hands=(),
                revealed=tuple(sorted(each for each in (*picks, card) if each >= other)),
                played=other,
            )
            chosen[rival] = _row_of(position.rival_levels[rival], asked, seed)
        rows, _ = placing.place(other, rows, chosen.get(rival))
    return chosen


def _picks_of_hard(seen: Position, searches: int, rng: Random) -> list[Card]:
    """A few searches show how much the costs vary, and so how often a close call is tipped."""
    if len(seen.hand) == 1:
        return list(seen.hand)
    if is_a_duel(seen):
        from engine.computer.hard.duel import card_mix  # It needs NumPy.

        return rng.choices(sorted(seen.hand), card_mix(seen), k=TURNS)
    runs = [dict(hard_ranking(seen, rng.getrandbits(32))) for _ in range(searches)]
    best = sorted(runs[0], key=lambda card: sum(run[card] for run in runs))[:CONTENDERS]
    runs = [{card: run[card] - fmean(map(run.__getitem__, best)) for card in best} for run in runs]
    means = {card: fmean(run[card] for run in runs) for card in best}
    squares = sum((run[card] - mean) ** 2 for run in runs for card, mean in means.items())
    variance = squares / ((searches - 1) * max(1, len(means) - 1))
    spread = SPREAD * sqrt(variance * (1 + 1 / searches))
    return [min(means, key=lambda card: rng.gauss(means[card], spread)) for _ in range(TURNS)]


def _row_of(level: Level, asked: Position, seed: int) -> int:
    if level is not Level.HARD or asked.players == 2:
        return choose(asked, level, seed)

    def margin(row: int) -> int:
        """There are too many turns to search each, and this one settles most choices."""
        own, *others = after_choosing(row, asked)[1]
        return own * (asked.players - 1) - sum(others)

    return min(asked.placing.choices(asked.revealed[0], asked.rows), key=margin)


def _as_seen_by(rival: int, position: Position) -> Position:
    hands = [*(position.hands or [tuple(unseen_cards(position))]), position.hand]
    hand, stakes = hands.pop(rival), position.stakes
    if stakes and len(stakes.rivals) == position.players - 1:
        totals = [*stakes.rivals, stakes.mine]
        stakes = replace(stakes, mine=totals.pop(rival), rivals=tuple(totals))
    else:  # Someone has left, so the totals no longer match the seats.
        stakes = None
    public = tuple(hands) if position.hands else ()
    return replace(position, hand=hand, hands=public, stakes=stakes).against(())
