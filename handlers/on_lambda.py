"""What a Lambda process keeps between calls: the bot, and the event loop its client is tied to."""

import asyncio
import gc
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any, TypeVar

from handlers.bot import Bot, build_bot
from infra.alerts import WATCH
from infra.logs import configure_logs
from infra.settings import load_settings

T = TypeVar("T")

# More than a first tap makes as it builds its clients.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


@cache
def process() -> tuple[Bot, asyncio.Runner]:
    # Imported here, so that the playground can use the handlers without AWS's libraries.
    from infra.api_gateway import GatewaySockets
    from infra.dynamodb import DynamoStore
    from infra.sqs import SqsQueue

    configure_logs(json=True)
    settings, store, queue = (
        load_settings(),
        DynamoStore.from_environment(),
        SqsQueue.from_environment(),
    )
    sockets = GatewaySockets(settings.socket_url) if settings.socket_url else None
    bot = build_bot(settings, store, queue, sockets=sockets)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    return bot, asyncio.Runner()


def run(work: Callable[[Bot], Coroutine[Any, Any, T]]) -> T:
    """Lambda freezes the process afterwards, so the operator is told of any trouble now."""
    bot, runner = process()
    try:
        return runner.run(work(bot))
    finally:
        if WATCH.waiting:
            from handlers.delivery.alerts import tell_operator

            runner.run(tell_operator(bot))
