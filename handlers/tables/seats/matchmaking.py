"""Finding a seat at a public table for someone who has sent /find.

Public tables are numbered, and one shared item holds the number of the one with free seats. A
seat is a single write to that table, so a crash leaves a person either seated or not. The number
moves on only from a table that takes no more seats, and whoever sees that moves it.
"""

from msgspec.structs import replace

from engine.table.actions import Gather
from engine.table.public_lobby import is_gathering
from engine.table.refusals import Why
from engine.table.views import view_of
from handlers.bot import Bot
from handlers.stored.once import took_effect
from handlers.stored.profile import PROFILES, Profile
from handlers.stored.retry import TryLater
from handlers.stored.search import SEARCHES, THE_SEARCH
from handlers.stored.stored_table import TABLES
from handlers.tables.caller import Caller
from handlers.tables.outcome import Outcome, Refused, table_view
from handlers.tables.service import act
from handlers.venues import PUBLIC, TableKey

# Each try that fails means that others have been seated.
MOST_TRIES = 15


async def find_table(bot: Bot, caller: Caller, *, was_told: bool) -> Outcome:
    """Someone who has a seat among strangers already gets that one.

    `was_told` says that they have just heard what strangers see of them.
    """
    assert caller.id is not None

    def note(profile: Profile) -> Profile:
        return replace(profile, has_searched=profile.has_searched or was_told)

    number = (await SEARCHES.get(bot, THE_SEARCH)).table
    for _ in range(MOST_TRIES):
        key = TableKey.numbered(PUBLIC, number)
        is_open = is_gathering((await TABLES.get(bot, str(key))).table)
        # After those reads, so that an earlier table has either seated them or never will.
        profile = await PROFILES.update(bot, caller.id, note)
        if outcome := await _seat_held(bot, caller, profile, but=key if is_open else None):
            return outcome
        try:
            if is_open:
                return await act(bot, key, caller, Gather(caller.id, PUBLIC.first_options))
        except Refused as refused:
            if refused.why is not Why.ALREADY_BEGUN:
                raise
        number = await _number_after(bot, number)
    raise TryLater("every public table filled up first")


async def _seat_held(
    bot: Bot, caller: Caller, profile: Profile, *, but: TableKey | None
) -> Outcome | None:
    """Or the table where this very request has been carried out before."""
    assert caller.id is not None
    for key in map(TableKey.parse, profile.tables):
        if key.venue is PUBLIC and key != but:
            loaded = await TABLES.fetch(bot, str(key))
            view = table_view(key, loaded, caller)
            is_repeat = took_effect(loaded.value.updates, caller.request_id)
            if is_repeat or view.has_seat(caller.id):
                return Outcome(view, took_effect=is_repeat)
    return None


async def _number_after(bot: Bot, closed: int) -> int:
    search = await SEARCHES.update(
        bot, THE_SEARCH, lambda old: replace(old, table=max(old.table, closed + 1))
    )
    return search.table


async def is_anyone_looking(bot: Bot) -> bool:
    key = TableKey.numbered(PUBLIC, (await SEARCHES.get(bot, THE_SEARCH)).table)
    return view_of((await TABLES.get(bot, str(key))).table).lobby is not None
