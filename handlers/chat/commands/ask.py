"""Questions about a table, which change nothing: /rows, /hand, /cards and the like."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from engine.cards import HIGHEST_CARD, ROW_COUNT
from engine.table.refusals import Refusal, Why
from engine.table.views import Ask, GameView
from handlers.chat.parse import typed
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, send_here, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import playing_at, tables_of, with_parts
from handlers.messages import answers
from handlers.messages import hand as hands
from handlers.messages.lobby import seated_line, start_line
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs
from handlers.messages.story import in_brief
from handlers.messages.table import game_summary, revealed_lines, row_lines
from handlers.tables.outcome import TableView

# More tables than this would not fit in one message.
MOST_ANSWERED = 4
# With a line about the rest, that is the most that Telegram lets a chat have at once.
MOST_HANDS = 4


async def rows(request: Request) -> Reply:
    return await ask(request, lambda scene: row_lines(scene.voice, in_play(scene).rows))


async def row(request: Request) -> Reply:
    number = typed.number(request.argument)
    if number is None:
        voice = await voice_for(request)
        raise EarlyReply(voice, voice.t("Which row? Add its number, like /row 2."))
    if not 1 <= number <= ROW_COUNT:
        raise Refusal(Why.NO_SUCH_ROW)
    return await ask(request, lambda scene: answers.row_answer(scene.voice, in_play(scene), number))


async def ducks(request: Request) -> Reply:
    voice, card = await voice_for(request), typed.number(request.argument)
    usage = voice.t("Which card? Add a number from 1 to 104, like /ducks 55.")
    if card is not None and 1 <= card <= HIGHEST_CARD:
        return Reply(voice, hands.card_with_ducks(voice, card))
    if request.argument or request.in_group or not playing_at(request, await tables_of(request)):
        raise EarlyReply(voice, usage)

    def in_hand(scene: Scene) -> str:
        _game(scene)
        if scene.view.hand is None:
            raise Refusal(Why.NOT_PLAYING)
        listed = (hands.card_with_ducks(scene.voice, card) for card in scene.view.hand.cards)
        if not scene.view.hand.cards:
            in_play(scene)
        return lines(*listed) or scene.voice.t("You have no cards left this round.")

    return await ask(request, in_hand)


async def who(request: Request) -> Reply:
    def answer(scene: Scene) -> str:
        if scene.view.lobby:
            return seated_line(scene)
        return answers.who_answer(scene.voice, _game(scene))

    return await ask(request, answer)


async def scores(request: Request) -> Reply:
    def answer(scene: Scene) -> str:
        if scene.view.result and not scene.view.game:
            return game_summary(scene.voice, scene.view.result)
        return answers.scores_answer(scene.voice, _game(scene))

    return await ask(request, answer)


async def time(request: Request) -> Reply:
    def answer(scene: Scene) -> str:
        if scene.view.lobby and (start := start_line(scene, request.bot.now())):
            return start
        if _game(scene).paused:
            return scene.voice.t("The game is paused.")
        left = hands.time_left(scene, request.bot.now(), is_asked=True)
        return left or scene.voice.t("No clock is running.")

    return await ask(request, answer)


async def last(request: Request) -> Reply:
    return await ask(request, answers.last_turn_answer)


async def cards(request: Request) -> Reply:
    def answer(scene: Scene) -> str:
        if not _game(scene).may_count:
            return scene.voice.t("This table plays without help in counting the cards.")
        return answers.unseen_answer(scene, _game(scene))

    return await ask(request, answer)


async def hand(request: Request) -> Reply | None:
    async def show(scene: Scene) -> Reply:
        return hand_reply(scene, request.bot.now())

    return await for_each_hand(request, show)


def hand_reply(scene: Scene, now: int, *, in_full: bool = True) -> Reply:
    if scene.view.hand and not in_full:
        table = scene.table_name if scene.is_one_of_several else ""
        text = lines(table, in_brief.situation(scene, _game(scene), scene.view.hand, now))
        return Reply(scene.voice, text, Manner.MESSAGE, hands.keyboard(scene))
    revealed = revealed_lines(scene.voice, _game(scene).revealed)
    text = paragraphs(hands.heading(scene), revealed, hands.situation(scene, now, spell_out=True))
    keyboard, picture = hands.keyboard(scene), hands.picture(scene)
    return Reply(scene.voice, text, Manner.MESSAGE, keyboard, picture=picture)


async def ask(request: Request, answer: Callable[[Scene], str]) -> Reply:
    """Answer for the table in question. Privately there may be several, and each is named."""
    scenes = [await scene_for(request, table) for table in await tables_in_question(request)]
    if len(scenes) == 1:
        return Reply(scenes[0].voice, answer(scenes[0]))
    parts = []
    for scene in scenes:
        with suppress(Refusal):  # One of a group's tables has finished.
            parts.append(lines(bold(scene.table_name), answer(scene)))
    if not parts:
        raise Refusal(Why.NO_GAME)
    return await in_several_messages(request, scenes[0].voice, parts)


async def in_several_messages(request: Request, voice: Voice, parts: list[str]) -> Reply:
    """One part for each table. Sends all but the last message, which it returns."""
    starts = range(0, len(parts), MOST_ANSWERED)
    *earlier, final = (Reply(voice, "\n\n".join(parts[n : n + MOST_ANSWERED])) for n in starts)
    for reply in earlier:
        await send_here(request, reply)
    return final


async def tables_in_question(request: Request) -> list[TableView]:
    """The games that the sender plays or follows, or else a lobby, or else the latest table."""
    tables = await tables_of(request)
    if not tables:
        raise Refusal(Why.NO_GAME)
    seated = playing_at(request, tables)
    games = [table for table in seated if table.game]
    holding = [table for table in games if table.hand]
    me = request.sender.id
    followed = [t for t in tables if t.game and (me in t.watchers or t.is_out(me))]
    followed = followed or [table for table in tables if table.split]
    return await with_parts(request, holding or followed or games or seated[-1:] or tables[-1:])


def _game(scene: Scene) -> GameView:
    if scene.view.game is None:
        raise Refusal(Why.NOT_BEGUN if scene.view.lobby else Why.NO_GAME)
    return scene.view.game


def in_play(scene: Scene) -> GameView:
    if (game := _game(scene)).ask is Ask.DRAFT:
        raise Refusal(Why.DRAFTING)
    return game


async def for_each_hand(
    request: Request, show: Callable[[Scene], Awaitable[Reply]]
) -> Reply | None:
    scenes = [await scene_for(request, table) for table in await tables_in_question(request)]
    holding = [scene for scene in scenes if scene.view.hand]
    if not holding:
        _game(scenes[-1])
        if any(request.sender.id in scene.view.latecomers for scene in scenes):
            return Reply(
                scenes[-1].voice, scenes[-1].voice.t("Your cards come with the next round.")
            )
        raise Refusal(Why.NOT_PLAYING)
    if 1 <= (chosen := typed.number(request.argument) or 0) <= len(holding):
        return await show(holding[chosen - 1])
    by_urgency = sorted(holding, key=lambda scene: request.sender.id not in _game(scene).awaited)
    *earlier, final = by_urgency[:MOST_HANDS]
    if rest := by_urgency[MOST_HANDS:]:
        voice = final.voice
        commands = (
            s.voice.labelled(s.table_name, f"/{request.command} {holding.index(s) + 1}")
            for s in rest
        )
        await send_here(request, Reply(voice, lines(voice.t("For your other tables:"), *commands)))
    for scene in earlier:
        await send_here(request, await show(scene))
    return await show(final)
