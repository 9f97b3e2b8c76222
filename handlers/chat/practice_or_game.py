"""Whether what is typed is for a position that is being practised, or for a game."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of
from handlers.messages import practice as words
from handlers.stored.once import took_effect
from handlers.stored.profile import Practice
from handlers.tables.outcome import TableView

_ANSWERS, _QUESTIONS = ("play", "take", "row"), ("hand", "rows")


async def as_an_answer(request: Request) -> Request | None:
    """What is typed for a game is for the practice instead, if that has asked more lately."""
    profile, numbers = await request.lookups.profile(), typed.numbers(request.argument)
    practice, me = profile.practice_at(request.bot.now()), request.sender.id
    if practice is None or request.tap or request.command not in (*_ANSWERS, *_QUESTIONS):
        return None
    answer = replace(request, command="try", argument=request.argument if numbers else "")
    if took_effect(profile.updates, request.id):
        return answer
    tables = await tables_of(request)
    if not practice.is_asking or numbers[1:] or is_interrupted(practice, tables, me):
        return None
    if has_a_clock(tables):
        return None
    voice, games = await voice_for(request), [table for table in tables if table.hand]
    exercise = words.exercise_of(voice, practice)
    if request.command != "play" and not (numbers and exercise.is_a_row):
        return None if games else replace(answer, argument="")
    # A review often comes in mid-game, and its player may simply be playing on.
    if games and practice.puzzles and not set(numbers) & set(exercise.answers):
        return None
    for number, table in enumerate(playing_at(request, games), 1):
        if numbers and _could_mean(table, request, numbers[0]):
            listed = voice.series(
                (f"/try {numbers[0]}", f"/{request.command} {numbers[0]} {number}")
            )
            question = voice.t("Which do you mean? Send one of these: {commands}", commands=listed)
            raise EarlyReply(voice, question)
    return answer


def _could_mean(table: TableView, request: Request, number: int) -> bool:
    assert table.game and table.hand
    if request.command == "take":
        return table.game.chooser == request.sender.id
    return request.command == "play" and number in (*table.hand.cards, *table.game.cards_left)


def has_a_clock(tables: Sequence[TableView]) -> bool:
    return any(table.hand and table.game and table.game.deadline for table in tables)


def is_interrupted(practice: Practice, tables: Sequence[TableView], me: int) -> bool:
    """Whether a game has asked them for a move since."""
    asked = [table.game.asked_at for table in tables if table.game and table.hand]
    asked += (t.last_round.ended_at for t in tables if t.last_round and me in t.last_round.players)
    return max(asked, default=0) > practice.at
