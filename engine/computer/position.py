"""All that a computer player is told: what one player can see."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Card, Cards
from engine.placing.one_side import OneSide
from engine.round import Progress, Round, Turn, progress
from engine.rows import Rows
from engine.rules import Rules, Sides


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Stakes(Struct, frozen=True, array_like=True):
    """How the game stands, this round's ducks included."""

    mine: int
    rivals: tuple[int, ...]
    """The totals of the rivals who can still win."""
    limit: int | None
    """None in a game of fixed rounds."""
    knockout: bool = True
    """Whether reaching the limit puts one player out, rather than ending the game for all."""
    last_round: bool = False
    """Whether a game of fixed rounds ends with this one."""


class Terms(Struct, frozen=True, array_like=True):
    """What a round is played for, from some moment on. Leaving and finishing early change it."""

    limit: int | None
    last_round: bool
    gone: tuple[int, ...]
    """The seats whose players have left."""
    turn: int = 1
    had_picked: tuple[int, ...] = ()
    """The seats that picked that turn's card before then."""


class Position(Struct, frozen=True):
    players: int
    advanced: bool
    rows: Rows
    hand: Cards
    gone: Cards = ()
    """The cards taken so far this round."""
    revealed: Cards = ()
    """When a row must be chosen: this turn's cards still to place, from `played` up."""
    played: Card | None = None
    """When a row must be chosen: the chooser's own card, which has left `hand`."""
    stakes: Stakes | None = None
    rivals: tuple[Level, ...] = ()
    """How each of the other hands is played, with people taken as normal. Empty if unknown."""
    sides: Sides = Sides.ONE
    hands: tuple[Cards, ...] = ()
    """The rivals' cards, in the same order, if a draft has made them public."""
    people: tuple[int, ...] = ()
    """The places in `rivals` where people sit."""

    @property
    def is_drafting(self) -> bool:
        return not self.rows

    @property
    def placing(self) -> OneSide:
        return Rules(sides=self.sides).placing

    @property
    def moves(self) -> tuple[int, ...]:
        """The cards that can be played, or the rows (from 0) that can be chosen."""
        return self.hand if self.played is None else self.placing.choices(self.played, self.rows)

    @property
    def seed(self) -> int:
        """For advice, so that a second hint and the round's review agree with the first."""
        return hash((self.rows, self.hand)) & 0xFFFFFFFF

    def against(self, levels: Iterable[Level | None]) -> "Position":
        """With the rivals named in order. None is a person."""
        given = tuple(levels)
        people = tuple(place for place, level in enumerate(given) if level is None)
        return replace(self, rivals=tuple(level or Level.NORMAL for level in given), people=people)

    @property
    def rival_levels(self) -> tuple[Level, ...]:
        """`rivals`, with unknown ones taken as normal."""
        return self.rivals or (Level.NORMAL,) * (self.players - 1)


def position_at(round_: Round, seat: int, turn: Turn | None = None) -> Position:
    """What one seat can see. `turn` is the one under way, when this seat must choose a row."""
    shown = turn.cards if turn else ()
    rows, placed, _ = progress(round_, turn) if turn else Progress(round_.rows, {}, None)
    hands = [tuple(card for card in hand if card not in shown) for hand in round_.hands]
    seen = round_.seen.union(placement.card for placement in placed.values())
    return Position(
        players=len(hands),
        advanced=round_.rules.advanced,
        rows=rows,
        hand=hands.pop(seat),
        gone=tuple(sorted(seen.difference(*rows))),
        revealed=tuple(sorted(set(shown) - seen)),
        played=shown[seat] if shown else None,
        sides=round_.rules.sides,
        hands=tuple(hands) if round_.rules.draft else (),
    )
