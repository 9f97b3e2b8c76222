"""The button that `sixtakes doctor --live` asks the operator to tap."""

from handlers.chat.parse import typed
from handlers.chat.request import Request
from handlers.stored.operator import note_in_checkup
from infra.faults import CallFailed


async def checkup(request: Request) -> None:
    """The tap is answered here, since nobody learns how an answer in a webhook's response went."""
    token, is_answered = typed.number(request.argument), True
    if request.tap and token:
        try:
            await request.bot.telegram.answer(request.tap.id, "Thank you.", alert=False, url=None)
        except CallFailed:
            is_answered = False
        is_known = request.sender.id == request.bot.settings.operator
        await note_in_checkup(request.bot, token, tap_answered=is_answered, knows_operator=is_known)
