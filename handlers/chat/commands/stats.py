"""Looking back: /stats, /top and /record."""

from msgspec.structs import replace

from engine.record import record_of
from handlers.chat.replies import Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import recency, tables_of, tables_played
from handlers.messages.buttons import Label
from handlers.messages.season import season_leaders
from handlers.messages.speech.names import labels_of
from handlers.messages.speech.voice import Voice, lines, paragraphs
from handlers.messages.stats import league_text, progress_lines, rank_line, stats_text
from handlers.stored.league import League, Member, Members, edit_pages, members_of
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS

MOST_LEAGUES = 2


async def stats(request: Request) -> Reply:
    """In a group, only what was played there: the rest is nobody else's business."""
    bot, me, voice = request.bot, request.sender.id, await voice_for(request)
    if not request.in_group:
        career = await CAREERS.get(bot, me)
        ranks = [
            rank_line(voice, await members_of(bot, home), me, voice.quote_title(title))
            for home, title in list((await _groups(request)).items())[-MOST_LEAGUES:]
        ]
        own = stats_text(voice, voice.t("Your record"), career.stats)
        return Reply(voice, lines(own, progress_lines(voice, career), *ranks))
    league = await _league(request, (await request.lookups.home()).id)
    here, name = league.get(me, Member()).stats, _label(request, voice, league)
    title = voice.t("{name} in this group", name=name)
    return Reply(voice, lines(stats_text(voice, title, here), rank_line(voice, league, me, name)))


async def top(request: Request) -> Reply:
    voice = await voice_for(request, for_chat=True)
    if request.argument:
        return Reply(
            voice,
            voice.t(
                "/top is for all time, and takes no words. /season ranks a shorter run of games."
            ),
        )
    titles = await _groups(request)
    if not titles:
        return Reply(
            voice,
            voice.t(
                "Each group has its own top players. Send /top@{bot} there.", bot=voice.bot_name
            ),
        )
    leagues = []
    for home, title in list(titles.items())[-MOST_LEAGUES:]:
        league = await _league(request, home)
        own = rank_line(voice, league, request.sender.id, _label(request, voice, league))
        season = (await SEASONS.get(request.bot, home)).labelled(labels_of(league))
        best = lines(league_text(voice, title, league), own)
        leagues.append(paragraphs(best, season_leaders(voice, season)))
    if len(titles) > MOST_LEAGUES:
        leagues.append(voice.t("For your other groups, send /top@{bot} there.", bot=voice.bot_name))
    more = [Label.MY_RECORD.button(voice), Label.SEASON.button(voice)]
    return Reply(voice, "\n\n".join(leagues), Manner.MESSAGE, [more])


async def record(request: Request) -> Reply:
    tables = [table for table in await tables_played(request) if table.last_round]
    if not tables:
        voice = await voice_for(request)
        if request.in_group:
            return Reply(voice, voice.t("No round has been finished here lately."))
        text = voice.t(
            "I keep only each table's last finished round, and have none that you played in."
        )
        return Reply(voice, text)
    scene = await scene_for(request, max(tables, key=recency), for_chat=True)
    voice, finished = scene.voice, scene.view.last_round
    assert finished is not None
    caption = lines(
        voice.t("The last finished round, as a file that the command sixtakes replay reads."),
        voice.t("The seats in order: {names}.", names=voice.names(finished.players)),
    )
    content = record_of(finished.round)
    return Reply(voice, caption, Manner.MESSAGE, file=("round.jsonl", content))


async def _groups(request: Request) -> dict[int, str]:
    """The titles of this group, or privately of those where they have lately played."""
    if request.in_group:
        return {(await request.lookups.home()).id: request.title}
    tables = await tables_of(request)
    return {table.key.home: table.chat.title for table in tables if table.key.venue.keeps_league}


def _label(request: Request, voice: Voice, league: Members) -> str:
    return voice.quote_name(labels_of(league).get(request.sender.id, request.sender.name))


async def _league(request: Request, home: int) -> Members:
    """With the sender's name brought up to date."""
    me, name = request.sender.id, request.sender.name

    def rename(league: League) -> League:
        if me not in league.members or not name:
            return league
        renamed = request.sender.as_member._replace(stats=league.members[me].stats)
        return replace(league, members={**league.members, me: renamed})

    return await edit_pages(request.bot, home, rename)
