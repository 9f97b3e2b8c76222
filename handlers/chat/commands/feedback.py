"""/feedback, and the operator's answer to it."""

from msgspec.structs import replace

from handlers.chat.earlier_message import earlier_words
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.yes_or_no import remember
from handlers.messages import feedback as words
from handlers.messages.buttons import ButtonData, Label
from handlers.messages.speech.voice import Voice, lines
from handlers.stored.controls import EVERYWHERE, block_mark
from handlers.stored.once import took_effect
from handlers.stored.operator import TOLD, Sent, Told
from handlers.tables.seats.admission import check_admission
from handlers.venues import TableKey
from infra.faults import CallFailed, Fault
from infra.telegram import Address

# In a day.
MOST_FROM_ONE, MOST_FROM_ALL = 5, 100


async def feedback(request: Request) -> Reply | None:
    """Whoever has not just been told what is passed on is told first, and asked."""
    bot, me, voice = request.bot, request.sender.id, await voice_for(request)
    if not bot.settings.operator:
        text = voice.t(
            "This bot takes no feedback. If you run it, set SIXTAKES_OPERATOR to your id: {id}",
            id=me,
        )
        return Reply(voice, text, Manner.MESSAGE)
    await check_admission(bot, TableKey(me), request.caller, new_game=False)
    profile, text = await request.lookups.profile(), _text_of(request.words.text, voice)
    if not text:
        if took_effect(profile.updates, request.id):
            return None  # Or their next words, meant for nobody, would be passed on.
        await _note_that_they_know(request)
        await remember(request, "", "", words="feedback")
        await request.lookups.note_update(request.id)
        how = voice.t("Write it as your next message, or after /feedback.")
        return Reply(voice, lines(words.what_is_passed_on(voice), how), Manner.MESSAGE)
    is_in_doubt = typed.command_talked_of(request.words.text) not in (None, "feedback")
    if profile.knows_of_feedback and not is_in_doubt:
        await _check_rate(request, voice)
        return await _pass_on(request, voice, text, request.message_id or 0)
    await remember(request, f"report {request.message_id}", "")
    send = ButtonData("report", argument=str(request.message_id)).button(voice, Label.SEND_IT)
    question = voice.t("Shall I send it? Tap the button, or answer yes.")
    text = lines(words.what_is_passed_on(voice), question)
    if is_in_doubt:
        text = lines(
            voice.t("Shall I pass that on as feedback? Tap the button, or answer yes."),
            voice.t("If you meant the command, type it again."),
        )
    return Reply(voice, text, Manner.MESSAGE, [[send]])


async def report(request: Request) -> Reply | None:
    """Passes on an earlier message."""
    bot, voice, message = request.bot, await voice_for(request), typed.number(request.argument)
    if not (message and bot.settings.operator):
        return await feedback(request)
    await check_admission(bot, TableKey(request.sender.id), request.caller, new_game=False)
    await _check_rate(request, voice, message)
    said = await earlier_words(request, voice, message)
    if not (text := _text_of(said.text, voice)):
        return Reply(voice, voice.t("I cannot find that message. Please send it again."))
    return await _pass_on(request, voice, text, message)


def _text_of(message: str, voice: Voice) -> str:
    """Without the command that brought it. Any other is part of what they say."""
    is_start = typed.without_command(message, "start") != message
    is_a_link = is_start and not typed.command_talked_of(message)
    return _to_pass_on("" if is_a_link else typed.without_command(message, "feedback"), voice)


def _to_pass_on(message: str, voice: Voice) -> str:
    if len(message.strip()) > words.LONGEST_FEEDBACK:
        most = words.LONGEST_FEEDBACK
        raise EarlyReply(
            voice, voice.t("That is too long to send. The most is {most} characters.", most=most)
        )
    return words.as_one_paragraph(message.strip())


async def _check_rate(request: Request, voice: Voice, message: int | None = None) -> None:
    bot, me = request.bot, block_mark(request.sender.id)
    from_all = (await TOLD.get(bot, EVERYWHERE)).lately(bot.now()).feedback
    from_them = [sent.message for sent in from_all if sent.sender == me]
    if (message or request.message_id) in from_them:
        raise EarlyReply(voice, voice.t("I have already sent that."))
    if len(from_them) >= MOST_FROM_ONE or len(from_all) >= MOST_FROM_ALL:
        raise EarlyReply(voice, voice.t("I can take no more feedback today. Please try tomorrow."))


async def _pass_on(request: Request, voice: Voice, text: str, message: int) -> Reply:
    bot, sender, now = request.bot, request.sender, request.bot.now()
    passed = words.for_the_operator(sender.id, sender.name, voice.language, text)
    try:
        await bot.telegram.send(Address(bot.settings.operator), passed)
    except CallFailed:
        return Reply(voice, voice.t("I could not pass that on. Please try again later."))

    def count(told: Told) -> Told:
        told, sent = told.lately(now), Sent(block_mark(sender.id), message, now)
        return replace(told, feedback=tuple(dict.fromkeys((*told.feedback, sent))))

    await TOLD.update(bot, EVERYWHERE, count)
    await _note_that_they_know(request)
    return Reply(voice, voice.t("Thank you. I have passed it on."), Manner.MESSAGE)


async def _note_that_they_know(request: Request) -> None:
    await request.lookups.update_profile(lambda old: replace(old, knows_of_feedback=True))


async def answer(request: Request) -> Reply | None:
    """The operator's reply to a piece of feedback."""
    bot, voice = request.bot, await voice_for(request)
    if request.answers is None or took_effect(
        (await request.lookups.profile()).updates, request.id
    ):
        return None
    player, language = request.answers
    if not (text := _to_pass_on(request.words.text, voice)):
        return Reply(voice, voice.t("I can pass on only text."))
    try:
        said = words.answer_message(Voice(bot.telegram.username, language), text)
        await bot.telegram.send(Address(player), said)
    except CallFailed as failure:
        if failure.fault is Fault.CHAT_GONE:
            return Reply(voice, voice.t("I cannot reach them. They may have blocked me."))
        return Reply(voice, voice.t("I could not pass that on. Please try again later."))
    await request.lookups.note_update(request.id)
    return Reply(voice, voice.t("I have passed it on."))
