"""The nouns of a table. All are frozen, and stored by position (see handlers/stored)."""

from dataclasses import dataclass, field
from enum import IntEnum
from random import Random
from typing import Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Card, Cards
from engine.computer.position import Level, Stakes, Terms
from engine.options import Options, Tables
from engine.players import PlayerId, is_person, level_of
from engine.round import Round, Turn
from engine.table.events import Closing, Event, GameEnded, Remark, Take, Tally

TIME_FOR_STANDINGS = 20
MOST_PARTS = 4


class Presence(IntEnum):
    HERE = 0
    AWAY = 1
    LEFT = 2
    CUT_OFF = 3
    """The bot has long been unable to reach them. It is not their fault, so they miss nothing."""


class Halt(IntEnum):
    BY_HOST = 1
    ALL_AWAY = 2


class Removal(IntEnum):
    KICKED = 1
    """The game is none of theirs, and the others are scored as if they had never sat down."""
    KICKED_WHILE_AWAY = 2
    """It scores as their leaving."""


class Seat(Struct, frozen=True, array_like=True):
    player: PlayerId
    last_round: int = 1
    """The last round they were dealt into."""
    total: int = 0
    tally: Tally = Tally()
    presence: Presence = Presence.HERE
    misses: int = 0
    away_since_deal: bool = False
    pick: Card | None = None
    stood_in: bool = False
    wishes: Cards = ()
    """In a draft: the cards to take for them, in order, while they last."""
    delegates: bool = False
    """Whether the computer is to finish their draft."""
    removal: Removal | None = None
    forfeits: bool = False
    """They have kicked a player with fewer ducks, and so get no win, rating or points."""
    was_hinted: bool = False
    first_round: int = 1
    may_return: bool = False
    """They have left by their own word in this round, and can still undo it."""
    has_returned: bool = False
    """They have undone a leave. A split learns of it from this."""
    would_finish: bool | None = None
    """Whether they agree that this round be the last. None if they have not said."""
    left_as_host: bool = False

    @property
    def has_left(self) -> bool:
        return self.presence is Presence.LEFT

    @property
    def is_waited_for(self) -> bool:
        """Everyone else's moves are instant, and are made when they are needed."""
        thinks = is_person(self.player) or level_of(self.player) is Level.HARD
        return thinks and self.presence is Presence.HERE


class Ask(IntEnum):
    CARD = 0
    ROW = 1
    DRAFT = 2


class Question(Struct, frozen=True, array_like=True):
    """What the table waits for: a card from everyone, or one player's row or drafted card."""

    ask: Ask = Ask.CARD
    player: PlayerId | None = None
    choices: tuple[int, ...] = ()
    """The rows that have been chosen so far this turn."""
    missed_by: tuple[PlayerId, ...] = ()
    """Those for whom one of them was chosen."""
    absent: tuple[PlayerId, ...] = ()
    """Those who were moved for without being waited for."""


class Prompt(Struct, frozen=True, array_like=True):
    """The number and the clock of a question."""

    number: int = 0
    opened_at: int = 0
    deadline: int | None = None
    remind_at: int | None = None
    reprieves: int = 0
    """How often the deadline was put off because moves may have been waiting to be read."""
    late_by: int = 0
    """How many seconds the question took to reach the last who has it."""


class Lobby(Struct, frozen=True, array_like=True, tag=1):
    id: int
    options: Options
    host: PlayerId | None
    players: tuple[PlayerId, ...] = ()
    barred: tuple[PlayerId, ...] = ()
    hostless: bool = False
    """Nobody is its host, or ever becomes it. See `public_lobby.py`."""
    deals_at: int | None = None
    closes_at: int | None = None
    remind_at: int | None = None

    @property
    def most_players(self) -> int:
        return self.options.table_size * (MOST_PARTS if self.options.tables is Tables.AUTO else 1)


