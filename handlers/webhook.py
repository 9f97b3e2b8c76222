"""The Lambda entry point for Telegram's updates, behind a Function URL."""

import base64
import hmac
import json
import logging
from typing import Any

from handlers.bot import Bot
from handlers.chat.updates import handle_update
from handlers.on_lambda import run
from handlers.stored.retry import TryLater

log = logging.getLogger(__name__)

LARGEST_BODY = 1_000_000


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return run(lambda bot: respond(bot, event))


async def respond(bot: Bot, event: dict[str, Any]) -> dict[str, Any]:
    """Telegram repeats an update until it gets 2xx, so fail only when a repeat can help."""
    headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    secret = headers.get("x-telegram-bot-api-secret-token", "").encode(errors="replace")
    if not hmac.compare_digest(secret, bot.settings.webhook_secret.encode()):
        return {"statusCode": 401}
    body, is_base64 = event.get("body") or "", event.get("isBase64Encoded")
    if (len(body) * 3 // 4 if is_base64 else len(body.encode(errors="replace"))) > LARGEST_BODY:
        return {"statusCode": 413}
    try:
        update = json.loads(base64.b64decode(body) if is_base64 else body)
    except (ValueError, RecursionError) as fault:
        log.warning("Dropped a request whose body is no update: %s", type(fault).__name__)
        return {"statusCode": 200}
    try:
        answer = await handle_update(bot, update)
    except TryLater as fault:
        log.warning("Asked Telegram to repeat an update: %s", fault)
        return {"statusCode": 503}
    if answer is None:
        return {"statusCode": 200}
    # Answering the tap in the response saves a round trip.
    call = json.dumps(answer.as_call())
    return {"statusCode": 200, "headers": {"content-type": "application/json"}, "body": call}
