"""A wake-up is a delayed note to the bot that says "look at this table"."""

from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

# The longest that SQS will hold a message back. Longer waits are chains of wake-ups.
LONGEST_DELAY = 900


class Purpose(Enum):
    ALARM = auto()
    """Something is due at the table: a deadline, a computer's move, a retry."""
    SEND = auto()
    """It is the table's turn to send, while Telegram's allowance is short."""
    SPLIT = auto()
    """One of a split game's tables has news for its lobby."""
    REVIEW = auto()
    HINT = auto()
    MENUS = auto()
    CHECKUP = auto()


class MenusLeft(Struct, frozen=True):
    """Where the publishing of Telegram's menus has got to."""

    done: int = 0
    tries: int = 0
    """Since one was last done."""
    wait: int = 0
    """Seconds until the next try."""


class Wakeup(Struct, frozen=True, omit_defaults=True):
    table: str = ""
    token: int = 0
    """An alarm's. It counts only while its table names this token."""
    version: int = 0
    """The table's version when the wake-up was queued, which is before the write that stores it."""
    review_for: int = 0
    """The player who is to have a review of the table's latest game."""
    menus: MenusLeft | None = None
    from_part: int = 0
    hint_for: int = 0
    """The player who has asked for a hint at the live table."""
    about: int | None = None
    """The one round to review, or the move that the hint is to judge."""
    asked_at: int = 0
    """For a review, so that a repeat does not begin it again."""
    at_page: bool = False
    """Whether the review was asked for at the live table."""
    checkup: int = 0
    """The token of a doctor who wants to know that wake-ups arrive."""

    @property
    def purpose(self) -> Purpose:
        match self:
            case Wakeup(menus=MenusLeft()):
                return Purpose.MENUS
            case Wakeup(checkup=token) if token:
                return Purpose.CHECKUP
            case Wakeup(review_for=player) if player:
                return Purpose.REVIEW
            case Wakeup(hint_for=player) if player:
                return Purpose.HINT
            case Wakeup(from_part=part) if part:
                return Purpose.SPLIT
        return Purpose.ALARM if self.token else Purpose.SEND


class QueueUnavailable(Exception):
    """Throttled, timed out or unreachable. The wake-up may or may not have been queued."""


class WakeupQueue(Protocol):
    async def send(self, wakeup: Wakeup, delay: int) -> None:
        """Deliver the wake-up at least once, in about `delay` seconds."""
