"""Sending a message under the table's picture, which is drawn and uploaded once for all chats."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from handlers.bot import Bot, Upload
from handlers.messages.story.batches import Picture, Podium
from infra.faults import CallFailed, Fault
from infra.telegram import Sent

log = logging.getLogger(__name__)

Send: TypeAlias = Callable[[bytes | str | None], Awaitable[Sent]]

MOST_KEPT = 128
# After this long, the first chat's trouble must not hold up the others.
WAIT_FOR_UPLOAD = 1


async def send_under(bot: Bot, picture: Picture | None, send: Send) -> Sent:
    """The text carries everything, so it goes alone if the picture fails."""
    if picture:
        try:
            if sent := await _send_picture(bot, picture, send):
                return sent
        except CallFailed as failure:
            if failure.fault not in (Fault.CANNOT_POST, Fault.REJECTED):
                raise
    return await send(None)


async def _send_picture(bot: Bot, picture: Picture, send: Send) -> Sent | None:
    is_first = picture not in bot.uploads
    upload = bot.uploads.setdefault(picture, Upload())
    if len(bot.uploads) > MOST_KEPT:
        del bot.uploads[next(iter(bot.uploads))]
    try:
        if is_first:
            upload.picture = await _draw(bot, picture)
        else:
            with suppress(TimeoutError):
                await asyncio.wait_for(upload.tried.wait(), WAIT_FOR_UPLOAD)
        if upload.picture is None:
            return None
        sent = await send(upload.picture)
        upload.picture = sent.file_id or upload.picture
        return sent
    finally:
        upload.tried.set()


async def _draw(bot: Bot, picture: Picture) -> bytes | None:
    try:
        from handlers.picture import draw_podium, draw_table  # Pillow is slow to import.

        if isinstance(picture, Podium):
            return await bot.offload(partial(draw_podium, picture.best))
        return await bot.offload(partial(draw_table, *picture))
    except Exception:
        log.exception("Could not draw the table, so its messages go as text")
        return None
