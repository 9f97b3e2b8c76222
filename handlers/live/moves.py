"""A page's moves and hints, which go straight to the table."""

from msgspec.structs import replace

from engine.table import actions as do
from engine.table.refusals import Why
from handlers.bot import Bot
from handlers.live import protocol
from handlers.live.visitor import Visitor
from handlers.messages.hand import can_have_hint
from handlers.messages.page.frames import Note
from handlers.messages.page.words import refused_move
from handlers.messages.refusals import too_fast
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.stored.once import OldRepeat, RequestId
from handlers.stored.profile import PROFILES
from handlers.stored.retry import persist
from handlers.tables.outcome import Refused, TableView
from handlers.tables.service import act, look
from handlers.venues import TableKey
from infra.wakeups import Wakeup

# Above Telegram's ids for updates, and those of presses.
FIRST_MOVE_ID = 2**41
# Hints share their function with every table's timers.
BETWEEN_HINTS = 3


async def move(bot: Bot, key: TableKey, visitor: Visitor, made: protocol.Move) -> Note | None:
    caller, why = visitor.caller, None
    if made.id:
        request = RequestId.of(FIRST_MOVE_ID + made.id, [made.launch], bot.now())
        caller = caller._replace(request_id=request)
    expects = do.Precondition(made.game, made.prompt)
    try:
        table = (await act(bot, key, caller, _action_of(made, visitor), expects)).view
    except Refused as refused:
        table, why = refused.view, refused.why
    except OldRepeat:
        return Note(refused_move(visitor.voice, Why.STALE), made.id)
    visitor.check_is_open(table)
    why = why or (Why.STALE if _was_replaced(made, table) else None)
    return Note(refused_move(visitor.voice, why), made.id) if why else None


async def hint(bot: Bot, key: TableKey, visitor: Visitor, asked: protocol.Hint) -> Note | None:
    me, voice, now = visitor.sender.id, visitor.voice, bot.now()
    visitor.check_is_open(table := await look(bot, key, visitor.caller))
    scene = Scene(Voice.for_person("", table.people, me), key, table.chat, table)
    if not can_have_hint(scene):
        return Note(voice.t("There is no hint now."))
    if abs(now - (await PROFILES.get(bot, me)).hinted_at) < BETWEEN_HINTS:
        return Note(too_fast(voice))
    await PROFILES.update(bot, me, lambda old: replace(old, hinted_at=now) if old.tables else old)
    if refusal := await move(bot, key, visitor, asked):
        return refusal
    wakeup = Wakeup(str(key), hint_for=me, about=asked.about)
    await persist(bot.rng, lambda: bot.wakeups.send(wakeup, 0))
    return None


def _action_of(made: protocol.Move, visitor: Visitor) -> do.Action:
    me = visitor.sender.id
    match made:
        case protocol.Pick(card=card):
            return do.Pick(me, card)
        case protocol.Draft(card=card):
            return do.Wish(me, (card,), adds=True)
        case protocol.Take(row=row):
            return do.TakeRow(me, row)
    return do.TakeHint(me)


def _was_replaced(made: protocol.Move, table: TableView) -> bool:
    """A pick that comes again after its person has chosen another. The page must stop waiting."""
    if not (isinstance(made, protocol.Pick) and table.game and table.hand):
        return False
    return table.game.prompt == made.prompt and table.hand.pick != made.card
