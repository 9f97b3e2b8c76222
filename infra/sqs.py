"""Wake-ups as delayed SQS messages."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import msgspec
from botocore.exceptions import BotoCoreError, ClientError

from infra import aws
from infra.variables import required
from infra.wakeups import LONGEST_DELAY, QueueUnavailable, Wakeup

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient


class SqsQueue:
    def __init__(self, url: str, patience: aws.Patience = aws.HURRIED) -> None:
        self._url, self._patience = url, patience

    @classmethod
    def from_environment(cls, patience: aws.Patience = aws.HURRIED) -> Self:
        return cls(
            required("SIXTAKES_QUEUE_URL", "the URL of the SQS queue for wake-ups"), patience
        )

    @cached_property
    def _client(self) -> "SQSClient":
        # Built on first use, since most taps queue nothing.
        client: SQSClient = aws.client("sqs", self._patience)
        return client

    async def send(self, wakeup: Wakeup, delay: int) -> None:
        try:
            self._client.send_message(
                QueueUrl=self._url,
                MessageBody=msgspec.json.encode(wakeup).decode(),
                DelaySeconds=min(max(delay, 0), LONGEST_DELAY),
            )
        except (BotoCoreError, ClientError) as error:
            raise QueueUnavailable(str(error)) from error
