"""The operator's say over a new seat or a new game. A move never asks."""

from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.stored.controls import CONTROLS, EVERYWHERE, block_mark
from handlers.stored.group import GROUPS
from handlers.tables.caller import Caller
from handlers.tables.groups import check_not_banned
from handlers.venues import Door, TableKey


class UnderMaintenance(Refusal):
    def __init__(self, notice: str) -> None:
        super().__init__(Why.MAINTENANCE)
        self.notice = notice


async def check_admission(bot: Bot, key: TableKey, caller: Caller, *, new_game: bool) -> None:
    controls = await CONTROLS.get(bot, EVERYWHERE)
    if any(block_mark(each) in controls.blocked for each in (caller.id, key.home) if each):
        raise Refusal(Why.BLOCKED)
    if new_game and controls.maintenance:
        raise UnderMaintenance(controls.notice)


async def check_still_welcome(bot: Bot, key: TableKey, caller: Caller) -> None:
    """Between reading the table and saving a seat, so that no ban or block can slip past it.

    Whoever bans or blocks then interrupts the table, and only then looks for a seat to take away.
    """
    await check_admission(bot, key, caller, new_game=False)
    if key.venue.door is Door.GROUP:
        check_not_banned(await GROUPS.get(bot, key.home), key.home, caller.id)
