"""The Lambda entry point for wake-ups, which arrive from SQS."""

import asyncio
import logging
from typing import Any

import msgspec

from handlers.bot import Bot
from handlers.delivery.alerts import tell_operator
from handlers.on_lambda import run
from handlers.purposes import wake
from handlers.stored.retry import TryLater
from infra.alerts import URGENT
from infra.wakeups import Wakeup

log = logging.getLogger(__name__)

# serverless.yml allows 1,000, and a throttled delivery uses one unseen.
LAST_TRIES = 990


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    failed = run(lambda bot: failures_among(bot, event["Records"]))
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in failed]}


async def failures_among(bot: Bot, records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """All at once, so that a table whose sends are held does not use up the others' time."""
    handled = await asyncio.gather(*(_handled(bot, record) for record in records))
    return [record for record, is_done in zip(records, handled, strict=True) if not is_done]


async def _handled(bot: Bot, record: dict[str, Any]) -> bool:
    """A wake-up that fails comes again, and in the end goes to the dead-letter queue."""
    if int(record.get("attributes", {}).get("ApproximateReceiveCount", 0)) >= LAST_TRIES:
        # Said first, since what fails it may be a time-out, after which nothing can be said.
        log.error("A wake-up has failed for a day, and is about to be a dead letter", extra=URGENT)
        await tell_operator(bot)
    try:
        await wake(bot, msgspec.json.decode(record["body"], type=Wakeup))
    except TryLater as fault:
        log.warning("Left a wake-up to come again: %s", fault)
    except Exception:
        log.exception("A wake-up failed")
    else:
        return True
    return False
