"""Every command, declared once. /help is made from this list, in its order.

Buttons that were sent name these commands for ever, so none is renamed or removed.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Flag, auto
from typing import NamedTuple, TypeAlias

from handlers.chat.commands import (
    absence,
    ask,
    ban,
    checkup,
    daily,
    draft,
    ending,
    feedback,
    find,
    group_settings,
    guide,
    hint,
    host,
    invite,
    join,
    lobby,
    notify,
    options,
    play,
    practice,
    privacy,
    review,
    say,
    season,
    settings,
    stats,
    watch,
)
from handlers.chat.parse.requests import ANSWER
from handlers.chat.parse.vocabulary import section_named
from handlers.chat.replies import Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of
from handlers.messages.help import (
    Section,
    first_screen,
    section_text,
    sections_keyboard,
)
from handlers.messages.speech.voice import Voice
from handlers.tables.caller import Purpose
from infra.settings import Settings

Handler: TypeAlias = Callable[[Request], Awaitable[Reply | None]]


class Listed(Flag):
    """/help's first screens, and its sections."""

    WHEN_IDLE = auto()
    IN_A_LOBBY = auto()
    IN_A_GAME = auto()
    PLAYING = auto()
    GROUP = auto()
    HOSTING = auto()
    SETTINGS = auto()


class Command(NamedTuple):
    handler: Handler
    summary: Callable[[Voice], str] | None = None
    listed: Listed = Listed(0)
    in_group: Handler | None = None
    """What does it in a group, if not the same."""
    typed: bool = True
    """False for what only a button asks for."""
    purpose: Purpose = Purpose.PLAYING
    visits_itself: bool = False
    """True for a setting, which must be in force before any table greets its sender."""
    resumes: bool = False
    """True if it has more to do after a table, so that its repeat must go on past the tables."""
    takes_words: bool = False
    """True if it has a limit of its own on their length."""
    is_on: Callable[[Settings], bool] = lambda _: True
    """One that is off is not listed."""


def summaries(voice: Voice, where: Listed, settings: Settings) -> dict[str, str]:
    listed = ((n, c.summary) for n, c in COMMANDS.items() if c.listed & where and c.is_on(settings))
    return {name: summary(voice) for name, summary in listed if summary}


async def _help(request: Request) -> Reply:
    voice, settings = await voice_for(request), request.bot.settings
    if section := section_named(request.argument):
        commands = summaries(voice, _SECTIONS.get(section, Listed(0)), settings)
        stages = [table.stage for table in playing_at(request, await tables_of(request))]
        if stages and all(stage and stage.options.timer for stage in stages):
            commands.pop("skip", None)
        text = section_text(voice, section, commands)
    else:
        tables = playing_at(request, await tables_of(request))
        in_game, in_lobby = any(t.hand for t in tables), any(t.lobby for t in tables)
        moment = L.IN_A_GAME if in_game else L.IN_A_LOBBY if in_lobby else L.WHEN_IDLE
        text = first_screen(
            voice,
            summaries(voice, moment, settings),
            in_game=in_game,
            is_idle=moment is L.WHEN_IDLE,
        )
    return Reply(voice, text, Manner.MESSAGE, sections_keyboard(voice, but=section))


async def _start(request: Request) -> Reply | None:
    """A deep link arrives as /start, with what it is for."""
    name = request.argument.partition("_")[0]
    if name in guide.LINKED:
        return await COMMANDS[name].handler(replace(request, command=name, argument=""))
    return await guide.start(request)


L, privately = Listed, guide.go_private

_SECTIONS = {
    Section.PLAYING: L.PLAYING,
    Section.GROUP: L.GROUP,
    Section.HOST: L.HOSTING,
    Section.SETTINGS: L.SETTINGS,
}

