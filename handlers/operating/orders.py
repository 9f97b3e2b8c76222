"""Stopping, blocking and maintenance. Each is an ordinary write, safe beside a running bot."""

from contextlib import suppress

from msgspec.structs import replace

from engine.table.actions import Actor, Stop
from engine.table.refusals import Refusal
from handlers.bot import Bot
from handlers.stored.controls import CONTROLS, EVERYWHERE, MOST_BLOCKED, Controls, block_mark
from handlers.stored.group import find_home
from handlers.stored.profile import PROFILES
from handlers.tables.caller import THE_BOT
from handlers.tables.changes.operations import Decline, Interrupt
from handlers.tables.service import act
from handlers.venues import TableKey


class TooManyBlocked(Exception):
    pass


async def stop_table(bot: Bot, key: TableKey) -> bool:
    """Whether it had a lobby or a game."""
    with suppress(Refusal):
        await act(bot, key, THE_BOT, Stop(Actor(None, is_admin=True)))
        return True
    return False


async def block(bot: Bot, who: int) -> None:
    """A person loses their seats, and a group's games are stopped."""
    home = await find_home(bot, who) if who < 0 else None
    mark = block_mark(home.id if home else who)

    def add(controls: Controls) -> Controls:
        if mark not in controls.blocked and len(controls.blocked) >= MOST_BLOCKED:
            raise TooManyBlocked
        return replace(controls, blocked=tuple(dict.fromkeys((*controls.blocked, mark))))

    await CONTROLS.update(bot, EVERYWHERE, add)
    # Read after the block, so that a table which is not yet listed will refuse them.
    if home:
        tables = (await find_home(bot, who)).tables
    else:
        tables = list(map(TableKey.parse, (await PROFILES.get(bot, who)).tables))
    for key in tables:
        await act(bot, key, THE_BOT, Interrupt())
        await (stop_table(bot, key) if home else act(bot, key, THE_BOT, Decline(who)))


async def unblock(bot: Bot, who: int) -> bool:
    """Whether they were blocked."""
    mark = block_mark((await find_home(bot, who)).id if who < 0 else who)
    was_blocked = mark in (await CONTROLS.get(bot, EVERYWHERE)).blocked

    def drop(controls: Controls) -> Controls:
        return replace(controls, blocked=tuple(each for each in controls.blocked if each != mark))

    await CONTROLS.update(bot, EVERYWHERE, drop)
    return was_blocked


async def set_maintenance(bot: Bot, *, on: bool, notice: str) -> None:
    await CONTROLS.update(bot, EVERYWHERE, lambda old: replace(old, maintenance=on, notice=notice))
