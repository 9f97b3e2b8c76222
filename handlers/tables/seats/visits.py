"""One person and their tables: visiting them all, and asking for a seat at another."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.actions import Arrive, Precondition
from handlers.bot import Bot
from handlers.records.roster import enrol, with_labels
from handlers.stored.league import Member
from handlers.stored.once import took_effect
from handlers.stored.profile import PROFILES, Profile
from handlers.stored.stored_table import TABLES, Person, StoredTable
from handlers.tables.call import call
from handlers.tables.caller import Caller
from handlers.tables.changes.presence import refreshed
from handlers.tables.changes.transitions import apply, with_person
from handlers.tables.commit import Check
from handlers.tables.outcome import Outcome, Refused, table_view
from handlers.tables.publishing import save_and_deliver
from handlers.tables.seats.index import SEAT_GRACE, leave_finished_like, list_table, relist_table
from handlers.venues import TableKey


async def visit_tables(bot: Bot, caller: Caller) -> tuple[Profile, list[Outcome]]:
    """A private message shows that the chat works, and is a sign of life at every table.

    There is an outcome for each table that knows the caller, in the order that they joined them.
    """
    me, profile = caller.id, caller.profile
    assert me is not None and profile is not None
    took_effect(profile.updates, caller.request_id)  # It raises for one from before their /forget.
    outcomes, strangers = [], []
    for name, since in profile.tables.items():
        try:
            outcomes.append(await call(bot, TableKey.parse(name), caller, lambda stored: stored))
        except Refused:
            if since + SEAT_GRACE < bot.now():
                strangers.append((name, since))

    def note(profile: Profile) -> Profile:
        tables = dict(entry for entry in profile.tables.items() if entry not in strangers)
        return replace(profile, reachable=True, tables=tables, thread=caller.thread)

    noted = profile if note(profile) == profile else await PROFILES.update(bot, me, note)
    if not profile.reachable and noted.tables:
        # A Join that was saved meanwhile found them unreachable, and is waiting for this visit.
        arrivals = {outcome.view.key for outcome in outcomes if outcome.arrived}
        noted, again = await visit_tables(bot, caller._replace(profile=noted))
        outcomes = [o._replace(arrived=o.arrived or o.view.key in arrivals) for o in again]
    if noted.brief:
        outcomes = await _note_if_at_several(bot, me, outcomes)
    return noted, outcomes


async def ask_for_seat(
    bot: Bot,
    key: TableKey,
    caller: Caller,
    sit: Callable[[StoredTable, bool], StoredTable],
    expects: Precondition | None = None,
    check: Check | None = None,
) -> Outcome:
    """Make the caller known to the table. `sit` is told whether their private chat works."""
    me = caller.id
    assert me is not None
    profile = await list_table(bot, key, me, caller.request_id, is_reachable=not caller.group)
    caller = caller._replace(profile=profile)
    known_as = Member(caller.name, surname=caller.surname, handle=caller.handle)
    members = await enrol(bot, key.home, me, known_as) if key.venue.keeps_league else {}

    def introduce(stored: StoredTable) -> StoredTable:
        # An update need not say their language, and then the table's is the best guess.
        known = stored.people.get(me, Person(language=stored.chat.language, blocked=True))
        # The profile was read earlier, so it cannot overrule a table that has since reached them.
        blocked = known.blocked and not profile.reachable
        person = replace(
            refreshed(known, caller, key.venue), novice=not profile.taught, blocked=blocked
        )
        stored = with_labels(replace(stored, people={**stored.people, me: person}), members)
        return sit(stored, profile.reachable)

    def arrive(stored: StoredTable) -> StoredTable:
        return apply(bot, key, with_person(stored, me, blocked=False), Arrive(me))

    outcome = await call(bot, key, caller, introduce, expects, check)
    await relist_table(bot, key, me)
    await leave_finished_like(bot, key, me, profile)
    if profile.brief:
        await _note_if_at_several(bot, me, await _look_at_all(bot, me, profile))
    # They may have started the bot in the instant between the two writes.
    if me in outcome.view.expected and (await PROFILES.get(bot, me)).reachable:
        await save_and_deliver(bot, key, arrive)
    # Only the message about their seat has shown whether their private chat really works.
    return outcome._replace(view=table_view(key, await TABLES.get(bot, str(key)), None))


async def _look_at_all(bot: Bot, me: PlayerId, profile: Profile) -> list[Outcome]:
    keys = map(TableKey.parse, profile.tables)
    return [Outcome(table_view(key, await TABLES.get(bot, str(key)), me)) for key in keys]


async def _note_if_at_several(bot: Bot, me: PlayerId, tables: list[Outcome]) -> list[Outcome]:
    """Brief messages name their table only then. No table can tell by itself."""
    at_several = sum(table.view.has_seat(me) for table in tables) > 1
    edit = partial(with_person, player=me, at_several=at_several)
    noted = []
    for table in tables:
        key, person = table.view.key, table.view.people.get(me)
        if person and table.view.has_seat(me) and person.at_several != at_several:
            table = table._replace(view=table_view(key, await save_and_deliver(bot, key, edit), me))
        noted.append(table)
    return noted
