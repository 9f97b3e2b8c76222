"""Positions to practise on, with no clock: /learn, and a review's mistakes. /try answers both."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from engine.computer.position import Level
from engine.computer.review import mistake_in
from engine.lesson import STEPS
from engine.options import QUICK_GAME
from engine.table.actions import Precondition
from handlers.chat.commands.lobby import deal_at_once
from handlers.chat.host_rights import check_allowed
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.practice_or_game import has_a_clock
from handlers.chat.replies import EarlyReply, Manner, Reply, send_here, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of
from handlers.messages import lesson, review
from handlers.messages import practice as words
from handlers.messages.speech.voice import Voice, paragraphs, sentences
from handlers.stored.once import once, took_effect
from handlers.stored.profile import Practice, Profile
from handlers.venues import TableKey


async def learn(request: Request) -> Reply:
    """It goes on from where a deal, or anything else, broke it off."""
    now, voice = request.bot.now(), await voice_for(request)
    await _check_no_clock(request, voice)

    def begin(old: Profile) -> Profile:
        last = old.practice_at(now)
        return old.practising(
            now, (), last.step if last and last.is_asking and not last.puzzles else 0
        )

    practice = (await request.lookups.update_profile(once(request.id, begin))).practice
    return await _shown(request, practice) if practice else _none(voice)


async def try_(request: Request) -> Reply | None:
    voice, profile = await voice_for(request), await request.lookups.profile()
    if (practice := profile.practice_at(request.bot.now())) is None:
        return _none(voice)
    if not took_effect(profile.updates, request.id):
        if request.expects.prompt not in (None, practice.prompt):
            return Reply(voice, voice.t("That position is over. Look at the latest message."))
        if not practice.puzzles:
            await _check_no_clock(request, voice)
        if not request.argument:
            return await _shown(request, practice)
        practice = await attempt(request, practice)
    reply = await _shown(request, practice, is_answered=True)
    if practice.puzzles or practice.is_asking or request.socket:
        return reply
    if playing_at(request, await tables_of(request)):
        return reply._replace(text=paragraphs(reply.text, voice.t("Now you are ready to play.")))
    await send_here(
        request, reply._replace(text=paragraphs(reply.text, voice.t("Now a real round.")))
    )
    await first_game(request)
    return None


async def _check_no_clock(request: Request, voice: Voice) -> None:
    if has_a_clock(await tables_of(request)):
        raise EarlyReply(voice, voice.t("Your clock is running. /hand shows your cards."))


async def first_game(request: Request) -> None:
    me = request.sender.id
    await check_allowed(request, me)
    request = replace(request, expects=Precondition())
    await deal_at_once(request, TableKey(me), QUICK_GAME, Level.EASY, rematch=False)


async def attempt(request: Request, practice: Practice) -> Practice:
    """The practice after this answer. A wrong one changes nothing, and is an `EarlyReply`."""
    voice, word = await voice_for(request), in_english(request.argument)
    step, found = practice.step + 1, None
    if not practice.is_asking:
        if word != "next" or not words.way_on(practice):
            raise EarlyReply(voice, _none(voice).text)
    elif word == "answer" and practice.puzzles:
        step, found = practice.step, 0
    else:
        answer = await _right_answer(request, voice, practice)
        step, found = (practice.step, answer) if practice.puzzles else (step, None)

    def advance(old: Profile) -> Profile:
        if old.practice != practice:
            return old
        is_taught = old.taught or (not practice.puzzles and step == len(STEPS))
        advanced = old.practising(request.bot.now(), practice.puzzles, step, found)
        return structs.replace(advanced, taught=is_taught)

    return (await request.lookups.update_profile(once(request.id, advance))).practice or practice


async def _right_answer(request: Request, voice: Voice, practice: Practice) -> int:
    exercise, answer = words.exercise_of(voice, practice), typed.number(request.argument)
    if answer is None or answer not in exercise.answers:
        among = voice.t("Choose one of these: {answers}.", answers=voice.series(exercise.answers))
        raise EarlyReply(voice, among)
    move, again = answer - exercise.is_a_row, voice.t("Try again.")
    if practice.puzzles:
        puzzle = practice.puzzles[practice.step]
        if await request.bot.offload(partial(mistake_in, puzzle, move)):
            raise EarlyReply(voice, sentences(voice.t("There was a better move than that."), again))
    elif not STEPS[practice.step].is_right(move):
        wrong = lesson.what_happens(voice, STEPS[practice.step], move)
        raise EarlyReply(voice, sentences(wrong, again))
    return answer


async def outcome_text(request: Request, voice: Voice, practice: Practice) -> str:
    """Of a puzzle or a lesson that is over."""
    if not practice.puzzles:
        return lesson.ending(voice, STEPS[-1])
    puzzle = practice.puzzles[practice.step]
    mistake = await request.bot.offload(partial(mistake_in, puzzle))
    is_best = mistake and practice.found == mistake.better + puzzle.is_a_row
    praise = voice.t("Yes!") if is_best else voice.t("Yes, that would have been no mistake.")
    return paragraphs(
        praise if practice.found else "", review.answer(voice, puzzle.decision, mistake)
    )


async def _shown(request: Request, practice: Practice, *, is_answered: bool = False) -> Reply:
    voice = await voice_for(request)
    if practice.is_asking:
        praise = voice.t("Yes!") if is_answered and not practice.puzzles and practice.step else ""
        text = paragraphs(praise, words.question_text(voice, practice))
    else:
        onward = voice.t("/try next goes on.") if words.way_on(practice) else ""
        text = paragraphs(await outcome_text(request, voice, practice), onward)
    keyboard = words.keyboard(voice, practice, request.bot.page_links.to_practice)
    return Reply(voice, text, Manner.MESSAGE, keyboard, picture=words.picture(voice, practice))


def _none(voice: Voice) -> Reply:
    return Reply(voice, words.nothing_to_try(voice))
