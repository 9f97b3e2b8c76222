"""A stack's whole life on ministack, with IAM enforced and the stand-in as Telegram."""

import re
import sys

import pytest

from handlers.languages import languages
from handlers.stored.stats import CAREERS
from infra.store import Item
from playground.telegram.http import serving
from playground.telegram.service import Telegram
from tests.aws import client
from tests.deploy.ministack import ARCHITECTURE, BIN, eventually, ministack, post_to_function
from tests.deploy.project import SERVERLESS, copy_project, run

pytestmark = pytest.mark.xdist_group("stack")

STACK = "sixtakes-prod"
ELSEWHERE = "https://example.com/another-deployment"


class Operator:
    def __init__(self, project, telegram, root, api_url):
        self.project, self.telegram, self.root = project, telegram, root
        self.settings = root | self._sign_in_as_deployer() | {"TELEGRAM_API_URL": api_url}

    def _sign_in_as_deployer(self):
        """With only the permissions that the manual tells an operator to have."""
        iam, user = self.aws("iam"), {"UserName": "deployer"}
        iam.create_user(**user)
        policy = (self.project / "deploy/deployer-policy.json").read_text()
        iam.put_user_policy(**user, PolicyName="deploy", PolicyDocument=policy)
        key = iam.create_access_key(**user)["AccessKey"]
        return {
            "AWS_ACCESS_KEY_ID": key["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"],
        }

    def keeps_token(self, token):
        (self.project / ".env").write_text(f"TELEGRAM_BOT_TOKEN={token}\n")

    def serverless(self, *words, status=0):
        words += (f"--param=architecture={ARCHITECTURE}",)
        said = run(self.project, SERVERLESS, *words, status=status, **self.settings)
        assert self.telegram.token not in said
        return said

    def sixtakes(self, *words):
        command = (sys.executable, "-c", "from cli.main import main; main()", *words)
        return run(self.project, *command, "--stage", "prod", **self.settings)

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
    a_new_token_takes_one_deployment(operator)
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

    the_doctor_needs_no_token_of_its_own(operator)
    the_deployer_can_look_after_it(operator, alice)
    removal_keeps_only_the_table(operator)
    the_next_stack_takes_up_the_table(operator)
    assert operator.has_record_of(alice)


def mistakes_stop_it_before_anything_is_made(operator):
    assert "TELEGRAM_BOT_TOKEN is not set" in operator.serverless("deploy", status=1)
    operator.keeps_token(operator.telegram.token)
    operator.telegram.account.webhook_url = ELSEWHERE
    assert f"already go to {ELSEWHERE}" in operator.serverless("deploy", status=1)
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
    said = operator.serverless("deploy", "--force")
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


def a_new_token_takes_one_deployment(operator):
    operator.keeps_token("1234:the-token-of-some-other-bot")
    assert "belongs to another bot" in operator.serverless("deploy", status=1)
    # From here the stand-in refuses the old token, which the warm functions still hold.
    operator.telegram.token += "-renewed"
    operator.keeps_token(operator.telegram.token)
    operator.serverless("deploy")


def the_doctor_needs_no_token_of_its_own(operator):
    (operator.project / ".env").unlink()
    # ministack's CloudFormation ignores the template's TTL and point-in-time recovery.
    recovery = {"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True}}
    operator.aws("dynamodb").update_continuous_backups(TableName=STACK, **recovery)
    ttl = {"AttributeName": "expires_at", "Enabled": True}
    operator.aws("dynamodb").update_time_to_live(TableName=STACK, TimeToLiveSpecification=ttl)
    assert "there are no dead letters" in operator.sixtakes("doctor")


def removal_keeps_only_the_table(operator):
    assert "Kept the table" in operator.serverless("remove")
    assert operator.telegram.account.webhook_url == ""
    assert operator.aws("dynamodb").list_tables()["TableNames"] == [STACK]
    assert operator.aws("lambda").list_functions()["Functions"] == []
    assert operator.aws("ssm").describe_parameters()["Parameters"] == []
    assert not operator.aws("sqs").list_queues().get("QueueUrls")


def the_next_stack_takes_up_the_table(operator):
    operator.keeps_token(operator.telegram.token)
    assert f"Using the table {STACK}" in operator.serverless("deploy", "--param", "closed=1")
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
    assert stranger.status_code == 401


def move(operator, person):
    """Tap the first card or row on offer, or come back after being timed out."""
    message = person.chat.messages[-1]
    labels = [label for label in message.labels if re.search(r"\d|I am back|Resume", label)]
    if labels and "You picked" not in message.text:
        operator.delivers(person.tap(message, labels[0]))
    return bool(labels)


def must_take_row(person):
    return has_heard(person, "Choose a row to take")


def has_heard(person, pattern):
    return any(re.search(pattern, message.text) for message in person.chat.bot_messages)
