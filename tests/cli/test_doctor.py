import json
import os
import re
import socket
import time
from pathlib import Path

import pytest
from filelock import FileLock

from cli.doctor import doctor
from playground.telegram import service
from tests.aws import client, new_table_and_queue
from tests.cli.machine import NOWHERE, invoke, make_read_only_database, sixtakes

URL = "https://example.com/bot"
PAGE = "https://games.example.org/"


@pytest.fixture
def stack(telegram, moto_environment):
    """A table, a queue and a webhook, all in order."""
    telegram.account.webhook_url = URL
    environment = new_table_and_queue(moto_environment["AWS_ENDPOINT_URL"])
    os.environ.update(environment)
    return environment


def the_fault(*words):
    """The one fault that the doctor finds, with its fix."""
    (fault,) = invoke(doctor, *words, status=1).split("FAULT ")[1:]
    return fault.partition("\nok ")[0]


def test_a_bot_that_can_poll_is_well_and_the_doctor_changes_nothing(telegram, machine):
    said = invoke(doctor, status=0)
    assert "@SixTakesBot" in said and re.match(r"sixtakes \d+\.\d+\.\d+\n", said)
    assert [call.method for call in telegram.calls] == ["getMe", "getWebhookInfo", "getMyCommands"]
    assert list(machine.iterdir()) == []


def test_a_stack_in_order_is_well(stack):
    said = invoke(doctor, status=0)
    assert URL in said and stack["SIXTAKES_TABLE"] in said


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"TELEGRAM_BOT_TOKEN": ""}, "TELEGRAM_BOT_TOKEN is not set"),
        ({"TELEGRAM_BOT_TOKEN": "1:revoked"}, "/token"),
        ({"TELEGRAM_API_URL": NOWHERE}, "Cannot reach the Bot API"),
        ({"SIXTAKES_PUBLIC_URL": "http://localhost:8080"}, "It needs https://"),
        ({"SIXTAKES_DB": "."}, "Set SIXTAKES_DB"),
        ({"SIXTAKES_DB": f"{__file__}/games.sqlite3"}, "Set SIXTAKES_DB"),
    ],
)
def test_a_bad_setting_gets_its_remedy(telegram, settings, remedy):
    os.environ.update(settings)
    assert remedy in the_fault()


def test_it_says_why_there_is_no_live_table(telegram):
    assert "live table is off, since SIXTAKES_PUBLIC_URL is unset" in invoke(doctor, status=0)
    os.environ.update(SIXTAKES_PUBLIC_URL=PAGE, SIXTAKES_LIVE_TABLE="off")
    said = invoke(doctor, status=0)
    assert "live table is off, since SIXTAKES_LIVE_TABLE" in said and "BotFather" not in said


def test_botfathers_step_is_offered_until_it_is_done(telegram):
    os.environ["SIXTAKES_PUBLIC_URL"] = PAGE.rstrip("/")
    said = invoke(doctor, status=0)
    assert f"The live table is on, at {PAGE}\n" in said
    assert re.search(rf"ok +Optional: .*@BotFather.* {PAGE}\n", said)
    telegram.account.main_app_url = PAGE
    assert "BotFather" not in invoke(doctor, status=0)


def test_the_page_is_never_asked_for(telegram):
    with socket.create_server(("127.0.0.1", 0)) as page:
        os.environ["SIXTAKES_PUBLIC_URL"] = f"https://127.0.0.1:{page.getsockname()[1]}"
        assert "The live table is on" in invoke(doctor, status=0)
        page.setblocking(False)
        with pytest.raises(BlockingIOError):
            page.accept()


def test_a_stack_of_ones_own_needs_a_socket_with_its_page(stack):
    os.environ["SIXTAKES_PUBLIC_URL"] = PAGE
    assert "Set SIXTAKES_SOCKET_URL" in the_fault()
    os.environ["SIXTAKES_SOCKET_URL"] = "ws://127.0.0.1:9/stage"
    assert "The live table is on" in invoke(doctor, status=0)


def test_a_bot_barred_from_groups(telegram, monkeypatch):
    barred = telegram.bot | {"can_join_groups": False}
    monkeypatch.setitem(service._METHODS, "getme", lambda *_: barred)
    assert "/setjoingroups" in the_fault()


def test_a_webhook_clashes_only_with_a_machine_that_polls(telegram):
    telegram.account.webhook_url = f"{URL}/{telegram.token}"
    assert f"{URL}/[token], so `sixtakes run` cannot poll" in invoke(doctor, status=0)
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    assert "sixtakes run --force" in the_fault()


def test_a_stack_whose_webhook_is_gone(stack, telegram):
    telegram.account.webhook_url = ""
    assert "sixtakes setup --url" in the_fault()


def test_a_webhook_that_gets_no_taps(stack, telegram):
    telegram.account.allowed_updates = ["message", "my_chat_member"]
    assert "callback_query" in the_fault()


