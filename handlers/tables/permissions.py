"""Who may do what at a table, and who may see it. The door checks, so that no caller has to."""

from engine.table import actions as do
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.stored.group import GROUPS, find_home
from handlers.stored.stored_table import TABLES
from handlers.tables.caller import Caller
from handlers.tables.changes import operations as op
from handlers.venues import Door, TableKey


def check_acts_as_themselves(caller: Caller, action: op.Operation | None) -> None:
    """Whatever is not listed here is for the bot alone."""
    if caller.is_bot:
        return
    match action:
        case op.Visit() | None:
            return
        case op.ShowLobby(after, asker) if asker in (None, caller.id):
            check_acts_as_themselves(caller, after)
            return
        case do.Pick() | do.TakeRow() | do.Wish() | do.Delegate() | do.Say() | do.TakeHint():
            is_own = action.player == caller.id
        case do.Return() | do.StepOut() | do.Finish() | op.Speak() | op.Spoken():
            is_own = action.player == caller.id
        case do.Join() | do.Gather() | do.Leave() | op.FollowLink() | op.Decline(banned_by=None):
            is_own = action.player == caller.id
        case op.StopLooking(is_dealt_elsewhere=False):
            is_own = action.player == caller.id
        case op.Watch() | op.StopWatching() | op.OpenPage() | op.ClosePage():
            is_own = action.player == caller.id
        case _ if isinstance(action, do.HostAction | op.ShowOptions | op.ReplaceLink):
            is_admin = caller.is_admin and caller.group is not None
            if action.by.player != caller.id or action.by.is_admin > is_admin:
                raise Refusal(Why.NOT_HOST)
            return
        case _:
            is_own = False
    if not is_own:
        raise Refusal(Why.NOT_PLAYING)


async def at_table(bot: Bot, key: TableKey, caller: Caller) -> Caller:
    """A group vouches for its members at its own tables, and nobody vouches for themselves."""
    group = caller.group and caller.group.id
    if group and key.home != group and key.home != (await find_home(bot, group)).id:
        raise Refusal(Why.STALE)
    return caller._replace(is_admitted=False)


async def is_expected(bot: Bot, key: TableKey, caller: Caller) -> bool:
    """From outside, a group's table hears its /notify list, and a split's other players."""
    if key.venue.door is not Door.GROUP or caller.group:
        return False
    if caller.id in (await GROUPS.get(bot, key.home)).subscribers:
        return True
    return bool(key.part) and caller.id in (await TABLES.get(bot, str(key.whole))).invited


async def may_look_in(bot: Bot, key: TableKey, caller: Caller) -> bool:
    """Whoever a split's lobby knows may see each of its tables, unless they were kicked."""
    if not key.part:
        return await is_expected(bot, key, caller)
    lobby = await TABLES.get(bot, str(key.whole))
    is_barred = lobby.table.stage and caller.id in lobby.table.stage.barred
    return not is_barred and (caller.id in lobby.people or await is_expected(bot, key, caller))


def check_may_open(key: TableKey, caller: Caller) -> None:
    """A group's lobby is opened in the group. A split and a search open their own tables."""
    match key.venue.door:
        case Door.GROUP:
            may = caller.group is not None and not key.part
        case Door.LINK:
            may = caller.id is not None
        case Door.NONE:
            may = caller.id == key.home
        case Door.SEARCH:
            may = False
    if not may:
        raise Refusal(Why.NOT_INVITED)
