"""A stack's whole life on ministack, with IAM enforced and the stand-in as Telegram."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from handlers.languages import languages
from handlers.stored.stats import CAREERS
from infra.store import Item
from playground.telegram.http import serving
from playground.telegram.service import Telegram
from tests.aws import client
from tests.deploy.ministack import (
    ARCHITECTURE,
    BIN,
    connect_to_api,
    eventually,
    get_from_api,
    ministack,
    post_to_function,
    socket_url,
)
from tests.deploy.project import SERVERLESS, copy_project, run
from tests.pages import launched_at

pytestmark = pytest.mark.xdist_group("stack")

STACK = "sixtakes-prod"
ELSEWHERE = "https://example.com/another-deployment"
WITHOUT_LIVE_TABLE = {"SIXTAKES_LIVE_TABLE": "off"}


class Operator:
    def __init__(self, project, telegram, root, api_url):
        self.project, self.telegram, self.root = project, telegram, root
        self.settings = root | self._sign_in_as_deployer() | {"TELEGRAM_API_URL": api_url}

    def _sign_in_as_deployer(self):
        iam, user = self.aws("iam"), {"UserName": "deployer"}
        iam.create_user(**user)
        self.takes_policy(is_old=True)
        key = iam.create_access_key(**user)["AccessKey"]
        return {
            "AWS_ACCESS_KEY_ID": key["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"],
        }

    def takes_policy(self, *, is_old=False):
        """Only what the manual tells an operator to have, or told them before the live table."""
        policy = json.loads((self.project / "deploy/deployer-policy.json").read_text())
        if is_old:
            policy["Statement"] = [
                statement
                for statement in policy["Statement"]
                if not re.search("apigateway:|execute-api:", str(statement["Action"]))
            ]
        iam, user = self.aws("iam"), {"UserName": "deployer"}
        for held in iam.list_attached_user_policies(**user)["AttachedPolicies"]:
            iam.detach_user_policy(**user, PolicyArn=held["PolicyArn"])
            iam.delete_policy(PolicyArn=held["PolicyArn"])
        made = iam.create_policy(PolicyName="deploy", PolicyDocument=json.dumps(policy))
        iam.attach_user_policy(**user, PolicyArn=made["Policy"]["Arn"])

    def keeps_token(self, token):
        (self.project / ".env").write_text(f"TELEGRAM_BOT_TOKEN={token}\n")

    def serverless(self, *words, status=0, **settings):
        words += (f"--param=architecture={ARCHITECTURE}",)
        words += (f"--param=socketUrl={socket_url(self.root)}",)
        said = run(self.project, SERVERLESS, *words, status=status, **self.settings | settings)
        assert self.telegram.token not in said
        return said

    def sixtakes(self, *words, **settings):
        command = (sys.executable, "-c", "from cli.main import main; main()", *words)
        return run(self.project, *command, "--stage", "prod", **self.settings | settings)

    def aws(self, service):
        return client(service, self.root)

    def delivers(self, updates):
        """Do Telegram's part: call the webhook that it was given, with the secret it was given."""
        account = self.telegram.account
        for update in updates:
            reply = post_to_function(self.root, account.webhook_url, update, account.secret_token)
            assert reply.status_code == 200, reply.text
            self.telegram.take_webhook_reply(reply.text)

    def has_record_of(self, person):
        key = {"pk": {"S": f"person#{person.id}"}, "sk": {"S": "career"}}
        row = self.aws("dynamodb").get_item(TableName=STACK, Key=key)["Item"]
        item = Item(None, 0, int(row["format"]["N"]), row["data"]["B"])
        return CAREERS.open(item, 0).value.stats.games > 0


class Page:
    def __init__(self, socket, address):
        self.socket, (self.launch, self.table) = socket, launched_at(address)

    def sends(self, kind, **fields):
        message = {"kind": kind, "launch": self.launch, "table": self.table, **fields}
        self.socket.send(json.dumps(message))

    def receives(self):
        return json.loads(self.socket.recv(timeout=60))

    def sees(self, is_awaited):
        while not is_awaited(view := self.receives()):
            pass
        return view


@pytest.fixture
def operator(tmp_path_factory):
    project, telegram = copy_project(tmp_path_factory.mktemp("project")), Telegram()
    with ministack(tmp_path_factory.mktemp("aws")) as root, serving(telegram) as api_url:
        yield Operator(project, telegram, root, api_url)


