"""/hint: the computer's advice, and with a card or a row, what it thinks of that."""

from dataclasses import replace
from functools import partial

from engine.computer.review import second_opinion
from engine.table.actions import TakeHint
from engine.table.refusals import Refusal, Why
from engine.table.views import View
from handlers.chat.commands.ask import for_each_hand, in_play, tables_in_question
from handlers.chat.parse import typed
from handlers.chat.replies import Manner, Reply
from handlers.chat.request import Request
from handlers.chat.which_table import act, choose_table
from handlers.messages import coach
from handlers.messages.buttons import in_rows
from handlers.messages.hand import may_move
from handlers.messages.refusals import refusal_text
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import lines


async def hint(request: Request) -> Reply | None:
    """At several tables, a second number says which. So does a lone one that is no move."""
    held = [table for table in await tables_in_question(request) if table.hand]
    number, chosen, *_ = *typed.numbers(request.argument), None, None
    fitting = [table for table in held if number in _moves_at(table)]

    async def named(scene: Scene) -> Reply:
        reply = await _advice(request, None, scene)
        return reply._replace(text=lines(scene.table_name if held[1:] else "", reply.text))

    if not number or not held or (not fitting and held[1:] and number <= len(held)):
        where = replace(request, argument=str(number or chosen or ""))
        return await for_each_hand(where, named)
    key = await choose_table(request, held, fitting or held[:1], chosen, number)
    where = replace(request, argument=str([table.key for table in held].index(key) + 1))
    return await for_each_hand(where, partial(_advice, request, number))


def _moves_at(table: View) -> list[int]:
    """As they are typed."""
    position = table.hand.position if table.hand else None
    return [move + (position.played is not None) for move in position.moves] if position else []


async def _advice(request: Request, number: int | None, scene: Scene) -> Reply:
    voice, game = scene.voice, in_play(scene)
    if scene.venue.is_daily:
        return Reply(voice, refusal_text(voice, Why.SAME_FOR_ALL))
    if not scene.venue.has_host:
        return Reply(voice, voice.t("A public table has no hints."))
    if not scene.venue.allows_hints(game.options):
        return Reply(
            voice,
            voice.t(
                "This game has no hints. The host can allow them in the next, with helpers=all."
            ),
        )
    if request.tap and (request.expects.game, request.expects.prompt) != (game.id, game.prompt):
        raise Refusal(Why.STALE)
    if scene.view.hand is None or not may_move(scene):
        return Reply(voice, voice.t("You have no move to make just now."))
    position, moves = scene.view.hand.position, _moves_at(scene.view)
    if request.argument == "which" or number not in (None, *moves):
        question = voice.t(
            "Which shall I judge? Tap one, or add it to /hint: {moves}.", moves=voice.series(moves)
        )
        buttons = [scene.move_button(f"{each}?", "hint", each) for each in moves]
        return Reply(voice, question, Manner.MESSAGE, in_rows(buttons, 5))
    await act(request, scene.key, TakeHint(request.sender.id))
    move = None if number is None else position.moves[moves.index(number)]
    opinion = await request.bot.offload(partial(second_opinion, position, move))
    return Reply(voice, coach.opinion_text(voice, position, opinion))
