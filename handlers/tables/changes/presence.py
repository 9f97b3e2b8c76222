"""What any call tells a table about its caller: that they are there, and how to address them."""

from msgspec.structs import replace

from engine.table.actions import Arrive
from engine.table.seats import is_deserted
from handlers.bot import Bot
from handlers.delivery.outbox import with_outbox
from handlers.messages.speech.names import for_strangers
from handlers.records.roster import with_labels
from handlers.stored.league import Members
from handlers.stored.stored_table import Person, StoredTable, Wait
from handlers.tables.caller import Caller, Purpose
from handlers.tables.changes.transitions import apply, with_person
from handlers.venues import Door, TableKey, Venue


def brought_up_to_date(stored: StoredTable, key: TableKey, caller: Caller) -> StoredTable:
    """A table's copies of names and settings. What the call does not say stays as it was."""
    chat = stored.chat
    if (
        caller.group
        and caller.group.title
        and (caller.group.id == chat.id or (key.part and chat.title))
    ):
        stored = replace(stored, chat=replace(chat, title=caller.group.title))
    if caller.id is None or caller.id not in stored.people:
        return stored
    person = _refreshed(stored.people[caller.id], caller, key.venue)
    if not key.venue.has_group and chat.id == caller.id:
        stored = replace(stored, chat=replace(chat, topic=person.thread, language=person.language))
    return replace(stored, people={**stored.people, caller.id: person})


def _refreshed(person: Person, caller: Caller, venue: Venue) -> Person:
    if caller.name:
        name = for_strangers(caller.first_name) if venue.among_strangers else caller.name
        person = replace(
            person,
            name=name,
            label=person.label if name == person.name else "",
            surname=caller.surname if venue.door is Door.LINK else "",
            handle=caller.handle if venue.has_host and venue.seats_others else 0,
        )
    if caller.in_private_chat:
        person = replace(person, thread=caller.thread)
    elif caller.profile:
        person = replace(person, thread=caller.profile.thread)
    if profile := caller.profile:
        person = replace(
            person,
            language=profile.language or person.language,
            chose_language=profile.language is not None,
            reader=profile.reader,
            brief=profile.brief,
            pictures=profile.pictures,
            hears_talk=profile.hears_talk,
            novice=person.novice and not profile.taught,
            at_several=person.at_several and profile.brief,
        )
    if person.chose_language or caller.language is None:
        return person
    return replace(person, language=caller.language)


def sign_of_life(bot: Bot, key: TableKey, caller: Caller, stored: StoredTable) -> StoredTable:
    me = caller.id
    if (
        me is None
        or me not in stored.people
        or caller.purpose in (Purpose.LEAVING, Purpose.UNATTENDED)
    ):
        return stored
    if caller.purpose is Purpose.STARTING_AFRESH and is_deserted(stored.table, bot.now()):
        return stored
    if caller.group and stored.people[me].blocked:
        return stored  # They could not be asked for a move.
    if stored.outbox.waits.get(me, Wait()).failures:  # An outage is probably over.
        stored = with_outbox(stored, waits={**stored.outbox.waits, me: Wait()})
    if caller.in_private_chat:
        stored = with_person(stored, me, blocked=False)
    return apply(bot, key, stored, Arrive(me))


def introduced(stored: StoredTable, key: TableKey, caller: Caller, league: Members) -> StoredTable:
    me, profile = caller.id, caller.profile
    assert me is not None and profile is not None
    # An update need not say their language, and then the table's is the best guess.
    known = stored.people.get(me, Person(language=stored.chat.language, blocked=True))
    # The profile was read earlier, so it cannot overrule a table that has since reached them.
    blocked = known.blocked and not profile.reachable
    person = replace(
        _refreshed(known, caller, key.venue), novice=not profile.taught, blocked=blocked
    )
    return with_labels(replace(stored, people={**stored.people, me: person}), league)
