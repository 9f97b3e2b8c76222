"""Who is acting on a table."""

from enum import Enum, auto
from typing import NamedTuple

from engine.players import PlayerId
from handlers.stored.once import RequestId
from handlers.stored.profile import Profile


class Purpose(Enum):
    """Whether calling brings someone who is away back into the game first."""

    PLAYING = auto()
    LEAVING = auto()
    UNATTENDED = auto()
    """It is no sign that they want their hand: their page calls by itself, or they only talk."""
    STARTING_AFRESH = auto()
    """It does, unless the game is deserted and about to give way to a new one."""


class GroupChat(NamedTuple):
    id: int
    title: str = ""


class Caller(NamedTuple):
    request_id: RequestId | None = None
    """The same for a repeat of the call, which then changes nothing. None if that is no matter."""
    id: PlayerId | None = None
    """None for someone who cannot sit: an anonymous admin, or the bot."""
    name: str = ""
    language: str | None = None
    """That of their app, if it says."""
    profile: Profile | None = None
    """Their preferences, if they have been read. A pick makes do with the table's copy."""
    group: GroupChat | None = None
    """The table's group, if they call from it. That vouches for them, and hides their hand."""
    purpose: Purpose = Purpose.PLAYING
    button: int | None = None
    """A checksum of the button that they tapped, by which a double tap is known."""
    message: int | None = None
    """The id of the message that they typed."""
    marks: int | None = None
    """The message on which this call's pick is going to be marked."""
    thread: int | None = None
    """Of their private chat, if it has threads and they call from one."""
    first_name: str = ""
    """As Telegram gives it. `name` may be their last name or their username instead."""
    surname: str = ""
    handle: int = 0
    socket: str = ""
    """That of their live table, if they call from it."""
    seen: int = 0
    """The number of the last event that their live table has shown them."""
    in_private_chat: bool = False
    """Whether they call from it, which shows that it works."""
    is_admin: bool = False
    """Of `group`, as Telegram has said."""
    is_bot: bool = False
    """A timer, an operator, or news from Telegram. The bot may do anything, and see any table."""
    is_admitted: bool = False
    """Set by the door alone: a table that does not know them will hear this call."""


THE_BOT = Caller(is_bot=True)
