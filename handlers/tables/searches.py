"""A deal ends its players' searches, so that nobody gets a second timed hand unawares."""

from functools import partial

from engine.players import is_person
from engine.table.views import View
from handlers.bot import Bot
from handlers.stored.profile import PROFILES
from handlers.tables.changes.operations import StopLooking, perform
from handlers.tables.publishing import save_and_deliver
from handlers.venues import Door, TableKey


async def stop_searches(bot: Bot, key: TableKey, view: View) -> None:
    stage = view.game or view.split
    if stage is None or stage.options.timer is None or key.venue.door is Door.SEARCH:
        return
    for player in filter(is_person, view.split.playing if view.split else stage.players):
        for other in map(TableKey.parse, (await PROFILES.get(bot, player)).tables):
            if other.venue.door is Door.SEARCH:
                stop = partial(perform, bot, other, operation=StopLooking(player), expects=None)
                await save_and_deliver(bot, other, stop)
