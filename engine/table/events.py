"""What happened at a table. An event holds only public facts, so anyone may be told it.

Events are stored until they are told, by tag and position (see handlers/stored). Never reuse a tag.
"""

from enum import IntEnum
from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards
from engine.options import Options
from engine.players import PlayerId
from engine.rows import Placement, Rows, Side


class Fact(Struct, frozen=True, array_like=True):
    pass


class Play(Fact, frozen=True):
    player: PlayerId
    placement: Placement
    total: int
    stood_in: bool = False
    """The computer picked this card for an absent person."""
    left: bool = False
    missed_row: bool = False
    """The cheapest row was chosen for an absent person."""
    was_absent: bool = False
    """They were not waited for, and so missed no deadline."""


class Phrase(IntEnum):
    """Buttons that were sent carry these numbers."""

    OUCH = 1
    PHEW = 2
    WELL_PLAYED = 3
    SORRY = 4
    GOOD_LUCK = 5
    GOOD_GAME = 6


class Remark(Fact, frozen=True):
    player: PlayerId
    phrase: Phrase


class Take(Fact, frozen=True):
    player: PlayerId
    ducks: int


class Score(Fact, frozen=True):
    player: PlayerId
    in_round: int
    total: int
    out: bool = False
    left: bool = False
    kicked: bool = False


class Tally(Fact, frozen=True):
    """The rounds that a player saw through to the end."""

    rounds: int = 0
    ducks: int = 0
    best: int | None = None

    def plus(self, other: "Tally") -> "Tally":
        bests = [best for best in (self.best, other.best) if best is not None]
        return Tally(self.rounds + other.rounds, self.ducks + other.ducks, min(bests, default=None))


class Standing(Fact, frozen=True):
    player: PlayerId
    place: int
    total: int
    tally: Tally
    left: bool = False
    kicked: bool = False
    was_away: bool = False
    """When they were kicked, which then scores as their leaving."""
    forfeits: bool = False
    was_hinted: bool = False
    first_round: int = 1

    @property
    def came_late(self) -> bool:
        """If so they can win, but ratings and season points are worked out without them."""
        return self.first_round > 1

    @property
    def last_finished(self) -> int:
        """The number of the last round that they saw through."""
        return self.first_round - 1 + self.tally.rounds

    @property
    def counts(self) -> bool:
        """Whether the game is theirs at all."""
        return not self.kicked or self.was_away

    @property
    def won(self) -> bool:
        return self.place == 1 and not self.left and not self.forfeits


class Closing(IntEnum):
    STOPPED = 1
    EXPIRED = 2
    EMPTY = 3
    GROUP_GONE = 4
    NOBODY_CAME = 5
    MAINTENANCE = 6


class Obstacle(IntEnum):
    NO_SEAT = 1
    SOMEONE_OUT = 2
    LAST_ROUND = 3


class LobbyOpened(Fact, frozen=True, tag=1):
    game: int


class Seated(Fact, frozen=True, tag=2):
    player: PlayerId


class RoundDealt(Fact, frozen=True, tag=3):
    round: int
    players: tuple[PlayerId, ...]
    rows: Rows
    options: Options
    drafted: tuple[Cards, ...] = ()
    """Each player's hand, if a draft has made it public."""


class RowAwaited(Fact, frozen=True, tag=4):
    round: int
    turn: int
    cards: tuple[tuple[PlayerId, Card], ...]
    """Those still to be placed, lowest first, so the chooser's leads."""
    rows: Rows = ()
    """As they stand, if some cards of this turn are in them already."""
    is_tie: bool = False
    side: Side | None = None
    """As a misfit's placement has it."""

    @property
    def chooser(self) -> PlayerId:
        return self.cards[0][0]


class TurnPlayed(Fact, frozen=True, tag=5):
    round: int
    turn: int
    plays: tuple[Play, ...]
    rows: Rows
    options: Options
    remarks: tuple[Remark, ...] = ()


class RoundEnded(Fact, frozen=True, tag=6):
    round: int
    scores: tuple[Score, ...]
    worst: Take | None

    def puts_out(self, player: PlayerId | None) -> bool:
        return any(score.out and score.player == player for score in self.scores)


class GameEnded(Fact, frozen=True, tag=7):
    game: int
    standings: tuple[Standing, ...]
    worst: Take | None
    began_at: int = 0


class WentAway(Fact, frozen=True, tag=8):
    player: PlayerId
    by_choice: bool = False


class CameBack(Fact, frozen=True, tag=9):
    player: PlayerId


