"""A call to the Bot API ends, whatever stands between the bot and Telegram."""

import asyncio
import os
import socket

import pytest

from infra import connection
from infra.faults import CallFailed, Fault
from infra.settings import Settings
from infra.telegram import Telegram
from tests.cli.machine import NOWHERE


def test_a_socks_proxy_that_stalls_in_its_handshake_is_a_time_out_with_a_line(monkeypatch, caplog):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(connection, "TIME_TO_CONNECT", 0.3)
    # It listens, so the connection is made, and it never reads.
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        telegram = Telegram(Settings("1:a", api_url=NOWHERE), connection.Connection(timeout=0.2))
        with pytest.raises(CallFailed) as failure:
            asyncio.run(asyncio.wait_for(telegram.backlog(), 60))
    assert failure.value.fault is Fault.UNKNOWN and "proxy" in caplog.text
