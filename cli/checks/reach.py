"""The doctor's checks of whether people can reach the bot: its token, webhook or poller."""

import asyncio
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from telegram import BotCommandScopeAllPrivateChats, User, WebhookInfo

from cli.checks.storage import can_open
from cli.environment import database_path
from cli.finding import Finding, fault
from cli.health import WELL, is_running, last_verdict
from cli.stack import Stack
from cli.target import uses_aws
from infra.connection import DatedRequest
from infra.registration import admin_client, same_address
from infra.settings import Settings, live_table, load_settings
from infra.telegram import ALLOWED_UPDATES, BACKLOG
from infra.variables import setting

# Telegram reports the last error long after it has been cured.
RECENT = timedelta(minutes=15)


# Seconds. Telegram's time is given to the second, and takes a while to arrive.
CLOCK_SLACK = 5


def check_bot(stack: Stack | None) -> Iterator[Finding]:
    settings = stack.settings() if stack else load_settings()
    me, webhook, date, has_run = asyncio.run(_ask_telegram(settings))
    yield Finding(f"The token is that of @{me.username}.")
    if me.can_join_groups:
        yield Finding("The bot may join groups.")
    else:
        yield fault(
            "The bot may not join groups.", "Send /setjoingroups to @BotFather, and enable it."
        )
    yield from _clock(date)
    yield from _live_table(settings, me, stack)
    yield _operator(settings, me, stack)
    register = "Deploy again" if stack else "Run `sixtakes setup --url URL`"
    if webhook.url:
        yield _address(webhook.url, stack)
        yield from _deliveries(webhook, register)
    elif stack or uses_aws():
        yield fault(
            "No webhook is set, so Telegram sends nothing. `sixtakes run --force` removes it.",
            f"Stop any polling with this token. {register}.",
        )
    else:
        yield _poller(database_path(), webhook.pending_update_count, has_run=has_run)


def _poller(path: Path, waiting: int, *, has_run: bool) -> Finding:
    start = "Start `sixtakes run`, or run `make deploy`."
    if path.exists() and not can_open(path):
        return Finding("No webhook is set. Whether the bot runs depends on its database, below.")
    if not is_running(path):
        if path.exists():
            return fault(f"`sixtakes run` has stopped. Updates waiting: {waiting}.", start)
        if has_run:
            return fault(
                f"This bot has run before, but there is no database at {path}.",
                "If it runs as another user or from another folder, give the doctor its "
                f"SIXTAKES_DB, and run it as that user. Otherwise: {start}",
            )
        if waiting:
            return fault(f"Updates waiting: {waiting}, and the bot is not running here.", start)
        return Finding("The bot has yet to run. No webhook is set, so `sixtakes run` can poll.")
    if (verdict := last_verdict(path)) != WELL:
        return fault(f"`sixtakes run` is not serving. {verdict}", "Read its log, or restart it.")
    if waiting >= BACKLOG:
        return fault(
            f"Updates waiting: {waiting}, though the bot is running.",
            "Read its log for what it cannot reach.",
        )
    return Finding("`sixtakes run` is serving updates and timers.")


def _operator(settings: Settings, me: User, stack: Stack | None) -> Finding:
    if settings.operator:
        return Finding("SIXTAKES_OPERATOR is set, so its person gets alerts and feedback.")
    return Finding(
        f"Optional: for alerts, feedback and --live, {how_to_be_operator(me.username, stack)}"
    )


def how_to_be_operator(bot_name: str | None, stack: Stack | None) -> str:
    return (
        f"send /feedback to @{bot_name} while it runs. Put the id that it tells you in .env, "
        f"as SIXTAKES_OPERATOR, and {'deploy again' if stack else 'restart the bot'}."
    )


async def _ask_telegram(settings: Settings) -> tuple[User, WebhookInfo, int | None, bool]:
    # Never getUpdates, which would cut off a running bot's poll.
    async with admin_client(settings) as client:
        webhook = await client.get_webhook_info()
        # The bot writes its menus when it first runs, so they show that it has.
        has_run = bool(await client.get_my_commands(BotCommandScopeAllPrivateChats()))
        assert isinstance(client.request, DatedRequest)
        return client.bot, webhook, client.request.date, has_run