class Departed(Fact, frozen=True, tag=10):
    player: PlayerId
    kicked: bool = False
    from_lobby: bool = False


class HostChanged(Fact, frozen=True, tag=11):
    player: PlayerId


class Paused(Fact, frozen=True, tag=12):
    all_away: bool = False
    player: PlayerId | None = None
    """Who paused it."""


class Resumed(Fact, frozen=True, tag=13):
    pass


class Reminded(Fact, frozen=True, tag=14):
    players: tuple[PlayerId, ...]
    game: int
    prompt: int


class Closed(Fact, frozen=True, tag=15):
    why: Closing
    players: tuple[PlayerId, ...]
    scores: tuple[Score, ...] = ()
    """How the game stood, if it was stopped."""
    notice: str = ""
    """The operator's, in maintenance."""


class CutOff(Fact, frozen=True, tag=16):
    player: PlayerId


class BackInReach(Fact, frozen=True, tag=17):
    player: PlayerId


class Stalled(Fact, frozen=True, tag=18):
    """Paused, because the bot can reach nobody who is there."""


class Dropped(Fact, frozen=True, tag=19):
    """They have left, by being away for a whole round."""

    player: PlayerId


class StillAlone(Fact, frozen=True, tag=20):
    """Nobody has come to their hostless lobby, so they are asked what they want to do."""

    player: PlayerId


class StartsSoon(Fact, frozen=True, tag=21):
    game: int


class NotStarted(Fact, frozen=True, tag=22):
    """The start time has come with too few players, or has passed while the bot was down."""

    too_few: bool


class TablesDrawn(Fact, frozen=True, tag=23):
    game: int
    players: tuple[tuple[PlayerId, ...], ...]


class PartEnded(Fact, frozen=True, tag=24):
    number: int
    result: GameEnded | None


class AllEnded(Fact, frozen=True, tag=25):
    pass


class Unfinished(Fact, frozen=True, tag=26):
    """How a game stood when it was closed. `Closed` is what people are told."""

    game: int
    standings: tuple[Standing, ...]
    why: Closing
    player: PlayerId | None = None
    """Who stopped it."""
    began_at: int = 0


class Overflowed(Fact, frozen=True, tag=27):
    """A lobby has its first person on the waiting list."""

    game: int


class Unseated(Fact, frozen=True, tag=28):
    """The lobby has shrunk, and put them on the waiting list."""

    player: PlayerId


class DraftOpened(Fact, frozen=True, tag=29):
    round: int
    players: tuple[PlayerId, ...]


class TakeAwaited(Fact, frozen=True, tag=30):
    player: PlayerId


class TakeMissed(Fact, frozen=True, tag=31):
    player: PlayerId
    card: Card


class Forfeited(Fact, frozen=True, tag=32):
    """They have kicked a player with fewer ducks than their own."""

    player: PlayerId


class PartStalled(Fact, frozen=True, tag=33):
    """One of a split's tables has paused because everyone there is away, or goes on again."""

    number: int
    is_stalled: bool


class SeatLapsed(Fact, frozen=True, tag=34):
    """The next game has opened too late for the seat that was kept for them."""

    player: PlayerId


class DealtIn(Fact, frozen=True, tag=35):
    """A latecomer has a hand from this round on."""

    player: PlayerId
    ducks: int


class NotDealtIn(Fact, frozen=True, tag=36):
    """A latecomer must wait for the next game after all."""

    player: PlayerId
    why: Obstacle


class FinishAsked(Fact, frozen=True, tag=37):
    player: PlayerId
    round: int


class FinishAgreed(Fact, frozen=True, tag=38):
    round: int


class TimerChanged(Fact, frozen=True, tag=39):
    timer: int | None


Event: TypeAlias = (
    LobbyOpened
    | Seated
    | RoundDealt
    | RowAwaited
    | TurnPlayed
    | RoundEnded
    | GameEnded
    | WentAway
    | CameBack
    | Departed
    | HostChanged
    | Paused
    | Resumed
    | Reminded
    | Closed
    | CutOff
    | BackInReach
    | Stalled
    | Dropped
    | StillAlone
    | StartsSoon
    | NotStarted
    | TablesDrawn
    | PartEnded
    | AllEnded
    | Unfinished
    | Overflowed
    | Unseated
    | DraftOpened
    | TakeAwaited
    | TakeMissed
    | Forfeited
    | PartStalled
    | SeatLapsed
    | DealtIn
    | NotDealtIn
    | FinishAsked
    | FinishAgreed
    | TimerChanged
)
