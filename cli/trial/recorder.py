"""The bot's own connection to Telegram, which also notes how each call went.

The bot rides out failures, as by sending text alone when a picture is refused. A trial must not.
"""

import json
from typing import Any, NamedTuple

from telegram.error import TelegramError
from telegram.request import RequestData

from infra.connection import Connection
from infra.registration import OPERATORS_TIMEOUT


class Call(NamedTuple):
    method: str
    status: int
    """0 if no answer came."""
    body: dict[str, Any]
    has_upload: bool

    @property
    def result(self) -> Any:
        return self.body.get("result")


class Recorder(Connection):
    def __init__(self) -> None:
        super().__init__(OPERATORS_TIMEOUT)
        self.calls: list[Call] = []
        self.sent: list[int] = []
        """The ids of all the messages that it has sent."""

    async def do_request(  # type: ignore[override]
        self, url: str, method: str, request_data: RequestData | None = None, **timeouts: Any
    ) -> tuple[int, bytes]:
        name, has_upload = (
            url.rpartition("/")[2],
            bool(request_data and request_data.contains_files),
        )
        try:
            status, content = await super().do_request(url, method, request_data, **timeouts)
            call = Call(name, status, json.loads(content), has_upload)
        except (TelegramError, ValueError) as error:
            self.calls.append(
                Call(name, 0, {"description": f"no proper answer ({error})"}, has_upload)
            )
            raise TelegramError(str(error)) from None
        self.calls.append(call)
        if name.startswith("send") and status == 200:
            self.sent.append(call.result["message_id"])
        return status, content
