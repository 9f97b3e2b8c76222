"""What a table asks of its group's item, and what the group remembers of a game."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.refusals import Refusal, Why
from engine.table.views import View
from handlers.bot import Bot
from handlers.delivery.subscribers import without_the_served
from handlers.languages import ENGLISH
from handlers.stored.group import GROUPS, MOST_TOPICS, Group, ban_mark
from handlers.stored.season import SEASONS, Season
from handlers.stored.stored_table import TABLES
from handlers.tables.caller import Caller
from handlers.venues import Door, TableKey


async def note_opening(bot: Bot, key: TableKey, caller: Caller) -> Group:
    """A table with no group gets a blank one."""
    if not key.venue.has_group:
        return Group(options=key.venue.first_options)

    def note(group: Group) -> Group:
        if key.topic:
            others = [topic for topic in group.topics if topic != key.topic]
            group = replace(group, topics=(*others, key.topic)[-MOST_TOPICS:])
        return replace(group, language=group.language or caller.language or ENGLISH)

    group = await GROUPS.update(bot, key.home, note)
    check_not_banned(group, key.home, caller.id)
    return group


async def note_deal(bot: Bot, key: TableKey, view: View) -> None:
    stage = view.game or view.split
    if stage is None or not key.venue.has_group:
        return
    players = view.split.playing if view.split else stage.players

    def note(group: Group) -> Group:
        options = group.options if stage.options.quick else stage.options
        return replace(without_the_served(group, stage.id, players), options=options)

    await GROUPS.update(bot, key.home, note)


async def vouched_for(bot: Bot, key: TableKey, caller: Caller) -> Caller:
    """A group refuses whom it has banned. It lets in its /notify list, and a split's players."""
    if key.venue.door is not Door.GROUP:
        return caller
    group = await GROUPS.get(bot, key.home)
    check_not_banned(group, key.home, caller.id)
    players = (await TABLES.get(bot, str(key.whole))).invited if key.part else ()
    return caller._replace(is_admitted=caller.id in group.subscribers.union(players))


async def is_in_season(bot: Bot, key: TableKey) -> bool:
    return key.venue.keeps_league and (await SEASONS.get(bot, key.home)).is_running


async def is_season_full(bot: Bot, key: TableKey) -> bool:
    season = await SEASONS.get(bot, key.home) if key.venue.keeps_league else Season()
    return season.is_running and season.is_full


def check_not_banned(group: Group, home: int, player: PlayerId | None) -> None:
    if player and group.banned and ban_mark(home, player) in group.banned:
        raise Refusal(Why.BANNED)
