"""The messages that a page sends. Each says who it is from, so no host need remember a socket."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta, Struct

LARGEST_MESSAGE = 8192

Word: TypeAlias = Annotated[str, Meta(max_length=40)]
Number: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]


class _Message(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    launch: str
    table: Word = ""
    language: Word = ""
    """The page's, for a refusal that comes before anything else is known."""
    seen: Number = 0
    """A view's `confirm`, once its news has been shown."""


class Hello(_Message, frozen=True, kw_only=True):
    """A socket's first message. With no table, it asks for the likeliest."""

    is_deliberate: bool = True
    """False when the page has only connected again by itself."""


class Look(_Message, frozen=True, kw_only=True):
    """It confirms what has been seen, or else asks for the view, to learn if the socket works."""


class Hidden(_Message, frozen=True, kw_only=True):
    pass


class Move(_Message, frozen=True, kw_only=True):
    game: Number
    prompt: Number
    id: Number = 0
    """A page counts its moves up from a random number. One that it sends again keeps its id."""


class Pick(Move, frozen=True, kw_only=True):
    card: Number


class Draft(Move, frozen=True, kw_only=True):
    card: Number


class Take(Move, frozen=True, kw_only=True):
    row: Number
    """From 0."""


class Hint(Move, frozen=True, kw_only=True):
    about: Number | None = None
    """The card, or the row from 0, that is to be judged."""


class Press(_Message, frozen=True, kw_only=True):
    command: Word
    argument: Word = ""
    text: str = ""
    """What they have typed, to say."""
    game: Number | None = None
    prompt: Number | None = None


Message: TypeAlias = Hello | Look | Hidden | Pick | Draft | Take | Hint | Press

_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def read(text: str) -> Message | None:
    try:
        return _decoder.decode(text) if len(text.encode()) <= LARGEST_MESSAGE else None
    except (msgspec.DecodeError, UnicodeError):
        return None
