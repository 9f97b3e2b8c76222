"""All that is stored about one person, found the way that /forget finds it, and nobody else's."""

from enum import Enum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.stored.controls import CONTROLS, EVERYWHERE, block_mark
from handlers.stored.daily import RANKINGS
from handlers.stored.group import GROUPS, ban_mark
from handlers.stored.league import members_of
from handlers.stored.profile import PROFILES
from handlers.stored.search import SEARCHES, THE_SEARCH
from handlers.stored.season import edit_seasons
from handlers.stored.stats import CAREERS
from handlers.tables.caller import Caller
from handlers.tables.service import look
from handlers.venues import TableKey


async def data_of(bot: Bot, me: PlayerId) -> Any:
    """Ready for JSON."""
    profile, career = await PROFILES.get(bot, me), await CAREERS.get(bot, me)
    homes = dict.fromkeys((*career.groups, *profile.notified_by))
    return _named(
        {
            "id": me,
            "settings": profile,
            "record": career,
            "blocked": block_mark(me) in (await CONTROLS.get(bot, EVERYWHERE)).blocked,
            "told_of_a_search": (await SEARCHES.get(bot, THE_SEARCH)).to_tell.get(me),
            "groups": {home: await _in_group(bot, home, me) for home in homes},
            "tables": {
                name: await _at_table(bot, TableKey.parse(name), me) for name in profile.tables
            },
        }
    )


async def _in_group(bot: Bot, home: int, me: PlayerId) -> dict[str, object]:
    group, seasons = await GROUPS.get(bot, home), await edit_seasons(bot, home, lambda same: same)
    member = (await members_of(bot, home)).get(me)
    games = [(season, game) for season in seasons for game in season.games]
    titles = {title.season: title for season in seasons for title in season.titles}
    return {
        "name": member and member.name,
        "surname": member and member.surname,
        "username_checksum": member and member.handle,
        "record": member and member.stats,
        "daily_ducks": (await RANKINGS.get(bot, home)).ducks.get(me),
        "notify": me in group.notify,
        "subscription": group.subscriptions.get(me),
        "banned_as": group.banned.get(ban_mark(home, me)),
        "season_games": [
            {
                "season": season.number,
                "at": game.at,
                "place": line.place,
                "ducks": line.ducks,
                "points": None if line.worth is None else float(line.worth),
            }
            for season, game in games
            for line in game.lines
            if season.entrants[line.entrant].player == me
        ],
        "games_stopped_at": [
            game.at
            for season, game in games
            if game.stopped_by is not None and season.entrants[game.stopped_by].player == me
        ],
        "champion_of": [
            n for n, won in titles.items() if any(c.player == me for c in won.champions)
        ],
    }


async def _at_table(bot: Bot, key: TableKey, me: PlayerId) -> dict[str, object]:
    table = await look(bot, key, Caller(id=me, is_bot=True))
    scores = table.game.scores if table.game else table.result.standings if table.result else ()
    return {
        "known_as": table.people.get(me),
        "seated": table.has_seat(me),
        "watching": me in table.watchers,
        "hand": table.hand and table.hand.cards,
        "score": next((score for score in scores if score.player == me), None),
    }


def _named(value: Any) -> Any:
    """Stored structs are positional, and a reader needs their fields' names."""
    match value:
        case Struct():
            return _named(asdict(value))
        case dict():
            return {str(_named(key)): _named(each) for key, each in value.items()}
        case tuple() | list():
            return [_named(each) for each in value]
        case Enum():
            return value.value
    return value
