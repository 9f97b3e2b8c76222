"""What passes between the bot and its operator: alerts and feedback lately sent, and a checkup."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from handlers.bot import Bot
from handlers.stored.controls import EVERYWHERE
from handlers.stored.repository import DAY, Repository


class Sent(NamedTuple):
    """A piece of feedback."""

    sender: int
    """A hash of their id."""
    message: int
    at: int


class Told(Struct, frozen=True, array_like=True):
    """It bounds what all processes together send the operator in a day."""

    alerts: dict[int, int] = {}
    """By a checksum of each kind: when."""
    feedback: tuple[Sent, ...] = ()
    """Their senders' profiles will not do, since /forget clears those."""

    def lately(self, now: int) -> "Told":
        alerts = {kind: at for kind, at in self.alerts.items() if now < at + DAY}
        return Told(alerts, tuple(sent for sent in self.feedback if now < sent.at + DAY))


class Checkup(Struct, frozen=True, array_like=True):
    """`sixtakes doctor --live` writes it, and waits for the running bot to add to it."""

    token: int = 0
    was_woken: bool = False
    tap_answered: bool | None = None
    """None until the tap has come."""
    knows_operator: bool = False


TOLD = Repository("bot", "told", Told, lasts=lambda _: DAY)
CHECKUP = Repository("bot", "checkup", Checkup, lasts=lambda _: DAY)


async def note_in_checkup(bot: Bot, token: int, **news: bool) -> None:
    await CHECKUP.update(
        bot, EVERYWHERE, lambda old: replace(old, **news) if token and old.token == token else old
    )
