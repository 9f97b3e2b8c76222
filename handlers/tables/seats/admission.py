"""Who may have a seat: the operator's blocks and maintenance, a group's bans, and invitations.

A move in a game is never checked against these.
"""

from engine.players import PlayerId
from engine.table.actions import Gather, Join, Return
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.stored.controls import CONTROLS, EVERYWHERE, Controls, block_mark
from handlers.stored.group import GROUPS, Group, ban_mark
from handlers.stored.stored_table import Maintenance, StoredTable
from handlers.tables.caller import Caller
from handlers.tables.changes.guests import is_known_to_watch
from handlers.tables.changes.operations import (
    FollowLink,
    OpenLobby,
    OpenPage,
    Operation,
    ShowLobby,
    Speak,
    Watch,
)
from handlers.venues import Door, TableKey, Venue


class UnderMaintenance(Refusal):
    def __init__(self, notice: str) -> None:
        super().__init__(Why.MAINTENANCE)
        self.notice = notice


def asks_for_a_place(action: Operation, venue: Venue) -> bool:
    """To sit or to watch, at a table that may not know the caller yet."""
    match action:
        case OpenLobby() | FollowLink() | Gather():
            return True
        case Join() | ShowLobby(Join()) | Watch():
            return venue.seats_others
    return False


async def check_admission(bot: Bot, key: TableKey, caller: Caller, *, new_game: bool) -> Controls:
    controls = await CONTROLS.get(bot, EVERYWHERE)
    if any(block_mark(each) in controls.blocked for each in (caller.id, key.home) if each):
        raise Refusal(Why.BLOCKED)
    if new_game and controls.maintenance:
        raise UnderMaintenance(controls.notice)
    return controls


async def check_group_allows(bot: Bot, key: TableKey, caller: Caller) -> None:
    if key.venue.door is Door.GROUP:
        check_not_banned(await GROUPS.get(bot, key.home), key.home, caller.id)


def check_not_banned(group: Group, home: int, player: PlayerId | None) -> None:
    if player and group.banned and ban_mark(home, player) in group.banned:
        raise Refusal(Why.BANNED)


async def check_still_welcome(
    bot: Bot, key: TableKey, caller: Caller, action: Operation
) -> Maintenance | None:
    """Between reading the table and saving a seat, so that no ban or block can slip past it.

    Whoever bans or blocks then interrupts the table, and only then looks for a seat to take away.
    Returns what a newcomer to the lobby has missed.
    """
    if not (asks_for_a_place(action, key.venue) or isinstance(action, OpenPage | Return | Speak)):
        return None
    controls = await check_admission(bot, key, caller, new_game=False)
    await check_group_allows(bot, key, caller)
    return Maintenance(is_on=True, notice=controls.notice) if controls.maintenance else None


def check_invited(stored: StoredTable, caller: Caller, action: Operation) -> None:
    """From outside its group, a table seats only those whom it has invited."""
    if caller.group or caller.is_admitted:
        return
    match action:
        case Watch(player) if not is_known_to_watch(stored, player):
            raise Refusal(Why.NOTHING_TO_WATCH)
        case Join() | ShowLobby() if caller.id not in (*stored.invited, *stored.table.expected):
            raise Refusal(Why.OLD_LINK if stored.secret else Why.NOT_INVITED)
