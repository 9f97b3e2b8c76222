"""Reads the coach's English, and works out from the rules whether each sentence is true.

It imports nothing of the project's, and replays each round by rules of its own. A sentence that it
does not know is a fault. An average cannot be false of one position, so of those it checks only
that they are possible and agree with the words around them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

Rows = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Record:
    """A finished round. The player is the first seat."""

    both_sides: bool
    drafted: bool
    highest_card: int
    opening: tuple[int, ...]
    turns: list[tuple[tuple[int, ...], tuple[int, ...]]]
    """Each seat's card, and the rows (from 0) that were chosen."""
    totals: tuple[int, ...]
    """At the deal."""
    limit: int


@dataclass(frozen=True)
class Moment:
    """A card to pick or, if cards are `waiting`, a row to choose for the first of them."""

    record: Record
    rows: Rows
    hand: tuple[int, ...]
    unseen: tuple[int, ...]
    totals: tuple[int, ...]
    waiting: tuple[int, ...]
    move: int
    """What the player did. Rows count from 1."""
    taken: int
    taken_since: int
    picks: tuple[int, ...] = ()
    went_to: int = 0

    def options(self, card: int, rows: Rows) -> dict[int, int]:
        return options(card, rows, self.record.both_sides)

    def cost(self, card: int) -> int:
        return min(self.options(card, self.rows).values())

    def heading(self, card: int) -> int | None:
        offered = self.options(card, self.rows)
        fits = nearest(card, self.rows, self.record.both_sides)
        return min(offered, key=offered.__getitem__) if fits else None

    @property
    def offered(self) -> dict[int, int]:
        return self.options(self.waiting[0], self.rows) if self.waiting else {}


def ducks(cards: tuple[int, ...]) -> int:
    return sum(
        7 if n == 55 else 5 if n % 11 == 0 else 3 if n % 10 == 0 else 2 if n % 5 == 0 else 1
        for n in cards
    )


def nearest(card: int, rows: Rows, both_sides: bool) -> list[int]:
    """Here and below, rows count from 1, as they do in the text."""
    gaps = {n: card - max(row) for n, row in enumerate(rows, 1) if card > max(row)}
    if both_sides:
        gaps |= {n: min(row) - card for n, row in enumerate(rows, 1) if card < min(row)}
    return sorted(n for n in gaps if gaps[n] == min(gaps.values()))


def options(card: int, rows: Rows, both_sides: bool) -> dict[int, int]:
    """The ducks that the card takes in each row that it may go to."""
    if fits := nearest(card, rows, both_sides):
        return {n: ducks(rows[n - 1]) if len(rows[n - 1]) == 5 else 0 for n in fits}
    return {n: ducks(row) for n, row in enumerate(rows, 1)}


def put(card: int, rows: Rows, number: int, *, takes: int) -> Rows:
    new = (card,) if takes else tuple(sorted((*rows[number - 1], card)))
    return tuple(new if n == number else row for n, row in enumerate(rows, 1))


def moments(record: Record) -> dict[tuple[int, bool], Moment]:
    """By turn, and by whether a row is asked for."""
    rows: Rows = tuple((card,) for card in record.opening)
    found, totals, own, rows_joined = {}, list(record.totals), [], []
    unseen = set(range(1, record.highest_card + 1)) - set(record.opening)
    unseen -= {cards[0] for cards, _ in record.turns}
    for turn, (cards, choices) in enumerate(record.turns, 1):
        hand = tuple(later[0] for later, _ in record.turns[turn - 1 :])
        at = Moment(record, rows, hand, tuple(sorted(unseen)), tuple(totals), (), cards[0], 0, 0)
        found[turn, False], chosen = at, list(choices)
        unseen -= set(cards)
        for card in sorted(cards):
            offered = options(card, rows, record.both_sides)
            row = chosen.pop(0) + 1 if len(offered) > 1 else min(offered)
            if card == cards[0]:
                own.append(offered[row])
                rows_joined.append(row)
                if len(offered) > 1:
                    waiting = tuple(other for other in sorted(cards) if other >= card)
                    found[turn, True] = replace(
                        at, rows=rows, hand=hand[1:], waiting=waiting, move=row
                    )
            totals[cards.index(card)] += offered[row]
            rows = put(card, rows, row, takes=offered[row])
    return {
        (turn, is_row): replace(
            at,
            taken=own[turn - 1],
            taken_since=sum(own[turn - 1 :]),
            picks=tuple(sorted(record.turns[turn - 1][0])),
            went_to=rows_joined[turn - 1],
        )
        for (turn, is_row), at in found.items()
    }


