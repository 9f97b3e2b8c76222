"""Showing a sighted player's pick on their hand, by an edit."""

from handlers.chat.request import Request
from handlers.messages import hand
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import shown_length
from infra.faults import CallFailed, Fault
from infra.telegram import LONGEST_CAPTION, Message


async def move_mark(request: Request, scene: Scene, message_id: int, *, stays: bool) -> None:
    """An earlier pick is marked on another message, which would now be wrong.

    Only one message at a time has a tick, since only one is remembered.
    """
    text, has_picture = hand.redrawn(scene, request.bot.now()), hand.picture(scene) is not None
    message = Message(text, hand.keyboard(scene, ticked=stays))
    try:
        await _edit(request, message_id, message, is_caption=has_picture)
    except CallFailed as failure:
        if failure.fault is not Fault.REJECTED:
            raise
        await _edit(request, message_id, message, is_caption=not has_picture)


async def _edit(request: Request, message_id: int, message: Message, *, is_caption: bool) -> None:
    telegram = request.bot.telegram
    edit = telegram.edit_caption if is_caption else telegram.edit
    await edit(request.sender.id, message_id, message)


async def mark_pick(request: Request, scene: Scene) -> None:
    """Change the tapped message's last paragraph, or send the hand anew if it is gone."""
    telegram, tap, voice = request.bot.telegram, request.tap, scene.voice
    if tap and tap.message_id and tap.message_html:
        story = tap.message_html.rpartition("\n\n")[0]
        text = f"{story}\n\n{voice.finish(hand.confirmation(scene))}"
        if tap.on_picture and shown_length(text) > LONGEST_CAPTION:
            text = story  # The tick on the button must do.
        try:
            message = Message(text, hand.keyboard(scene, ticked=True))
            await _edit(request, tap.message_id, message, is_caption=tap.on_picture)
        except CallFailed as failure:
            if failure.fault is not Fault.MESSAGE_GONE:
                raise
        else:
            return
    text = hand.redrawn(scene, request.bot.now())
    await telegram.send(request.address, Message(text, hand.keyboard(scene)))
