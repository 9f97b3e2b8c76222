"""One call to a table, in one write: note that the caller is present, then act, at most once."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import Join, Precondition, Tick
from engine.table.refusals import Refusal, Why
from engine.table.seats import players_at
from engine.table.state import Game, Lobby
from engine.table.timers import waits_until
from handlers.bot import Bot
from handlers.delivery.urgency import contact_with
from handlers.stored.controls import CONTROLS, EVERYWHERE
from handlers.stored.league import Members
from handlers.stored.once import OldRepeat, noted, remembering, took_effect
from handlers.stored.retry import Retry
from handlers.stored.stored_table import StoredTable
from handlers.tables.caller import Caller
from handlers.tables.changes import pages, presence, taps, transitions, typed_moves
from handlers.tables.changes.operations import Alarm, Operation, Visit
from handlers.tables.changes.perform import perform
from handlers.tables.commit import TableWriter
from handlers.tables.deliver import deliver
from handlers.tables.outcome import Outcome, Refused, is_stranger, table_view
from handlers.tables.seats.admission import check_invited, check_still_welcome
from handlers.venues import Door, TableKey
from infra.logs import about_table
from infra.store import Conflict


class Call(NamedTuple):
    key: TableKey
    caller: Caller
    action: Operation
    expects: Precondition | None = None
    league: Members | None = None
    """Set if the call makes its caller known to the table. It gives them their label."""


async def carry_out(bot: Bot, call: Call) -> Outcome:
    key, caller = call.key, call.caller
    # A page that only confirms its news needs no answer.
    is_answered = caller.socket and not (caller.seen and isinstance(call.action, Visit))
    is_wakeup = isinstance(call.action, Alarm)
    writer = TableWriter(bot, key, is_wakeup=is_wakeup, answers=caller.id if is_answered else None)
    retry = Retry(bot.rng)
    # These outlive a try, since a write that seemed to fail may have been made.
    arrived, met_a_lobby, marked, were_late = False, False, None, frozenset[PlayerId]()
    with about_table(str(key)):
        while True:
            async with retry:
                loaded = await writer.load()
                missed = await check_still_welcome(bot, key, caller, call.action)
                timed = await _with_time_passing(bot, loaded.value, call)
                greeted, has_arrived = _greet(bot, loaded.value, call)
                acted, refusal = _act(bot, greeted, timed)
                if (
                    missed
                    and _is_in_lobby(acted, caller)
                    and not _is_in_lobby(loaded.value, caller)
                ):
                    acted = transitions.tell(acted, missed, caller.id)
                if refusal is Why.STALE and typed_moves.may_answer_a_send(acted, caller, bot.now()):
                    raise Conflict
                arrived |= has_arrived
                met_a_lobby |= isinstance(loaded.value.table.stage, Lobby)
                were_late |= set(loaded.value.table.latecomers)
                marked = taps.marked_for(greeted, caller) or marked
                saved = await writer.save(loaded, acted)
                break
        await deliver(writer, saved.value)

    # A link or a search earns a look only by getting in. Someone who has just left gets a last one.
    viewer = caller._replace(is_admitted=caller.is_admitted and key.venue.door is Door.GROUP)
    was_known = not is_stranger(key, loaded.value, viewer)
    view = table_view(key, saved, viewer._replace(is_admitted=was_known))
    if refusal:
        raise Refused(refusal, view, is_double_tap=taps.is_double(saved.value, caller, bot.now()))
    has_acted = took_effect(saved.value.updates, caller.request_id)
    return Outcome(view, has_acted, arrived, marked, met_a_lobby, were_late)


def _is_in_lobby(stored: StoredTable, caller: Caller) -> bool:
    return isinstance(lobby := stored.table.stage, Lobby) and caller.id in lobby.players


def _greet(bot: Bot, stored: StoredTable, call: Call) -> tuple[StoredTable, bool]:
    """The sign of life, which counts even if the action is refused. Says if it moved the game."""
    request = call.caller.request_id and call.caller.request_id.aside
    stored = presence.brought_up_to_date(stored, call.key, call.caller)
    stored = pages.confirmed(bot, call.key, call.caller, stored)
    if took_effect(stored.updates, request):
        return stored, False
    greeted = presence.sign_of_life(bot, call.key, call.caller, stored)
    greeted, me = noted(request, stored, greeted), call.caller.id
    if call.caller.request_id and me in stored.table.expected and me not in greeted.table.expected:
        seating = call.caller.request_id.seating
        greeted = replace(greeted, updates=remembering(greeted.updates, seating))
    return greeted, greeted.table != stored.table


def _act(bot: Bot, stored: StoredTable, call: Call) -> tuple[StoredTable, Why | None]:
    """The table after the action, or else as it was, with the reason for refusing."""
    key, caller, action, expects, league = call
    if is_stranger(key, stored, caller):
        return stored, Why.NOT_PLAYING if caller.button is None else Why.STALE
    if took_effect(stored.updates, caller.request_id):
        return stored, None
    _check_is_no_second_seat(stored, call)
    try:
        moved = stored
        if league is not None:
            check_invited(stored, caller, action)
            moved = presence.introduced(stored, key, caller, league)
        moved = perform(bot, key, moved, action, typed_moves.dated(stored, caller, expects))
    except Refusal as refusal:
        return stored, refusal.why
    if moved != stored:
        moved = taps.noting(moved, caller, expects, taps.marked_for(stored, caller), bot.now())
    return noted(caller.request_id, stored, moved), None


def _check_is_no_second_seat(stored: StoredTable, call: Call) -> None:
    """A Join whose sign of life seated them changed nothing itself, and so was never noted."""
    table, request = stored.table, call.caller.request_id
    if not (isinstance(call.action, Join) and request and table.stage):
        return
    has_a_place = call.caller.id in (*players_at(table.stage), *table.next_up)
    if not has_a_place and took_effect(stored.updates, request.seating):
        raise OldRepeat


async def _with_time_passing(bot: Bot, stored: StoredTable, call: Call) -> Call:
    """An alarm looks a second early, so that a deadline cannot pass between this and its tick."""
    alarm, stage, soon = call.action, stored.table.stage, bot.now() + 1
    if not isinstance(alarm, Alarm):
        return call
    if isinstance(stage, Game) and soon >= (waits_until(stage, contact_with(stored)) or math.inf):
        alarm = replace(alarm, then=Tick(await bot.trouble_with(stage.awaited)))
    if isinstance(stage, Lobby) and soon >= (stage.remind_at or stage.deals_at or math.inf):
        controls = await CONTROLS.get(bot, EVERYWHERE)
        notice = controls.notice if controls.maintenance else None
        alarm = replace(alarm, then=Tick(maintenance=notice))
    return call._replace(action=alarm)
