"""Stopping, blocking and maintenance. Each is an ordinary write, safe beside a running bot."""

import dataclasses
from collections.abc import Collection, Iterable
from contextlib import suppress

from msgspec.structs import replace

from engine.table.actions import Actor, Stop
from engine.table.refusals import Refusal
from engine.table.state import Lobby
from handlers.bot import Bot
from handlers.operating.closure import live_tables
from handlers.stored.controls import CONTROLS, EVERYWHERE, MOST_BLOCKED, Controls, block_mark
from handlers.stored.group import GROUPS, find_home
from handlers.stored.profile import PROFILES
from handlers.stored.stored_table import Maintenance
from handlers.tables.caller import THE_BOT
from handlers.tables.changes.operations import Decline, Interrupt, TellLobby
from handlers.tables.service import act
from handlers.venues import TableKey
from infra.store import Item, OperatorsStore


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


async def set_maintenance(bot: Bot, store: OperatorsStore, *, on: bool, notice: str) -> int:
    """Returns how many lobbies are told. The running bot sends that, so no token is needed."""
    before = await CONTROLS.get(bot, EVERYWHERE)
    await CONTROLS.update(bot, EVERYWHERE, lambda old: replace(old, maintenance=on, notice=notice))
    if (before.maintenance, before.notice) == (on, notice):
        return 0
    lobbies = [item.name for item, it in live_tables(store) if isinstance(it.table.stage, Lobby)]
    deferring = dataclasses.replace(bot, defers_sends=True)
    for name in lobbies:
        await act(deferring, TableKey.parse(name), THE_BOT, TellLobby(Maintenance(on, notice)))
    return len(lobbies)


def who_is_blocked(items: Iterable[Item], marks: Collection[int]) -> list[int]:
    """A block holds only a hash, so it is tried against each person and group that is stored."""
    owners = (item for item in items if item.key.sk in (PROFILES.kind, GROUPS.kind))
    # What /forget leaves has an expiry, and its id is nobody's business.
    known = {int(item.name) for item in owners if item.expires_at is None}
    return sorted(each for each in known if block_mark(each) in marks)
