"""A table as it was saved, in the model's own plain values. `inside_bot/tables.py` fills it in.

Telegram never shows a hidden hand or the moment of a save, so the model has to be told them.
This is all that it is told. Computer players have negative ids.
"""

from dataclasses import dataclass

TABLE_CHAT = "chat"
"""Stands beside people's ids for the chat that has the lobby."""


@dataclass(frozen=True)
class Options:
    limit: int
    timer: int | None
    ending: str
    rounds: int | None
    reports: str
    sides: str
    draft: bool


@dataclass(frozen=True)
class Lobby:
    id: int
    host: int | None
    players: tuple[int, ...]
    hostless: bool
    deals_at: int | None


@dataclass(frozen=True)
class Seat:
    player: int
    presence: str
    """HERE, AWAY, LEFT or CUT_OFF."""
    pick: int | None
    would_finish: bool

    @property
    def has_left(self):
        return self.presence == "LEFT"


@dataclass(frozen=True)
class Turn:
    cards: tuple[int, ...]
    choices: tuple[int, ...]
    """The rows that were chosen, in the order of placing."""


@dataclass(frozen=True)
class Round:
    opening: tuple[int, ...]
    rows: tuple[tuple[int, ...], ...]
    hands: tuple[tuple[int, ...], ...]
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class FinishedRound:
    round: Round
    fingerprint: bytes
    """Differs if the bot ends the same round a second time."""


@dataclass(frozen=True)
class Prompt:
    number: int
    deadline: int | None
    reprieves: int
    """How often the deadline was put off, in case a move was waiting to be read."""


@dataclass(frozen=True)
class Game:
    id: int
    options: Options
    host: int | None
    seats: tuple[Seat, ...]
    dealt_in: tuple[Seat, ...]
    """Those that hold a hand, in the order of the round's hands."""
    round: Round
    round_number: int
    prompt: Prompt
    awaited: tuple[int, ...]
    chooser: int | None
    """Who must choose a row, while the turn's cards lie revealed."""
    choices: tuple[int, ...]
    """The rows that have been chosen so far this turn."""
    halt: str | None
    """BY_HOST or ALL_AWAY, if it is paused."""

    @property
    def players(self):
        return tuple(seat.player for seat in self.dealt_in if not seat.has_left)


@dataclass(frozen=True)
class Part:
    players: tuple[int, ...]
    is_over: bool


@dataclass(frozen=True)
class Split:
    """A game that is played at several tables, its parts."""

    id: int
    parts: tuple[Part, ...]
    orders: tuple[str, ...]
    """The commands, such as "/pause", that have yet to be passed on to the parts."""


@dataclass(frozen=True)
class Standing:
    player: int
    left: bool
    kicked: bool
    was_away: bool
    forfeits: bool


@dataclass(frozen=True)
class Result:
    """It has no places or totals: the model works those out."""

    game: int
    standings: tuple[Standing, ...]


@dataclass(frozen=True)
class Snapshot:
    stage: Lobby | Game | Split | None = None
    fingerprint: bytes = b""
    """Differs after any change to the lobby or the game, even one that is not shown here."""
    last_id: int = 0
    last_order: int = 0
    """At one table of a split, the last instruction that it obeyed."""
    last_options: Options | None = None
    last_round: FinishedRound | None = None
    last_parts: tuple[Part, ...] = ()
    result: Result | None = None
    people: frozenset[int] = frozenset()
    """All whom the table knows by name."""
    blocked: frozenset[int] = frozenset()
    expected: tuple[int, ...] = ()
    """They get a seat once their private chat works."""
    invited: tuple[int, ...] = ()
    watchers: tuple[int, ...] = ()
    muted: tuple[int, ...] = ()
    next_up: tuple[int, ...] = ()
    latecomers: tuple[int, ...] = ()
    barred: tuple[int, ...] = ()
    """They were kicked from the lobby or the game that is open."""
    version: int = 0