class Game(Struct, frozen=True, array_like=True, tag=2):
    id: int
    options: Options
    host: PlayerId | None
    seats: tuple[Seat, ...]
    barred: tuple[PlayerId, ...]
    round: Round
    round_number: int = 1
    prompt: Prompt = Prompt()
    question: Question = Question()
    halt: Halt | None = None
    worst_of_round: Take | None = None
    worst_of_game: Take | None = None
    dealt_at: int = 0
    """Kept only if someone was away at the deal, to tell how long a round they have missed."""
    remarks: tuple[Remark, ...] = ()
    """They are told with this turn's outcome."""
    began_at: int = 0
    was_retimed: bool = False
    """Whether the timer has been changed since the deal."""
    terms: tuple[Terms, ...] = ()
    """This round's so far, so that a review judges each move by those of its time."""

    @property
    def dealt_in(self) -> tuple[Seat, ...]:
        """The seats that hold a hand, in the order of the round's hands."""
        return tuple(seat for seat in self.seats if seat.last_round == self.round_number)

    @property
    def contenders(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.dealt_in if not seat.has_left)

    @property
    def computers(self) -> tuple[PlayerId, ...]:
        return tuple(s.player for s in self.seats if not is_person(s.player) and not s.has_left)

    @property
    def everyone_is_away(self) -> bool:
        return all(s.presence is not Presence.HERE for s in self.contenders if is_person(s.player))

    @property
    def chooser(self) -> PlayerId | None:
        return self.question.player if self.question.ask is Ask.ROW else None

    @property
    def turn_so_far(self) -> Turn | None:
        """Once its cards lie revealed."""
        return Turn(self.picks, self.question.choices) if self.question.ask is Ask.ROW else None

    @property
    def turn_number(self) -> int:
        return len(self.round.turns) + 1

    @property
    def time_allowed(self) -> int | None:
        """For the question that is being asked."""
        follows_standings = self.round_number > 1 and self.turn_number == 1
        if self.question.ask is not Ask.CARD:
            follows_standings &= not any(self.round.hands)
        return self.options.timer and self.options.timer + TIME_FOR_STANDINGS * follows_standings

    @property
    def picks(self) -> Cards:
        return tuple(seat.pick for seat in self.dealt_in if seat.pick is not None)

    @property
    def awaited(self) -> tuple[PlayerId, ...]:
        owing = [seat for seat in self.dealt_in if seat.player == self.question.player]
        match self.question.ask:
            case Ask.CARD:  # The tenth turn offers no choice.
                owing = [s for s in self.dealt_in if s.pick is None and self.round.hands[0][1:]]
            case Ask.DRAFT:
                owing = [s for s in owing if is_person(s.player) and not (s.wishes or s.delegates)]
        return tuple(seat.player for seat in owing if seat.is_waited_for)

    @property
    def is_last_round(self) -> bool:
        """Whatever happens in it."""
        return self.options.rounds == self.round_number

    def seat_of(self, player: PlayerId) -> Seat | None:
        return next((seat for seat in self.seats if seat.player == player), None)

    def contender(self, player: PlayerId) -> Seat | None:
        return next((seat for seat in self.contenders if seat.player == player), None)

    def hand_of(self, player: PlayerId) -> Cards:
        return self.round.hands[[seat.player for seat in self.dealt_in].index(player)]

    def with_seat(self, player: PlayerId, **changes: object) -> Self:
        seats = (replace(seat, **changes) if seat.player == player else seat for seat in self.seats)
        return replace(self, seats=tuple(seats))


class Part(Struct, frozen=True, array_like=True):
    """One of the tables that a large lobby was split into, as far as the whole knows of it."""

    players: tuple[PlayerId, ...]
    is_over: bool = False
    result: GameEnded | None = None
    all_away: bool = False
    """Whether it is paused for that."""


class Verb(IntEnum):
    DEAL = 1
    PAUSE = 2
    RESUME = 3
    SKIP = 4
    LEAVE = 5
    KICK = 6
    STOP = 7
    ABANDON = 8
    RETIME = 9


class Order(Struct, frozen=True, array_like=True):
    """Something that the parts have yet to be told to do."""

    number: int
    verb: Verb
    at: int
    player: PlayerId | None = None
    host: PlayerId | None = None
    """Who gave it, if that is not `player`."""


class Split(Struct, frozen=True, array_like=True, tag=3):
    """A game that is played at several tables. See `split.py`."""

    id: int
    options: Options
    host: PlayerId | None
    parts: tuple[Part, ...]
    barred: tuple[PlayerId, ...]
    orders: tuple[Order, ...] = ()
    last_order: int = 0
    paused: bool = False
    closing: Closing | None = None
    gone: tuple[PlayerId, ...] = ()
    began_at: int = 0

    @property
    def playing(self) -> tuple[PlayerId, ...]:
        dealt = (player for part in self.parts if not part.is_over for player in part.players)
        return tuple(player for player in dealt if player not in self.gone)

    @property
    def named(self) -> set[PlayerId | None]:
        in_orders = (player for order in self.orders for player in (order.player, order.host))
        return {self.host, *self.barred, *in_orders}.union(*(part.players for part in self.parts))


Stage: TypeAlias = Lobby | Game | Split


class FinishedRound(Struct, frozen=True, array_like=True):
    round: Round
    players: tuple[PlayerId, ...]
    ended_at: int = 0
    stakes: Stakes | None = None
    """With the totals of the deal, and every seat among the rivals."""
    number: int = 0
    """In its game. An older release did not note it."""
    out: tuple[tuple[int, PlayerId], ...] = ()
    """The game's other seats, and who had each."""
    terms: tuple[Terms, ...] = ()

    @property
    def seated(self) -> list[PlayerId]:
        """All who have played in its game so far. Nobody's place in this list ever changes."""
        seated = list(self.players)
        for seat, player in self.out:
            seated.insert(seat, player)
        return seated


class Table(Struct, frozen=True, array_like=True):
    stage: Stage | None = None
    last_id: int = 0
    active_at: int = 0
    expected: tuple[PlayerId, ...] = ()
    """They asked for a seat, and get it once their private chat works."""
    next_up: tuple[PlayerId, ...] = ()
    """The waiting list: each takes the first seat that frees, in this lobby or the next."""
    last_options: Options | None = None
    last_round: FinishedRound | None = None
    result: GameEnded | None = None
    last_computers: tuple[PlayerId, ...] = ()
    """Those that were still seated when the last game ended or was stopped."""
    last_parts: tuple[Part, ...] = ()
    """In place of `result`, if the last game was split."""
    latecomers: tuple[PlayerId, ...] = ()
    """Those of `next_up` and `expected` who want to be dealt into this game."""


class Contact(Struct, frozen=True):
    """What the bot knows of its line to the players."""

    unasked: frozenset[PlayerId] = frozenset()
    """Their question, or a reminder of it, has yet to reach them."""
    blocked: frozenset[PlayerId] = frozenset()


@dataclass
class Moment:
    """What one step is given beside its action, and the events that it gives back."""

    now: int
    rng: Random
    contact: Contact
    events: list[Event] = field(default_factory=list)

    def tell(self, event: Event) -> None:
        self.events.append(event)
