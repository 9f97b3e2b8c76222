"""Each person's list of their tables. It is in their profile, so finding them needs no scan."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.public_lobby import is_gathering
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Lobby, Split
from handlers.bot import Bot
from handlers.delivery.outbox import pending_for
from handlers.stored.once import took_effect
from handlers.stored.profile import MOST_TABLES, PROFILES, Profile
from handlers.stored.stored_table import TABLES, StoredTable
from handlers.tables.caller import Caller
from handlers.tables.changes.erasure import anonymised
from handlers.tables.changes.transitions import with_person
from handlers.tables.deliver import save_and_deliver
from handlers.tables.outcome import Outcome, table_view
from handlers.venues import Door, TableKey

# A table is listed before its seat is saved, so an entry this young is kept even with no seat.
SEAT_GRACE = 600


async def list_table(bot: Bot, key: TableKey, caller: Caller) -> Profile:
    """Refuses if the list is full of live tables."""
    now, name, me = bot.now(), str(key), caller.id
    assert me is not None

    def add(profile: Profile) -> Profile:
        took_effect(profile.updates, caller.request_id)  # It raises for one from before /forget.
        profile = replace(profile, reachable=profile.reachable or caller.in_private_chat)
        if 0 <= now - profile.tables.get(name, 0) < SEAT_GRACE // 2:
            return profile
        others = [entry for entry in profile.tables.items() if entry[0] != name]
        if len(others) >= MOST_TABLES:
            return profile
        return replace(profile, tables=dict([*others, (name, now)]))

    while name not in (profile := await PROFILES.update(bot, me, add)).tables:
        await _unlist(bot, me, await _leave_a_finished_table(bot, me, profile))
    return profile


async def relist_table(bot: Bot, key: TableKey, me: PlayerId) -> None:
    """Once the seat is saved. A /forget that passed this table just before then sees a change."""

    def renew(profile: Profile) -> Profile:
        since = max(bot.now(), profile.tables.get(str(key), 0) + 1)
        return replace(profile, tables={**profile.tables, str(key): since})

    await PROFILES.update(bot, me, renew)


async def _unlist(bot: Bot, me: PlayerId, entry: tuple[str, int]) -> None:
    """Unless it has been listed anew meanwhile."""

    def drop(profile: Profile) -> Profile:
        return replace(
            profile, tables=dict(kept for kept in profile.tables.items() if kept != entry)
        )

    await PROFILES.update(bot, me, drop)


async def leave_finished_like(bot: Bot, key: TableKey, me: PlayerId, profile: Profile) -> None:
    """Each private message reads every listed table, so those of single games must not pile up."""
    if (kept := key.venue.finished_kept) is None:
        return
    others = [
        (name, since)
        for name, since in profile.tables.items()
        if name != str(key) and TableKey.parse(name).venue is key.venue
    ]
    for entry in others[: max(0, len(others) - kept)]:
        if await _has_forgotten(bot, me, entry, after_the_game=True):
            await _unlist(bot, me, entry)


async def _leave_a_finished_table(bot: Bot, me: PlayerId, profile: Profile) -> tuple[str, int]:
    for entry in profile.tables.items():
        if await _has_forgotten(bot, me, entry):
            return entry
    raise Refusal(Why.TOO_MANY_TABLES)


async def _has_forgotten(
    bot: Bot, me: PlayerId, entry: tuple[str, int], *, after_the_game: bool = False
) -> bool:
    """A table that has no more need of them forgets them, since /forget will not find it."""
    key, since = TableKey.parse(entry[0]), entry[1]

    def edit(stored: StoredTable) -> StoredTable:
        # A game that they have left is still to be counted for them.
        if after_the_game and isinstance(stored.table.stage, Game) and me in stored.people:
            raise _StillNeeded
        if _is_needed(key, me, stored, is_new=since + SEAT_GRACE > bot.now()):
            raise _StillNeeded
        return anonymised(stored, me)

    with suppress(_StillNeeded):
        await save_and_deliver(bot, key, edit)
        return True
    return False


async def look_at_all(bot: Bot, caller: Caller) -> list[Outcome]:
    assert caller.profile is not None
    loaded = {name: await TABLES.fetch(bot, name) for name in caller.profile.tables}
    return [Outcome(table_view(TableKey.parse(name), it, caller)) for name, it in loaded.items()]


async def note_if_at_several(bot: Bot, caller: Caller, tables: list[Outcome]) -> list[Outcome]:
    """Brief messages name their table only then. No table can tell by itself."""
    me = caller.id or 0
    at_several = sum(table.view.has_seat(me) for table in tables) > 1
    edit = partial(with_person, player=me, at_several=at_several)
    noted = []
    for table in tables:
        key, person = table.view.key, table.view.people.get(me)
        if person and table.view.has_seat(me) and person.at_several != at_several:
            saved = await save_and_deliver(bot, key, edit)
            table = table._replace(view=table_view(key, saved, caller))
        noted.append(table)
    return noted


class _StillNeeded(Exception):
    pass


def _is_needed(key: TableKey, me: PlayerId, stored: StoredTable, *, is_new: bool) -> bool:
    table = stored.table
    waiting = (*table.expected, *table.next_up, *stored.watchers)
    match table.stage:
        case Lobby(host=host, players=players):
            is_live = me in (host, *players, *waiting, *stored.invited)
        case Game(seats=seats):
            is_live = me in (*(seat.player for seat in seats if not seat.has_left), *waiting)
        case Split(host=host) as whole:
            is_live = me in (host, *whole.playing, *waiting)
        case None:
            is_live = me in waiting
    is_owed = stored.uncounted or pending_for(stored.outbox, me)
    is_closed = key.venue.door is Door.SEARCH and not is_gathering(table)
    seat_is_on_its_way = is_new and me not in stored.people and not is_closed
    return bool(is_live or is_owed or seat_is_on_its_way)
