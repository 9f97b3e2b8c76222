"""A wake-up is a delayed note to the bot that says "look at this table"."""

from typing import Protocol

from msgspec import Struct

# The longest that SQS will hold a message back. Longer waits are chains of wake-ups.
LONGEST_DELAY = 900
NUDGE = 0
"""The token of a wake-up that only says that it is the table's turn to send."""


class MenusLeft(Struct, frozen=True):
    """Where the publishing of Telegram's menus has got to."""

    done: int = 0
    tries: int = 0
    """Since one was last done."""
    wait: int = 0
    """Seconds until the next try."""


class Wakeup(Struct, frozen=True, omit_defaults=True):
    table: str
    token: int
    version: int
    """The table's version when the wake-up was queued, which is before the write that stores it."""
    review_for: int = 0
    """If set, it only asks for this player's review of the table's last round."""
    menus: MenusLeft | None = None
    """If set, it is about no table, and only asks for the rest of the menus."""


class QueueUnavailable(Exception):
    """Throttled, timed out or unreachable. The wake-up may or may not have been queued."""


class WakeupQueue(Protocol):
    async def send(self, wakeup: Wakeup, delay: int) -> None:
        """Deliver the wake-up at least once, in about `delay` seconds."""
