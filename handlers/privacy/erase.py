"""Erasing a person from everything that is stored."""

from functools import partial

from msgspec.structs import replace

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.delivery.searchers import tell_no_more
from handlers.stored.daily import RANKINGS, Ranking
from handlers.stored.erasures import erasure_items
from handlers.stored.group import GROUPS, Group, Home, ban_mark
from handlers.stored.league import League, edit_pages
from handlers.stored.once import RequestId, closed_before, took_effect
from handlers.stored.profile import PROFILES, Profile
from handlers.stored.repository import DAY
from handlers.stored.retry import persist
from handlers.stored.season import Season, edit_seasons
from handlers.stored.stats import CAREERS, Career
from handlers.stored.stored_table import TABLES
from handlers.tables.caller import THE_BOT, Caller
from handlers.tables.changes.operations import Erase, Relabel
from handlers.tables.service import act
from handlers.venues import TableKey


async def erase(bot: Bot, person: PlayerId, request_id: RequestId) -> None:
    """The lists of where to look go last, so that a repeat can finish what a crash left."""

    async def leave_notify_lists() -> None:
        await tell_no_more(bot, person)
        for home in profile.notified_by:
            await GROUPS.update(bot, home, partial(Group.without_notifying, players=[person]))

    async def begin() -> None:
        table, today = (
            (await TABLES.load(bot, str(TableKey.daily(person)))).value.table,
            bot.now() // DAY,
        )
        seen = today if table.last_id // DAY == today else 0  # A game's id is when it was opened.
        await bot.store.write(*await erasure_items(bot, person, is_done=False, daily=seen))

    profile = await PROFILES.get(bot, person)
    if took_effect(profile.updates, request_id):
        return
    await persist(bot.rng, begin)
    eraser, groups = Caller(request_id, is_bot=True), (await CAREERS.get(bot, person)).groups
    keys = [TableKey(person), TableKey.daily(person), *map(TableKey.parse, profile.tables)]
    # An earlier release let a table drop off a full list, though it still knew them.
    for home in dict.fromkeys((*groups, *profile.notified_by)):
        keys += Home(home, await GROUPS.get(bot, home)).tables
    # A repeat erases no table twice, and they may have gone back to one since the first try.
    rejoined = set()
    for key in dict.fromkeys(key.whole for key in keys):
        views = [(await act(bot, key, eraser, Erase(person))).view]
        # After their whole, from which a part could copy them again.
        listed = (other for other in keys if other.part and other.whole == key)
        for part in dict.fromkeys((*key.parts(len(views[0].parts)), *listed)):
            views.append((await act(bot, part, eraser, Erase(person))).view)
        if any(person in view.people for view in views):
            rejoined.add(key)
    await leave_notify_lists()
    await persist(bot.rng, partial(_erase_records, bot, person))

    async def finish() -> None:
        """In one write, so that no export has an erasure that is done and a profile to erase."""
        old, version = await PROFILES.load(bot, person)
        if took_effect(old.updates, request_id):
            return
        # What they have asked for meanwhile stays listed, so that a later /forget finds it.
        tables = {
            name: since
            for name, since in old.tables.items()
            if profile.tables.get(name) != since or TableKey.parse(name).whole in rejoined
        }
        lists = tuple(home for home in old.notified_by if home not in profile.notified_by)
        # Request ids say nothing of a person, and keep a repeat from taking effect again.
        updates = closed_before(old.updates, request_id)
        blank = Profile(tables=tables, notified_by=lists, updates=updates)
        item = PROFILES.pack(person, blank, version, bot.now())._replace(erases=True)
        await bot.store.write(item, *await erasure_items(bot, person, is_done=True))

    await persist(bot.rng, finish)
    await leave_notify_lists()  # Joining one of them again meanwhile left the profile unchanged.


async def _erase_records(bot: Bot, person: PlayerId) -> None:
    """Whatever writes them into a group meanwhile also writes their career, and so repeats this."""
    career, version = await CAREERS.load(bot, person)
    for home in career.groups:
        league = await edit_pages(bot, home, partial(League.without, player=person))
        await edit_seasons(bot, home, partial(Season.without, player=person))
        await RANKINGS.update(bot, home, partial(Ranking.without, player=person))
        group = await GROUPS.update(bot, home, partial(unnamed_in_bans, ban_mark(home, person)))
        for key in Home(home, group).tables:
            await act(bot, key, THE_BOT, Relabel(league))
    if career != Career():
        await bot.store.write(CAREERS.pack(person, Career(), version, bot.now()))


def unnamed_in_bans(mark: int, group: Group) -> Group:
    """The ban stays, or /forget would be a way around it."""
    return replace(group, banned={**group.banned, mark: ""}) if mark in group.banned else group
