"""Everything that can be done at a table. Buttons, typing, timers and computers all end here."""

from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards
from engine.computer.position import Level
from engine.options import Changes, Options
from engine.players import PlayerId
from engine.round import Round
from engine.table.events import Closing, GameEnded, Phrase


class Actor(Struct, frozen=True):
    """Whoever asks for something that only the host or an admin may do."""

    player: PlayerId | None
    is_admin: bool = False


class Precondition(Struct, frozen=True):
    """What an action expects of the table, so that a late one is refused and never misread."""

    game: int | None = None
    prompt: int | None = None
    typed_at: int | None = None


class SetDeal(Struct, frozen=True):
    """A day's cards, and a moment of that day."""

    round: Round
    at: int


class Open(Struct, frozen=True):
    host: PlayerId | None
    """None for an anonymous admin, who cannot sit."""
    options: Options
    changes: Changes = {}
    reachable: bool = True
    rematch: bool = False
    set_deal: SetDeal | None = None
    """With one, the game begins at once."""


class Join(Struct, frozen=True):
    player: PlayerId
    reachable: bool = True
    """Whether their private chat works. If not, the seat waits for their `Arrive`."""
    now: bool = False
    """In a game: to be dealt in at its next round."""


class Gather(Struct, frozen=True):
    """Sit at a hostless table, opening it if need be. For someone who waits alone: wait on."""

    player: PlayerId
    options: Options


class Arrive(Struct, frozen=True):
    """A sign of life: it brings back someone who is away, and seats someone who is expected."""

    player: PlayerId


class Leave(Struct, frozen=True):
    player: PlayerId
    for_good: bool = False
    """If not, they may `Return` until the round ends."""


class Return(Struct, frozen=True):
    """Undo one's own leaving."""

    player: PlayerId


class StepOut(Struct, frozen=True):
    """Be away at once, with no miss."""

    player: PlayerId


class Finish(Struct, frozen=True):
    """Ask, or agree, that this round be the last."""

    player: PlayerId
    agrees: bool = True


class Block(Struct, frozen=True):
    """The player's private chat has stopped working."""

    player: PlayerId


class Pick(Struct, frozen=True):
    player: PlayerId
    card: Card


class TakeRow(Struct, frozen=True):
    player: PlayerId
    row: int


class Wish(Struct, frozen=True):
    """In a draft: take these in order while they last, starting now if it is their turn."""

    player: PlayerId
    cards: Cards
    adds: bool = False
    """Whether they go after the earlier wishes, and not in their place."""


class Delegate(Struct, frozen=True):
    player: PlayerId


class Say(Struct, frozen=True):
    player: PlayerId
    phrase: Phrase


class TakeHint(Struct, frozen=True):
    """The game then says nothing of how well they play."""

    player: PlayerId


class SetOptions(Struct, frozen=True):
    by: Actor
    changes: Changes


class AddComputer(Struct, frozen=True):
    by: Actor
    level: Level
    computers: int | None = None
    """How many were seated when this was asked for, so that a double tap seats one."""


class Begin(Struct, frozen=True):
    by: Actor
    changes: Changes = {}
    rivals: Level | None = None
    """The level of all computer players. Some are seated first, if the host sits alone."""


class Kick(Struct, frozen=True):
    by: Actor
    player: PlayerId


class HandOver(Struct, frozen=True):
    by: Actor
    player: PlayerId


class Skip(Struct, frozen=True):
    by: Actor


class Pause(Struct, frozen=True):
    by: Actor


class Resume(Struct, frozen=True):
    by: Actor


class Stop(Struct, frozen=True):
    by: Actor


class Abandon(Struct, frozen=True):
    why: Closing = Closing.GROUP_GONE


class DealIn(Struct, frozen=True):
    """Begin one part of a split game."""

    game: int
    options: Options
    players: tuple[PlayerId, ...]
    began_at: int


class HeardFromParts(Struct, frozen=True):
    obeyed: int
    """The number of the last order that they have all carried out."""
    over: dict[int, GameEnded | None]
    """The parts that have ended, by number from 1."""
    left: tuple[PlayerId, ...] = ()
    all_away: tuple[int, ...] = ()
    """The parts that are paused for that."""
    returned: tuple[PlayerId, ...] = ()
    """Those who had left, and play again."""


class Reached(Struct, frozen=True):
    """A message has been delivered to this player."""

    player: PlayerId
    question: int | None = None
    """The prompt that it asked them, if any."""
    reminder: int | None = None
    """The prompt that it only reminded them of."""


class Trouble(Enum):
    MOVES_WAITING = auto()
    """Updates are waiting to be read, and some may be this table's."""
    OUTAGE = auto()
    """Nobody can reach the bot, or be reached by it."""


class Tick(Struct, frozen=True):
    """Time has passed."""

    trouble: Trouble | None = None
    maintenance: str | None = None
    """The operator's notice, while no game may begin."""


HostAction: TypeAlias = (
    SetOptions | AddComputer | Begin | Kick | HandOver | Skip | Pause | Resume | Stop
)
Move: TypeAlias = Pick | TakeRow | Wish | Delegate
PlayerAction: TypeAlias = (
    Move | Open | Join | Gather | Arrive | Leave | Return | StepOut | Finish | Say | TakeHint
)
Action: TypeAlias = (
    PlayerAction | HostAction | Block | Abandon | DealIn | HeardFromParts | Reached | Tick
)
