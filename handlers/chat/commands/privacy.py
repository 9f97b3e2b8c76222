"""/privacy, /mydata and /forget.

/forget asks first. The question's buttons carry its id and its time. It can be answered only for
a few minutes, and only while nothing else has changed the person's settings, so no old button
erases anything.
"""

import json

from handlers.chat.parse import typed
from handlers.chat.replies import Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.yes_or_no import QUESTION_LASTS, remember
from handlers.messages.buttons import Label
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs
from handlers.privacy.erase import erase
from handlers.privacy.export import data_of
from handlers.stored.once import RequestId, took_effect
from handlers.stored.profile import Profile
from handlers.stored.stats import CAREERS, Career


async def forget(request: Request) -> Reply:
    voice, profile = await voice_for(request), await request.lookups.profile()
    answer, _, question = (
        request.argument.partition(" ") if request.tap else (request.argument, "", "")
    )
    wanted = typed.switch(answer)
    if wanted is None:
        return await _ask(request)
    is_repeat = took_effect(profile.updates, request.id)
    if request.tap and not is_repeat and not _is_open(request, profile, question):
        if await _is_erased(request, profile):
            return Reply(voice, voice.t("I hold no name, settings or records of yours."))
        if wanted:
            return await _ask(request)
        return Reply(voice, voice.t("That question is no longer open, so this changes nothing."))
    if not wanted:
        await request.lookups.note_update(request.id)
        return Reply(voice, voice.t("Very well, I will erase nothing now."))
    await erase(request.bot, request.sender.id, request.id)
    return Reply(
        voice, voice.t("Your name, settings and records have been erased."), Manner.MESSAGE
    )


async def _ask(request: Request) -> Reply:
    await request.lookups.note_update(request.id.aside)  # Which marks it as a question.
    await remember(request, "forget yes", "forget no")
    voice, question = await voice_for(request), f"{request.id.number} {request.bot.now()}"
    text = voice.t(
        "This erases your settings, records and ratings for good, and takes you out of any "
        "game. To go ahead, tap the button, or send /forget yes."
    )
    keyboard = [
        [
            Label.ERASE_EVERYTHING.button(voice, f"yes {question}", style="danger"),
            Label.KEEP_IT_ALL.button(voice, f"no {question}"),
        ]
    ]
    return Reply(voice, text, Manner.MESSAGE, keyboard)


def _is_open(request: Request, profile: Profile, question: str) -> bool:
    match typed.numbers(question):
        case [asked_by, asked_at]:
            last = profile.updates[-1].numbers[-1] if profile.updates else None
            is_last = last == RequestId(asked_by).aside.number
            return is_last and 0 <= request.bot.now() - asked_at <= QUESTION_LASTS
    return False


async def _is_erased(request: Request, profile: Profile) -> bool:
    is_blank = profile == Profile(reachable=profile.reachable, updates=profile.updates)
    return is_blank and await CAREERS.get(request.bot, request.sender.id) == Career()


async def privacy(request: Request) -> Reply:
    voice = await voice_for(request)
    buttons = [label.button(voice) for label in (Label.MY_DATA, Label.MY_RECORD, Label.FORGET_ME)]
    if not request.bot.settings.operator:
        whom = voice.t("For questions, ask whoever runs this bot. They have given me no contact.")
        return Reply(voice, paragraphs(_policy(voice), whom), Manner.MESSAGE, [buttons])
    whom = voice.t("For questions, /feedback writes to whoever runs this bot.")
    keyboard = [buttons, [Label.FEEDBACK.button(voice)]]
    return Reply(voice, paragraphs(_policy(voice), whom), Manner.MESSAGE, keyboard)


async def my_data(request: Request) -> Reply:
    voice, data = await voice_for(request), await data_of(request.bot, request.sender.id)
    file = "my-data.json", json.dumps(data, ensure_ascii=False, indent=2).encode()
    caption = voice.t("This is what I store about you. /forget erases it.")
    return Reply(voice, caption, Manner.MESSAGE, file=file)


def _policy(voice: Voice) -> str:
    """For operators, "What is stored" in docs/operating.md says the same."""
    t = voice.t
    return paragraphs(
        lines(
            bold(t("What I store, why, and for how long")),
            t(
                "To run a game: your Telegram id, name, language and cards, "
                "until 30 days after the table's last use. "
                "A paused game stays in use for 90 days."
            ),
            t("For your settings and /notify: what you have chosen, until you erase it."),
            t("For /stats, /top and seasons: your name and results, until you erase them."),
            t("For /daily: your latest result and your streak. Your groups see that day's result."),
            t("To tell you from a namesake: your surname, and a code made from your username."),
            t("If a group bans you: your name, for its admins."),
            t("A log of games and errors, with neither your name nor your id, often for 30 days."),
            t("I keep no message once I have answered or passed it on, and no phone number."),
        ),
        lines(
            t("Other players see your name and results. Strangers see only your first name."),
            t("Whoever runs this bot can read what it stores, and may keep backups."),
        ),
        t(
            "/mydata sends you your data, and /forget erases it. "
            "Only a code made from your id stays, so that no backup brings you back, "
            "any ban holds, and that day's deal counts once."
        ),
    )
