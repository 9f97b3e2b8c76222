"""Telling the operator of trouble, in Telegram: each kind once a day, and so many kinds at most."""

import asyncio
import html
import zlib
from contextlib import suppress

from msgspec.structs import replace

from handlers.bot import Bot
from handlers.stored.controls import EVERYWHERE
from handlers.stored.operator import TOLD, Told
from handlers.stored.repository import DAY
from handlers.stored.retry import TryLater
from infra.alerts import WATCH, Alert
from infra.faults import CallFailed, Fault
from infra.logs import redact
from infra.telegram import Address, Message

MOST_A_DAY = 10
TRIED_AGAIN_AFTER = 60


async def tell_operator(bot: Bot) -> None:
    """Never raises. If the store is what has failed, this process keeps count alone."""
    for alert in list(WATCH.waiting):
        kind, now = zlib.crc32(repr(alert).encode()), bot.now()
        if now < bot.alerted.until.get(kind, 0):
            del WATCH.waiting[alert]
        elif now >= bot.alerted.paused_until:
            with suppress(Exception):  # Logging it would make another alert.
                await _tell(bot, alert, kind, now)


async def keep_telling(bot: Bot) -> None:
    """For a process that stays running."""
    while True:
        await asyncio.sleep(1)
        await tell_operator(bot)


async def _tell(bot: Bot, alert: Alert, kind: int, now: int) -> None:
    if bot.settings.operator and await _claim(bot, alert, kind, now):
        try:
            await bot.telegram.send(Address(bot.settings.operator), _message(alert))
        except CallFailed as failure:
            if failure.fault in (Fault.FLOOD, Fault.UNKNOWN):
                bot.alerted.paused_until = now + max(TRIED_AGAIN_AFTER, failure.retry_after)
                await TOLD.update(bot, EVERYWHERE, lambda old: _without(old, kind))
                return
    bot.alerted.until[kind] = now + DAY
    del WATCH.waiting[alert]


async def _claim(bot: Bot, alert: Alert, kind: int, now: int) -> bool:
    is_ours = False

    def claim(old: Told) -> Told:
        nonlocal is_ours
        told = old.lately(now)
        if kind in told.alerts or (len(told.alerts) >= MOST_A_DAY and not alert.is_urgent):
            is_ours &= told.alerts.get(kind) == now
            return old
        is_ours = True
        return replace(told, alerts={**told.alerts, kind: now})

    try:
        await TOLD.update(bot, EVERYWHERE, claim)
    except TryLater:
        return (
            alert.is_urgent or sum(now < until for until in bot.alerted.until.values()) < MOST_A_DAY
        )
    return is_ours


def _without(told: Told, kind: int) -> Told:
    return replace(told, alerts={other: at for other, at in told.alerts.items() if other != kind})


def _message(alert: Alert) -> Message:
    """In English, as the log and the doctor are."""
    said = html.escape(
        redact("\n".join(filter(None, (f"{alert.line}.", alert.cause)))), quote=False
    )
    advice = "The log has more, and <code>sixtakes doctor</code> may say what to do."
    return Message(f"<b>For the operator</b>\n{said}\n\n{advice} I say this once a day at most.")
