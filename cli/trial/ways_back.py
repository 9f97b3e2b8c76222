"""The ways into the running bot: its store, its queue, its socket, and a tap from Telegram.

The doctor writes a token to the store. The bot notes beside it each thing that reaches it.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from cli.trial.step import Failed, NotTried, Step, Trial
from handlers.messages.buttons import plain_button
from handlers.stored.controls import EVERYWHERE
from handlers.stored.operator import CHECKUP, Checkup
from handlers.stored.retry import TryLater, persist
from infra.telegram import Message
from infra.wakeups import QueueUnavailable, Wakeup

# Seconds.
FOR_THE_BOT, FOR_THE_TAP, LOOKS_EVERY = 30, 180, 0.3
_NAMES = (EVERYWHERE, "second")
_READ_THE_LOG = "Read the bot's log, and check that the doctor has the same settings."


async def _write(trial: Trial, checkup: Checkup) -> None:
    async def attempt() -> None:
        items = [await CHECKUP.edited(trial.bot, name, lambda _: checkup) for name in _NAMES]
        await trial.bot.store.write(*items)

    await persist(trial.bot.rng, attempt)


async def transaction(trial: Trial) -> None:
    token = trial.bot.rng.getrandbits(48) + 1
    try:
        await _write(trial, Checkup(token))
    except TryLater as trouble:
        raise Failed(str(trouble)) from None
    trial.kept["transaction"] = token


async def end_checkup(trial: Trial) -> None:
    if "transaction" in trial.kept:
        with suppress(TryLater):  # It expires by itself.
            await _write(trial, Checkup())


async def _awaited(trial: Trial, has_come: Callable[[Checkup], bool], seconds: int) -> Checkup:
    try:
        async with asyncio.timeout(seconds):
            while True:
                if has_come(noted := await CHECKUP.get(trial.bot, EVERYWHERE)):
                    return noted
                await asyncio.sleep(LOOKS_EVERY)
    except TimeoutError:
        raise Failed(f"it did not reach the bot within {seconds} seconds") from None


def _token(trial: Trial) -> int:
    if not trial.is_in_use:
        raise NotTried("The bot is not running.")
    return trial.needs("transaction")


async def wakeup(trial: Trial) -> None:
    try:
        await trial.bot.wakeups.send(Wakeup(checkup=_token(trial)), 1)
    except QueueUnavailable as trouble:
        raise Failed(str(trouble)) from None
    await _awaited(trial, lambda noted: noted.was_woken, FOR_THE_BOT)


async def socket(trial: Trial) -> None:
    """A page with no launch data is turned away, by a frame that has come the whole way round."""
    if not (address := trial.bot.settings.socket_url):
        raise NotTried("The bot has no WebSocket API.")
    try:
        async with asyncio.timeout(FOR_THE_BOT), connect(address) as line:
            await line.send(json.dumps({"kind": "hello", "launch": ""}))
            frame = await line.recv(decode=True)
    except (OSError, WebSocketException) as trouble:
        raise Failed(str(trouble) or "no answer came") from None
    if '"shut"' not in frame:
        raise Failed("something other than the bot answered")


async def tap(trial: Trial) -> None:
    trial.needs("plain message")
    button = plain_button("Tap me", "checkup", str(_token(trial)))
    await trial.bot.telegram.send(trial.to, Message("Last, please tap this button.", [[button]]))
    print(
        f"{'':<6}Now tap the button in your chat with @{trial.bot.telegram.username}.", flush=True
    )
    noted = await _awaited(trial, lambda noted: noted.tap_answered is not None, FOR_THE_TAP)
    trial.kept["tap"] = bool(noted.tap_answered)
    trial.kept["operator"] = noted.knows_operator


async def answer_to_the_tap(trial: Trial) -> None:
    if not trial.needs("tap"):
        raise Failed("Telegram refused the bot's answerCallbackQuery")


async def operator_is_known(trial: Trial) -> None:
    trial.needs("tap")
    if not trial.kept["operator"]:
        raise Failed("it has another SIXTAKES_OPERATOR, or none")


STEPS = (
    Step("A transaction in the store", transaction, "Cure any fault of the store above."),
    Step("A wake-up through the queue", wakeup, _READ_THE_LOG),
    Step("The live table's socket", socket, "Read the live function's log, and deploy again."),
    Step("A tap on its way back", tap, f"If you did tap it: {_READ_THE_LOG}"),
    Step("The answer to the tap", answer_to_the_tap, "Read the bot's log. It may have been slow."),
    Step("The running bot's operator", operator_is_known, "Restart it, or deploy again."),
)