def always(at: Moment, card: int, *, takes: bool) -> bool:
    """Whether it is so whatever the rivals play and choose."""
    rivals, lower = len(at.totals) - 1, [other for other in at.unseen if other < card]
    fewest = rivals - (len(at.unseen) - len(lower))
    tables: dict[object, tuple[int, Rows]] = {0: (0, at.rows)}

    def kind(count: int, rows: Rows, passed: int) -> object:
        """With one side, only the order of the ends that are passed can still matter."""
        shape = tuple((max(row[-1], passed), len(row)) for row in sorted(rows, key=max))
        return count, rows if at.record.both_sides else shape

    def holds(rows: Rows) -> bool:
        return all(bool(cost) == takes for cost in at.options(card, rows).values())

    for other in lower:
        grown = [
            (count + 1, put(other, rows, row, takes=cost))
            for count, rows in tables.values()
            if count < rivals
            for row, cost in at.options(other, rows).items()
        ]
        if not all(holds(rows) for count, rows in grown if count >= fewest):
            return False
        tables = {kind(*each, other): each for each in (*tables.values(), *grown)}
    return card in at.hand and (fewest > 0 or holds(at.rows))


def after_row(at: Moment, row: int) -> tuple[int, int] | None:
    """The rivals' ducks this turn and the hand's free places, unless a rival has a choice."""
    if row not in at.offered:
        return None
    rows, theirs = put(at.waiting[0], at.rows, row, takes=at.offered[row]), 0
    for card in at.waiting[1:]:
        (number, cost), *more = at.options(card, rows).items()
        if more:
            return None
        rows, theirs = put(card, rows, number, takes=cost), theirs + cost
    return theirs, sum(0 in at.options(card, rows).values() for card in at.hand)


def plays_to_win(at: Moment) -> bool:
    """As the manual has it: with one side, once anybody is within 30 ducks of the limit."""
    return not at.record.both_sides and max(at.totals) >= at.record.limit - 30


@dataclass
class Reading:
    """One piece of advice, and what it has said so far."""

    at: Moment
    advised: int = 0
    percents: dict[int, int] = field(default_factory=dict)
    expected: tuple[int, int] = (0, 0)


def _advises_card(r: Reading, card: int) -> bool:
    r.advised = card
    return card in r.at.hand and not r.at.waiting


def _advises_row(r: Reading, row: int, cost: int) -> bool:
    r.advised = row
    return r.at.offered.get(row) == cost


def _has_risk(r: Reading, card: int, percent: int) -> bool:
    """A review gives the better card's risk first, and then the player's, as a reason."""
    r.percents[card] = percent
    is_possible = always(r.at, card, takes=percent > 0) if percent in (0, 100) else percent < 100
    is_reason = card == r.advised or percent > r.percents.get(r.advised, 100)
    return is_possible and is_reason and card in (r.advised, r.at.move)


def _can_be_filled(r: Reading, row: int, card: int, room: int, count: int) -> bool:
    at = r.at
    first = [other for other in at.unseen if other < card and at.heading(other) == row]
    is_counted = (room, count) == (5 - len(at.rows[row - 1]), len(first))
    holders = {other: seat for cards, _ in at.record.turns for seat, other in enumerate(cards)}

    def fill(cards: tuple[int, ...]) -> bool:
        rows = at.rows
        for other in cards:
            if at.options(other, rows).get(row) != 0:
                return False
            rows = put(other, rows, row, takes=0)
        return not at.record.drafted or len({holders[other] for other in cards}) == room

    is_possible = 0 < room < len(at.totals) and any(map(fill, combinations(first, room)))
    return at.heading(card) == row and is_counted and is_possible


