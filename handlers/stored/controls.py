"""What the operator has switched: maintenance, who is blocked, and the store itself."""

from msgspec import Struct

from handlers.stored import gate
from handlers.stored.group import ban_mark
from handlers.stored.repository import DAY, Repository

EVERYWHERE = "all"
MOST_BLOCKED = 10_000
LONGEST_NOTICE = 120


class Controls(Struct, frozen=True, array_like=True):
    """Read only to give a seat."""

    maintenance: bool = False
    notice: str = ""
    blocked: tuple[int, ...] = ()
    """People and chats by `block_mark`, which holds no id and so outlasts /forget."""


def block_mark(person_or_chat: int) -> int:
    return ban_mark(0, person_or_chat)


class Closure(Struct, frozen=True, array_like=True):
    """Blank while the store is open. See `gate.py`."""

    is_closed: bool = False
    importing: int | None = None
    """The checksum of the file that is not yet all in."""
    replaces: bool = False
    """Whether that import was forced."""


class Pause(Struct, frozen=True, array_like=True):
    until: int = 0
    """Results wait in their tables until then, so that an export finds each in one place."""


CONTROLS = Repository("bot", "controls", Controls)
CLOSURE = Repository("bot", gate.KEY.sk, Closure)
PAUSE = Repository("bot", "pause", Pause, lasts=lambda _: DAY)
