"""A typed yes or no answers what the bot has just asked in the private chat."""

from dataclasses import replace

from msgspec import structs

from engine.table.actions import Precondition
from handlers.chat.parse.requests import NOT_UNDERSTOOD
from handlers.chat.parse.typed import command_talked_of
from handlers.chat.replies import EarlyReply, voice_for
from handlers.chat.request import Request
from handlers.stored.once import took_effect
from handlers.stored.profile import Profile, Question
from handlers.venues import Door
from infra.clock import SLACK

QUESTION_LASTS = 10 * 60


async def remember(
    request: Request, yes: str, no: str, game: int | None = None, *, words: str = ""
) -> None:
    """It stays open until their next private message."""
    question = Question(yes, no, request.bot.now(), game, words)
    await request.lookups.update_profile(lambda old: structs.replace(old, question=question))


async def close(request: Request, question: Question | None) -> None:
    if question:
        await request.lookups.update_profile(
            lambda old: structs.replace(old, question=None) if old.question == question else old
        )


async def as_words_asked_for(request: Request, asked: Question | None) -> Request | None:
    """A card, a key or a bare command is still for the game."""
    is_open = asked and asked.words and request.bot.now() <= asked.at + QUESTION_LASTS
    text = "" if request.tap else request.words.text
    is_talk = text and (request.command == NOT_UNDERSTOOD or command_talked_of(text))
    if not (asked and is_open and is_talk):
        return None
    await request.lookups.note_update(request.id.aside)
    return replace(request, command=asked.words)


def was_taken_as_words(request: Request, profile: Profile) -> bool:
    """Its repeat comes when the question has closed, and must not then be obeyed."""
    is_talk = command_talked_of(request.words.text) is not None
    return is_talk and took_effect(profile.updates, request.id.aside)


async def as_answer(request: Request, asked: Question | None) -> Request | None:
    """The request that this yes or no stands for, or None if nothing is being asked."""
    questions, typed_at = _asked_by_tables(request), request.expects.typed_at or 0
    if asked and not asked.words and asked.at - SLACK <= typed_at <= asked.at + QUESTION_LASTS:
        questions.append(asked)
    meant = [question.yes if request.command == "yes" else question.no for question in questions]
    if not meant:
        return None
    if len(commands := list(dict.fromkeys("|".join(meant).split("|")))) > 1:
        voice = await voice_for(request)
        listed = voice.series(f"/{command}" for command in commands if command)
        raise EarlyReply(
            voice, voice.t("Which do you mean? Send one of these: {commands}", commands=listed)
        )
    if not commands[0]:
        await close(request, asked)
        voice = await voice_for(request)
        raise EarlyReply(voice, voice.t("Very well."))
    command, _, argument = commands[0].partition(" ")
    expects = Precondition(questions[0].game, typed_at=typed_at)
    return replace(request, command=command, argument=argument, expects=expects)


def _asked_by_tables(request: Request) -> list[Question]:
    me, questions = request.sender.id, []
    for table in (visit.view for visit in request.visits if visit.view.lobby):
        door = table.key.venue.door
        if door is Door.SEARCH and table.has_seat(me) and table.lobby and not table.lobby.deals_at:
            questions.append(Question("begin|find", "find off", 0))
        elif door is Door.LINK and me in table.invited and not table.has_seat(me):
            questions.append(Question("join", "invite off", 0))
    return questions
