"""Which bot an operator's command is for: a stage, SIXTAKES_TABLE, or the SQLite file."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

import typer

from cli.environment import check_proxy_for_aws, database_path, load_environment, plain_errors
from cli.health import is_running
from infra.settings import load_settings
from infra.store import OperatorsStore
from infra.variables import SettingError, setting
from infra.wakeups import WakeupQueue

if TYPE_CHECKING:
    from cli.backups import Backups
    from cli.stack import Stack
    from handlers.bot import Bot
    from infra.connection import DatedRequest

T = TypeVar("T")

Stage = Annotated[
    str | None,
    typer.Option(help="A stage on AWS, such as prod. Default: SIXTAKES_TABLE, or else SQLite."),
]


class Access(Enum):
    READ = auto()
    CHANGE = auto()
    CREATE = auto()


class Target(NamedTuple):
    name: str
    store: OperatorsStore
    wakeups: WakeupQueue
    stack: "Stack | None" = None
    backups: "Backups | None" = None
    is_in_use: bool = True
    """Whether a bot may be running on it."""

    def bot(self, *, sends: bool, request: "DatedRequest | None" = None) -> "Bot":
        from handlers.bot import build_bot, silent_bot

        if not sends:
            return silent_bot(self.store, self.wakeups)
        settings = self.stack.settings() if self.stack else load_settings()
        sockets = None
        if settings.socket_url:
            from infra.api_gateway import GatewaySockets

            sockets = GatewaySockets(settings.socket_url)
        return build_bot(settings, self.store, self.wakeups, request=request, sockets=sockets)

    def run(self, work: "Callable[[Bot], Awaitable[T]]") -> T:
        """With a bot that sends, and knows Telegram's time."""
        from handlers.stored.retry import identify

        async def identified(bot: "Bot") -> T:
            await identify(bot)
            return await work(bot)

        return asyncio.run(identified(self.bot(sends=True)))


def uses_aws() -> bool:
    return bool(setting("SIXTAKES_TABLE") or setting("SIXTAKES_QUEUE_URL"))


@contextmanager
def target_of(stage: str | None, access: Access = Access.CHANGE) -> Iterator[Target]:
    """An operator's mistake ends the program."""
    with plain_errors(), opened(stage, access) as target:
        yield target


@contextmanager
def opened(stage: str | None, access: Access) -> Iterator[Target]:
    from cli.backups import Backups, back_up_before_upgrade
    from cli.lost_database import check_not_lost
    from handlers.stored.kinds import formats_checksum
    from infra.logs import configure_logs
    from infra.sqlite import SqliteQueue, SqliteStore

    load_environment()
    configure_logs(json=False)
    if stage or uses_aws():
        target = _on_aws(stage, access)
        if target.stack and target.stack.outputs.get("Formats") != str(formats_checksum()):
            _refuse_changes(access, "Deploy this one")
        yield target
        return
    path = database_path()
    if access is not Access.CREATE:
        check_not_lost(path)
        if not path.exists():
            raise SettingError(
                f"There is no database at {path}. Set SIXTAKES_DB, or add --stage prod."
            )
    with closing(SqliteStore(path)) as store:
        if (is_in_use := is_running(path)) and store.formats != formats_checksum():
            _refuse_changes(access, "Restart it with this one")
        if access is not Access.READ:
            asyncio.run(back_up_before_upgrade(path, store))
        yield Target(
            str(path), store, SqliteQueue(store), None, Backups.of_database(path), is_in_use
        )


def _refuse_changes(access: Access, remedy: str) -> None:
    """Whatever this release wrote, the other could not read."""
    if access is not Access.READ:
        raise SettingError(
            f"The bot runs a release with other stored formats. {remedy}, or use that release's "
            "command."
        )


def _on_aws(stage: str | None, access: Access) -> Target:
    from cli.backups import Backups
    from cli.stack import Stack, stack_region
    from infra.aws import PATIENT
    from infra.dynamodb import DynamoStore
    from infra.sqs import SqsQueue

    check_proxy_for_aws()
    if stage is None:
        store = DynamoStore.from_environment(PATIENT)
        # A table that was restored from a backup has no queue.
        queue = SqsQueue("") if access is Access.READ else SqsQueue.from_environment(PATIENT)
        return Target(f"the table {setting('SIXTAKES_TABLE')}", store, queue)
    os.environ["AWS_REGION"] = stack_region()
    stack = Stack(f"sixtakes-{stage}")
    stack.require_webhook_url()
    store, queue = DynamoStore(stack.table, PATIENT), SqsQueue(stack.outputs["QueueUrl"], PATIENT)
    return Target(f"the table {stack.table}", store, queue, stack, Backups.of_stack(stack.name))
