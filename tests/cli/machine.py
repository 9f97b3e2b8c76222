"""An operator's machine: an empty folder, no settings but a token, and the stand-in as Telegram."""

import os
from pathlib import Path
from unittest import mock

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from cli.main import app
from infra.sqlite import SqliteStore
from infra.wakeups import Wakeup
from playground.telegram.http import serving
from playground.telegram.service import Telegram
from tests.aws import DUMMY_ACCOUNT

# Nothing listens here.
NOWHERE = "http://127.0.0.1:9"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theirs = ("AWS_", "TELEGRAM_", "SIXTAKES_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    kept |= {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "data")}
    kept |= {**DUMMY_ACCOUNT, "AWS_ENDPOINT_URL": NOWHERE, "TELEGRAM_API_URL": NOWHERE}
    with mock.patch.dict(os.environ, kept, clear=True):
        yield tmp_path


@pytest.fixture
def telegram(machine):
    telegram = Telegram()
    with serving(telegram) as api_url:
        os.environ.update(TELEGRAM_BOT_TOKEN=telegram.token, TELEGRAM_API_URL=api_url)
        yield telegram


def invoke(command, *words, status):
    """Returns what the command printed. An exception that escapes it fails the test."""
    alone = typer.Typer()
    alone.command()(command)
    result = CliRunner().invoke(alone, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def make_read_only_database(name):
    SqliteStore(name).close()
    with Path(name).open("r+b") as file:
        # File permissions do not bind root. SQLite takes this byte to mean the same.
        file.seek(18)
        file.write(b"\x03")


def sixtakes(*words, status=0):
    """The whole command, as `invoke` runs one of its parts."""
    with mock.patch("infra.logs.configure_logs"):  # It would outlast the test.
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def wakes_up(live):
    """Lets the wake-ups that a command has queued arrive."""
    with live.store.connection(AssertionError) as db:
        queued = db.execute("DELETE FROM wakeups RETURNING body").fetchall()
    for (body,) in queued:
        live.run(live.wakeups.send(msgspec.json.decode(body, type=Wakeup), 0))
    live.wait(10)
