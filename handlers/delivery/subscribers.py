"""Telling a group's /notify list of a game, a few at a time.

It uses neither the table's outbox nor its lease, so however long the list, no game waits.
"""

import asyncio
from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table.views import View, view_of
from handlers.bot import Bot
from handlers.messages.announcements import announcement
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.stored.controls import CONTROLS, EVERYWHERE, block_mark
from handlers.stored.group import GROUPS, Group, Subscription
from handlers.stored.profile import PROFILES
from handlers.stored.repository import DAY
from handlers.stored.stored_table import StoredTable
from handlers.venues import TableKey
from infra.allowance import Priority
from infra.faults import CallFailed, Fault
from infra.telegram import Address

BATCH, BATCH_EVERY = 20, 4
AFTER_TROUBLE = 60
TRIED_FOR = 15 * 60
# The most games that a list is told of in so many seconds. One person alone can open any number of
# lobbies, so some of it is kept for those that a second has joined.
MOST_ANNOUNCED = {3600: 5, DAY: 15}
MOST_IF_ALONE = {3600: 3, DAY: 6}


async def tell_subscribers(bot: Bot, key: TableKey, stored: StoredTable) -> int | None:
    """One batch. Returns when the next is due, or None if all have been told."""
    view, now = view_of(stored.table), bot.now()
    if view.stage is None:
        return None
    game, group = view.stage.id, await GROUPS.get(bot, key.home)
    knowing = {*view.stage.players, *view.next_up, *view.expected, *stored.invited}
    untold = [
        player
        for player in group.notify
        if (its := group.subscriptions.get(player, Subscription())).game < game
        and player not in knowing
        and (its.always or view.lobby)
    ]
    if not untold or now > group.announced.get(game, now) + TRIED_FOR:
        return None
    if bot.allowance.is_short:
        return now + AFTER_TROUBLE
    group = await GROUPS.update(bot, key.home, partial(_announcing, view, game, now))
    if game not in group.announced:
        return now + 2 * AFTER_TROUBLE if view.lobby else None

    blocked = (await CONTROLS.get(bot, EVERYWHERE)).blocked

    async def tell(player: PlayerId) -> bool:
        if block_mark(player) in blocked:
            return False
        profile = await PROFILES.get(bot, player)
        if not (profile.reachable and key.home in profile.notified_by and player in group.notify):
            return False
        language = profile.language or group.notify[player]
        voice = Voice(bot.telegram.username, language, reader=profile.reader)
        message = announcement(
            Scene(voice, key, stored.chat, view),
            now,
            always=group.subscriptions.get(player, Subscription()).always,
        )
        await bot.allowance.wait_for_turn(Priority.NOTICE)
        async with bot.allowance.watching(key, player):
            await bot.telegram.send(Address(player, profile.thread), message)
        return True

    async def try_to_tell(player: PlayerId) -> bool | None:
        """Whether they were reached, or None if it is worth another try."""
        try:
            return await tell(player)
        except CallFailed as failure:
            return None if failure.fault in (Fault.FLOOD, Fault.UNKNOWN) else False

    batch = untold[:BATCH]
    tries = zip(batch, await asyncio.gather(*map(try_to_tell, batch)), strict=True)
    settled = {player: reached for player, reached in tries if reached is not None}
    await GROUPS.update(bot, key.home, partial(_noting, game, settled))
    if len(settled) == len(untold):
        return None
    return bot.now() + (BATCH_EVERY if 2 * len(settled) > len(batch) else AFTER_TROUBLE)


def without_the_served(group: Group, game: int, players: Collection[PlayerId]) -> Group:
    """A plain /notify is used up only by a game that they knew of, and that was dealt."""
    heard = {p for p, its in group.subscriptions.items() if its.game == game and its.was_reached}
    always = {p for p, its in group.subscriptions.items() if its.always}
    served = heard.union(players) - always
    notify = {player: code for player, code in group.notify.items() if player not in served}
    kept = {p: its for p, its in group.subscriptions.items() if p in notify or p in heard}
    return replace(group, notify=notify, subscriptions=kept)


def must_wait(group: Group, view: View, now: int) -> bool:
    """Whether the list has heard of too many games to be told of this one yet."""
    if view.stage is None or view.stage.id in group.announced:
        return False
    is_alone = not view.split and sum(map(is_person, view.stage.players)) < 2
    return any(
        sum(at + window > now for at in group.announced.values()) >= most
        for window, most in (MOST_IF_ALONE if is_alone else MOST_ANNOUNCED).items()
    )


def _announcing(view: View, game: int, now: int, group: Group) -> Group:
    if must_wait(group, view, now):
        return group
    recent = {other: at for other, at in group.announced.items() if at + DAY > now}
    return replace(group, announced={game: now, **recent})


def _noting(game: int, reached: dict[PlayerId, bool], group: Group) -> Group:
    noted = {
        player: replace(
            group.subscriptions.get(player, Subscription()), game=game, was_reached=was_reached
        )
        for player, was_reached in reached.items()
        if player in group.notify
    }
    return replace(group, subscriptions=group.subscriptions | noted)
