"""What every call to a table has in common, all in one write.

It is a sign of life, it is refused to strangers, and it takes effect at most once.
"""

from engine.table.actions import Precondition
from engine.table.refusals import Refusal, Why
from handlers.bot import Bot
from handlers.stored.once import once, took_effect
from handlers.stored.stored_table import StoredTable
from handlers.tables.caller import Caller
from handlers.tables.changes import taps
from handlers.tables.changes.presence import brought_up_to_date, sign_of_life
from handlers.tables.commit import Check, Edit
from handlers.tables.outcome import Outcome, Refused, table_view
from handlers.tables.publishing import save_and_deliver
from handlers.venues import TableKey


async def call(
    bot: Bot,
    key: TableKey,
    caller: Caller,
    edit: Edit,
    expects: Precondition | None = None,
    check: Check | None = None,
) -> Outcome:
    """If `edit` raises a refusal, only the sign of life counts."""
    refusal: Refusal | None = None
    marked: int | None = None
    arrived, request_id = False, caller.request_id

    def arrive(stored: StoredTable) -> StoredTable:
        nonlocal arrived
        greeted = sign_of_life(bot, key, caller, stored)
        arrived |= greeted.table != stored.table
        return greeted

    def move(stored: StoredTable) -> StoredTable:
        nonlocal marked
        moved, marked = edit(stored), taps.marked_for(stored, caller)
        return stored if moved == stored else taps.noting(moved, caller, expects, marked, bot.now())

    def attempt(stored: StoredTable) -> StoredTable:
        nonlocal refusal
        refusal = None
        # Aside, because the same request may go on to make a move.
        stored = once(request_id and request_id.aside, arrive)(
            brought_up_to_date(stored, key, caller)
        )
        try:
            if not (
                caller.group or caller.is_admitted or caller.id in (None, key.home, *stored.people)
            ):
                raise Refusal(Why.NOT_PLAYING if caller.button is None else Why.STALE)
            return once(request_id, move)(stored)
        except Refusal as refused:
            refusal = refused
            return stored

    stored = await save_and_deliver(bot, key, attempt, check)
    view = table_view(key, stored, None if caller.group else caller.id)
    if refusal:
        raise Refused(refusal.why, view, is_double_tap=taps.is_double(stored, caller, bot.now()))
    return Outcome(view, took_effect(stored.updates, request_id), arrived, marked)