def _clock(telegrams_time: int | None) -> Iterator[Finding]:
    if telegrams_time is None:
        yield Finding("Telegram did not tell the time, so this machine's clock was not checked.")
        return
    lead = round(time.time() - telegrams_time)
    if abs(lead) <= CLOCK_SLACK:
        yield Finding("This machine's clock agrees with Telegram's.")
    else:
        yield fault(
            f"This machine's clock is {abs(lead)} seconds {'fast' if lead > 0 else 'slow'}.",
            "Let it set itself from the network, as with `timedatectl set-ntp true`.",
        )


def _live_table(settings: Settings, me: User, stack: Stack | None) -> Iterator[Finding]:
    if not (url := settings.page_url):
        if stack:
            yield Finding("The live table is off. Deploying with SIXTAKES_LIVE_TABLE=on adds it.")
        elif live_table():
            yield Finding("The live table is off, since SIXTAKES_PUBLIC_URL is unset.")
        else:
            yield Finding("The live table is off, since SIXTAKES_LIVE_TABLE is.")
        return
    if not stack and uses_aws() and not settings.socket_url:
        yield fault(
            f"The live table is at {url}, but on AWS it needs a WebSocket API too.",
            "Set SIXTAKES_SOCKET_URL to that API's stage, or set SIXTAKES_LIVE_TABLE=off.",
        )
        return
    yield Finding(f"The live table is on, at {url}")
    if me.has_main_web_app:
        # Telegram does not say where it leads, and a stack that is made anew has a new address.
        yield Finding("A group's button opens the bot's Mini App, which must have that address.")
    else:
        yield Finding(
            "Optional: to let a group's button open it directly, send /mybots to @BotFather, "
            f"choose @{me.username}, Bot Settings and Configure Mini App, and give it {url}"
        )


def _address(url: str, stack: Stack | None) -> Finding:
    if stack and not same_address(url, stack.webhook_url):
        return fault(
            f"The webhook is {url}, but this stage is at {stack.webhook_url}.",
            "Give each stage its own bot. To take this one back, deploy with FORCE=1.",
        )
    if stack or uses_aws():
        return Finding(f"The webhook is {url}.")
    if ".lambda-url." in url:
        return Finding(f"The webhook is {url}. Add --stage prod to check the stack behind it.")
    if setting("SIXTAKES_DB") or database_path().exists():
        return fault(
            f"This machine is set up to poll, but Telegram sends the updates to {url}.",
            "Make a second bot with @BotFather, or take this one with `sixtakes run --force`.",
        )
    return Finding(f"The webhook is {url}, so `sixtakes run` cannot poll with this token.")


def _deliveries(webhook: WebhookInfo, register: str) -> Iterator[Finding]:
    if missing := set(ALLOWED_UPDATES) - set(webhook.allowed_updates or ALLOWED_UPDATES):
        yield fault(f"The webhook does not get {', '.join(sorted(missing))}.", f"{register}.")
    waiting = webhook.pending_update_count
    if waiting >= BACKLOG:
        yield fault(
            f"{waiting} updates are waiting for the webhook.",
            "Cure any error below. If there is none, raise SIXTAKES_MAX_CONNECTIONS.",
        )
    else:
        yield Finding(f"Updates waiting for the webhook: {waiting}.")
    if when := webhook.last_error_date:
        error = webhook.last_error_message or ""
        text = f"Telegram's last failed delivery, at {when:%Y-%m-%d %H:%M} UTC: {error}"
        if waiting or datetime.now(UTC) - when < RECENT:
            yield fault(text, _delivery_fix(error, register))
        else:
            yield Finding(f"{text}. None has failed since.")


def _delivery_fix(error: str, register: str) -> str:
    match error.partition("webhook: ")[2][:3]:
        case "403":
            return (
                "The address refuses Telegram before the bot sees it. A Function URL must allow "
                f"anyone lambda:InvokeFunctionUrl and lambda:InvokeFunction. {register}."
            )
        case "401":
            return f"Telegram and the bot hold different webhook secrets. {register}."
        case "429":
            return "Raise the account's Lambda concurrency, or lower SIXTAKES_MAX_CONNECTIONS."
        case "500" | "502" | "503" | "504":
            return "The bot failed. Read why with `npx serverless logs --function webhook`."
    return f"Check that the address is right and answers in time. {register}."
