"""What the operator has switched: maintenance, and who is blocked. Read only to give a seat."""

from msgspec import Struct

from handlers.stored.group import ban_mark
from handlers.stored.repository import Repository

EVERYWHERE = "all"
MOST_BLOCKED = 10_000
LONGEST_NOTICE = 120


class Controls(Struct, frozen=True, array_like=True):
    maintenance: bool = False
    notice: str = ""
    blocked: tuple[int, ...] = ()
    """People and chats by `block_mark`, which holds no id and so outlasts /forget."""


def block_mark(person_or_chat: int) -> int:
    return ban_mark(0, person_or_chat)


CONTROLS = Repository("bot", "controls", Controls)