def _is_extreme(r: Reading, card: int, way: int) -> bool:
    beyond = sum(way * other > way * card for other in r.at.unseen)
    return card == r.advised and 4 * beyond <= len(r.at.unseen)


def _compares(r: Reading, what: int, row: int, other: int, more: int, fewer: int) -> bool:
    one, two = after_row(r.at, row), after_row(r.at, other)
    is_counted = one is not None and two is not None and (one[what], two[what]) == (more, fewer)
    return is_counted and row == r.advised and more > fewer


def _brings_to_limit(r: Reading, other: int, row: int) -> bool:
    totals = {n: r.at.totals[0] + cost for n, cost in r.at.offered.items()}
    return row == r.advised and totals[row] < r.at.record.limit <= totals.get(other, 0)


def _expects(r: Reading, own: int, better: int) -> bool:
    r.expected, offered = (own, better), r.at.offered
    return own > better >= offered.get(r.advised, 0) and own >= offered.get(r.at.move, 0)


def _strands(r: Reading, card: int, other: int) -> bool:
    at, offered = r.at, r.at.options(card, r.at.rows)
    cheapest = (row for row, cost in offered.items() if cost == at.cost(card))
    after = (put(card, at.rows, row, takes=at.cost(card)) for row in cheapest)
    is_stranded = any(all(at.options(other, rows).values()) for rows in after)
    return other in at.hand and at.move == card != other and not at.cost(other) and is_stranded


def _went(r: Reading, card: int, row: int, taken: int = 0) -> bool:
    return (card, row, taken) == ((r.at.waiting or [r.at.move])[0], r.at.went_to, r.at.taken)


