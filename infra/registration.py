"""Where Telegram sends the bot's updates. A bot has one such place, so taking it needs a check."""

from telegram import Bot

from infra.connection import Connection
from infra.settings import Settings
from infra.telegram import ALLOWED_UPDATES, Telegram

# Seconds. Telegram may hold a call for 8, and an operator may be on a slow line.
OPERATORS_TIMEOUT = 30


class WebhookTaken(Exception):
    def __init__(self, url: str) -> None:
        super().__init__(
            f"This bot's updates already go to {url}, and taking them would stop the bot there. "
            "Each deployment needs a bot of its own: make one with @BotFather. "
            "To move this bot anyway, add --force (with make deploy, FORCE=1)."
        )


def admin_client(settings: Settings) -> Bot:
    """A client for an operator's command. Entering it with `async with` checks the token."""
    return Telegram(settings, Connection(OPERATORS_TIMEOUT)).client


async def check_webhook(client: Bot, ours: str | None, *, force: bool = False) -> None:
    """Raise `WebhookTaken` if the bot has a webhook at another address than ours."""
    url = (await client.get_webhook_info()).url
    if url and not same_address(url, ours) and not force:
        raise WebhookTaken(url)


async def claim_for_polling(client: Bot, *, force: bool = False) -> None:
    """Clear the way for `getUpdates`, which Telegram refuses while a webhook is set."""
    await check_webhook(client, None, force=force)
    if force:
        await client.delete_webhook()


async def register_webhook(client: Bot, url: str, secret: str, max_connections: int) -> None:
    # Waiting updates are kept: some are moves.
    await client.set_webhook(
        url, secret_token=secret, allowed_updates=ALLOWED_UPDATES, max_connections=max_connections
    )


async def unregister_webhook(client: Bot, ours: str) -> bool:
    """Delete the webhook if it is ours, and say whether it was."""
    if not same_address((await client.get_webhook_info()).url, ours):
        return False
    return await client.delete_webhook()


def same_address(url: str, other: str | None) -> bool:
    return other is not None and url.rstrip("/") == other.rstrip("/")
