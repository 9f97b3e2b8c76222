import os
import time
from contextlib import closing

import pytest

from handlers.stored.kinds import formats_checksum
from infra.sqlite import SqliteStore
from playground.telegram.http import serving
from tests.aws import moto_environment  # noqa: F401
from tests.cli.machine import machine, telegram  # noqa: F401
from tests.world import World


@pytest.fixture
def live(machine):  # noqa: F811
    """A world in a database file, and at today's date, for an operator's commands to work on."""
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    with (
        closing(SqliteStore("games.sqlite3")) as store,
        World(store=store, rate_limits=False) as world,
    ):
        store.formats = formats_checksum()
        world.now, world.pace = time.time() - 30, 0
        with serving(world.telegram) as api_url:
            os.environ.update(TELEGRAM_BOT_TOKEN=world.telegram.token, TELEGRAM_API_URL=api_url)
            yield world
