"""The store on DynamoDB.

Calls block, which costs nothing where a process handles one event at a time. botocore repeats a
write that timed out, so a `Conflict` can be the caller's own first attempt: read again and look.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from botocore.exceptions import ClientError
from botocore.session import Session
from pynamodb.attributes import BinaryAttribute, NumberAttribute, UnicodeAttribute
from pynamodb.connection import Connection
from pynamodb.exceptions import DoesNotExist, PynamoDBException, TransactWriteError
from pynamodb.expressions.condition import Condition
from pynamodb.models import Model
from pynamodb.transactions import TransactWrite

from infra import aws
from infra.store import Conflict, Item, Key, StoreUnavailable
from infra.variables import required

SCHEMA: dict[str, Any] = {
    "KeySchema": [
        {"AttributeName": "pk", "KeyType": "HASH"},
        {"AttributeName": "sk", "KeyType": "RANGE"},
    ],
    "AttributeDefinitions": [
        {"AttributeName": "pk", "AttributeType": "S"},
        {"AttributeName": "sk", "AttributeType": "S"},
    ],
}

# As a single put reports a lost race, and then as a transaction does.
_LOST_RACE = {
    "ConditionalCheckFailedException",
    "TransactionConflictException",
    "ConditionalCheckFailed",
    "TransactionConflict",
}


class _SharedConnection(Connection):
    @property
    def session(self) -> Session:
        return aws.session()


class _Row(Model):
    pk = UnicodeAttribute(hash_key=True)
    sk = UnicodeAttribute(range_key=True)
    version = NumberAttribute()
    format = NumberAttribute()
    data = BinaryAttribute(legacy_encoding=False)
    expires_at = NumberAttribute(null=True)

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(
            *item.key,
            version=item.version,
            format=item.format,
            data=item.data,
            expires_at=item.expires_at,
        )

    def as_item(self) -> Item:
        expires_at = None if self.expires_at is None else int(self.expires_at)
        key = Key(self.pk, self.sk)
        return Item(key, int(self.version), int(self.format), self.data, expires_at)


def _has_version(version: int) -> Condition:
    return _Row.version == version if version else _Row.pk.does_not_exist()


class DynamoStore:
    scan_is_snapshot = False

    def __init__(self, table: str, patience: aws.Patience = aws.HURRIED) -> None:
        class Row(_Row):
            class Meta:
                table_name = table

        self._row = Row
        self._connection = _SharedConnection(
            region=aws.region(),
            connect_timeout_seconds=patience.connect_timeout,
            read_timeout_seconds=patience.read_timeout,
            max_retry_attempts=patience.attempts - 1,
        )
        # A model has no setting for its session, and a second one would slow every cold start.
        own = Row._get_connection()
        self._connection.add_meta_table(own.get_meta_table())
        own.connection = self._connection

    @classmethod
    def from_environment(cls, patience: aws.Patience = aws.HURRIED) -> Self:
        return cls(required("SIXTAKES_TABLE", "the name of the bot's DynamoDB table"), patience)

    async def read(self, key: Key) -> Item | None:
        with suppress(DoesNotExist), _translated():
            return self._row.get(*key, consistent_read=True).as_item()
        return None

    async def write(self, *items: Item) -> None:
        # A transaction costs double, so one item goes alone.
        if len(items) == 1:
            self.restore(items[0], over=items[0].version - 1)
        elif items:
            with _translated(), TransactWrite(connection=self._connection) as transaction:
                for item in items:
                    transaction.save(self._row.of(item), _has_version(item.version - 1))

    def scan(self) -> Iterator[Item]:
        with _translated():
            yield from (row.as_item() for row in self._row.scan(consistent_read=True))

    def restore(self, item: Item, over: int) -> None:
        with _translated():
            self._row.of(item).save(_has_version(over))


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except DoesNotExist:
        raise
    except PynamoDBException as error:
        if _codes(error) & _LOST_RACE:
            raise Conflict from None
        raise StoreUnavailable(str(error.cause or error)) from error


def _codes(error: PynamoDBException) -> set[str | None]:
    # `cause_response_code` raises on a time-out or a closed connection, which has no response.
    if not isinstance(error.cause, ClientError):
        return set()
    if isinstance(error, TransactWriteError):
        return {reason.code for reason in error.cancellation_reasons if reason}
    return {error.cause_response_code}