# Each # is a number, and each @ a number of ducks.
CLAIMS: dict[str, Callable[..., bool]] = {
    "Try #.": _advises_card,
    "Better was #.": lambda r, card: _advises_card(r, card) and card != r.at.move,
    "Try row # (@): no row costs less.": lambda r, row, cost: (
        _advises_row(r, row, cost) and cost == min(r.at.offered.values())
    ),
    "Try row # (@), though it is not the cheapest.": lambda r, row, cost: (
        _advises_row(r, row, cost) and cost > min(r.at.offered.values())
    ),
    "Better was row # (@).": lambda r, row, cost: _advises_row(r, row, cost) and row != r.at.move,
    "# is nearly as good.": lambda r, card: card in r.at.hand and card != r.advised,
    "Row # is nearly as good.": lambda r, row: row in r.at.offered and row != r.advised,
    "It will take a row.": lambda r: always(r.at, r.advised, takes=True),
    "It cannot take a row this turn.": lambda r: always(r.at, r.advised, takes=False),
    "It fits no row now, and has a chance of about #% of taking one.": lambda r, percent: (
        r.at.heading(r.advised) is None and 0 < percent < 100
    ),
    "It is heading for row #, with a chance of about #% of taking a row.": lambda r, row, percent: (
        r.at.heading(r.advised) == row and 0 < percent < 100
    ),
    "The # has a chance of about #% of taking a row.": _has_risk,
    "The # is sure to take a row.": lambda r, card: _has_risk(r, card, 100),
    "The # cannot take a row.": lambda r, card: _has_risk(r, card, 0),
    "The # is too low.": lambda r, card: card == r.at.move < min(map(max, r.at.rows)),
    "The # fits nowhere.": lambda r, card: card == r.at.move and r.at.heading(card) is None,
    "The # is heading for row #, which is full (@).": lambda r, card, row, cost: (
        card == r.at.move and r.at.heading(card) == row and r.at.cost(card) == cost > 0
    ),
    "Rivals can fill row # before the #. Free places: #. "
    "Cards that could get there first: #.": _can_be_filled,
    "If placed first, the # would take fewer ducks than the #: # against #.": (
        lambda r, card, other, fewer, more: (
            (card, other) == (r.advised, r.at.move)
            and r.at.cost(card) == fewer < more == r.at.cost(other)
        )
    ),
    "If placed first, each of your cards would take a row, and none would cost less (@).": (
        lambda r, cost: r.at.cost(r.advised) == cost == min(map(r.at.cost, r.at.hand)) > 0
    ),
    "Now the # can take the cheapest row (@). Later it is likely to cost more.": (
        lambda r, card, cost: (
            card == r.advised
            and r.at.heading(card) is None
            and r.at.cost(card) == cost
            and not always(r.at, card, takes=False)
        )
    ),
    "Later the # is likely to cost more: few cards that rivals may hold are lower.": (
        lambda r, card: _is_extreme(r, card, -1)
    ),
    "Later the # is likely to cost more: few cards that rivals may hold are higher.": (
        lambda r, card: _is_extreme(r, card, 1)
    ),
    "If placed first, the # leaves your # with no free place.": _strands,
    "The # has a place in row # now, which rivals can soon fill or pass. Free places: #.": (
        lambda r, card, row, room: (
            (card, row) == (r.advised, r.at.heading(card))
            and 0 < room == 5 - len(r.at.rows[row - 1])
        )
    ),
    "Next time: do not take away the place that another of your cards needs.": lambda r: any(
        _strands(r, r.at.move, other) for other in r.at.hand
    ),
    "Next time: play first the card whose place is about to go.": lambda r: (
        not r.at.cost(r.advised)
    ),
    "Row # brings you to the score limit, and row # does not.": _brings_to_limit,
    "Your rivals take more ducks this turn after row # than after row #: # against #.": (
        lambda r, *figures: _compares(r, 0, *figures)
    ),
    "More of your cards have a free place after row # than after row #: # against #.": (
        lambda r, *figures: _compares(r, 1, *figures)
    ),
    "This goes by your chance of winning, not by ducks alone.": lambda r: plays_to_win(r.at),
    "Expected by the round's end: about @ with your move, "
    "and about @ with the better one.": _expects,
    "Your # took row #: @.": _went,
    "Your # went to row #.": _went,
    "Next time: keep a card that fits no row until one row is cheap.": lambda r: (
        r.at.heading(r.at.move) is None and r.at.cost(r.at.move) > 2
    ),
    "Next time: even a cheap row costs ducks, so look at your other cards first.": lambda r: (
        r.at.heading(r.at.move) is None and 0 < r.at.cost(r.at.move) <= 2
    ),
    "Next time: count the cards in the row that yours is heading for.": lambda r: (
        r.at.heading(r.at.move) is not None and r.at.cost(r.at.move) > 0
    ),
    "Next time: if you must take a row, count what each card would cost.": lambda r: (
        0 < r.at.cost(r.advised) < r.at.cost(r.at.move)
    ),
    "Next time: while a row is cheap, get rid of a card that fits nowhere.": lambda r: (
        r.at.heading(r.advised) is None
    ),
    "Next time: play your highest and lowest cards early, and keep the middle.": lambda r: any(
        _is_extreme(r, r.advised, way) for way in (1, -1)
    ),
    "Next time: add the row's ducks to your total, and mind the limit.": lambda r: _brings_to_limit(
        r, r.at.move, r.advised
    ),
    "Next time: see where the other cards will go after each row.": lambda r: bool(
        r.at.waiting[1:]
    ),
    "Next time: take the row that leaves your other cards a place.": lambda r: bool(r.at.waiting),
    "Next time: take the row with the fewest ducks.": lambda r: (
        r.at.offered[r.advised] < r.at.offered[r.at.move]
    ),
    "Next time: count the free places, and the cards that can get there first.": lambda r: (
        r.percents[r.at.move] > r.percents[r.advised]
    ),
    "Next time: look at what a move leaves for your other cards.": lambda r: bool(r.at.hand),
    "From this turn to the end, you took: @.": lambda r, taken: taken == r.at.taken_since,
    "That total was good luck.": lambda r: r.at.taken_since < r.expected[0],
    "Some of that came of later mistakes.": lambda r: r.at.taken_since > r.expected[0],
    "Some of that was bad luck.": lambda r: r.at.taken_since > r.expected[0],
}
UNKNOWN, UNSAID = "(unknown)", "(left unsaid)"

