"""The HTTP client under every call to the Bot API."""

import asyncio
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from telegram.error import TimedOut
from telegram.request import BaseRequest, HTTPXRequest, RequestData

# Telegram holds a call for up to 8 seconds of flood control and then makes it. To give up sooner
# and try again would send the message twice.
CALL_TIMEOUT = 11
TIME_TO_CONNECT = 5
# httpx would drop a connection after 5 idle seconds, and most taps would pay for a new one.
_POOL = httpx.Limits(max_connections=256, keepalive_expiry=50)


class DatedRequest(BaseRequest):
    date: int | None = None
    """That of the latest response, by Telegram's clock. A self-hosted server may give none."""


class Connection(HTTPXRequest, DatedRequest):
    def __init__(self, timeout: float = CALL_TIMEOUT) -> None:
        self._timeout = timeout
        super().__init__(
            connect_timeout=TIME_TO_CONNECT,
            read_timeout=timeout,
            media_write_timeout=timeout,
            pool_timeout=timeout,
            httpx_kwargs={"limits": _POOL, "event_hooks": {"response": [self._note_date]}},
        )

    async def do_request(  # type: ignore[override]
        self, url: str, method: str, request_data: RequestData | None = None, **timeouts: Any
    ) -> tuple[int, bytes]:
        """With a limit on the whole call, since httpx puts none on a SOCKS proxy's handshake."""
        asked = timeouts.get("read_timeout")
        patience = asked if isinstance(asked, int | float) else self._timeout
        try:
            async with asyncio.timeout(TIME_TO_CONNECT + patience):
                return await super().do_request(url, method, request_data, **timeouts)
        except TimeoutError:
            raise TimedOut("No answer from the Bot API, or from the proxy before it") from None

    async def _note_date(self, response: httpx.Response) -> None:
        with suppress(KeyError, ValueError):
            self.date = int(parsedate_to_datetime(response.headers["date"]).timestamp())
