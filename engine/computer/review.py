"""One player's rounds: each card and row judged by what they could see, beside what then happened.

A move is compared with the hint that they would have had, so following hints is never a mistake.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Card, Cards
from engine.computer.hint import DEARER, REAL_MISTAKE, RISKIER, Hint, hint, reasons_to_shed
from engine.computer.plain import normal_move
from engine.computer.position import Level, Position, Stakes, Terms, position_at
from engine.computer.reasons import (
    Reason,
    better_row,
    cheaper_card,
    danger_to,
    ducks_at_once,
    place_will_go,
    stays_under_the_limit,
    strands,
)
from engine.computer.risk import Risk, risk_of
from engine.round import Round, Turn, as_dealt, play_turn, progress

MOST_MISTAKES = 3
# A take of so many ducks, at no more than this risk.
UNLUCKY_DUCKS, UNLUCKY_RISK = 4, 0.35
# Ducks this far from those expected are put down to luck.
SURPRISE = 4


class OwnRound(Struct, frozen=True, array_like=True):
    """A finished round from one seat. It names nobody."""

    number: int
    round: Round
    seat: int
    rivals: tuple[Level | None, ...]
    """None is a person."""
    stakes: Stakes | None = None
    """With the totals of the deal, and every seat among their rivals."""
    terms: tuple[Terms, ...] = ()

    @property
    def ducks(self) -> int:
        return self.round.ducks[self.seat]


class Puzzle(Struct, frozen=True, array_like=True):
    """A mistake to try again. It holds what `mistake_in` needs to find it anew."""

    own: OwnRound
    turn: int
    is_a_row: bool
    slips: float
    later_loss: float

    @property
    def decision(self) -> "Decision":
        return next(
            each
            for each in decisions(self.own)
            if (each.turn, each.position.played is not None) == (self.turn, self.is_a_row)
        )


class Decision(NamedTuple):
    turn: int
    position: Position
    move: int
    """The card played, or the row (from 0) chosen."""
    taken: int
    """The ducks that they took in this turn."""
    taken_since: int
    """Those, and all that they took later in the round."""
    cards: Cards = ()
    """Everyone's, in this turn."""
    row: int = 0
    """Where their card went."""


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


class Opinion(NamedTuple):
    """The hint, and what there is to say of the move that the player has in mind."""

    advice: Hint
    move: int | None = None
    risk: Risk | None = None
    mistake: Mistake | None = None


class BadLuck(NamedTuple):
    turn: int
    card: Card
    risk: float
    ducks: int


class Review(NamedTuple):
    own: OwnRound
    moves: int
    """How many were surely their own, and had an alternative."""
    mistakes: list[Mistake]
    bad_luck: BadLuck | None
    slips: float = 0


def whole(ducks: float) -> int:
    """A half goes up, so that two figures a duck apart never read the same."""
    return int(ducks + 0.5)


def review(own: OwnRound, advise: Callable[[Position, int], Hint] = hint) -> Review:
    made = list(decisions(own))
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
    bad_luck = _worst_luck([each for each in made if each.turn not in to_blame])
    return Review(own, len(made), found, bad_luck, slips)


def worth_retrying(reviews: Sequence[Review]) -> list[Puzzle]:
    """The costliest, in the order played. One with a reason teaches more, so those come first."""
    found = [(each, mistake) for each in reviews for mistake in each.mistakes]
    worst = sorted(found, key=lambda it: (not (it[1].reasons or it[1].risks), -it[1].loss))
    puzzles = (
        Puzzle(each.own, turn, position.played is not None, each.slips, mistake.later_loss)
        for each, mistake in worst[:MOST_MISTAKES]
        for turn, position, *_ in [mistake.decision]
    )
    return sorted(puzzles, key=lambda puzzle: (puzzle.own.number, puzzle.turn, puzzle.is_a_row))


def mistake_in(puzzle: Puzzle, move: int | None = None) -> Mistake | None:
    """In the move that was made, or else in this one."""
    made = puzzle.decision
    advice = hint(made.position, made.position.seed)
    found = judge(made if move is None else made._replace(move=move), advice, puzzle.slips)
    return found and found._replace(later_loss=puzzle.later_loss)


def decisions(own: OwnRound) -> Iterator[Decision]:
    """Without the rows that an absent player would get: a round does not say who chose those."""
    round_, seat, before = own.round, own.seat, as_dealt(own.round)
    for number, turn in enumerate(round_.turns, 1):
        after, placements = play_turn(before, turn)
        went = placements[seat]
        outcome = went.ducks, own.ducks - before.ducks[seat], turn.cards, went.row
        if len(before.hands[seat]) > 1 and seat not in turn.stood_in:
            position = _seen(before, None, own)
            yield Decision(number, position, turn.cards[seat], *outcome)
        for made, row in enumerate(turn.choices):
            so_far = Turn(turn.cards, turn.choices[:made])
            if progress(before, so_far).chooser == seat:
                position = _seen(before, so_far, own)
                if row != position.placing.default_row(turn.cards[seat], position.rows):
                    yield Decision(number, position, row, *outcome)
        before = after


def judge(decision: Decision, advice: Hint, slips: float = 0) -> Mistake | None:
    """`slips` is how often the player is taken to play any card at all, later in the round."""
    if decision.move in (advice.move, *advice.as_good):
        return None
    judge_move = _judge_card if decision.position.played is None else _judge_row
    return judge_move(decision, advice, slips)


def second_opinion(position: Position, move: int | None) -> Opinion:
    advice = hint(position, position.seed)
    if move is None:
        return Opinion(advice)
    risk = risk_of(move, position, position.seed) if position.played is None else None
    return Opinion(advice, move, risk, judge(Decision(0, position, move, 0, 0), advice))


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
    reasons = reasons or list(reasons_to_shed(better, card, position, advised, theirs))
    dearer = [
        c for c in position.hand if c != card and theirs.by_card[c] >= advised.by_card[c] + DEARER
    ]
    if not reasons:
        reasons = [reason for other in dearer for reason in strands(card, other, position)][:1]
    if not reasons and better in dearer:
        reasons = list(place_will_go(better, position))
    return Mistake(
        decision,
        better,
        theirs.ducks,
        advised.ducks,
        tuple(reasons),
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


def _seen(round_: Round, turn: Turn | None, own: OwnRound) -> Position:
    position, stakes = position_at(round_, own.seat, turn).against(own.rivals), own.stakes
    if stakes is None:
        return position
    totals = [sum(both) for both in zip(stakes.rivals, round_.ducks, strict=True)]
    terms = Terms(stakes.limit, stakes.last_round, ())
    for each in own.terms:
        came_later = turn is None and own.seat in each.had_picked
        if each.turn + came_later <= len(round_.turns) + 1:
            terms = each
    rivals = tuple(x for seat, x in enumerate(totals) if seat not in (own.seat, *terms.gone))
    stakes = Stakes(totals[own.seat], rivals, terms.limit, stakes.knockout, terms.last_round)
    return replace(position, stakes=stakes)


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
    for turn, position, card, taken, *_ in sorted(picks, key=lambda pick: -pick.taken):
        if (
            taken >= UNLUCKY_DUCKS
            and (risk := risk_of(card, position, position.seed).chance) <= UNLUCKY_RISK
        ):
            return BadLuck(turn, card, risk, taken)
    return None
