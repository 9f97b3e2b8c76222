"""The positions of /learn. The rules themselves say which answers are right."""

from enum import Enum, auto
from typing import NamedTuple

from engine.cards import Card, Cards, ducks_in
from engine.placing.one_side import OneSide
from engine.rows import Placement, Rows


class Topic(Enum):
    WHICH_ROW = auto()
    SIXTH_CARD = auto()
    TOO_LOW = auto()
    DUCKS = auto()
    WHOLE_TURN = auto()


class Step(NamedTuple):
    topic: Topic
    rows: Rows
    cards: Cards
    """To choose among. With only one, a row is to be chosen for it."""
    earlier: Cards = ()
    """The rivals' cards, which are placed first. One that is too low takes the last row."""

    @property
    def card(self) -> Card | None:
        return None if self.cards[1:] else self.cards[0]

    @property
    def rows_by_then(self) -> Rows:
        rows = self.rows
        for card in self.earlier:
            rows, _ = OneSide().place(card, rows, len(rows) - 1)
        return rows

    def outcome(self, move: int) -> Placement:
        """Of a card, or of the step's own card if its player would like this row (from 0)."""
        return OneSide().place(self.card or move, self.rows_by_then, move if self.card else None)[1]

    def is_right(self, move: int) -> bool:
        went = self.outcome(move)
        match self.topic:
            case Topic.SIXTH_CARD:
                return not went.taken
            case Topic.TOO_LOW:
                return went.misfit
            case Topic.DUCKS:
                return went.ducks == min(map(ducks_in, self.rows))
        return went.row == move


_FULL = (18, 25, 29, 34, 38)
STEPS = (
    Step(Topic.WHICH_ROW, ((12,), (18, 25), (30, 41), (70,)), (38,)),
    Step(Topic.SIXTH_CARD, ((12,), _FULL, (41,), (70,)), (39, 40, 52)),
    Step(Topic.TOO_LOW, ((12,), _FULL, (41, 52), (70,)), (7, 14, 39)),
    Step(Topic.DUCKS, ((55,), _FULL, (41, 52), (70,)), (7,)),
    Step(
        Topic.WHOLE_TURN,
        ((9, 12, 21), (19, 24), (33, 42, 50, 57), (69, 72, 81)),
        (88,),
        earlier=(7, 23, 64),
    ),
)
