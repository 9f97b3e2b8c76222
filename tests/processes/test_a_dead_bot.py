"""A real `sixtakes run` that is frozen, stopped, and then loses its database."""

import re
import signal
import socket
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest

from cli.backups import Backups
from cli.export_file import items_of
from tests.deploy.ministack import eventually
from tests.processes.hosts import MAIN, ROOT, Polling, free_port


def says(bot, *words, status):
    process = bot._spawn(MAIN, *words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    said = process.communicate()[0]
    assert status is None or process.returncode == status, said
    return said


def is_healthy(bot):
    try:
        return httpx.get(
            f"http://127.0.0.1:{bot.port}/healthz", timeout=3, trust_env=False
        ).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def systemd():
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as hears:
        hears.bind(str(Path(folder, "notify")))
        hears.settimeout(60)
        yield hears


def test_a_dead_bot_is_noticed_and_a_lost_database_is_restored(tmp_path, systemd):
    database = tmp_path / "games.sqlite"
    with Polling(
        tmp_path, port=free_port(), settings={"NOTIFY_SOCKET": systemd.getsockname()}
    ) as bot:
        alice = bot.telegram.person("Alice")
        assert b"WATCHDOG=1" in systemd.recv(99)
        bot.post(alice.say("/new easy"))
        hand = eventually(lambda: [m for m in alice.chat.bot_messages if m.photo], "a hand")[0]
        backups = Backups.of_database(database)
        eventually(lambda: backups.files, "the first backup")
        eventually(lambda: is_healthy(bot), "/healthz")
        assert re.search(r"newest backup is 0:0.*is serving", says(bot, "doctor", status=0), re.S)

        bot._process.send_signal(signal.SIGSTOP)
        frozen_at = time.monotonic()
        assert not is_healthy(bot)
        time.sleep(13)
        eventually(lambda: "It is frozen" in says(bot, "doctor", status=None), "the verdict")
        assert time.monotonic() < frozen_at + 60
        bot.kill()
        assert "has stopped" in says(bot, "doctor", status=1) and not is_healthy(bot)

        assert any(item.key.sk == "table" for item in items_of(backups.files[-1]))
        for file in tmp_path.glob("games.sqlite*"):
            file.is_dir() or file.unlink()
        assert "but it has backups" in says(bot, "doctor", status=1)
        step = re.search(r"sixtakes (import) (\S+jsonl)", says(bot, "run", status=1))
        assert "`sixtakes import FILE`" in (ROOT / "docs/administering.md").read_text("utf-8")
        says(bot, *step.groups(), status=0)
        bot.start()
        heard = len(alice.chat.bot_messages)
        bot.post(alice.say("/hand"))
        again = eventually(lambda: alice.chat.bot_messages[heard:], "the same hand")
        assert again[-1].labels[:10] == hand.labels[:10]
