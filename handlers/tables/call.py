"""One call to a table, in one write: note that the caller is present, then act, at most once."""

from typing import NamedTuple

from msgspec.structs import replace

from engine.table.actions import Abandon, Join, Precondition, Tick
from engine.table.events import Closing
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Lobby
from engine.table.timers import waits_until
from handlers.bot import Bot
from handlers.delivery.urgency import contact_with
from handlers.stored.controls import CONTROLS, EVERYWHERE
from handlers.stored.league import Members
from handlers.stored.once import noted, took_effect
from handlers.stored.retry import Retry
from handlers.stored.stored_table import StoredTable
from handlers.tables.caller import Caller
from handlers.tables.changes import presence, taps
from handlers.tables.changes.operations import Alarm, Operation, perform
from handlers.tables.commit import TableWriter, deliver
from handlers.tables.outcome import Outcome, Refused, is_stranger, table_view
from handlers.tables.seats.admission import check_invited, check_still_welcome
from handlers.venues import Door, TableKey
from infra.logs import about_table


class Call(NamedTuple):
    key: TableKey
    caller: Caller
    action: Operation
    expects: Precondition | None = None
    league: Members | None = None
    """Set if the call makes its caller known to the table. It gives them their label."""


async def carry_out(bot: Bot, call: Call) -> Outcome:
    """If the action is refused, the sign of life still counts."""
    key, caller, action, expects, league = call
    request = caller.request_id
    aside = request and request.aside  # The sign of life and the action are each noted.
    writer, retry = TableWriter(bot, key, is_wakeup=isinstance(action, Alarm)), Retry(bot.rng)
    # These outlive a try, since a write that seemed to fail may have been made.
    arrived, met_a_lobby, marked = False, False, None
    with about_table(str(key)):
        while True:
            async with retry:
                loaded = await writer.load()
                await check_still_welcome(bot, key, caller, action)
                if isinstance(action, Alarm):
                    action = replace(action, then=await _time_passing(bot, loaded.value))
                met_a_lobby |= isinstance(loaded.value.table.stage, Lobby)

                stored = presence.brought_up_to_date(loaded.value, key, caller)
                if not took_effect(stored.updates, aside):
                    greeted = presence.sign_of_life(bot, key, caller, stored)
                    arrived |= greeted.table != stored.table
                    stored = noted(aside, stored, greeted)

                try:
                    refusal = None
                    if is_stranger(key, stored, caller):
                        raise Refusal(Why.NOT_PLAYING if caller.button is None else Why.STALE)
                    if not took_effect(stored.updates, request) and not _is_outdated(stored, call):
                        moved = stored
                        if league is not None:
                            check_invited(stored, caller, action)
                            moved = presence.introduced(stored, key, caller, league)
                        moved = perform(bot, key, moved, action, expects)
                        marked = taps.marked_for(stored, caller)
                        if moved != stored:
                            moved = taps.noting(moved, caller, expects, marked, bot.now())
                        stored = noted(request, stored, moved)
                except Refusal as refused:
                    refusal = refused

                saved = await writer.save(
                    loaded, presence.shown_the_table(bot, key, caller, stored)
                )
                break
        await deliver(writer, saved.value)

    # A link or a search earns a look only by getting in. Someone who has just left gets a last one.
    viewer = caller._replace(is_admitted=caller.is_admitted and key.venue.door is Door.GROUP)
    was_known = not is_stranger(key, loaded.value, viewer)
    view = table_view(key, saved, viewer._replace(is_admitted=was_known))
    if refusal:
        is_double_tap = taps.is_double(saved.value, caller, bot.now())
        raise Refused(refusal.why, view, is_double_tap=is_double_tap)
    return Outcome(view, took_effect(saved.value.updates, request), arrived, marked, met_a_lobby)


def _is_outdated(stored: StoredTable, call: Call) -> bool:
    """A repeated Join, whose sign of life seated someone who has since blocked the bot."""
    person, request = stored.people.get(call.caller.id or 0), call.caller.request_id
    if not (person and person.blocked and request and isinstance(call.action, Join)):
        return False
    return call.caller.in_private_chat and took_effect(stored.updates, request.aside)


async def _time_passing(bot: Bot, stored: StoredTable) -> Tick | Abandon:
    """It looks a second early, so that a deadline cannot pass between this and the tick."""
    stage, soon = stored.table.stage, bot.now() + 1
    if isinstance(stage, Lobby) and stage.deals_at and soon >= stage.deals_at:
        is_closed = (await CONTROLS.get(bot, EVERYWHERE)).maintenance
        return Abandon(Closing.MAINTENANCE) if is_closed else Tick()
    if (
        isinstance(stage, Game)
        and (end := waits_until(stage, contact_with(stored)))
        and soon >= end
    ):
        return Tick(await bot.trouble_with(stage.awaited))
    return Tick()
