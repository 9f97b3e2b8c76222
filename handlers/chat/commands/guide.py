"""Finding one's way: the welcome, /rules, and what is said when nothing else fits."""

from dataclasses import replace

from engine.options import Options
from handlers.chat.commands import say
from handlers.chat.commands.invite import follow_link
from handlers.chat.commands.join import arrival_reply, join_from_outside
from handlers.chat.commands.practice import try_
from handlers.chat.parse.typed import LONGEST_INPUT
from handlers.chat.practice_or_game import is_interrupted
from handlers.chat.replies import Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of
from handlers.messages import guide
from handlers.messages.draft import how_to_draft
from handlers.messages.preferences import welcome_keyboard
from handlers.messages.speech.voice import lines
from handlers.venues import TableKey

# The commands that a link to the private chat may stand for. None ends or changes a game.
LINKED = (
    "help",
    "rules",
    "hand",
    "hint",
    "forget",
    "options",
    "watch",
    "review",
    "learn",
    "daily",
    "feedback",
    "privacy",
    "mydata",
)


async def start(request: Request) -> Reply | None:
    purpose, _, table = request.argument.partition("_")
    if purpose == "join" and table[:1].isalpha():
        return await follow_link(request, table)
    if purpose == "join":
        try:
            key = TableKey.parse(table)
        except ValueError:
            key = None
        return await join_from_outside(request, key)
    if request.has_arrived and (await request.lookups.profile()).taught:
        return await arrival_reply(request)
    voice, finds = await voice_for(request), request.bot.settings.seats_strangers
    keyboard = welcome_keyboard(voice, finds=finds)
    return Reply(voice, guide.welcome(voice, finds=finds), Manner.MESSAGE, keyboard)


async def greet_newcomer(request: Request) -> Reply | None:
    profile, voice = await request.lookups.profile(), await voice_for(request)
    return None if profile.reachable or profile.taught else Reply(voice, guide.newcomer_note(voice))


async def rules(request: Request) -> Reply:
    voice, tables = await voice_for(request), playing_at(request, await tables_of(request))
    stage = tables[0].stage if len(tables) == 1 else None
    return Reply(
        voice, guide.rules_text(voice, stage.options if stage else Options()), Manner.MESSAGE
    )


async def go_private(request: Request) -> Reply:
    voice = await voice_for(request)
    nearest = {"reader": "options", "invite": "hello", "find": "hello"}.get(request.command, "hand")
    link = voice.link(request.command if request.command in LINKED else nearest)
    return Reply(voice, voice.t("That one is for our private chat: {link}", link=link), url=link)


async def too_long(request: Request) -> Reply:
    voice = await voice_for(request)
    return Reply(
        voice,
        voice.t("That is too long. The most I read is {most} characters.", most=LONGEST_INPUT),
    )


async def forwarded(request: Request) -> Reply:
    voice = await voice_for(request)
    return Reply(
        voice, voice.t("I do not act on forwarded messages. Type it yourself, if you mean it.")
    )


async def not_understood(request: Request) -> Reply | None:
    if request.has_arrived:
        return await arrival_reply(request)  # They were told that any message would do.
    voice = await voice_for(request)
    games = [table.game for table in playing_at(request, await tables_of(request)) if table.game]
    text = ""
    if any(game.chooser == request.sender.id for game in games):
        text = voice.t("Which row? Type take and its number, like take 2.")
    elif any(game.cards_left for game in games):
        text = how_to_draft(voice)
    if to_send := await say.offer(request, text):
        return to_send
    if text:
        return Reply(voice, text)
    practice = (await request.lookups.profile()).practice_at(request.bot.now())
    is_open = practice and practice.is_asking and not games
    if (
        practice
        and is_open
        and not is_interrupted(practice, await tables_of(request), request.sender.id)
    ):
        return await try_(replace(request, command="try", argument="?"))
    if games:
        text = voice.t(
            "What did you mean? Type one card's number to play it. "
            "/hand shows your cards, /leave gives up your seat, and /help lists the rest."
        )
    else:
        text = lines(
            voice.t("What did you mean? /help lists the commands."),
            guide.ways_to_play(voice, finds=request.bot.settings.seats_strangers),
        )
    return Reply(voice, text)
