"""The stand-in over HTTP, at /bot<token>/<method>."""

import asyncio
import contextlib
import socket
import threading
import time
from collections.abc import Iterator
from email.utils import formatdate

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from playground.telegram.service import Telegram
from playground.telegram.wire import Json, Refusal, Upload, bad_request

LONGEST_POLL = 50
_GLANCE = 0.01


class BotApi:
    def __init__(self, telegram: Telegram) -> None:
        self._telegram = telegram
        self._poller: Request | None = None
        self.route = Route("/bot{token}/{method}", self._answer, methods=["GET", "POST"])
        self.closing = False
        """Set to end the long polls, which would otherwise hold up a shutdown."""

    async def _answer(self, request: Request) -> Response:
        token, method = request.path_params["token"], request.path_params["method"]
        try:
            given = await _read(request)
            status, body = await self._telegram.call_holding(method, given, token=token)
            if method.lower() == "getupdates" and status == 200:
                self._poller = request
                if not body["result"] and await self._wait_for_updates(request):
                    status, body = self._telegram.resume_poll(given, token=token)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        except ClientDisconnect:
            return Response(status_code=400)
        date = formatdate(self._telegram.clock(), usegmt=True)
        return JSONResponse(body, status, {"date": date})

    async def _wait_for_updates(self, request: Request) -> bool:
        """Polls the queue instead of awaiting an event, because any thread may fill it."""
        account = self._telegram.account
        deadline = time.monotonic() + min(account.last_poll.timeout, LONGEST_POLL)
        while time.monotonic() < deadline and not self.closing:
            if self._poller is not request:
                raise Refusal(
                    409,
                    "Conflict: terminated by other getUpdates request; "
                    "make sure that only one bot instance is running",
                )
            if account.pending or account.webhook_url:
                return True
            await asyncio.sleep(_GLANCE)
        return False


async def _read(request: Request) -> Json:
    given: Json = dict(request.query_params)
    if request.headers.get("content-type", "").startswith("application/json"):
        try:
            return given | await request.json()  # type: ignore[no-any-return]
        except (ValueError, TypeError):
            raise bad_request("can't parse JSON object") from None
    async with request.form() as form:
        for name, value in form.items():
            if isinstance(value, UploadFile):
                content = await value.read()
                given[name] = Upload(value.filename or name, content, value.content_type or "")
            else:
                given[name] = value
    return given


def listen(port: int = 0) -> socket.socket:
    """A listening socket on 127.0.0.1. Port 0 is any free one."""
    listener = socket.create_server(("127.0.0.1", port))
    # Connections inherit this. Without it, each response waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def serving_app(app: ASGIApp, *, keep_alive: int) -> Iterator[str]:
    """Serve from a thread on a free loopback port, and give the address."""
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        date_header=False,
        timeout_keep_alive=keep_alive,
    )
    server = uvicorn.Server(config)
    with listen() as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextlib.contextmanager
def serving(telegram: Telegram) -> Iterator[str]:
    """Serve from a thread, and give the address for TELEGRAM_API_URL.

    On the way out, raises the first objection that the judge made.
    """
    api = BotApi(telegram)
    with serving_app(Starlette(routes=[api.route]), keep_alive=120) as address:
        try:
            yield address
        finally:
            api.closing = True  # Or the server would wait for a long poll to end.
    if telegram.objections:
        raise telegram.objections[0]
