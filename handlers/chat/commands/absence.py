"""Stepping out and coming back: /auto and /back."""

from engine.table.actions import Delegate, Return, StepOut
from engine.table.refusals import Refusal, Why
from handlers.chat.commands.draft import is_drafting, wish
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import (
    act,
    choose_table,
    in_order,
    playing_at,
    tables_played,
    why_no_game,
)
from handlers.tables.changes.operations import Visit


async def auto(request: Request) -> Reply:
    """In a draft, the computer only finishes that."""
    me, only_a_draft = request.sender.id, in_english(request.argument) == "draft"
    tables = in_order([t for t in await tables_played(request) if t.game and me in t.game.players])
    drafts = [table for table in tables if is_drafting(table)]
    if not (drafts if only_a_draft else tables):
        raise Refusal(Why.NOT_DRAFTING if only_a_draft else await why_no_game(request))
    present = [table for table in tables if table.game and me not in table.game.away]
    undone = [table for table in drafts if not (table.hand and table.hand.delegates)]
    fitting = undone or drafts[:1] or present or tables[:1]
    key = await choose_table(request, tables, fitting, typed.number(request.argument))
    table = next(table for table in tables if table.key == key)
    if table in drafts and not request.in_group:
        return await wish(request, table, Delegate(me))
    outcome = await act(request, key, Delegate(me) if table in drafts else StepOut(me))
    voice = await voice_for(request, outcome.view)
    if table in drafts:
        return Reply(voice, voice.t("The computer will finish your draft."), Manner.NOTE)
    manner = Manner.NOD if outcome.took_effect else Manner.NOTE
    return Reply(voice, voice.t("The computer is playing for you."), manner)


async def back(request: Request) -> Reply:
    """Any message ends an absence. This one also undoes /leave."""
    me, known = request.sender.id, await tables_played(request)
    games = in_order([table for table in known if table.game])
    left = [table for table in games if table.game and me in table.game.may_return]
    if left and not request.has_arrived:
        key = await choose_table(request, games, left, typed.number(request.argument))
        table = (await act(request, key, Return(me))).view
    elif seated := playing_at(request, known):
        table = seated[0]
        if request.in_group and table.key.part:  # The call came to the split's lobby.
            await act(request, table.key, Visit())
    else:
        scores = (score for table in games if table.game for score in table.game.scores)
        has_left = any(score.player == me and score.left for score in scores)
        raise Refusal(Why.TOO_LATE_TO_RETURN if has_left else await why_no_game(request))
    voice = await voice_for(request, table)
    return Reply(voice, voice.t("Welcome back!"), Manner.NOD)
