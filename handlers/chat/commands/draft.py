"""Taking cards in a draft: one, or a wish list."""

import re

from engine.table.actions import Delegate, Wish
from engine.table.refusals import Refusal, Why
from handlers.chat.commands.guide import not_understood
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act, playing_at, tables_of
from handlers.messages.draft import draft_plan
from handlers.messages.speech.voice import lines
from handlers.tables.outcome import TableView


async def draft(request: Request) -> Reply | None:
    listed, _, chosen = request.argument.partition("table=")
    cards, tables = tuple(map(int, re.findall("[0-9]+", listed))), await _holding_at(request)
    drafts, number = list(filter(is_drafting, tables)), typed.number(chosen)
    if not request.tap and not (drafts and cards):
        return await not_understood(request)  # Several numbers mean nothing outside a draft.
    if not drafts:
        raise Refusal(Why.NOT_DRAFTING)
    # "23 1" may be the card 23 at table 1, and a take cannot be undone.
    may_be_a_pick = len(cards) == 2 and len(tables) > 1 and cards[1] <= len(tables)
    if number and number <= len(tables):
        drafts = [tables[number - 1]]
    elif chosen or len(drafts) > 1 or may_be_a_pick:
        raise await _which_draft(request, tables, cards)
    return await wish(request, drafts[0], Wish(request.sender.id, cards, adds=bool(request.tap)))


async def wish(request: Request, table: TableView, action: Wish | Delegate) -> Reply:
    is_one_of_several = len(await _holding_at(request)) > 1
    scene = await scene_for(request, (await act(request, table.key, action)).view)
    voice, game, hand = scene.voice, scene.view.game, scene.view.hand
    before = table.hand.cards if table.hand else ()
    taken = [card for card in (hand.cards if hand else ()) if card not in before]
    took = voice.t("You took: {cards}.", cards=voice.series(taken)) if taken else ""
    if not (game and hand and game.cards_left) or request.sender.id in game.awaited:
        return Reply(voice, took, Manner.NOD)  # The table has sent what comes next.
    name = scene.table_name if is_one_of_several else ""
    return Reply(voice, lines(name, took, draft_plan(voice, game, hand)), Manner.NOTE)


async def _holding_at(request: Request) -> list[TableView]:
    return [table for table in playing_at(request, await tables_of(request)) if table.hand]


def is_drafting(table: TableView) -> bool:
    return bool(table.game and table.game.cards_left)


async def _which_draft(
    request: Request, tables: list[TableView], cards: tuple[int, ...]
) -> EarlyReply:
    """Without buttons, since a wish list would not fit in one."""
    voice, listed, choices = await voice_for(request), " ".join(map(str, cards)), []
    for number, table in enumerate(tables, 1):
        name = (await scene_for(request, table)).table_name
        if is_drafting(table):
            choices.append(voice.labelled(name, f"/draft {listed} table={number}"))
        elif cards[1:] == (number,):
            choices.append(voice.labelled(name, f"/play {listed}"))
    return EarlyReply(voice, lines(voice.t("At which table? Type its command."), *choices))