Finding = tuple[str, str, bool]
"""The kind of claim, its words, and whether it is true."""


def check_hint(text: str, at: Moment) -> Iterator[Finding]:
    return _check_advice(text, Reading(at))


def check_review(text: str, record: Record) -> Iterator[Finding]:
    at, (summary, *mistakes) = moments(record), text.split("\n\n")
    title, *remarks = summary.split("\n")
    yield "Your round: @", title, _numbers("Your round: @", title) == [at[1, False].taken_since]
    luck = "Round 1, turn # was bad luck (@): your # had a chance of only about #% of taking a row."
    praise = "Well played! By what you could see, none of your picks was a real mistake."
    for remark in remarks:
        if figures := _numbers(luck, remark):
            turn, taken, card, percent = figures
            then = at[turn, False]
            yield luck, remark, (then.taken, then.move) == (taken, card) and 0 < percent < 50
        elif remark != praise or mistakes:
            yield UNKNOWN, remark, False
    for mistake in mistakes:
        yield from _check_mistake(mistake, at)


def _check_mistake(text: str, at: dict[tuple[int, bool], Moment]) -> Iterator[Finding]:
    title, move, *rest = text.split("\n")
    played, chose = "You played #.", "For your # you chose row # (@)."
    *_, turn = _numbers("# of #: Round 1, turn #", title) or [0]
    said = _numbers(played, move) or _numbers(chose, move)
    if (then := at.get((turn, len(said) > 1))) is None:
        yield UNKNOWN, title, False
        return
    facts = [then.waiting[0], then.move, then.taken] if then.waiting else [then.move]
    rows = [[int(n) for n in re.findall(r"\d+", line)] for line in rest[:4]]
    real = [[n, *row, ducks(row)] for n, row in enumerate(then.rows, 1)]
    yield chose if then.waiting else played, move, said == facts and rows == real
    advice = " ".join(rest[4:])
    lists = {
        "Still to be placed: #.": then.waiting[1:],
        "Your hand: #.": sorted(then.hand),
        "The picks were #.": then.picks,
    }
    for claim, cards in lists.items():
        if cards:
            due = claim.replace("#", ", ".join(map(str, cards)))
            yield claim, due, due in advice
            advice = advice.replace(f"{due} ", "")
    reading = Reading(then)
    yield from _check_advice(advice, reading)
    own, better = reading.expected
    if not own or (then.taken_since < own - better and "good luck" not in text):
        yield UNSAID, f"{title}: what was expected, or that it was luck", False


def _check_advice(text: str, reading: Reading) -> Iterator[Finding]:
    if plays_to_win(reading.at) and "chance of winning" not in text:
        yield UNSAID, f"{text}: that it goes by the chance of winning", False
    while text:
        for claim, is_true in CLAIMS.items():
            if found := re.match(_pattern(claim), text):
                yield claim, found[0], is_true(reading, *map(int, found.groups()))
                text = text[found.end() :].lstrip()
                break
        else:
            yield UNKNOWN, text, False
            return


def _pattern(claim: str) -> str:
    return re.escape(claim).replace(r"\#", r"(\d+)").replace("@", r"(\d+) ducks?")


def _numbers(claim: str, text: str) -> list[int]:
    found = re.fullmatch(_pattern(claim), text)
    return [int(number) for number in found.groups()] if found else []
