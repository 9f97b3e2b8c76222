"""Whether `sixtakes run` is really serving: for /healthz, for the doctor, and for systemd.

The running bot holds a lock beside its database, and writes its verdict to a file there every few
seconds. So a bot that has stopped holds no lock, and one that is frozen leaves an old verdict.
"""

import asyncio
import os
import socket
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from infra.variables import SettingError

if TYPE_CHECKING:
    from handlers.polling import Pulse
    from infra.sqlite import SqliteQueue

BEATS_EVERY, FROZEN_AFTER = 2, 15
# Longer than a poll that finds nothing, and than the slowest wake-up.
STALLED_AFTER = 45
# The doctor holds the lock for an instant.
LOCK_PATIENCE = 0.5
WELL = "ok"


class Verdict(NamedTuple):
    text: str = WELL
    is_stuck: bool = False
    """Whether a restart might cure it. One would not bring Telegram back, or open the store."""


class Health(NamedTuple):
    pulse: "Pulse"
    wakeups: "SqliteQueue"

    def verdict(self) -> Verdict:
        pulse, long_ago = self.pulse, time.monotonic() - STALLED_AFTER
        if pulse.polled_at < long_ago:
            why = "It takes no updates: Telegram is out of reach, or the store is closed or broken."
            return Verdict(why, is_stuck=pulse.asked_at < long_ago - STALLED_AFTER)
        if pulse.handled_at is not None and pulse.handled_at < long_ago:
            return Verdict("It takes updates, but finishes none.", is_stuck=not pulse.is_retrying)
        if self.wakeups.served_at < long_ago:
            return Verdict("Its timers are not being served.", is_stuck=True)
        return Verdict()

    async def keep_beating(self, database: Path) -> None:
        """Runs until cancelled."""
        while True:
            verdict = self.verdict()
            with suppress(OSError):  # The doctor then says that the beat is old.
                draft = _beside(database, "health.new")
                draft.write_text(verdict.text)
                draft.replace(_beside(database, "health"))
            if not verdict.is_stuck:
                notify_systemd("READY=1\nWATCHDOG=1")
            await asyncio.sleep(BEATS_EVERY)


def notify_systemd(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            # systemd writes an abstract address with an @ in place of its first byte.
            sender.sendto(state.encode(), f"\0{address[1:]}" if address[0] == "@" else address)


def last_verdict(database: Path) -> str:
    """Of a bot that holds the lock."""
    if not (file := _beside(database, "health")).exists():
        return "It has no heartbeat. If it began before an upgrade, restart it."
    if (age := time.time() - file.stat().st_mtime) > FROZEN_AFTER:
        return f"It is frozen, or slow to start: its last heartbeat was {age:.0f} seconds ago."
    return file.read_text()


def is_running(database: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        if (lock := _beside(database, "lock")).exists():
            with FileLock(lock, blocking=False):
                pass
    except Timeout:
        return True
    return False


def sole_use(database: Path) -> AbstractContextManager[object]:
    """Otherwise a second copy would take the updates, and Telegram would stop the first."""
    from filelock import FileLock, Timeout

    try:
        return FileLock(_beside(database, "lock")).acquire(timeout=LOCK_PATIENCE)
    except Timeout:
        raise SettingError(
            f"Another `sixtakes run` is using {database}. "
            "Stop it, or give this one a bot and a SIXTAKES_DB of its own."
        ) from None


def _beside(database: Path, ending: str) -> Path:
    return Path(f"{database.resolve()}.{ending}")
