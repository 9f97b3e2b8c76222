"""The doctor's checks. They only read, so they are safe while people play."""

import os
from collections.abc import Iterator

from cli.backups import Backups
from cli.checks.reach import check_bot
from cli.checks.storage import check_backups, check_database, check_queue, check_table
from cli.environment import check_proxy_for_aws, load_environment
from cli.finding import Finding, guarded
from cli.stack import Stack, stack_region
from cli.target import uses_aws


def examine(stage: str | None) -> Iterator[Finding]:
    return guarded(_whole_setup(stage))


def _whole_setup(stage: str | None) -> Iterator[Finding]:
    load_environment()
    if stage or uses_aws():
        check_proxy_for_aws()
    if stage:
        os.environ["AWS_REGION"] = stack_region()
        stack = Stack(f"sixtakes-{stage}")
        stack.require_webhook_url()
        yield Finding(f"The stack {stack.name} is in {stack_region()}.")
        checks = [
            check_bot(stack),
            check_table(stack.table),
            check_queue(stack.outputs["QueueUrl"]),
        ]
        checks.append(check_backups(Backups.of_stack(stack.name), are_daily=False))
    elif uses_aws():
        checks = [check_bot(None), check_table(None), check_queue(None)]
    else:
        checks = [check_database(), check_bot(None)]  # A bot cannot start until that is well.
    for check in checks:
        yield from guarded(check)
