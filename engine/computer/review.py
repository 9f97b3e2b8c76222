"""One player's round: each card and row judged by what they could see, beside what then happened.

A move is compared with the hint that they would have had, so following hints is never a mistake.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import Card
from engine.computer.hint import REAL_MISTAKE, RISKIER, Hint, hint, reasons_to_shed
from engine.computer.plain import normal_move
from engine.computer.position import Level, Position, Stakes, position_at
from engine.computer.reasons import (
    Reason,
    better_row,
    cheaper_card,
    danger_to,
    ducks_at_once,
    stays_under_the_limit,
)
from engine.computer.risk import Risk, risk_of
from engine.round import Round, Turn, as_dealt, play_turn, progress

MOST_MISTAKES = 2
# A take of so many ducks, at no more than this risk.
UNLUCKY_DUCKS, UNLUCKY_RISK = 4, 0.35
# Ducks this far from those expected are put down to luck.
SURPRISE = 4


class Decision(NamedTuple):
    turn: int
    position: Position
    move: int
    """The card played, or the row (from 0) chosen."""
    taken: int
    """The ducks that they took in this turn."""
    taken_since: int
    """Those, and all that they took later in the round."""


class Luck(Enum):
    GOOD = auto()
    BAD = auto()
    NONE = auto()
    """They took many more than expected, and their later mistakes account for it."""


class Mistake(NamedTuple):
    decision: Decision
    better: int
    expected: float
    """Their ducks from this turn to the end of the round, on average, after their own move."""
    expected_if_better: float
    reasons: tuple[Reason, ...]
    risks: tuple[Risk, Risk] | None = None
    """Of their card and of the better one, if theirs was the riskier."""
    plays_to_win: bool = False
    later_loss: float = 0
    """What their later mistakes should have cost, which is no bad luck."""

    @property
    def loss(self) -> float:
        return self.expected - self.expected_if_better

    @property
    def luck(self) -> Luck | None:
        """They were lucky too if they took less in all than the mistake should have cost."""
        taken, expected = self.decision.taken_since, whole(self.expected)
        if taken <= expected - SURPRISE or taken < expected - whole(self.expected_if_better):
            return Luck.GOOD
        if taken < expected + SURPRISE:
            return None
        return Luck.BAD if taken >= expected + self.later_loss + SURPRISE else Luck.NONE


class BadLuck(NamedTuple):
    turn: int
    card: Card
    risk: float
    ducks: int


class Review(NamedTuple):
    moves: int
    """How many were surely their own, and had an alternative."""
    mistakes: list[Mistake]
    bad_luck: BadLuck | None


def whole(ducks: float) -> int:
    """A half goes up, so that two figures a duck apart never read the same."""
    return int(ducks + 0.5)


def review(
    round_: Round,
    seat: int,
    rivals: Sequence[Level | None],
    stakes: Stakes | None = None,
    advise: Callable[[Position, int], Hint] = hint,
) -> Review:
    """`stakes` are those of the deal, with every seat among their rivals."""
    made = list(decisions(round_, seat, rivals, stakes))
    advised = [(each, advise(each.position, each.position.seed)) for each in made]
    slips = _share_of_slips(advised)
    found = [mistake for each in advised if (mistake := judge(*each, slips))]
    found = [
        mistake._replace(later_loss=sum(later.loss for later in found[number:]))
        for number, mistake in enumerate(found, 1)
    ]
    # Whoever errs, or chooses a dearer row than they must, has not merely been unlucky.
    to_blame = {mistake.decision.turn for mistake in found}
    to_blame |= {each.turn for each in made if each.position.played is not None}
    worst = sorted(found, key=lambda mistake: -mistake.loss)[:MOST_MISTAKES]
    worst.sort(key=found.index)
    return Review(len(made), worst, _worst_luck([d for d in made if d.turn not in to_blame]))


def decisions(
    round_: Round, seat: int, rivals: Sequence[Level | None], stakes: Stakes | None
) -> Iterator[Decision]:
    """Without the rows that an absent player would get: a round does not say who chose those."""
    before = as_dealt(round_)
    for number, turn in enumerate(round_.turns, 1):
        after, placements = play_turn(before, turn)
        outcome = placements[seat].ducks, round_.ducks[seat] - before.ducks[seat]
        if len(before.hands[seat]) > 1 and seat not in turn.stood_in:
            position = _seen(before, None, seat, rivals, stakes)
            yield Decision(number, position, turn.cards[seat], *outcome)
        for made, row in enumerate(turn.choices):
            so_far = Turn(turn.cards, turn.choices[:made])
            if progress(before, so_far).chooser == seat:
                position = _seen(before, so_far, seat, rivals, stakes)
                if row != position.placing.default_row(turn.cards[seat], position.rows):
                    yield Decision(number, position, row, *outcome)
        before = after


def judge(decision: Decision, advice: Hint, slips: float = 0) -> Mistake | None:
    """`slips` is how often the player is taken to play any card at all, later in the round."""
    if decision.move in (advice.move, *advice.as_good):
        return None
    judge_move = _judge_card if decision.position.played is None else _judge_row
    return judge_move(decision, advice, slips)


def _judge_card(decision: Decision, advice: Hint, slips: float) -> Mistake | None:
    # Imported here, so that a plain pick never waits for NumPy.
    from engine.computer.hard.playouts import playouts_of

    position, card, better = decision.position, decision.move, advice.move
    theirs, advised = playouts_of(position, position.seed).outlooks((card, better), slips)
    wins_more = (theirs.winning or 0) > (advised.winning or 0)
    if theirs.ducks - advised.ducks < REAL_MISTAKE or wins_more:
        return None
    risk, better_risk = (risk_of(each, position, position.seed) for each in (card, better))
    is_riskier, reasons = risk.chance >= better_risk.chance + RISKIER, list[Reason]()
    if is_riskier:
        reasons += danger_to(card, position)
    if theirs.by_card[card] > advised.by_card[better]:
        reasons += cheaper_card(better, card, position)
    return Mistake(
        decision,
        better,
        theirs.ducks,
        advised.ducks,
        tuple(reasons) or reasons_to_shed(better, card, position, advised, theirs),
        (risk, better_risk) if is_riskier else None,
        advice.plays_to_win,
    )


def _judge_row(decision: Decision, advice: Hint, slips: float) -> Mistake | None:
    """A hint may pay to hurt a rival, so the cheapest row that it ranks higher is tried too."""
    from engine.computer.hard.playouts import playouts_of

    position, row = decision.position, decision.move
    above = (advice.move, *takewhile(lambda other: other != row, advice.ranking))
    others = dict.fromkeys((advice.move, min(above, key=lambda r: ducks_at_once(r, position))))
    outlooks = playouts_of(position, position.seed).outlooks((row, *others), slips)
    theirs, *ducks = (outlook.ducks for outlook in outlooks)
    for better, expected in zip(others, ducks, strict=True):
        # At the limit, one duck is enough to matter.
        enough = 1 if stays_under_the_limit(better, row, position) else REAL_MISTAKE
        if theirs - expected >= enough:
            reasons = tuple(better_row(better, row, position))
            return Mistake(decision, better, theirs, expected, reasons, None, advice.plays_to_win)
    return None


def _seen(
    round_: Round,
    turn: Turn | None,
    seat: int,
    rivals: Sequence[Level | None],
    stakes: Stakes | None,
) -> Position:
    position = position_at(round_, seat, turn).against(rivals)
    if stakes is None:
        return position
    totals = [sum(both) for both in zip(stakes.rivals, round_.ducks, strict=True)]
    mine = totals.pop(seat)
    return replace(position, stakes=replace(stakes, mine=mine, rivals=tuple(totals)))


def _share_of_slips(advised: list[tuple[Decision, Hint]]) -> float:
    """Of their cards, those that neither a hint nor normal would play.

    A learner takes more ducks than an expert from the same hand, and that is no bad luck.
    """
    slipped = [
        decision.move not in (advice.move, *advice.as_good, normal_move(decision.position))
        for decision, advice in advised
        if decision.position.played is None
    ]
    return fmean(slipped or [0])


def _worst_luck(picks: list[Decision]) -> BadLuck | None:
    for turn, position, card, taken, _ in sorted(picks, key=lambda pick: -pick.taken):
        if (
            taken >= UNLUCKY_DUCKS
            and (risk := risk_of(card, position, position.seed).chance) <= UNLUCKY_RISK
        ):
            return BadLuck(turn, card, risk, taken)
    return None
