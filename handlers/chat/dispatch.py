"""From a request to the command that carries it out."""

from dataclasses import replace

from engine.table.refusals import Refusal, Why
from handlers.chat import yes_or_no
from handlers.chat.commands import guide
from handlers.chat.commands.directory import COMMANDS
from handlers.chat.parse.requests import FORWARDED, TOO_LONG
from handlers.chat.practice_or_game import as_an_answer
from handlers.chat.replies import Reply, say
from handlers.chat.request import Request
from handlers.stored.once import took_effect
from handlers.stored.profile import Question


async def dispatch(request: Request) -> Reply | None:
    command = COMMANDS.get(request.command)
    if command is None and request.tap:
        raise Refusal(Why.STALE)
    if command:
        request = replace(request, purpose=command.purpose)
    if request.names_its_table:
        return await _run(request)
    profile = await request.lookups.profile()
    asked = profile.question
    if not (command and command.visits_itself):
        if request.command == "start" and request.argument.startswith("join"):
            await say(request, await guide.greet_newcomer(request))
        request = replace(request, visits=await request.lookups.visit_tables(request.caller))
        is_repeat = any(outcome.took_effect for outcome in request.visits)
        if is_repeat and not _resumes(request, asked):
            return None  # A repeat. By now the same words might fit another table.
    if asked and asked.words and took_effect(profile.updates, request.id):
        return None  # A repeat, which must not close the question.
    words = await yes_or_no.as_words_asked_for(request, asked)
    if not words and yes_or_no.was_taken_as_words(request, profile):
        return None
    if words or request.command in ("yes", "no"):
        request = words or await yes_or_no.as_answer(request, asked) or request
        reply = await _run(request)
        # Last, so that a repeat after a crash still finds what it answers.
        await yes_or_no.close(request, asked)
        return reply
    await yes_or_no.close(request, asked)
    return await _run(await as_an_answer(request) or request)


def _resumes(request: Request, asked: Question | None) -> bool:
    meant = asked.yes if asked and request.command == "yes" else request.command
    command = COMMANDS.get(meant.partition(" ")[0])
    return command is not None and command.resumes


async def _run(request: Request) -> Reply | None:
    command = COMMANDS.get(request.command)
    if request.command == FORWARDED:
        return await guide.forwarded(request)
    if command is None or not (command.typed or request.tap):
        # In a group, it may be meant for another bot.
        return None if request.in_group else await guide.not_understood(request)
    if request.argument == TOO_LONG and not command.takes_words:
        return await guide.too_long(request)
    if request.in_group and command.in_group:
        return await command.in_group(request)
    try:
        return await command.handler(request)
    except Refusal as refusal:
        if refusal.why is Why.NO_GAME and any(visit.view.is_barred for visit in request.visits):
            raise Refusal(Why.BARRED) from None
        raise
