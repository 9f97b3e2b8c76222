"""Bringing one chat's lobby message up to date: by an edit, or as a new message at the bottom."""

from contextlib import suppress

from handlers.delivery.line import Line
from handlers.delivery.outbox import lobby_checksum, lobby_is_stale
from handlers.messages.lobby import closed_lobby, lobby_message
from handlers.messages.scene import Scene
from handlers.stored.stored_table import Posted
from infra.faults import CallFailed


async def draw_lobby(line: Line, scene: Scene) -> None:
    stored, receipt, chat = line.stored, line.receipt, line.receipt.recipient
    if not lobby_is_stale(stored, chat):
        return
    posted, checksum = stored.outbox.posted.get(chat), lobby_checksum(stored, chat)
    if checksum is None:
        if posted:
            await line.edit(posted.id, closed_lobby(scene))
        receipt.drew_lobby = True
        return
    message = lobby_message(
        scene,
        line.bot.now(),
        panel=stored.panel,
        season_is_full=stored.past_the_season == stored.table.last_id,
        is_slow=line.bot.allowance.is_far_short,
    )
    outdated = posted if posted and posted.posting != stored.posting else None
    if posted and not outdated and await line.edit(posted.id, message):
        message_id = posted.id
    else:
        message_id = await line.send(message)
    receipt.drew_lobby, receipt.posted = True, Posted(message_id, stored.posting, checksum)
    if outdated:
        with suppress(CallFailed):
            await line.delete(outdated.id)
