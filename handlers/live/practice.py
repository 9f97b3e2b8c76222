"""The page of the lesson and of a review. It has no table, so every message gets a whole view."""

from dataclasses import replace

from handlers.bot import Bot
from handlers.chat.commands.practice import attempt, first_game, outcome_text
from handlers.chat.practice_or_game import is_interrupted
from handlers.chat.replies import EarlyReply, voice_for
from handlers.links import OWN_TABLE, page_name
from handlers.live import protocol
from handlers.live.presses import request_of
from handlers.live.visitor import Visitor
from handlers.live.which_table import known_tables, likeliest_table
from handlers.messages.page.frames import Frame, Moved, Note, Shut
from handlers.messages.page.practice import LEAVE_PRACTICE, practice_view
from handlers.messages.practice import nothing_to_try
from handlers.messages.speech.voice import plain


async def practise(bot: Bot, visitor: Visitor, message: protocol.Message) -> Frame | None:
    if isinstance(message, protocol.Hidden):
        return None
    request, me = request_of(bot, visitor.sender, visitor.caller), visitor.sender.id
    voice, tables = await voice_for(request), await known_tables(bot, visitor.caller)
    if (practice := (await request.lookups.profile()).practice_at(bot.now())) is None:
        return Shut(nothing_to_try(voice))
    has_table = any(table.has_seat(me) for table in tables) or bool(practice.puzzles and tables)
    is_leaving = isinstance(message, protocol.Press) and message.command == LEAVE_PRACTICE
    is_dealt_in = is_interrupted(practice, [table for table in tables if table.hand], me)
    try:
        if is_dealt_in or (is_leaving and has_table):
            return Moved(page_name(await likeliest_table(bot, visitor.caller)))
        if is_leaving:
            await first_game(request)
            return Moved(OWN_TABLE)
        if answer := _answer_in(message, practice.prompt):
            practice = await attempt(replace(request, argument=answer), practice)
    except EarlyReply as wrong:
        move = message.id if isinstance(message, protocol.Move) else 0
        return Note(plain(wrong.reply.text), move)
    outcome = "" if practice.is_asking else await outcome_text(request, voice, practice)
    return practice_view(voice, practice, outcome, has_table=has_table)


def _answer_in(message: protocol.Message, prompt: int) -> str:
    """As it would be typed. Empty for one that is sent again, after the practice has moved on."""
    match message:
        case protocol.Pick(card=card) if message.prompt == prompt:
            return str(card)
        case protocol.Take(row=row) if message.prompt == prompt:
            return str(row + 1)
        case protocol.Press(argument=word) if message.prompt == prompt:
            return word
    return ""
