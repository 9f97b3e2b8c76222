import math
import os
import uuid
from asyncio import run, sleep

import pytest

from cli.setup import setup
from cli.stack import Stack
from deploy.steps import register
from handlers.bot import build_bot
from handlers.wakeup import failures_among
from infra.parameters import Secrets, write_secrets
from infra.registration import WebhookTaken, admin_client, claim_for_polling
from infra.settings import load_settings
from tests.aws import SCHEMA, client, new_table_and_queue
from tests.cli.machine import NOWHERE, invoke

URL = "https://example.com/bot"


@pytest.fixture
def queue(telegram, moto_environment):
    environment = new_table_and_queue(moto_environment["AWS_ENDPOINT_URL"])
    os.environ.update(environment)
    return environment["SIXTAKES_QUEUE_URL"]


@pytest.fixture
def stack(telegram, queue):
    del os.environ["SIXTAKES_QUEUE_URL"]
    stack = Stack(f"sixtakes-{uuid.uuid4().hex[:8]}")
    dynamodb = client("dynamodb", os.environ)
    dynamodb.create_table(TableName=stack.table, BillingMode="PAY_PER_REQUEST", **SCHEMA)
    stack.outputs = {"WebhookLambdaFunctionUrl": URL, "QueueUrl": queue}
    write_secrets(stack.parameter, Secrets(telegram.token, "hush"))
    return stack


def the_wakeup_function_finishes_the_menus(telegram, queue):
    assert telegram.account.webhook_url == URL and "ru" not in telegram.account.descriptions
    telegram.account.menu_writes_left = math.inf
    sqs = client("sqs", os.environ)
    (message,) = sqs.receive_message(QueueUrl=queue, WaitTimeSeconds=20)["Messages"]
    bot = build_bot(load_settings(), store=None, wakeups=None)
    assert run(failures_among(bot, [{"body": message["Body"]}])) == []
    assert "ru" in telegram.account.short_descriptions


@pytest.fixture
def flooded(telegram, monkeypatch):
    """The eighth write gets a 429, with a wait that a test can sit through."""
    monkeypatch.setattr("playground.telegram.service.LONGEST_HOLD", 0)
    telegram.account.menu_writes_left, telegram.account.menu_wait = 7, 1


def test_it_registers_the_webhook_the_menus_and_the_descriptions(telegram):
    waiting = telegram.person("Alice").say("55")
    telegram.enqueue(waiting)
    assert "https://t.me/SixTakesBot" in invoke(setup, "--url", URL, status=0)
    account = telegram.account
    assert (account.webhook_url, account.max_connections) == (URL, 6)
    assert account.secret_token == load_settings().webhook_secret
    assert account.allowed_updates == ["message", "callback_query", "my_chat_member"]
    assert account.pending == waiting
    assert ("all_private_chats", "") in account.commands and account.descriptions[""]


def test_a_call_that_telegram_holds_for_six_seconds_is_waited_for(telegram, monkeypatch):
    answer = telegram.call_holding

    async def hold_the_first_menu(method, *given, **how):
        if method == "setMyCommands" and not telegram.account.commands:
            await sleep(6)
        return await answer(method, *given, **how)

    monkeypatch.setattr(telegram, "call_holding", hold_the_first_menu)
    assert "the menus and the descriptions" in invoke(setup, "--url", URL, status=0)


def test_with_no_queue_a_429_asks_for_another_run_which_writes_only_the_rest(telegram):
    telegram.account.menu_writes_left = 30
    assert "run this again in 8 min" in invoke(setup, "--url", URL, status=0)
    assert telegram.account.webhook_url == URL
    telegram.account.menu_writes_left = 30
    assert "the menus and the descriptions" in invoke(setup, "--url", URL, status=0)


def test_with_a_queue_the_bot_finishes_the_menus(telegram, queue, flooded):
    assert "by itself" in invoke(setup, "--url", URL, status=0)
    the_wakeup_function_finishes_the_menus(telegram, queue)


def test_a_queue_that_cannot_be_used_asks_for_another_run(queue, flooded):
    os.environ["SIXTAKES_QUEUE_URL"] += "-missing"
    said = invoke(setup, "--url", URL, status=0)
    assert "run this again" in said and "does not exist" in said


def test_a_deployment_succeeds_and_leaves_the_rest_to_the_bot(
    telegram, stack, queue, flooded, capsys
):
    assert register(stack) == {"link": "https://t.me/SixTakesBot"}
    said = capsys.readouterr()
    assert said.out == "" and "by itself" in said.err
    the_wakeup_function_finishes_the_menus(telegram, queue)


@pytest.mark.parametrize(
    ("settings", "has_find"),
    [
        ({}, True),
        ({"SIXTAKES_PUBLIC_TABLES": "off"}, False),
        ({"SIXTAKES_ALLOWED_CHATS": "7"}, False),
    ],
)
def test_a_deployments_menus_follow_the_stages_settings(telegram, stack, settings, has_find):
    os.environ.update(settings)
    register(stack)
    menu = telegram.account.commands["all_private_chats", ""]
    assert ("find" in [item["command"] for item in menu]) == has_find


def test_running_it_again_applies_changed_settings(telegram, machine):
    invoke(setup, "--url", URL, status=0)
    (machine / ".env").write_text("SIXTAKES_MAX_CONNECTIONS=40\nTELEGRAM_WEBHOOK_SECRET=hush\n")
    invoke(setup, "--url", URL, status=0)
    assert (telegram.account.max_connections, telegram.account.secret_token) == (40, "hush")


def test_another_webhook_is_replaced_only_by_force_and_its_token_is_not_shown(telegram):
    telegram.account.webhook_url = other = f"https://example.org/{telegram.token}"
    said = invoke(setup, "--url", URL, status=1)
    assert "https://example.org/[token]" in said and "--force" in said
    assert telegram.account.webhook_url == other and not telegram.account.commands
    invoke(setup, "--url", URL, "--force", status=0)
    assert telegram.account.webhook_url == URL


def test_polling_takes_a_bot_from_its_webhook_only_by_force(telegram):
    async def claim(force):
        async with admin_client(load_settings()) as client:
            await claim_for_polling(client, force=force)

    run(claim(False))
    telegram.account.webhook_url = URL
    with pytest.raises(WebhookTaken):
        run(claim(False))
    assert telegram.account.webhook_url == URL
    run(claim(True))
    assert telegram.account.webhook_url == ""


@pytest.mark.parametrize(
    ("url", "settings", "remedy"),
    [
        ("example.com/bot", {}, "--url is not a web address"),
        ("http://example.com/bot", {}, "url must be provided"),
        (URL, {"TELEGRAM_BOT_TOKEN": ""}, "TELEGRAM_BOT_TOKEN is not set"),
        (URL, {"TELEGRAM_BOT_TOKEN": "1:revoked"}, "send /token to @BotFather"),
        (URL, {"TELEGRAM_API_URL": NOWHERE}, f"Cannot reach the Bot API at {NOWHERE}"),
    ],
)
def test_a_mistake_gets_its_remedy(telegram, url, settings, remedy):
    os.environ.update(settings)
    assert remedy.lower() in invoke(setup, "--url", url, status=1).lower()
    assert telegram.account.webhook_url == ""
