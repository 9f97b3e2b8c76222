"""The three calls by which anything opens a table, acts on it or looks at it.

A call that changes a table saves it, delivers what follows, and only then returns. It takes effect
once however often it is repeated. One that is refused raises `Refused`.
"""

from functools import partial

from msgspec.structs import replace

from engine.options import Changes, Options, Tables
from engine.players import PlayerId
from engine.table.actions import Begin, Gather, Join, Leave, Open, Precondition, SetOptions, Stop
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.delivery.outbox import with_outbox
from handlers.languages import ENGLISH
from handlers.links import new_secret
from handlers.stored.group import Group
from handlers.stored.stored_table import TABLE_CHAT, TABLES, Chat, StoredTable
from handlers.tables.call import call
from handlers.tables.caller import Caller
from handlers.tables.changes.guests import is_known_to_watch, with_guest
from handlers.tables.changes.operations import (
    Decline,
    FollowLink,
    Interrupt,
    Operation,
    ShowLobby,
    Watch,
    perform,
)
from handlers.tables.groups import (
    is_in_season,
    is_season_full,
    note_deal,
    note_opening,
    vouched_for,
)
from handlers.tables.outcome import Outcome, TableView, table_view
from handlers.tables.searches import stop_searches
from handlers.tables.seats.admission import check_admission, check_still_welcome
from handlers.tables.seats.visits import ask_for_seat
from handlers.venues import Door, TableKey, Venue


async def open_table(
    bot: Bot, key: TableKey, caller: Caller, options: Changes, *, rematch: bool = False
) -> Outcome:
    """Open a lobby with the caller as its host. `options` changes those that the venue keeps."""
    _check_suits(key.venue, options)
    await check_admission(bot, key, caller, new_game=True)
    group, is_full = await note_opening(bot, key, caller), await is_season_full(bot, key)
    chat_id, title = (caller.group.id, caller.group.title) if caller.group else (key.home, "")
    chat = Chat(
        chat_id,
        key.topic if caller.group or not chat_id else caller.thread,
        title,
        group.language or caller.language or ENGLISH,
    )

    secret = new_secret(bot.rng) if key.venue.door is Door.LINK else 0

    def open_lobby(stored: StoredTable, reachable: bool = True) -> StoredTable:
        owner = stored.chat.owner
        usual = _usual_options(key, group, stored.table.last_options, rematch=rematch)
        # Someone has just been heard here, so a chat that was failing deserves another try.
        waits = stored.outbox.waits.items()
        waits_kept = {to: wait for to, wait in waits if to is not TABLE_CHAT or not wait.failures}
        stored = replace(
            with_outbox(stored, waits=waits_kept),
            chat=chat,
            announce_at=bot.now() if group.notify else None,
            posting=stored.posting + 1,
        )
        if key.venue.door is Door.LINK and caller.id:
            if stored.secret and caller.id not in stored.invited:
                raise Refusal(Why.OLD_LINK)
            named = replace(
                chat, owner=owner if owner in stored.people else next(iter(stored.people))
            )
            stored = replace(
                with_guest(stored, caller.id), secret=stored.secret or secret, chat=named
            )
        elif not rematch:
            stored = replace(stored, invited=())
        stored = perform(
            bot, key, stored, Open(caller.id, usual, options, reachable, rematch), None
        )
        return replace(stored, past_the_season=stored.table.last_id) if is_full else stored

    welcome = partial(check_still_welcome, bot, key, caller)
    if caller.id is None:
        return await call(bot, key, caller, open_lobby, check=welcome)
    opener = caller._replace(is_admitted=key.venue.door is Door.LINK and not rematch)
    return await ask_for_seat(bot, key, opener, open_lobby, check=welcome)


async def act(
    bot: Bot, key: TableKey, caller: Caller, action: Operation, expects: Precondition | None = None
) -> Outcome:
    def enter(stored: StoredTable, reachable: bool) -> StoredTable:
        return perform(bot, key, stored, _admitted(action, caller, stored, reachable), expects)

    welcome = partial(check_still_welcome, bot, key, caller)
    if isinstance(action, Begin | Gather | FollowLink | Join | ShowLobby | Watch):
        await check_admission(bot, key, caller, new_game=isinstance(action, Begin | Gather))
    match action:
        case SetOptions(changes=changes) | ShowLobby(SetOptions(changes=changes)):
            _check_suits(key.venue, changes)
        case Stop(by) if by.is_admin and caller.id and await is_in_season(bot, key):
            return await ask_for_seat(bot, key, caller, enter, expects)  # The season names them.
        case FollowLink() | Gather():
            caller = caller._replace(is_admitted=True)
            return await ask_for_seat(bot, key, caller, enter, expects, welcome)
        case Join() | Leave() if key.part:
            return await act(bot, key.whole, caller, action)
        case Join() | ShowLobby(Join()) | Watch() if key.venue.seats_others:
            caller = await vouched_for(bot, key, caller)
            return await ask_for_seat(bot, key, caller, enter, expects, welcome)
    edit = partial(perform, bot, key, operation=action, expects=expects)
    outcome = await call(bot, key, caller, edit, expects)
    # They may be watching one of its parts.
    if isinstance(action, Decline | Interrupt) and outcome.view.split:
        for part in key.parts(len(outcome.view.parts)):
            await act(bot, part, Caller(caller.request_id), action)
    if isinstance(action, Begin):
        await note_deal(bot, key, outcome.view)
        await stop_searches(bot, key, outcome.view)
    return outcome


async def look(bot: Bot, key: TableKey, viewer: PlayerId | None) -> TableView:
    """The public view, with the viewer's own hand. Unlike a call, it is no sign of life."""
    return table_view(key, await TABLES.get(bot, str(key)), viewer)


def _admitted(action: Operation, caller: Caller, stored: StoredTable, reachable: bool) -> Operation:
    """From outside its group, a table hears only those whom it has invited."""
    me = caller.id
    assert me is not None
    is_vouched_for = caller.group or caller.is_admitted
    match action:
        case Watch() if not is_vouched_for and not is_known_to_watch(stored, me):
            raise Refusal(Why.NOTHING_TO_WATCH)
        case Join() | ShowLobby():
            if not is_vouched_for and me not in (*stored.invited, *stored.table.expected):
                raise Refusal(Why.OLD_LINK if stored.secret else Why.NOT_INVITED)
            seat = Join(me, reachable)
            return seat if isinstance(action, Join) else ShowLobby(seat, me)
    return action


def _check_suits(venue: Venue, changes: Changes) -> None:
    if changes.get("tables") == Tables.AUTO and not venue.has_group:
        raise Refusal(Why.NEEDS_A_GROUP)
    if changes.get("start") and not venue.seats_others:
        raise Refusal(Why.NOBODY_TO_WAIT_FOR)


def _usual_options(key: TableKey, group: Group, last: Options | None, *, rematch: bool) -> Options:
    if last and rematch:
        return last
    return last if last and not last.quick and not key.venue.has_group else group.options
