"""Why one move is better than another, as facts that a player can count out for themselves.

Each function lists only what holds in its position. If nothing does, no reason is given.
"""

from bisect import bisect
from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards, ducks_in
from engine.computer.odds import cards_ahead, heading_for, unseen_cards
from engine.computer.plain import after_choosing
from engine.computer.position import Position
from engine.rows import FULL_ROW, Rows
from engine.rules import Sides

# A card with no more than this share of the unseen cards beyond it is one of the extremes.
EXTREME = 0.2


class Misfit(Struct, frozen=True):
    """The card fits no row."""

    card: Card


class FullRow(Struct, frozen=True):
    """The card is heading for a row that is full."""

    card: Card
    row: int
    ducks: int


class CrowdedRow(Struct, frozen=True):
    """The rivals could fill the card's row before it gets there."""

    card: Card
    row: int
    room: int
    ahead: int


class CheaperCard(Struct, frozen=True):
    """Placed first, either card would take a row, and the first takes fewer ducks."""

    card: Card
    other: Card
    ducks: int
    other_ducks: int


class NoWayOut(Struct, frozen=True):
    """Placed first, any card of the hand would take a row, and none fewer ducks than this."""

    ducks: int


class CheapExit(Struct, frozen=True):
    """The card fits no row, and would cost more later than the cheapest row does now."""

    card: Card
    ducks: int


class Extreme(Struct, frozen=True):
    """Few unseen cards lie beyond the card, and it would cost more later."""

    card: Card
    is_low: bool


class Strands(Struct, frozen=True):
    """The other card of the hand has a free place, and has none once this one is placed."""

    card: Card
    other: Card


class PlaceWillGo(Struct, frozen=True):
    """The card has a free place now, and would cost more later."""

    card: Card
    row: int
    room: int


class UnderTheLimit(Struct, frozen=True):
    """The other row brings its taker to the score limit, and this one does not."""

    row: int
    other: int


class CostsRivals(Struct, frozen=True):
    """After this row, the turn's other cards take more ducks."""

    row: int
    other: int
    ducks: int
    other_ducks: int


class MorePlaces(Struct, frozen=True):
    """After this row, more cards of the hand have a free place."""

    row: int
    other: int
    cards: int
    other_cards: int


Reason: TypeAlias = (
    Misfit
    | FullRow
    | CrowdedRow
    | CheaperCard
    | NoWayOut
    | CheapExit
    | Extreme
    | Strands
    | PlaceWillGo
    | UnderTheLimit
    | CostsRivals
    | MorePlaces
)


def ducks_at_once(move: int, position: Position) -> int:
    """What a row costs its chooser, or what a card would take if nobody else had one to place."""
    if position.played is None:
        return position.placing.place(move, position.rows)[1].ducks
    return position.placing.place(position.played, position.rows, move)[1].ducks


def danger_to(card: Card, position: Position) -> Iterator[Reason]:
    row = heading_for(card, position)
    ahead = cards_ahead(card, position, unseen_cards(position))
    hands = position.hands or (tuple(ahead),) * (position.players - 1)
    if row is None:
        yield Misfit(card)
    elif not (room := FULL_ROW - len(position.rows[row])):
        yield FullRow(card, row, ducks_in(position.rows[row]))
    elif _can_fill(row, position.rows, ahead, hands, position):
        yield CrowdedRow(card, row, room, len(ahead))


def cheaper_card(card: Card, other: Card, position: Position) -> Iterator[Reason]:
    ducks, other_ducks = ducks_at_once(card, position), ducks_at_once(other, position)
    if 0 < ducks < other_ducks:
        yield CheaperCard(card, other, ducks, other_ducks)


def no_way_out(card: Card, position: Position) -> Iterator[Reason]:
    ducks = ducks_at_once(card, position)
    if 0 < ducks == min(ducks_at_once(held, position) for held in position.hand):
        yield NoWayOut(ducks)


def awkward_to_keep(card: Card, other: Card, position: Position) -> Iterator[Reason]:
    """Only for a card that the playouts expect to cost more later."""
    unseen = unseen_cards(position)
    below = bisect(unseen, card)
    beyond = min(below, len(unseen) - below)
    if heading_for(card, position) is None:
        yield CheapExit(card, ducks_at_once(card, position))
    elif position.sides is Sides.ONE and beyond <= EXTREME * len(unseen):
        is_low, below_other = beyond == below, bisect(unseen, other)
        if below < below_other if is_low else below > below_other:  # Or it is as true of the other.
            yield Extreme(card, is_low)


def strands(card: Card, other: Card, position: Position) -> Iterator[Reason]:
    rows, _ = position.placing.place(card, position.rows)
    if not ducks_at_once(other, position) and position.placing.place(other, rows)[1].taken:
        yield Strands(card, other)


def place_will_go(card: Card, position: Position) -> Iterator[Reason]:
    """Only for a card that the playouts expect to cost more later."""
    if not ducks_at_once(card, position) and (row := heading_for(card, position)) is not None:
        yield PlaceWillGo(card, row, FULL_ROW - len(position.rows[row]))


def better_row(row: int, other: int, position: Position) -> Iterator[Reason]:
    if stays_under_the_limit(row, other, position):
        yield UnderTheLimit(row, other)
    if not (_settles_the_turn(row, position) and _settles_the_turn(other, position)):
        return
    (ducks, places), (other_ducks, other_places) = _after(row, position), _after(other, position)
    if ducks > other_ducks:
        yield CostsRivals(row, other, ducks, other_ducks)
    if places > other_places:
        yield MorePlaces(row, other, places, other_places)


def stays_under_the_limit(row: int, other: int, position: Position) -> bool:
    stakes = position.stakes
    if stakes is None or stakes.limit is None:
        return False
    room = stakes.limit - stakes.mine
    return ducks_at_once(row, position) < room <= ducks_at_once(other, position)


def _can_fill(
    row: int, rows: Rows, cards: list[Card], hands: tuple[Cards, ...], position: Position
) -> bool:
    """With some of these ascending cards, one from each hand at most."""
    room = FULL_ROW - len(rows[row])
    if not 0 < room <= len(hands):
        return not room
    for place, card in enumerate(cards):
        after, _ = position.placing.place(card, rows)
        holder = next((n for n, hand in enumerate(hands) if card in hand), None)
        if holder is not None and len(after[row]) > len(rows[row]):
            others = hands[:holder] + hands[holder + 1 :]
            if _can_fill(row, after, cards[place + 1 :], others, position):
                return True
    return False


def _settles_the_turn(row: int, position: Position) -> bool:
    """Whether no later card has a choice, which would leave the turn's outcome to a guess."""
    own, *others = sorted(position.revealed)
    rows, _ = position.placing.place(own, position.rows, row)
    for card in others:
        if position.placing.choices(card, rows):
            return False
        rows, _ = position.placing.place(card, rows)
    return True


def _after(row: int, position: Position) -> tuple[int, int]:
    """The ducks that the turn's other cards take, and the cards of the hand with a free place."""
    rows, (_, *others) = after_choosing(row, position)
    placed = (position.placing.place(card, rows)[1] for card in position.hand)
    return sum(others), sum(not placement.taken for placement in placed)
