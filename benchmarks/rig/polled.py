"""The tests' world, handed over to a real `sixtakes run` once its tables are laid."""

import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deploy.bundle import ROOT
from infra.inbox import Inbox
from infra.sqlite import SqliteQueue, SqliteStore
from playground.telegram import Json, Telegram
from playground.telegram.http import serving
from tests.world import World

PATIENCE = 120


class Polled(World):
    """On the real clock, and without Telegram's limits, which would be all that was measured."""

    def __init__(self) -> None:
        super().__init__(judge=None)
        self.telegram = self.wire.telegram = Telegram()
        self.bot: Any = replace(self.bot, wakeups=SqliteQueue(self.store))
        self._running = ExitStack()
        self._inbox: Inbox | None = None
        self._process: subprocess.Popen[bytes] | None = None

    def __exit__(self, *_: Any) -> None:
        self._running.close()
        super().__exit__()

    def clock(self) -> float:
        return time.time()

    def start(self) -> None:
        folder = Path(self._running.enter_context(TemporaryDirectory()))
        with self.store.connection(RuntimeError) as db:
            db.execute("VACUUM INTO ?", (str(folder / "games.sqlite3"),))
        store = self._running.enter_context(closing(SqliteStore(folder / "games.sqlite3")))
        self._inbox = Inbox(store)
        environment = {
            "PYTHONPATH": str(ROOT),
            "TELEGRAM_BOT_TOKEN": self.telegram.token,
            "TELEGRAM_API_URL": self._running.enter_context(serving(self.telegram)),
            "SIXTAKES_DB": str(folder / "games.sqlite3"),
        }
        command = [sys.executable, "-c", "from cli.main import main; main()", "run"]
        log = folder / "log"
        self._running.callback(_print_faults, log)
        with log.open("w") as errors:
            # In an empty folder, so that it finds nobody's .env.
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors
            )
        self._process = self._running.enter_context(process)
        self._running.callback(self._process.terminate)
        assert self._process.stdout and self._process.stdout.readline(), "It did not start"

    def post(self, updates: Sequence[Json]) -> Sequence[Json]:
        """Once started, this only queues the updates. `settle` waits for them."""
        if self._process is None:
            super().post(updates)
        else:
            self.telegram.enqueue(updates)
        return updates

    def settle(self) -> None:
        """An update is with Telegram, and then in the bot's inbox, until it is finished."""
        assert self._inbox
        deadline = time.monotonic() + PATIENCE
        while self.telegram.account.pending or self._inbox.unfinished():
            assert time.monotonic() < deadline, "The bot has stopped taking updates"
            time.sleep(0.005)
        self.telegram.calls.clear()

    def cpu_seconds(self) -> float:
        assert self._process
        threads = Path(f"/proc/{self._process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def memory(self) -> int:
        assert self._process
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmRSS:\s*(\d+)", status)[0])


def _print_faults(log: Path) -> None:
    """The rest of the log, two lines for every game, would bury the figures."""
    lines = log.read_text().splitlines(keepends=True)
    sys.stderr.writelines(line for line in lines if " INFO " not in line)