COMMANDS = {
    "start": Command(_start, in_group=group_settings.greet),
    # Getting a game going
    "new": Command(
        lobby.new,
        lambda v: v.t("Open a new game"),
        L.WHEN_IDLE | L.GROUP,
        purpose=Purpose.STARTING_AFRESH,
    ),
    "invite": Command(
        invite.invite,
        lambda v: v.t("Play with friends, by a link"),
        L.WHEN_IDLE | L.PLAYING,
        privately,
    ),
    "find": Command(
        find.find,
        lambda v: v.t("Play with strangers, who see only your first name"),
        L.WHEN_IDLE | L.PLAYING,
        privately,
        is_on=lambda settings: settings.seats_strangers,
    ),
    "daily": Command(
        daily.daily,
        lambda v: v.t("Today's deal, the same for everyone"),
        L.WHEN_IDLE | L.PLAYING | L.GROUP,
        daily.ranking,
    ),
    "learn": Command(
        practice.learn,
        lambda v: v.t("Learn the game in two minutes"),
        L.WHEN_IDLE | L.IN_A_LOBBY | L.PLAYING,
        privately,
    ),
    "try": Command(practice.try_, in_group=privately),
    "join": Command(join.join, lambda v: v.t("Take a seat"), L.GROUP),
    "again": Command(
        lobby.again,
        lambda v: v.t("A rematch with the same options"),
        L.GROUP,
        purpose=Purpose.STARTING_AFRESH,
    ),
    "lobby": Command(
        lobby.lobby, lambda v: v.t("Bring the lobby to the bottom of the chat"), L.GROUP
    ),
    # Playing
    "pick": Command(play.pick, in_group=privately, typed=False),
    "play": Command(play.play, in_group=privately),
    "take": Command(play.take, in_group=privately),
    "draft": Command(draft.draft, in_group=privately),
    "auto": Command(
        absence.auto,
        lambda v: v.t("Let the computer play for you, or finish your draft"),
        L.IN_A_GAME | L.PLAYING,
        purpose=Purpose.LEAVING,
    ),
    "back": Command(absence.back, lambda v: v.t("Come back, or undo /leave"), L.PLAYING),
    "finish": Command(
        ending.finish,
        lambda v: v.t("Ask that this round be the last"),
        L.IN_A_GAME | L.PLAYING,
    ),
    "hand": Command(
        ask.hand,
        lambda v: v.t("Your hand again"),
        L.IN_A_GAME | L.PLAYING,
        privately,
    ),
    "rows": Command(ask.rows, lambda v: v.t("All four rows"), L.IN_A_GAME | L.PLAYING),
    "row": Command(ask.row, lambda v: v.t("One row, by its number"), L.PLAYING),
    "ducks": Command(ask.ducks, lambda v: v.t("The ducks on a card"), L.PLAYING),
    "who": Command(
        ask.who,
        lambda v: v.t("Who has and has not picked"),
        L.IN_A_LOBBY | L.IN_A_GAME | L.PLAYING,
    ),
    "scores": Command(
        ask.scores,
        lambda v: v.t("Ducks this round and in all"),
        L.IN_A_GAME | L.PLAYING,
    ),
    "time": Command(ask.time, lambda v: v.t("The time left"), L.PLAYING),
    "last": Command(ask.last, lambda v: v.t("The whole last turn"), L.PLAYING),
    "cards": Command(ask.cards, lambda v: v.t("The cards not yet seen this round"), L.PLAYING),
    "hint": Command(
        hint.hint,
        lambda v: v.t("The computer's advice. Add a card to have it judged"),
        L.PLAYING,
        privately,
    ),
    "review": Command(
        review.review,
        lambda v: v.t("Try to mend the mistakes of your last game"),
        L.PLAYING,
        privately,
    ),
    "say": Command(
        say.say,
        lambda v: v.t("A phrase to your table, or among friends your own words"),
        L.PLAYING,
        privately,
        purpose=Purpose.UNATTENDED,
    ),
    "send": Command(say.send, in_group=privately, purpose=Purpose.UNATTENDED),
    "watch": Command(
        watch.watch,
        lambda v: v.t("Follow the game in your private chat"),
        L.GROUP,
    ),
    "leave": Command(
        ending.leave,
        lambda v: v.t("Give up your seat"),
        L.IN_A_LOBBY | L.IN_A_GAME | L.PLAYING,
        purpose=Purpose.LEAVING,
    ),
    # Between games
    "notify": Command(
        notify.notify,
        lambda v: v.t("Hear of the next game, or with always, of every game"),
        L.GROUP,
    ),
    "top": Command(stats.top, lambda v: v.t("The group's records and season"), L.GROUP),
    "season": Command(
        season.season,
        lambda v: v.t("The season's standings. Admins add start or end"),
        L.GROUP,
    ),
    "results": Command(
        season.results, lambda v: v.t("The season's games, for a spreadsheet"), L.GROUP
    ),
    "record": Command(stats.record, lambda v: v.t("The last round as a file"), L.GROUP),
    # Running the table
    "begin": Command(host.begin, lambda v: v.t("Deal the cards"), L.IN_A_LOBBY | L.HOSTING),
    "quick": Command(host.quick, lambda v: v.t("Deal a quick game of one round"), L.HOSTING),
    "bot": Command(
        host.add_computer,
        lambda v: v.t("Seat a computer player: easy, normal or hard"),
        L.IN_A_LOBBY | L.HOSTING,
    ),
    "options": Command(
        options.options,
        lambda v: v.t("Show or change the options"),
        L.IN_A_LOBBY | L.HOSTING | L.SETTINGS,
    ),
    "set": Command(options.set_options),
    "panel": Command(options.panel),
    "menu": Command(host.menu),
    "skip": Command(host.skip, lambda v: v.t("Stop waiting, when the timer is off"), L.HOSTING),
    "pause": Command(host.pause, lambda v: v.t("Pause the game"), L.HOSTING),
    "resume": Command(host.resume, lambda v: v.t("Go on after a pause"), L.HOSTING),
    "kick": Command(host.kick, lambda v: v.t("Remove a player"), L.HOSTING),
    "host": Command(host.hand_over, lambda v: v.t("Make another player the host"), L.HOSTING),
    "stop": Command(
        ending.stop,
        lambda v: v.t("End the game with no winner"),
        L.HOSTING,
        purpose=Purpose.LEAVING,
    ),
    "ban": Command(
        ban.ban,
        lambda v: v.t("Keep someone out of the group's games"),
        L.HOSTING,
    ),
    "unban": Command(ban.unban, lambda v: v.t("Lift a ban"), L.HOSTING),
    "settings": Command(
        options.options,
        lambda v: v.t("Who may open games in the group, and where"),
        L.HOSTING,
        group_settings.settings,
    ),
    # One's own
    "stats": Command(stats.stats, lambda v: v.t("Your record"), L.WHEN_IDLE | L.SETTINGS),
    "reader": Command(
        settings.reader,
        lambda v: v.t("Screen-reader mode: on, off or brief"),
        L.WHEN_IDLE | L.SETTINGS,
        privately,
        visits_itself=True,
    ),
    "language": Command(
        settings.language,
        lambda v: v.t("Change the language"),
        L.WHEN_IDLE | L.SETTINGS,
        group_settings.language,
        visits_itself=True,
    ),
    "rules": Command(
        guide.rules,
        lambda v: v.t("The rules, with an example"),
        L.WHEN_IDLE | L.IN_A_LOBBY | L.IN_A_GAME | L.PLAYING,
        privately,
    ),
    "privacy": Command(
        privacy.privacy,
        lambda v: v.t("Your data: see it, or erase it"),
        L.SETTINGS,
        privately,
    ),
    "feedback": Command(
        feedback.feedback,
        lambda v: v.t("Write to whoever runs this bot"),
        L.SETTINGS,
        privately,
        purpose=Purpose.UNATTENDED,
        takes_words=True,
        is_on=lambda settings: bool(settings.operator),
    ),
    "report": Command(feedback.report, in_group=privately, purpose=Purpose.UNATTENDED),
    ANSWER: Command(feedback.answer, purpose=Purpose.UNATTENDED),
    "checkup": Command(checkup.checkup, typed=False, purpose=Purpose.UNATTENDED),
    "mydata": Command(privacy.my_data, lambda v: v.t("Your data as a file"), L.SETTINGS, privately),
    "forget": Command(
        privacy.forget,
        lambda v: v.t("Erase what is stored about you"),
        L.SETTINGS,
        privately,
        purpose=Purpose.LEAVING,
        resumes=True,
    ),
    "help": Command(_help, lambda v: v.t("What you can do now"), in_group=privately),
}
