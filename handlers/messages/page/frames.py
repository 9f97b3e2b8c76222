"""The frames that go to a page. `live/page/frames.js` describes the same for the page's scripts.

They list what may be seen: a player is a seat and a name, and never an id. Texts are plain.
"""

from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from engine.cards import Card, Cards


class _Part(Struct, frozen=True, rename="camel"):
    pass


class _Frame(_Part, frozen=True, tag_field="kind", tag=str.lower):
    pass


State: TypeAlias = Literal["here", "thinking", "picked", "away", "out", "left"]


class Seat(_Part, frozen=True):
    name: str
    label: str
    """All that the seat shows, in words."""
    is_you: bool
    state: State = "here"
    note: str = ""
    """Such as "away" or "host"."""
    ducks: int | None = None
    in_round: int | None = None
    place: int | None = None


class Row(_Part, frozen=True):
    cards: Cards
    ducks: int
    is_full: bool
    label: str = ""


class RowChoice(_Part, frozen=True):
    row: int
    """From 0."""
    ducks: int | None
    label: str


class Landing(_Part, frozen=True):
    """Where a card would go if it were the only one played."""

    row: int | None
    is_left: bool
    is_costly: bool
    text: str


class Choice(_Part, frozen=True):
    """A card in the hand, or one that is left in a draft."""

    card: Card
    label: str
    landing: Landing | None = None
    wish: int | None = None
    """Its place on the viewer's wish list, from 1."""


class Drafted(_Part, frozen=True):
    card: Card
    is_yours: bool
    text: str


class Step(_Part, frozen=True):
    seat: int
    card: Card
    row: int
    taken: Cards
    ducks: int
    after: Row


class Turn(_Part, frozen=True):
    """One that has been revealed. While a row is being chosen, its later steps are missing."""

    id: str
    before: list[Row]
    cards: list[tuple[int, Card]]
    """By seat."""
    steps: list[Step]


class News(_Part, frozen=True):
    number: int
    text: str
    kind: Literal["turn", "deal", "standings", "win", "end", "notice"]
    remarks: list[tuple[int, str]] = []
    """By seat."""
    standings: list[Seat] = []
    title: str = ""


class Button(_Part, frozen=True):
    label: str
    command: str
    argument: str = ""
    is_primary: bool = False


class Facts(_Part, frozen=True):
    """The answer to each key, so that asking takes no round trip."""

    rows: str = ""
    who: str = ""
    scores: str = ""
    hand: str = ""
    last: str = ""
    unseen: str = ""
    rules: str = ""


class View(_Frame, frozen=True, kw_only=True):
    version: int
    language: str
    is_listener: bool
    stage: Literal["lobby", "draft", "play", "over"]
    title: str
    subtitle: str = ""
    status: str
    question: str = ""
    """What to say when it becomes the viewer's move. Empty while it is not."""
    game: int | None = None
    prompt: int | None = None
    seconds_left: float | None = None
    seconds_allowed: int | None = None
    seats: list[Seat] = []
    rows: list[Row] = []
    grows_left: bool = False
    row_choices: list[RowChoice] = []
    hand: list[Choice] = []
    may_pick: bool = False
    pick: Card | None = None
    draft: list[Choice] = []
    drafted: list[Drafted] = []
    unseen: Cards | None = None
    turns: list[Turn] = []
    """The latest two at most, since the tenth plays itself straight after the ninth."""
    lead: str = ""
    """What a position to practise on is about."""
    details: list[str] = []
    facts: Facts = Facts()
    buttons: list[Button] = []
    extras: list[Button] = []
    """Those that are seldom needed."""
    phrases: list[Button] = []
    may_talk: bool = False
    may_hint: bool = False
    news: list[News] = []
    confirm: int = 0
    """The page must send this back once it has shown the news, unless it is 0."""


class Note(_Frame, frozen=True):
    """The answer to a button, or why a move was refused."""

    text: str
    move: int = 0
    """The id of the move that it refuses."""


class Advice(_Frame, frozen=True):
    text: str
    game: int
    prompt: int
    is_plain: bool = True
    """False if it judges one move, and so is no answer to the next request for a hint."""


class Talk(_Frame, frozen=True):
    text: str


class Moved(_Frame, frozen=True):
    table: str


class Shut(_Frame, frozen=True):
    """The last frame of a page that is not to connect again by itself."""

    text: str


Frame: TypeAlias = View | Note | Advice | Talk | Moved | Shut


def encode(frame: Frame) -> str:
    return msgspec.json.encode(frame).decode()
