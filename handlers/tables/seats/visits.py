"""A private message does not say which table it is for, so it visits all of its sender's."""

from msgspec.structs import replace

from handlers.bot import Bot
from handlers.stored.once import took_effect
from handlers.stored.profile import PROFILES, Profile
from handlers.tables.caller import Caller
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import Outcome, Refused
from handlers.tables.seats.index import (
    SEAT_GRACE,
    note_if_at_several,
)
from handlers.tables.service import act
from handlers.venues import TableKey


async def visit_tables(bot: Bot, caller: Caller) -> tuple[Profile, list[Outcome]]:
    """A private message shows that the chat works, and is a sign of life at every table.

    There is an outcome for each table that knows the caller, in the order that they joined them.
    """
    me, profile, caller = caller.id, caller.profile, caller._replace(in_private_chat=True)
    assert me is not None and profile is not None
    took_effect(profile.updates, caller.request_id)  # It raises for one from before their /forget.
    outcomes, strangers = [], []
    for name, since in profile.tables.items():
        try:
            outcomes.append(await act(bot, TableKey.parse(name), caller, Visit()))
        except Refused:
            if since + SEAT_GRACE < bot.now():
                strangers.append((name, since))

    def note(profile: Profile) -> Profile:
        tables = dict(entry for entry in profile.tables.items() if entry not in strangers)
        profile = replace(profile, practice=profile.practice_at(bot.now()))
        return replace(profile, reachable=True, tables=tables, thread=caller.thread)

    noted = profile if note(profile) == profile else await PROFILES.update(bot, me, note)
    if not profile.reachable and noted.tables:
        # A Join that was saved meanwhile found them unreachable, and is waiting for this visit.
        arrivals = {outcome.view.key for outcome in outcomes if outcome.arrived}
        noted, again = await visit_tables(bot, caller._replace(profile=noted))
        outcomes = [o._replace(arrived=o.arrived or o.view.key in arrivals) for o in again]
    if noted.brief:
        outcomes = await note_if_at_several(bot, caller, outcomes)
    return noted, outcomes
