"""The one door to a table: `open_table`, `act` and `look`.

A call that changes a table saves it, delivers what follows, and only then returns the caller's own
view. It takes effect once however often it is repeated. One that is refused raises `Refusal`.
"""

from msgspec.structs import replace

from engine.options import Changes, Tables
from engine.table.actions import (
    Begin,
    Gather,
    Join,
    Leave,
    Open,
    Precondition,
    SetDeal,
    SetOptions,
    Skip,
    Stop,
    TakeHint,
)
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.languages import ENGLISH
from handlers.links import new_secret
from handlers.records.daily import cards_of
from handlers.records.roster import enrol
from handlers.records.seasons import running_season
from handlers.stored.group import GROUPS, MOST_TOPICS, Group
from handlers.stored.league import Member
from handlers.stored.repository import DAY
from handlers.stored.stored_table import TABLES, Chat
from handlers.tables.call import Call, carry_out
from handlers.tables.caller import Caller
from handlers.tables.changes.operations import FollowLink, OpenLobby, Operation, ShowLobby, Watch
from handlers.tables.follow_ups import FOLLOW_AN_ACTION
from handlers.tables.outcome import Outcome, TableView, is_stranger, table_view
from handlers.tables.permissions import (
    at_table,
    check_acts_as_themselves,
    check_may_open,
    is_expected,
    may_look_in,
)
from handlers.tables.seats.admission import (
    asks_for_a_place,
    check_admission,
    check_group_allows,
    check_not_banned,
)
from handlers.tables.seats.index import list_table
from handlers.venues import Door, TableKey, Venue


async def open_table(
    bot: Bot, key: TableKey, caller: Caller, options: Changes, *, rematch: bool = False
) -> Outcome:
    """Open a lobby with the caller as its host. `options` changes those that the venue keeps."""
    caller = await at_table(bot, key, caller)
    check_may_open(key, caller)
    _check_suits(key.venue, options)
    await check_admission(bot, key, caller, new_game=True)
    group, season = await _group_for_a_lobby(bot, key, caller), await running_season(bot, key)
    check_not_banned(group, key.home, caller.id)
    chat_id, title = caller.group or (key.home, "")
    topic = key.topic if caller.group or not chat_id else caller.thread
    by_link = key.venue.door is Door.LINK
    now = bot.now()
    set_deal = SetDeal(await cards_of(bot, now // DAY), now) if key.venue.is_daily else None
    action = OpenLobby(
        Open(caller.id, group.options, options, rematch=rematch, set_deal=set_deal),
        Chat(chat_id, topic, title, group.language or caller.language or ENGLISH),
        secret=new_secret(bot.rng) if by_link else 0,
        announce_at=bot.now() if group.notify else None,
        season_is_full=season is not None and season.is_full,
    )
    call = Call(key, caller._replace(is_admitted=by_link and not rematch), action)
    return await _followed_up(bot, await _with_introduction(bot, call))


async def act(
    bot: Bot, key: TableKey, caller: Caller, action: Operation, expects: Precondition | None = None
) -> Outcome:
    check_acts_as_themselves(caller, action)
    caller = await at_table(bot, key, caller)
    if key.part and isinstance(action, Join | Leave):  # A split's lobby keeps its seats.
        key, expects = key.whole, None
    if isinstance(action, Begin | Gather | FollowLink | Join | ShowLobby | Watch):
        await check_admission(bot, key, caller, new_game=isinstance(action, Begin | Gather))
    call = Call(key, caller, action, expects)
    match action:
        case SetOptions(changes=changes) | ShowLobby(SetOptions(changes=changes)):
            _check_suits(key.venue, changes)
            if changes.get("start"):
                await check_admission(bot, key, caller, new_game=True)
        case Skip() | TakeHint() if key.venue.is_daily:
            raise Refusal(Why.SAME_FOR_ALL)
        case Stop(by) if by.is_admin and await running_season(bot, key):  # It will name them.
            call = await _with_introduction(bot, call)
        case _ if asks_for_a_place(action, key.venue):
            await check_group_allows(bot, key, caller)
            caller = caller._replace(is_admitted=await _may_come_in(bot, call))
            call = await _with_introduction(bot, call._replace(caller=caller))
    return await _followed_up(bot, call)


async def look(bot: Bot, key: TableKey, caller: Caller) -> TableView:
    """Unlike a call, it is no sign of life."""
    caller = await at_table(bot, key, caller)
    loaded = await TABLES.fetch(bot, str(key))
    if is_stranger(key, loaded.value, caller):
        caller = caller._replace(is_admitted=await may_look_in(bot, key, caller))
    return table_view(key, loaded, caller)


async def _followed_up(bot: Bot, call: Call) -> Outcome:
    outcome = await carry_out(bot, call)
    for follow_up in FOLLOW_AN_ACTION:
        await follow_up(bot, call, outcome)
    if call.league is None or call.caller.in_private_chat:
        return outcome
    # Only the message about their seat has shown whether their private chat really works.
    loaded = await TABLES.fetch(bot, str(call.key))
    return outcome._replace(
        view=table_view(call.key, loaded, call.caller._replace(is_admitted=False))
    )


async def _may_come_in(bot: Bot, call: Call) -> bool:
    match call.action:
        case FollowLink():
            return call.key.venue.door is Door.LINK  # The table checks its secret.
        case Gather():
            return call.key.venue.door is Door.SEARCH
    return await is_expected(bot, call.key, call.caller)


async def _with_introduction(bot: Bot, call: Call) -> Call:
    """The table is listed in their profile before it learns of them, so /forget always finds it."""
    key, caller = call.key, call.caller
    if caller.id is None:
        return call
    is_unvouched = not caller.group and not caller.is_admitted
    if is_unvouched and is_stranger(key, await TABLES.get(bot, str(key)), caller):
        return call  # It will be refused, and must leave no trace in the group.
    profile = await list_table(bot, key, caller)
    known_as = Member(caller.name, surname=caller.surname, handle=caller.handle)
    league = await enrol(bot, key.home, caller.id, known_as) if key.venue.keeps_league else {}
    action = _if_reachable(call.action, reachable=profile.reachable)
    return call._replace(caller=caller._replace(profile=profile), action=action, league=league)


def _if_reachable(action: Operation, *, reachable: bool) -> Operation:
    match action:
        case Join():
            return replace(action, reachable=reachable)
        case ShowLobby(Join(player)):
            return ShowLobby(Join(player, reachable), player)
        case OpenLobby(opening):
            return replace(action, opening=replace(opening, reachable=reachable))
    return action


async def _group_for_a_lobby(bot: Bot, key: TableKey, caller: Caller) -> Group:
    """A group learns of the topic, and takes its first host's language. Others get a blank one."""
    if not key.venue.has_group:
        return Group(options=key.venue.first_options)

    def note(group: Group) -> Group:
        if key.topic:
            others = [topic for topic in group.topics if topic != key.topic]
            group = replace(group, topics=(*others, key.topic)[-MOST_TOPICS:])
        return replace(group, language=group.language or caller.language or ENGLISH)

    return await GROUPS.update(bot, key.home, note)


def _check_suits(venue: Venue, changes: Changes) -> None:
    if changes and venue.is_daily:
        raise Refusal(Why.SAME_FOR_ALL)
    if changes.get("tables") == Tables.AUTO and not venue.has_group:
        raise Refusal(Why.NEEDS_A_GROUP)
    if changes.get("start") and not venue.seats_others:
        raise Refusal(Why.NOBODY_TO_WAIT_FOR)
