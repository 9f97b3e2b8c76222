"""DynamoDB and SQS behind a socket that stalls, hangs up or talks nonsense."""

import os
import socketserver
import threading
from asyncio import run
from contextlib import contextmanager
from dataclasses import replace

import pytest

from cli.target import target_of
from handlers import on_lambda, webhook
from infra import aws
from infra.dynamodb import DynamoStore
from infra.sqs import SqsQueue
from infra.store import Item, Key, StoreUnavailable
from infra.wakeups import QueueUnavailable, Wakeup
from tests.aws import DUMMY_ACCOUNT
from tests.world import function_url_event

ITEM = Item(Key("table#-5", "table"), 1, 1, b"state")
OTHER = ITEM._replace(key=Key("person#7", "career"))
WAKEUP = Wakeup("-5", token=1, version=3)
BRIEF = aws.Patience(connect_timeout=5, read_timeout=0.05, attempts=2)

HALF = b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"Item":'
GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\nContent-Length: 6\r\n\r\n<html>"
# What the server says, and whether it then keeps the line open.
OUTAGES = {
    "stalls": (b"", True),
    "hangs up": (b"", False),
    "stalls in mid-answer": (HALF, True),
    "hangs up in mid-answer": (HALF, False),
    "speaks no HTTP": (b"hello\r\n", False),
    "is a proxy's error page": (GATEWAY, False),
}
OPERATIONS = {
    "read": lambda store: run(store.read(ITEM.key)),
    "put": lambda store: run(store.write(ITEM)),
    "transaction": lambda store: run(store.write(ITEM, OTHER)),
    "scan": lambda store: list(store.scan()),
    "restore": lambda store: store.restore(ITEM, over=0),
}


@pytest.fixture(autouse=True)
def account(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in DUMMY_ACCOUNT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)


@contextmanager
def aws_that(outage, monkeypatch):
    """Yields its address, and the requests that it has had."""
    (answer, stays), requests, ended = OUTAGES[outage], [], threading.Event()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            requests.append(self.request.recv(65536))
            self.request.sendall(answer)
            if stays:
                ended.wait()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(
            "AWS_ENDPOINT_URL", url := f"http://127.0.0.1:{server.server_address[1]}"
        )
        try:
            yield url, requests
        finally:
            ended.set()
            server.shutdown()


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("outage", OUTAGES)
def test_the_store_is_unavailable(monkeypatch, outage, operation):
    with aws_that(outage, monkeypatch), pytest.raises(StoreUnavailable):
        OPERATIONS[operation](DynamoStore("games", BRIEF))


@pytest.mark.parametrize("outage", OUTAGES)
def test_the_queue_is_unavailable(monkeypatch, outage):
    with aws_that(outage, monkeypatch) as (url, _), pytest.raises(QueueUnavailable):
        run(SqsQueue(f"{url}/1/wakeups", BRIEF).send(WAKEUP, 0))


@pytest.mark.parametrize("outage", ["stalls", "hangs up"])
def test_the_webhook_asks_for_a_pick_again_and_it_then_counts(world, monkeypatch, outage):
    alice, bob = world.people("Alice", "Bob")
    world.game(alice, bob)
    card = alice.choices[0]
    (update,) = alice.account.say(str(card))
    event = function_url_event(update, world.bot.settings.webhook_secret)
    with aws_that(outage, monkeypatch):
        bot = replace(world.bot, store=DynamoStore("games", BRIEF))
        monkeypatch.setattr(on_lambda, "process", lambda: (bot, world))
        assert webhook.handler(event, None) == {"statusCode": 503}
    before = alice.transcript
    world.post([update])
    assert alice.transcript != before


def test_an_operators_command_is_patient_and_a_function_is_not(monkeypatch):
    def patience_of(store, queue):
        requests.clear()
        with pytest.raises(StoreUnavailable):
            run(store.read(ITEM.key))
        with pytest.raises(QueueUnavailable):
            run(queue.send(WAKEUP, 0))
        clients = store._connection.client, queue._client
        return {client.meta.config.read_timeout for client in clients}, len(requests) / 2

    monkeypatch.setattr("infra.logs.configure_logs", lambda json: None)
    with aws_that("hangs up", monkeypatch) as (url, requests):
        monkeypatch.setenv("SIXTAKES_TABLE", "games")
        monkeypatch.setenv("SIXTAKES_QUEUE_URL", f"{url}/1/wakeups")
        assert patience_of(DynamoStore.from_environment(), SqsQueue.from_environment()) == ({2}, 2)
        with target_of(None) as target:
            assert patience_of(target.store, target.wakeups) == ({30}, 5)
