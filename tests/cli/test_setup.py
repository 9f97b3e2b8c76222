import os
from asyncio import run, sleep

import pytest

from cli.setup import setup
from infra.registration import WebhookTaken, admin_client, claim_for_polling
from infra.settings import load_settings
from tests.cli.machine import NOWHERE, invoke

URL = "https://example.com/bot"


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
