"""`sixtakes doctor --live`, beside a running bot, with each thing broken in turn."""

import ast
import inspect
import json
import os
import re
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import telegram
from filelock import FileLock
from websockets.sync.server import serve

from cli.backups import back_up
from cli.trial import ways_back
from handlers.chat.menus import publish_menus
from infra.sqlite import SqliteStore
from infra.store import StoreUnavailable
from infra.telegram import Telegram
from infra.wakeups import Wakeup
from tests.cli.machine import NOWHERE, sixtakes

ROOT = Path(__file__).parents[2]
# The tap proves whichever of these brings it, and the rest are the set-up's own.
BRINGS_UPDATES = {"getUpdates", "set_webhook", "delete_webhook"}
WRITES_MENUS = {"set_my_commands", "set_my_description", "set_my_short_description"}


@contextmanager
def gateway(answer):
    with serve(
        lambda line: line.recv() and line.send(json.dumps(answer)), "127.0.0.1", 0
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"


class Clinic:
    """The world's bot serves from a thread, and its operator taps when asked."""

    def __init__(self, world):
        self.world, self.olga = world, world.person("Olga")
        self.serves_wakeups = self.taps = True
        os.environ["SIXTAKES_OPERATOR"] = str(self.olga.id)
        self.runs_with(operator=self.olga.id)
        world.now = time.time()
        world.run(publish_menus(world.bot.telegram.client, world.bot.settings))

    def runs_with(self, **settings):
        self.world.bot = replace(
            self.world.bot, settings=replace(self.world.bot.settings, **settings)
        )

    def doctor(self, status):
        back_up(Path("games.sqlite3"))
        done = threading.Event()
        (serving := threading.Thread(target=self._serve, args=(done,))).start()
        try:
            with FileLock("games.sqlite3.lock"):
                Path("games.sqlite3.health").write_text("ok")
                return sixtakes("doctor", "--live", status=status)
        finally:
            done.set()
            serving.join()

    def _serve(self, done):
        world = self.world
        while not done.wait(0.02):
            with world.store.connection(AssertionError) as db:
                queued = db.execute("DELETE FROM wakeups RETURNING body").fetchall()
            for (body,) in queued if self.serves_wakeups else ():
                world.run(world.wakeups.send(Wakeup(**json.loads(body)), 0))
            world.wait(0)
            if self.taps and "Tap me" in self.olga.last_message.labels:
                self.taps = False
                self.olga.taps("Tap me")

    def breaks(self, method, holds="", change=None):
        """Telegram refuses each such call, or else its result is changed."""
        call = self.world.telegram.call

        def broken(name, parameters=None, *others, **how):
            is_hit = name == method and re.search(holds, f"{parameters}")
            if is_hit and not change:
                return 404, {"ok": False, "error_code": 404, "description": "Not Found"}
            status, body = call(name, parameters, *others, **how)
            return status, {**body, "result": change(body["result"])} if is_hit else body

        self.world.telegram.call = broken


@pytest.fixture
def clinic(live, monkeypatch):
    monkeypatch.setattr(ways_back, "FOR_THE_BOT", 3)
    monkeypatch.setattr(ways_back, "FOR_THE_TAP", 3)
    monkeypatch.setattr(ways_back, "LOOKS_EVERY", 0.02)
    with gateway({"kind": "shut"}) as socket:
        os.environ.update(
            SIXTAKES_PUBLIC_URL="https://games.example.org", SIXTAKES_SOCKET_URL=socket
        )
        yield Clinic(live)


def faults_in(said):
    return re.findall(r"(?m)^FAULT (.*?):.*\n +Fix: ", said)


def test_all_is_well_the_chat_is_left_as_it_was_and_the_report_holds_no_secret(clinic):
    said = clinic.doctor(status=0)
    assert "Not tried" not in said and len(clinic.olga.messages) == 1
    clinic.taps = True
    clinic.breaks("sendDocument")
    report = clinic.doctor(status=1).partition("For a bug report")[2]
    assert "FAULT A file: sendDocument: Not Found" in report and "ok    A sweep" in report
    secrets = (
        clinic.world.telegram.token,
        str(clinic.olga.id),
        "SixTakesBot",
        "://",
        str(Path.cwd()),
    )
    assert not any(secret in report for secret in secrets)


def without(key):
    return lambda message: {name: it for name, it in message.items() if name != key}


@pytest.mark.parametrize(
    ("named", "breakage"),
    [
        ("A plain message", ("sendMessage",)),
        ("A hand with its picture", ("sendPhoto",)),
        ("The picture again, by its file_id", ("sendPhoto", "'photo': '")),
        ("An edit of a text", ("editMessageText",)),
        ("An edit of a caption", ("editMessageCaption",)),
        ("A deadline", ("sendMessage", "tg-time")),
        ("A deadline", ("sendMessage", "tg-time", without("entities"))),
        ("A hand in Arabic", ("sendMessage", "الصف")),
        ("A hand in Arabic", ("sendMessage", "الصف", lambda sent: sent | {"text": "???"})),
        ("A file", ("sendDocument",)),
        ("A voice note", ("sendVoice",)),
        (
            "A reply that reads an earlier message",
            ("sendMessage", "reply_par", without("reply_to_message")),
        ),
        ("The live table's button", ("sendMessage", "web_app")),
        ("A deletion", ("deleteMessage",)),
        ("A sweep", ("deleteMessages",)),
        ("Asking about a chat", ("getChat",)),
        ("Asking about a member", ("getChatMember",)),
        ("Asking for a group's admins", ("getChatAdministrators",)),
        ("The menus and descriptions", ("getMyDescription", "", lambda _: {"description": ""})),
        ("The answer to the tap", ("answerCallbackQuery",)),
    ],
)
def test_a_broken_call_is_named_alone_and_the_chat_is_still_cleaned(clinic, named, breakage):
    clinic.breaks(*breakage)
    assert faults_in(clinic.doctor(status=1)) == [named] and len(clinic.olga.messages) == 1


def test_each_broken_way_back_is_named_alone(clinic, monkeypatch):
    async def refuse(*_):
        raise StoreUnavailable("no transactions")

    clinic.taps = False
    assert faults_in(clinic.doctor(status=1)) == ["A tap on its way back"]
    clinic.taps, clinic.serves_wakeups = True, False
    assert faults_in(clinic.doctor(status=1)) == ["A wake-up through the queue"]
    with gateway({"message": "Forbidden"}) as stranger:
        for address in (stranger, NOWHERE.replace("http", "ws")):
            clinic.taps = clinic.serves_wakeups = True
            monkeypatch.setenv("SIXTAKES_SOCKET_URL", address)
            assert faults_in(clinic.doctor(status=1)) == ["The live table's socket"]
    monkeypatch.delenv("SIXTAKES_SOCKET_URL")
    monkeypatch.setattr(SqliteStore, "write", refuse)
    assert faults_in(clinic.doctor(status=1)) == ["A transaction in the store"]


def test_a_bot_that_was_not_restarted_with_its_operator_is_named(clinic):
    clinic.runs_with(operator=0)
    assert faults_in(clinic.doctor(status=1)) == ["The running bot's operator"]


def test_with_no_database_it_still_reports(clinic, monkeypatch):
    monkeypatch.setenv("SIXTAKES_DB", "elsewhere.sqlite3")
    assert "For a bug report" in sixtakes("doctor", "--live", status=1)


def test_with_no_operator_it_says_how_to_become_one(clinic):
    del os.environ["SIXTAKES_OPERATOR"]
    assert "Fix: First send /feedback to @SixTakesBot" in clinic.doctor(status=1)


def test_it_tries_every_call_that_the_bot_makes(clinic):
    """Whatever is added to the client, or asked of the library beside it, must be tried too."""
    made, before = set(), len(clinic.world.telegram.calls)
    library = {name for name in dir(telegram.Bot) if re.fullmatch("[a-z]+(_[a-z]+)+", name)}
    for path in (*ROOT.glob("handlers/**/*.py"), *ROOT.glob("infra/*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in library:
                is_telegrams = re.fullmatch(r"(.*\.)?client", ast.unparse(node.func.value))
                made |= {node.func.attr} if is_telegrams else set()
    made |= set(re.findall(r'do_api_request\(\s*"(\w+)"', inspect.getsource(Telegram)))
    clinic.doctor(status=0)
    tried = {call.method.lower() for call in clinic.world.telegram.calls[before:]}
    made -= {"do_api_request", *BRINGS_UPDATES, *WRITES_MENUS}
    assert len(made) > 15 and {name.replace("_", "").lower() for name in made} <= tried
