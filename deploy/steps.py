"""What happens before and after CloudFormation's part of a deployment or a removal."""

import asyncio
import getpass
import os
import sys
from dataclasses import replace

from botocore.exceptions import ClientError
from telegram.error import TelegramError

from cli.backups import BEFORE_UPGRADE, Backups
from cli.environment import check_proxy_for_aws, explain
from cli.setup import register_bot, tend_table
from cli.stack import Stack, stack_region
from handlers.operating.closure import close
from handlers.stored.kinds import formats_checksum
from infra import aws
from infra.aws import PATIENT
from infra.dynamodb import DynamoStore
from infra.parameters import Secrets, delete_secrets, read_secrets, write_secrets
from infra.registration import admin_client, check_webhook, unregister_webhook
from infra.settings import Settings, allowed_chats, live_table, load_settings, public_tables
from infra.variables import SettingError, setting

# Each with a region nearby that has them. A test holds this to cfn-lint's schemas.
WITHOUT_FUNCTION_URLS = {
    **dict.fromkeys(("eu-central-2", "il-central-1", "me-central-1"), "eu-central-1"),
    **dict.fromkeys(("ap-east-2", "ap-southeast-5", "ap-southeast-7"), "ap-southeast-1"),
    **dict.fromkeys(("ap-southeast-4", "ap-southeast-6"), "ap-southeast-2"),
    **dict.fromkeys(("ca-west-1", "mx-central-1", "us-gov-east-1", "us-gov-west-1"), "us-west-2"),
    "ap-south-2": "ap-south-1",
    "cn-northwest-1": "cn-north-1",
}


def prepare(stack: Stack, *, force: bool) -> dict[str, object]:
    """Check that this bot is the stage's to take, and only then store its token."""
    check_proxy_for_aws()
    if (region := stack_region()) in WITHOUT_FUNCTION_URLS or not _has_function_urls(stack):
        raise SettingError(
            f"{region} has no Lambda Function URLs, which the bot's webhook needs. Set AWS_REGION "
            f"to one that has, such as {WITHOUT_FUNCTION_URLS.get(region, 'eu-central-1')}."
        )
    if live_table() or stack.page_url:
        _check_api_gateway(stack)
    # These are for `sixtakes run`, or for a stack of the operator's own. This one makes its own.
    for name in ("SIXTAKES_PUBLIC_URL", "SIXTAKES_SOCKET_URL"):
        os.environ.pop(name, None)
    stored = read_secrets(stack.parameter)
    if not setting("TELEGRAM_BOT_TOKEN"):
        if stored:
            os.environ["SIXTAKES_TOKEN_PARAMETER"] = stack.parameter
        elif sys.stdin.isatty():
            os.environ["TELEGRAM_BOT_TOKEN"] = _ask_for_token()
    settings = load_settings()
    is_other_bot = stored is not None and _bot_id(stored.token) != _bot_id(settings.token)
    if is_other_bot and not force:
        raise SettingError(
            f"TELEGRAM_BOT_TOKEN belongs to another bot than the one that {stack.name} runs. "
            "Unset it to keep the stage's bot, or deploy this one to a stage of its own. "
            "To change the stage's bot, add --force (with make, FORCE=1)."
        )
    asyncio.run(_check(settings, stack.webhook_url, force))
    has_kept_table = stack.has_kept_table()
    if has_kept_table:
        _say(f"Using the table {stack.name}, which an earlier stack left behind.")
    if has_kept_table or stack.webhook_url:
        asyncio.run(_back_up(stack))
    if is_other_bot:
        unregister(stack)
    secrets = Secrets(settings.token, settings.webhook_secret)
    return {"tokenVersion": write_secrets(stack.parameter, secrets), "hasKeptTable": has_kept_table}


def register(stack: Stack, *, closed: bool = False) -> dict[str, str]:
    url = stack.require_webhook_url()
    if closed:  # Before the first update can come.
        asyncio.run(close(DynamoStore(stack.table, PATIENT), is_in_use=True))
    # The functions get these two from the same environment, and the menus depend on them.
    settings = replace(
        stack.settings(), allowed_chats=allowed_chats(), public_tables=public_tables()
    )
    # `prepare` has checked whose webhook this replaces.
    link, unfinished = asyncio.run(
        register_bot(settings, url, stack.outputs["QueueUrl"], force=True)
    )
    for news in filter(None, (unfinished, *asyncio.run(tend_table(stack.table)))):
        _say(news)
    return {"link": link}


def unregister(stack: Stack) -> bool:
    """A revoked token or an unreachable Telegram must not keep a stack from being removed."""
    if not stack.webhook_url or not read_secrets(stack.parameter):
        return False
    try:
        removed = asyncio.run(_unregister(stack.settings(), stack.webhook_url))
    except TelegramError as error:
        _say(f"The stage's webhook may still be registered. {explain(error)}")
        return False
    _say("Unregistered the webhook." if removed else "The webhook is not this stage's: left as is.")
    return removed


def clean_up(stack: Stack) -> bool:
    delete_secrets(stack.parameter)
    if has_kept_table := stack.has_kept_table():
        _say(f"Kept the table {stack.name}. Deploying this stage again will use it.")
    return has_kept_table


def _has_function_urls(stack: Stack) -> bool:
    """For a region that the list does not know. Lambda there cannot tell what is being asked."""
    try:
        aws.client("lambda").get_function_url_config(FunctionName=f"{stack.name}-webhook")
    except ClientError as error:
        return "Unable to determine service/operation name" not in str(error)
    return True


async def _back_up(stack: Stack) -> None:
    backups, store = Backups.of_stack(stack.name), DynamoStore(stack.table, PATIENT)
    if stack.outputs.get("Formats") != str(formats_checksum()):
        made = await backups.make_once(store, BEFORE_UPGRADE)
        _say(f"This release may change stored formats, so the table is saved as {made}.")
    await backups.tend(store)


def _check_api_gateway(stack: Stack) -> None:
    """Otherwise CloudFormation would find out halfway, and take minutes to roll back."""
    try:
        # There is no such API, but AWS says so only to those who may ask.
        aws.client("apigatewayv2").get_api(ApiId="0000000000")
    except ClientError as error:
        code = error.response["Error"]["Code"]
        if code.startswith("AccessDenied"):
            way_round = " Or do without the live table: set SIXTAKES_LIVE_TABLE=off."
            raise SettingError(
                "These AWS credentials may not use API Gateway, so they cannot add, change or "
                "remove the live table. Nothing has been changed. Give them the current "
                "deploy/deployer-policy.json, as a managed policy, and deploy again."
                + ("" if stack.page_url else way_round)
            ) from None
        if code != "NotFoundException":
            raise


async def _check(settings: Settings, ours: str | None, force: bool) -> None:
    async with admin_client(settings) as client:
        await check_webhook(client, ours, force=force)


async def _unregister(settings: Settings, ours: str) -> bool:
    async with admin_client(settings) as client:
        return await unregister_webhook(client, ours)


def _ask_for_token() -> str:
    try:
        return getpass.getpass("\nThe bot's token, from @BotFather (it will not show): ")
    except (EOFError, KeyboardInterrupt):
        return ""


def _bot_id(token: str) -> str:
    return token.partition(":")[0]


def _say(news: str) -> None:
    print(news, file=sys.stderr)