def test_a_stack_is_deployed_played_on_upgraded_and_removed(operator):
    telegram = operator.telegram
    alice, bob = telegram.person("Alice"), telegram.person("Bob")
    group = telegram.group("Friday Games", alice, bob)

    mistakes_stop_it_before_anything_is_made(operator)
    the_first_deployment_registers_the_bot(operator)
    every_module_imports_from_the_zip_alone(operator.project)

    for person in (alice, bob):
        operator.delivers(person.say("/start"))
    operator.delivers(alice.add_bot(group))
    operator.delivers(alice.say("/new@SixTakesBot rounds=1 timer=5", group))
    operator.delivers(bob.say("/join@SixTakesBot", group))
    operator.delivers(alice.say("/begin@SixTakesBot", group))
    # Bob does nothing, and no update follows Alice's: only the queue can end this turn.
    eventually(lambda: move(operator, alice), "Alice's hand")
    eventually(lambda: has_heard(bob, "turn 2") or must_take_row(alice), "the time-out")

    operator.delivers(alice.say("/pause@SixTakesBot", group))
    a_new_token_takes_one_deployment(operator, alice)
    assert not operator.has_record_of(alice)
    operator.delivers(alice.say("/resume@SixTakesBot", group))

    def play_on():
        for person in (alice, bob):
            move(operator, person)
        return operator.has_record_of(alice)

    eventually(play_on, "the end of the game", seconds=120)
    for person in (alice, bob):
        assert all(has_heard(person, f"turn {turn}") for turn in range(1, 10))
        eventually(lambda p=person: has_heard(p, r"\bwins?\b"), "the result")
    assert any(message.photo for message in group.bot_messages)

    a_turn_is_played_at_the_live_table(operator, group, alice, bob)
    the_doctor_needs_no_token_of_its_own(operator, alice)
    the_deployer_can_look_after_it(operator, alice)
    turning_the_live_table_off_removes_it(operator)
    removal_keeps_only_the_table(operator)
    the_next_stack_takes_up_the_table(operator)
    assert operator.has_record_of(alice)


def mistakes_stop_it_before_anything_is_made(operator):
    said = operator.serverless("deploy", status=1, **WITHOUT_LIVE_TABLE)
    assert "TELEGRAM_BOT_TOKEN is not set" in said
    operator.keeps_token(operator.telegram.token)
    said = operator.serverless("deploy", status=1)
    assert "deploy/deployer-policy.json" in said and "SIXTAKES_LIVE_TABLE=off" in said
    operator.telegram.account.webhook_url = ELSEWHERE
    said = operator.serverless("deploy", status=1, **WITHOUT_LIVE_TABLE)
    assert f"already go to {ELSEWHERE}" in said
    assert operator.telegram.account.webhook_url == ELSEWHERE
    assert operator.aws("cloudformation").describe_stacks()["Stacks"] == []
    assert operator.aws("ssm").describe_parameters()["Parameters"] == []


def the_deployer_can_look_after_it(operator, alice):
    operator.delivers(alice.say("/new"))
    assert "People: 2" in operator.sixtakes("admin", "stats")
    operator.sixtakes("admin", "stop", str(alice.id))
    assert has_heard(alice, "stopped|closed")
    operator.sixtakes("export", "all.jsonl")
    assert f"person#{alice.id}" in (operator.project / "all.jsonl").read_text()


def the_first_deployment_registers_the_bot(operator):
    """With the old policy, which is enough for a stack without the live table."""
    said = operator.serverless("deploy", "--force", **WITHOUT_LIVE_TABLE)
    assert "region: us-east-1" in said and "play: https://t.me/SixTakesBot" in said
    account = operator.telegram.account
    assert ".lambda-url." in account.webhook_url and account.max_connections == 6
    assert account.commands["all_group_chats", ""] and len(account.descriptions) == len(languages())

    (parameter,) = operator.aws("ssm").describe_parameters()["Parameters"]
    assert parameter["Type"] == "SecureString"
    template = operator.aws("cloudformation").get_template(StackName=STACK)
    functions = operator.aws("lambda").list_functions()["Functions"]
    assert len(functions) == 2
    for secret in (operator.telegram.token, account.secret_token):
        assert secret not in f"{template} {functions}"


def every_module_imports_from_the_zip_alone(project):
    """The game below does not reach all of them, and the build prunes their libraries."""
    script = """
import importlib, pathlib, sys, zipfile
zipfile.ZipFile("build/sixtakes.zip").extractall("task")
sys.path.insert(0, "task")
for package in ("engine", "handlers", "infra"):
    for path in pathlib.Path("task", package).rglob("[!_]*.py"):
        importlib.import_module(".".join(path.with_suffix("").parts[1:]))
import numpy.random
"""
    run(project, BIN / "python", "-I", "-S", "-c", script)


def a_new_token_takes_one_deployment(operator, alice):
    """The same one brings the live table, at the stack's address and not at the operator's own."""
    operator.takes_policy()
    operator.keeps_token("1234:the-token-of-some-other-bot")
    assert "belongs to another bot" in operator.serverless("deploy", status=1)
    # From here the stand-in refuses the old token, which the warm functions still hold.
    operator.telegram.token += "-renewed"
    operator.keeps_token(operator.telegram.token)
    said = operator.serverless(
        "deploy", SIXTAKES_PUBLIC_URL="http://localhost:8080", SIXTAKES_OPERATOR=str(alice.id)
    )
    assert "is saved as" not in said


