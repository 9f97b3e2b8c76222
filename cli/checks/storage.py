"""The doctor's checks of the store, its backups and the queue."""

import asyncio
import json
import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from cli.backups import LOOKS_EVERY, REFRESHED_EVERY, Backups, age_of, is_worth_a_backup
from cli.environment import database_path
from cli.finding import Finding, fault
from cli.health import is_running
from cli.lost_database import check_not_lost
from handlers.operating.closure import closure_of, why_closed
from infra import aws
from infra.dynamodb import SCHEMA, DynamoStore
from infra.sqlite import SqliteStore
from infra.store import Store, StoreUnavailable
from infra.variables import required

# Seconds. Someone may have only just written to a new bot.
FOR_A_FIRST_BACKUP = 2 * LOOKS_EVERY


def check_database() -> Iterator[Finding]:
    path = database_path()
    if path.exists() and not _may_write(path):
        yield fault(
            f"{path} or its folder is read-only.",
            "Run this as the bot's user, let this one write both, or set SIXTAKES_DB.",
        )
        return
    check_not_lost(path)
    if path.exists():
        with closing(SqliteStore(path)) as store:
            yield from _closure(store)
            are_daily = is_running(path) and is_worth_a_backup(store)
        yield Finding(f"`sixtakes run` keeps its games in {path}.")
        yield from check_backups(Backups.of_database(path), are_daily=are_daily)
        return
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if folder.is_dir() and os.access(folder, os.W_OK):
        yield Finding(f"`sixtakes run` would keep its games in {path}.")
    else:
        yield fault(f"Cannot create {path}.", "Set SIXTAKES_DB to a file that this user may write.")


def can_open(database: Path) -> bool:
    with suppress(StoreUnavailable):
        if _may_write(database):
            SqliteStore(database).close()
            return True
    return False


def _may_write(database: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (database, database.parent))


def check_backups(backups: Backups, *, are_daily: bool) -> Iterator[Finding]:
    look_why = "The bot should make one every hour. Read its log for why it cannot."
    patient_until = time.monotonic() + are_daily * FOR_A_FIRST_BACKUP
    while not backups.files and time.monotonic() < patient_until:
        time.sleep(0.2)
    if not backups.files:
        text = f"There is no backup in {backups.folder} yet."
        yield fault(text, look_why) if are_daily else Finding(text)
        return
    age = age_of(newest := backups.files[-1])
    text = f"The newest backup is {timedelta(seconds=round(age))} old: {newest}"
    if are_daily and age > 3 * REFRESHED_EVERY:
        yield fault(text, look_why)
    else:
        yield Finding(text)
    if not are_daily and backups.overdue:
        yield fault(f"{backups.overdue[0]} is older than a backup is kept for.", "Delete it.")


def _closure(store: Store) -> Iterator[Finding]:
    if why := why_closed(asyncio.run(closure_of(store))):
        yield fault(why)


def check_table(name: str | None) -> Iterator[Finding]:
    name = name or required("SIXTAKES_TABLE", "the name of the bot's DynamoDB table")
    dynamodb = aws.client("dynamodb")
    try:
        table = dynamodb.describe_table(TableName=name)["Table"]
    except dynamodb.exceptions.ResourceNotFoundException:
        yield fault(
            f"There is no table {name} in {dynamodb.meta.region_name}.",
            "Check SIXTAKES_TABLE and AWS_REGION. If it was deleted, restore it from a backup.",
        )
        return
    if any(part not in table[section] for section, parts in SCHEMA.items() for part in parts):
        yield fault(
            f"The table {name} has the wrong keys.",
            "Use a table whose partition key is pk and whose sort key is sk, both strings.",
        )
        return
    yield from _closure(DynamoStore(name, aws.ORDINARY))
    ttl = dynamodb.describe_time_to_live(TableName=name)["TimeToLiveDescription"]
    if ttl.get("AttributeName") == "expires_at" and ttl["TimeToLiveStatus"].startswith("ENABL"):
        yield Finding(f"The table {name} has the right keys, and old items expire.")
    else:
        yield fault(
            f"Nothing in the table {name} ever expires.",
            f"aws dynamodb update-time-to-live --region {dynamodb.meta.region_name} --table-name "
            f"{name} --time-to-live-specification Enabled=true,AttributeName=expires_at",
        )
    backups = dynamodb.describe_continuous_backups(TableName=name)["ContinuousBackupsDescription"]
    if backups["PointInTimeRecoveryDescription"]["PointInTimeRecoveryStatus"] == "ENABLED":
        yield Finding("It has point-in-time recovery.")
    else:
        yield fault(
            f"The table {name} has no point-in-time recovery.",
            f"aws dynamodb update-continuous-backups --region {dynamodb.meta.region_name} "
            f"--table-name {name} --point-in-time-recovery-specification "
            "PointInTimeRecoveryEnabled=true",
        )


def check_queue(url: str | None) -> Iterator[Finding]:
    url = url or required("SIXTAKES_QUEUE_URL", "the URL of the SQS queue for wake-ups")
    sqs = aws.client("sqs")

    def attributes(url: str) -> dict[str, str]:
        return dict(sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"])

    try:
        queue = attributes(url)
    except sqs.exceptions.QueueDoesNotExist:
        yield fault(f"There is no queue at {url}.", "Check SIXTAKES_QUEUE_URL and AWS_REGION.")
        return
    if queue.get("FifoQueue") == "true":
        yield fault("A FIFO queue cannot delay single wake-ups.", "Use a standard queue.")
        return
    if "RedrivePolicy" not in queue:
        yield Finding("The queue exists. It has no dead-letter queue to check.")
        return
    arn = json.loads(queue["RedrivePolicy"])["deadLetterTargetArn"]
    dead_letters = attributes(sqs.get_queue_url(QueueName=arn.rpartition(":")[2])["QueueUrl"])
    if waiting := int(dead_letters["ApproximateNumberOfMessages"]):
        yield fault(
            f"Wake-ups in the dead-letter queue: {waiting}. Their tables' timers have stopped.",
            "Cure the error in the wake-up function's log, then resend them: aws sqs "
            f"start-message-move-task --region {sqs.meta.region_name} --source-arn {arn}",
        )
    else:
        yield Finding("The queue exists, and there are no dead letters.")