@pytest.mark.parametrize(("url", "remedy"), [("", "Start `sixtakes run`"), (URL, "CONNECTIONS")])
def test_a_backlog(telegram, url, remedy):
    telegram.account.webhook_url = url
    telegram.enqueue({"update_id": n} for n in range(25))
    fault = the_fault()
    assert "25" in fault and remedy in fault


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        ("Wrong response from the webhook: 401 Unauthorized", "different webhook secrets"),
        ("Wrong response from the webhook: 403 Forbidden", "lambda:InvokeFunctionUrl"),
        ("Wrong response from the webhook: 429 Too Many Requests", "concurrency"),
        ("Wrong response from the webhook: 502 Bad Gateway", "serverless logs"),
        ("Connection timed out", "address is right"),
    ],
)
def test_a_failed_delivery_is_a_fault_until_it_is_old(telegram, error, remedy):
    telegram.account.webhook_url = URL
    telegram.account.webhook_error = (int(time.time()) - 60, error)
    assert remedy in the_fault()
    telegram.account.webhook_error = (int(time.time()) - 7200, error)
    assert error in invoke(doctor, status=0)


@pytest.mark.parametrize("name", ["SIXTAKES_TABLE", "SIXTAKES_QUEUE_URL"])
def test_a_missing_table_or_queue(stack, name):
    os.environ[name] += "-missing"
    assert f"Check {name}" in the_fault()


def test_a_table_with_other_keys(stack):
    os.environ["SIXTAKES_TABLE"] += "-other"
    client("dynamodb", stack).create_table(
        TableName=os.environ["SIXTAKES_TABLE"],
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
    )
    assert "wrong keys" in the_fault()


def test_a_table_where_nothing_expires(stack):
    client("dynamodb", stack).update_time_to_live(
        TableName=stack["SIXTAKES_TABLE"],
        TimeToLiveSpecification={"AttributeName": "expires_at", "Enabled": False},
    )
    assert "aws dynamodb update-time-to-live" in the_fault()


def test_dead_letters(stack):
    sqs, name = client("sqs", stack), f"{stack['SIXTAKES_TABLE']}-dead"
    url = sqs.create_queue(QueueName=name)["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]
    policy = json.dumps({"deadLetterTargetArn": arn, "maxReceiveCount": 5})
    sqs.set_queue_attributes(
        QueueUrl=stack["SIXTAKES_QUEUE_URL"], Attributes={"RedrivePolicy": policy}
    )
    assert "no dead letters" in invoke(doctor, status=0)
    sqs.send_message(QueueUrl=url, MessageBody="{}")
    assert f"--source-arn {arn}" in the_fault()


def test_a_stage_that_was_never_deployed(stack):
    assert "There is no stack sixtakes-trial in us-east-1" in the_fault("--stage", "trial")


def test_aws_out_of_reach(machine):
    assert "Cannot reach AWS" in the_fault("--stage", "prod")


@pytest.mark.parametrize(("telegram_ahead", "how"), [(-120, "fast"), (120, "slow")])
def test_a_wrong_clock_is_named(telegram, telegram_ahead, how):
    telegram.clock = lambda: time.time() + telegram_ahead
    assert re.search(rf"clock is 1[12]\d seconds {how}", the_fault())


def test_a_server_that_tells_no_time(telegram, monkeypatch):
    monkeypatch.setattr("playground.telegram.http.formatdate", lambda *_, **__: "")
    assert "clock was not checked" in invoke(doctor, status=0)


def test_a_socks_proxy_that_stalls_is_a_fault_and_no_hang(telegram, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    monkeypatch.setattr("infra.connection.TIME_TO_CONNECT", 0.3)
    monkeypatch.setattr("infra.registration.OPERATORS_TIMEOUT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        os.environ["ALL_PROXY"] = f"socks5://127.0.0.1:{proxy.getsockname()[1]}"
        assert "Cannot reach the Bot API" in the_fault()


def test_one_waiting_update_is_a_fault_only_if_nothing_polls(telegram):
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    telegram.enqueue([{"update_id": 1}])
    assert "not running" in the_fault()
    with FileLock("games.sqlite3.lock"):
        Path("games.sqlite3.health").write_text("ok")
        invoke(doctor, status=0)


def test_a_read_only_database(telegram):
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    make_read_only_database("games.sqlite3")
    assert "readonly" in the_fault()


def test_a_table_with_no_point_in_time_recovery(stack):
    client("dynamodb", stack).update_continuous_backups(
        TableName=stack["SIXTAKES_TABLE"],
        PointInTimeRecoverySpecification={"PointInTimeRecoveryEnabled": False},
    )
    assert "update-continuous-backups" in the_fault()


def test_another_login_does_not_approve_a_database_that_is_not_there(telegram):
    telegram.account.commands["all_private_chats", ""] = [{"command": "new", "description": "New"}]
    assert "has run before, but there is no database" in the_fault()


def test_a_socks_proxy_is_said_to_be_of_no_use_for_aws(stack):
    os.environ.update(HTTPS_PROXY="socks5://127.0.0.1:9", NO_PROXY="127.0.0.1")
    assert "calls to AWS cannot use" in the_fault("--stage", "prod")
    assert "calls to AWS cannot use" in sixtakes("admin", "stats", "--stage", "prod", status=1)
    os.environ["ALL_PROXY"] = os.environ.pop("HTTPS_PROXY")
    assert "cannot use the SOCKS proxy in ALL_PROXY" in sixtakes("admin", "stats")
