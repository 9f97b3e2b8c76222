"""A page's button runs the chat's own command, as a tap in the private chat would."""

from dataclasses import replace

from engine.table.actions import Precondition
from handlers.bot import Bot
from handlers.chat.parse.requests import request_from
from handlers.chat.replies import Manner
from handlers.chat.request import Request, Sender, Tap
from handlers.chat.updates import reply_to
from handlers.links import PRACTICE, page_name
from handlers.live.protocol import Press
from handlers.live.which_table import next_table
from handlers.messages.page.buttons import COMMANDS
from handlers.messages.page.frames import Frame, Moved, Note
from handlers.messages.speech.voice import plain
from handlers.stored.once import RequestId
from handlers.tables.caller import Caller
from handlers.venues import Door, TableKey
from infra.telegram import Address, Words


async def press(
    bot: Bot, key: TableKey, sender: Sender, caller: Caller, pressed: Press
) -> Frame | None:
    suits = {"find": key.venue.door is Door.SEARCH, "daily": key.venue.is_daily}
    if pressed.command not in COMMANDS or not suits.get(pressed.command, True):
        return None
    is_for_any_game = pressed.command in ("again", "back", "review", *suits) or pressed.text
    request = replace(
        request_of(bot, sender, caller),
        command=pressed.command,
        argument=pressed.argument,
        expects=Precondition(
            None if is_for_any_game else pressed.game,
            pressed.prompt if pressed.command == "skip" else None,
        ),
        tap=Tap("", f"{pressed.command}:{pressed.argument}", key, None, None),
        words=Words(pressed.text),
    )
    reply = await reply_to(request)
    if pressed.command == "again" and (table := await next_table(bot, key, caller)) != key:
        return Moved(page_name(table))
    if pressed.command == "learn" and reply and reply.keyboard:
        return Moved(PRACTICE)
    return Note(plain(reply.text)) if reply and reply.manner is not Manner.NOD else None


def request_of(bot: Bot, sender: Sender, caller: Caller) -> Request:
    # A socket repeats nothing. This id is one that Telegram never gives, and in no queue.
    request_id = RequestId(2**40 + bot.rng.getrandbits(32), at=bot.now())
    request = request_from(bot, request_id, sender, Address(sender.id), "")
    return replace(request, socket=caller.socket)
