"""Sweeping a finished round's reports out of a group, so that its people's own talk stays in sight.

The results stay. A report that a crash has left unrecorded stays too.
"""

import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from engine.table.events import Closed, GameEnded, RoundEnded, TurnPlayed
from handlers.delivery.line import Line
from handlers.messages.hand import LONG_ENOUGH_TO_LEAVE
from handlers.messages.story.for_group import is_lasting
from handlers.stored.stored_table import Litter, News
from infra.faults import CallFailed, Fault
from infra.telegram import MOST_SWEPT

AFTER_THE_GAME = 5 * 60
TRIED_AGAIN_AFTER, TRIED_FOR = 60, 3600
# An untimed round that took this long is followed as a slow game is: now and then, by reading back.
SLOW_ROUND = 3600


def litter_of(line: Line) -> Litter:
    """As this delivery has left it so far."""
    place = zlib.crc32(f"{line.bot.telegram.id} {line.stored.chat.id}".encode())
    litter = line.receipt.litter or line.stored.outbox.litter
    return litter if litter and litter.place == place else Litter(place)


def after_telling(
    litter: Litter, events: Sequence[News], message: int | None, timer: int | None, now: int
) -> Litter:
    """`message` has told these events, unless they had no words."""
    if message and not any(map(is_lasting, events)):
        current = (*litter.current, message)[-MOST_SWEPT:]
        litter = replace(litter, current=current, since=litter.since or now)
    for event in events:
        if isinstance(event, RoundEnded | GameEnded | Closed):
            is_slow = timer >= LONG_ENOUGH_TO_LEAVE if timer else now > litter.since + SLOW_ROUND
            finished = (*litter.finished, *(() if is_slow else litter.current))[-MOST_SWEPT:]
            litter = replace(litter, current=(), since=0, finished=finished)
        if litter.finished and isinstance(event, TurnPlayed | GameEnded | Closed):
            litter = replace(litter, due=now + AFTER_THE_GAME * (not isinstance(event, TurnPlayed)))
    return litter


async def sweep(line: Line) -> None:
    """Its failure is not the chat's, so it holds back no report."""
    litter, now = litter_of(line), line.bot.now()
    line.receipt.litter = litter
    if not 0 < litter.due <= now:
        return
    try:
        await line.sweep(litter.finished)
    except CallFailed as failure:
        may_work = now < line.stored.table.active_at + TRIED_FOR
        if may_work and failure.fault in (Fault.FLOOD, Fault.UNKNOWN):
            wait = max(TRIED_AGAIN_AFTER, failure.retry_after)
            line.receipt.litter = replace(litter, due=now + wait)
            return
    line.receipt.litter = replace(litter, finished=(), due=0)
