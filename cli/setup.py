"""`sixtakes setup`: tell Telegram where the bot is, and what it offers."""

import math
from typing import Annotated, NamedTuple

import typer

from cli.environment import load_environment, plain_errors
from infra.settings import Settings, is_address, load_settings, max_connections
from infra.variables import SettingError, setting
from infra.wakeups import QueueUnavailable


class Registered(NamedTuple):
    link: str
    unfinished: str | None = None
    """What to tell the operator, if some menus are left."""


def setup(
    url: Annotated[str, typer.Option(help="The HTTPS address that Telegram should call.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace a webhook at another address.")
    ] = False,
) -> None:
    """Register the webhook, the command menus and the descriptions with Telegram."""
    import asyncio

    with plain_errors():
        load_environment()
        queue_url = setting("SIXTAKES_QUEUE_URL")
        link, unfinished = asyncio.run(
            register_bot(load_settings(), url.strip(), queue_url, force=force)
        )
        if table := setting("SIXTAKES_TABLE"):
            for news in asyncio.run(tend_table(table)):
                print(news)
    if unfinished:
        print(f"Registered the webhook. Play at {link}\n{unfinished}")
    else:
        print(f"Registered the webhook, the menus and the descriptions. Play at {link}")


async def tend_table(table: str) -> list[str]:
    """After an upgrade. Returns what to tell the operator."""
    from handlers.operating.closure import closure_of, why_closed
    from handlers.operating.rescue import rescue_all
    from infra.aws import PATIENT
    from infra.dynamodb import DynamoStore

    store = DynamoStore(table, PATIENT)
    if why := why_closed(await closure_of(store)):
        return [why]
    saved = await rescue_all(store)
    return [f"Settings and records that no longer expire: {saved:,}."] if saved else []


async def register_bot(settings: Settings, url: str, queue_url: str, *, force: bool) -> Registered:
    """Once the webhook is live, the bot works, so menus that must wait are no failure."""
    from handlers.chat.menus import publish_menus, queue_menus
    from infra.aws import PATIENT
    from infra.registration import admin_client, check_webhook, register_webhook
    from infra.sqs import SqsQueue

    # Plain HTTP is for Telegram to refuse: a self-hosted Bot API server accepts it.
    if not is_address(url, "https", "http"):
        raise SettingError("--url is not a web address. Write it like https://example.com/bot.")
    connections = max_connections()
    async with admin_client(settings) as client:
        await check_webhook(client, url, force=force)
        await register_webhook(client, url, settings.webhook_secret, connections)
        link, left = client.link, await publish_menus(client, settings)
    if left is None:
        return Registered(link)
    news, when = "Telegram has not taken all the menus yet.", f"in {math.ceil(left.wait / 60)} min"
    again = f"To finish them, run this again {when}."
    if not queue_url:
        return Registered(link, f"{news} {again}")
    try:
        await queue_menus(SqsQueue(queue_url, PATIENT), left)
    except QueueUnavailable as fault:
        return Registered(link, f"{news} {again} They could not be queued: {fault}")
    return Registered(link, f"{news} The bot will finish them by itself, starting {when}.")
