"""What counting cards tells a player about the coming turn."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from math import comb

from engine.cards import ROW_COUNT, Card, Cards, deck_for
from engine.computer.position import Position
from engine.placing.one_side import OneSide
from engine.rows import FULL_ROW, Rows
from engine.rules import Sides


def unseen_cards(position: Position) -> list[Card]:
    """The cards that the rivals may hold, in ascending order. In a draft, those left too."""
    seen = set(chain(position.hand, position.gone, position.revealed, *position.rows))
    deck = deck_for(position.players, advanced=position.advanced)
    return [card for card in deck if card not in seen]


def hands_are_known(position: Position) -> bool:
    """Whether counting shows a lone rival's hand, or all the cards of the last turn."""
    rivals, hand_size = position.players - 1, len(position.hand)
    return 1 in (rivals, hand_size) and len(unseen_cards(position)) == rivals * hand_size


def is_a_duel(position: Position) -> bool:
    """Whether two play with one side, and can count out each other's hand."""
    return position.players == 2 and position.sides is Sides.ONE and hands_are_known(position)


def chance_of_exactly(hits: int, *, among: int, unseen: int, rivals: int) -> float:
    """The chance that just `hits` rivals, picking blindly, play one of `among` given cards."""
    if hits > rivals:
        return 0.0
    return comb(among, hits) * comb(unseen - among, rivals - hits) / comb(unseen, rivals)


def chance_of_sixth(row_size: int, *, between: int, unseen: int, rivals: int) -> float:
    """The chance of being a row's sixth card, with `between` unseen cards able to slip in first.

    Five more cards after a take fill the row again, so there are two ways.
    """
    room = FULL_ROW - row_size
    return sum(
        chance_of_exactly(hits, among=between, unseen=unseen, rivals=rivals)
        for hits in (room, room + FULL_ROW)
    )


def chance_of_taking(row_size: int, *, between: int, unseen: int, rivals: int) -> float:
    """The chance of being the sixth card or, where `row_size` is 0, of staying too low."""
    if row_size:
        return chance_of_sixth(row_size, between=between, unseen=unseen, rivals=rivals)
    return chance_of_exactly(0, among=between, unseen=unseen, rivals=rivals)


def certain_fate(card: Card, position: Position) -> bool | None:
    """Whether the card takes a row this turn, or None if that depends on the rivals."""
    fates, place = set(), position.placing.place
    if position.sides is not Sides.ONE:  # Only the lowest card in play is sure to be placed first.
        chosen = position.placing.choices(card, position.rows) or (None,)
        fates = {bool(place(card, position.rows, row)[1].taken) for row in chosen}
        return fates.pop() if len(fates) == 1 and card < min(unseen_cards(position)) else None
    for earlier in _ways_to_precede(card, position):
        for chosen_row in range(ROW_COUNT):
            rows = position.rows
            for other in earlier:
                rows, _ = place(other, rows, chosen_row)
            fates.add(bool(place(card, rows, chosen_row)[1].taken))
            if len(fates) > 1:
                return None
    return fates.pop()


def _ways_to_precede(card: Card, position: Position) -> Iterator[Cards]:
    """The rivals' cards that may be placed before this one, one example of each kind.

    Cards between the same two row ends act alike, so only their number matters.
    """
    unseen = unseen_cards(position)
    ends = sorted(row[-1] for row in position.rows)
    lower = unseen[: bisect(unseen, card)]
    zones = [[c for c in lower if bisect(ends, c) == zone] for zone in range(ROW_COUNT + 1)]
    rivals = position.players - 1
    fewest = rivals - (len(unseen) - len(lower))
    for counts in product(*(range(min(len(zone), rivals) + 1) for zone in zones)):
        if fewest <= sum(counts) <= rivals:
            yield tuple(c for zone, n in zip(zones, counts, strict=True) for c in zone[:n])


def blind_risk(card: Card, position: Position, unseen: list[Card]) -> float:
    """Roughly the chance that the card takes a row, if the rivals pick blindly."""
    size, gap = size_and_gap(card, position, unseen)
    return chance_of_taking(size, between=gap, unseen=len(unseen), rivals=position.players - 1)


def size_and_gap(card: Card, position: Position, unseen: list[Card]) -> tuple[int, int]:
    """The size of the card's row (0 for a misfit), and how many cards may precede it there."""
    row = heading_for(card, position)
    ahead = cards_ahead(card, position, unseen)
    return 0 if row is None else len(position.rows[row]), len(ahead)


def heading_for(card: Card, position: Position) -> int | None:
    """The card's row if it were placed now, or None if it fits nowhere."""
    return _heading_for(card, position.rows, position.placing)


def cards_ahead(card: Card, position: Position, unseen: list[Card]) -> list[Card]:
    """The lower ones that are heading the same way."""
    row, lower = heading_for(card, position), unseen[: bisect(unseen, card)]
    if position.sides is Sides.ONE:  # The same answer, sooner.
        return lower if row is None else lower[bisect(lower, position.rows[row][-1]) :]
    headings = _headings(position.rows, position.placing, unseen[-1])
    return [other for other in lower if headings[other] == row]


def chance_given_hands(row_size: int, ahead: list[Card], hands: Sequence[Cards]) -> float:
    """As `chance_of_taking`, when it is known who holds each card."""
    chances = [1.0]  # By how many rivals so far play one of them.
    for hand in hands:
        hit = sum(card in ahead for card in hand) / len(hand)
        pairs = zip((*chances, 0), (0, *chances), strict=True)
        chances = [same * (1 - hit) + fewer * hit for same, fewer in pairs]
    return sum(chances[FULL_ROW - row_size :: FULL_ROW]) if row_size else chances[0]


def _heading_for(card: Card, rows: Rows, placing: OneSide) -> int | None:
    fits = placing.fits(card, rows)
    return placing.default_row(card, rows) if fits[1:] else fits[0].row if fits else None


@lru_cache(maxsize=8)
def _headings(rows: Rows, placing: OneSide, highest: Card) -> list[int | None]:
    return [_heading_for(card, rows, placing) for card in range(highest + 1)]