def a_turn_is_played_at_the_live_table(operator, group, alice, bob):
    operator.delivers(alice.say("/new@SixTakesBot rounds=1 timer=off", group))
    operator.delivers(bob.say("/join@SixTakesBot", group))
    operator.delivers(alice.say("/begin@SixTakesBot", group))
    address = alice.open_app(eventually(lambda: page_button(alice), "the page's button"))
    assert re.match(r"https://\w+\.execute-api\.us-east-1\.amazonaws\.com/\?table=", address)
    document = get_from_api(operator.root, address)
    assert document.status_code == 200 and document.headers["Content-Encoding"] == "gzip"
    socket_address = re.search(r'"socket": "(.*?)"', document.text)[1]

    with connect_to_api(operator.root, socket_address) as socket:
        page = Page(socket, address)
        page.sends("hello")
        dealt = page.sees(lambda view: len(view["hand"]) == 10)
        card = dealt["hand"][-1]["card"]
        page.sends("pick", game=dealt["game"], prompt=dealt["prompt"], card=card)
        page.sees(lambda view: view["pick"] == card)
        # From here the pushes are the webhook's, and then the operator's.
        eventually(lambda: move(operator, bob), "Bob's hand")
        # The next question is a card, or a row for whoever played too low.
        assert page.sees(lambda view: view["prompt"] != dealt["prompt"])["pick"] is None
        operator.sixtakes("admin", "stop", str(group.id))
        page.sees(lambda view: not view.get("hand"))

    with connect_to_api(operator.root, socket_address) as socket:
        page = Page(socket, address)
        page.sends("hello", launch="")
        assert page.receives()["kind"] == "shut"
        with pytest.raises(ConnectionClosed):
            page.receives()


def turning_the_live_table_off_removes_it(operator):
    operator.takes_policy(is_old=True)
    assert "deployer-policy.json" in operator.serverless("deploy", status=1, **WITHOUT_LIVE_TABLE)
    operator.takes_policy()
    operator.serverless("deploy", **WITHOUT_LIVE_TABLE)
    assert operator.aws("apigatewayv2").get_apis()["Items"] == []
    functions = operator.aws("lambda").list_functions()["Functions"]
    assert len(functions) == 2 and "execute-api" not in str(functions)


def the_doctor_needs_no_token_of_its_own(operator, alice):
    (operator.project / ".env").unlink()
    # ministack's CloudFormation ignores the template's TTL and point-in-time recovery.
    recovery = {"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True}}
    operator.aws("dynamodb").update_continuous_backups(TableName=STACK, **recovery)
    ttl = {"AttributeName": "expires_at", "Enabled": True}
    operator.aws("dynamodb").update_time_to_live(TableName=STACK, TimeToLiveSpecification=ttl)
    with ThreadPoolExecutor(1) as beside:
        trust = operator.root["AWS_CA_BUNDLE"]
        doctor = beside.submit(operator.sixtakes, "doctor", "--live", SSL_CERT_FILE=trust)
        eventually(
            lambda: doctor.done() or "Tap me" in alice.chat.messages[-1].labels, "the tap", 120
        )
        if not doctor.done():
            operator.delivers(alice.tap(alice.chat.messages[-1], "Tap me"))
    said = doctor.result()
    assert "Not tried" not in said and "ok    The live table's socket" in said
    assert "there are no dead letters" in said
    assert re.search(r"The live table is on, at https://\w+\.execute-api\.", said)


def removal_keeps_only_the_table(operator):
    assert "Kept the table" in operator.serverless("remove")
    assert operator.telegram.account.webhook_url == ""
    assert operator.aws("dynamodb").list_tables()["TableNames"] == [STACK]
    assert operator.aws("lambda").list_functions()["Functions"] == []
    assert operator.aws("ssm").describe_parameters()["Parameters"] == []
    assert not operator.aws("sqs").list_queues().get("QueueUrls")


def the_next_stack_takes_up_the_table(operator):
    operator.keeps_token(operator.telegram.token)
    said = operator.serverless("deploy", "--param", "closed=1")
    # No stack says which formats that table has.
    backup = operator.project / re.search(r"is saved as (\S+jsonl)", said)[1]
    assert f"Using the table {STACK}" in said and "person#" in backup.read_text()
    account = operator.telegram.account
    (held,) = operator.telegram.person("Celia").say("/start")
    reply = post_to_function(operator.root, account.webhook_url, held, account.secret_token)
    assert reply.status_code == 503
    operator.sixtakes("import", "all.jsonl", "--force")
    operator.delivers([held])
    stranger = post_to_function(operator.root, account.webhook_url, {}, "a guess")
    account.webhook_url = ELSEWHERE
    operator.serverless("remove")
    assert account.webhook_url == ELSEWHERE
    assert operator.aws("apigatewayv2").get_apis()["Items"] == []
    assert stranger.status_code == 401


def move(operator, person):
    """Tap the first card or row on offer, or come back after being timed out."""
    message = person.chat.messages[-1]
    labels = [label for label in message.labels if re.search(r"\d|I am back|Resume", label)]
    if labels and "You picked" not in message.text:
        operator.delivers(person.tap(message, labels[0]))
    return bool(labels)


def page_button(person):
    buttons = person.chat.messages[-1].buttons
    return next((button for button in buttons if "web_app" in button), None)


def must_take_row(person):
    return has_heard(person, "Choose a row to take")


def has_heard(person, pattern):
    return any(re.search(pattern, message.text) for message in person.chat.bot_messages)
