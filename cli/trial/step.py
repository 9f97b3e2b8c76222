"""One step of a live trial, and what the steps share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cli.trial.recorder import Recorder
from handlers.bot import Bot
from infra.telegram import Address

REPORT_IT = "If TELEGRAM_API_URL is set, update that server. Otherwise, please report it."


class Failed(Exception):
    def __init__(self, reason: str, retry_after: int = 0) -> None:
        super().__init__(reason)
        self.reason, self.retry_after = reason, retry_after


class NotTried(Exception):
    """What it needs is turned off, or has failed in an earlier step."""


class Step(NamedTuple):
    name: str
    run: "Callable[[Trial], Awaitable[object]]"
    fix: str = REPORT_IT
    is_for_groups: bool = False
    """If so, Telegram's refusing it in a private chat shows that it knows the call."""


@dataclass
class Trial:
    bot: Bot
    recorder: Recorder
    is_in_use: bool
    """Whether a bot may be running."""
    kept: dict[str, int] = field(default_factory=dict)
    """What one step leaves for later ones: messages' ids, and the checkup's token."""

    @property
    def to(self) -> Address:
        return Address(self.bot.settings.operator)

    def needs(self, name: str) -> int:
        if name not in self.kept:
            raise NotTried(f"It needs the {name} above.")
        return self.kept[name]

    def check_calls(self, step: Step | None = None) -> None:
        for call in self.recorder.calls:
            if call.status != 200 and not (step and step.is_for_groups and call.status == 400):
                wait = call.body.get("parameters", {}).get("retry_after", 0)
                raise Failed(f"{call.method}: {call.body.get('description')}", wait)

    def shown(self) -> Any:
        """The latest call's message, as Telegram has it."""
        self.check_calls()
        return self.recorder.calls[-1].result
