"""Working out a review, or a page's hint, and sending it. Wake-ups do the slow thinking."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from engine.computer.review import Review, review, second_opinion, worth_retrying
from engine.players import PlayerId
from engine.table.views import view_of
from handlers.bot import Bot
from handlers.delivery.pictures import send_under
from handlers.delivery.to_pages import page_scene
from handlers.links import PRACTICE
from handlers.messages import practice
from handlers.messages.coach import opinion_text
from handlers.messages.hand import can_have_hint
from handlers.messages.page.frames import Advice, Frame, Moved, Note, encode
from handlers.messages.review import summary
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines, plain, shown_length
from handlers.stored.past_round import rounds_of
from handlers.stored.profile import PROFILES, Profile
from handlers.stored.stored_table import TABLES, StoredTable
from handlers.venues import TableKey
from infra.allowance import Priority
from infra.faults import CallFailed, Fault
from infra.sockets import SocketGone
from infra.telegram import LONGEST_CAPTION, Address, Message
from infra.wakeups import LONGEST_DELAY, Wakeup

# Seconds, within the wake-up function's limit. The title says which rounds were reached.
LONGEST_REVIEW = 35


async def send_review(bot: Bot, key: TableKey, asked: Wakeup) -> None:
    """Best effort, as any reply is, though it waits out Telegram's limit on a chat."""
    stored, player = await TABLES.get(bot, str(key)), asked.review_for
    if player not in stored.people or not (reviews := await _reviews(bot, key, stored, asked)):
        return
    voice = Voice.for_person(bot.telegram.username, stored.people, player)
    puzzles = tuple(worth_retrying(reviews))
    text = summary(voice, reviews, has_puzzles=bool(puzzles))
    last = (await PROFILES.get(bot, player)).practice
    if puzzles and last and last.puzzles == puzzles and last.at >= asked.asked_at > 0:
        return

    def begin(old: Profile) -> Profile:
        """Someone who has just been forgotten is not written down again."""
        return old.practising(bot.now(), puzzles) if puzzles and old.tables else old

    begun = (await PROFILES.update(bot, player, begin)).practice if puzzles else None
    if asked.at_page:
        await _to_page(bot, stored, player, Moved(PRACTICE) if begun else Note(plain(text)))
    text = lines(Scene(voice, key, stored.chat, view_of(stored.table)).table_name, text)
    message, picture = Message(voice.finish(text), silent=asked.at_page), None
    if begun:
        html = voice.finish(text, practice.question_text(voice, begun))
        keyboard = practice.keyboard(voice, begun, bot.page_links.to_practice)
        message = Message(html, keyboard, silent=asked.at_page)
        picture = practice.picture(voice, begun) if shown_length(html) <= LONGEST_CAPTION else None
    to = Address(player, stored.people[player].thread)
    await bot.allowance.wait_for_turn(Priority.NOTICE)
    try:
        await send_under(bot, picture, partial(bot.telegram.send, to, message))
    except CallFailed as failure:
        if failure.fault is Fault.FLOOD and failure.retry_after < LONGEST_DELAY:
            wait = failure.retry_after + 1
            await bot.wakeups.send(replace(asked, asked_at=bot.now() + wait, at_page=False), wait)


async def _reviews(bot: Bot, key: TableKey, stored: StoredTable, asked: Wakeup) -> list[Review]:
    reviews, until = list[Review](), bot.clock.steady() + LONGEST_REVIEW
    async for own in rounds_of(bot, stored, asked.review_for):
        if asked.about in (None, own.number or 1):
            # A daily deal is ranked by ducks, whoever wins its table.
            judged = replace(own, stakes=None) if key.venue.is_daily else own
            reviews.insert(0, await bot.offload(partial(review, judged)))
        if asked.about == own.number or bot.clock.steady() > until:
            break
    return reviews


async def send_hint(bot: Bot, key: TableKey, player: PlayerId, move: int | None) -> None:
    stored = await TABLES.get(bot, str(key))
    scene = page_scene(bot, key, stored, player)
    game, hand = scene.view.game, scene.view.hand
    if player in stored.pages and game and hand and can_have_hint(scene):
        move = move if move in hand.position.moves else None
        opinion = await bot.offload(partial(second_opinion, hand.position, move))
        text = plain(opinion_text(scene.voice, hand.position, opinion))
        frame = Advice(text, game.id, game.prompt, is_plain=move is None)
        await _to_page(bot, stored, player, frame)


async def _to_page(bot: Bot, stored: StoredTable, player: PlayerId, frame: Frame) -> None:
    if bot.sockets and (page := stored.pages.get(player)):
        with suppress(SocketGone):
            await bot.sockets.send(page.socket, encode(frame))
