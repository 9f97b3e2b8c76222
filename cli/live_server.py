"""The live table's page and its sockets, served by the bot's own process."""

import asyncio
import secrets
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from cli.health import WELL, Verdict
from handlers.bot import Bot
from handlers.live.document import page_response
from handlers.live.protocol import LARGEST_MESSAGE
from handlers.live.requests import handle_closing, handle_message
from handlers.stored.gate import KEY
from infra.sockets import SocketGone
from infra.store import StoreUnavailable

MOST_SOCKETS = 5000
# Until its first message, a socket is anybody's.
TIME_FOR_HELLO = 10
# A page that is open says something twice a minute.
LONGEST_SILENCE = 120
# A page that has not read this many frames has hung.
MOST_UNSENT = 32
# And its connection is reset once it has taken nothing for this long.
LONGEST_STALL = 60


class LocalSockets:
    """Sending only queues, so that no page can hold up a table."""

    def __init__(self) -> None:
        self._unsent: dict[str, asyncio.Queue[str | None]] = {}
        self._connected = 0

    def __len__(self) -> int:
        """Those that are closing count too, since one that has hung is slow to go."""
        return self._connected

    async def send(self, name: str, text: str) -> None:
        if name in self._unsent and self._unsent[name].qsize() >= MOST_UNSENT:
            await self.close(name)
        if name not in self._unsent:
            raise SocketGone
        self._unsent[name].put_nowait(text)

    async def close(self, name: str) -> None:
        if unsent := self._unsent.pop(name, None):
            unsent.put_nowait(None)

    @contextmanager
    def opened(self) -> Iterator[tuple[str, asyncio.Queue[str | None]]]:
        """A new socket's name, and its frames. None ends them."""
        name = secrets.token_urlsafe(9)
        self._unsent[name] = asyncio.Queue()
        self._connected += 1
        try:
            yield name, self._unsent[name]
        finally:
            self._connected -= 1
            self._unsent.pop(name, None)

    def is_open(self, name: str) -> bool:
        return name in self._unsent


def listen(host: str, port: int) -> socket.socket:
    """Each connection inherits its options."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # Or a frame that follows another would wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Closing waits for what is unsent, and so for ever if the other end never reads.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * LONGEST_STALL)
    return listener


def room_for_sockets() -> int:
    """Raises the limit on open files, often 1,024, and leaves half for the bot's own work."""
    if sys.platform == "win32":
        return MOST_SOCKETS
    import resource

    wanted = 2 * MOST_SOCKETS
    soft, hard = (
        wanted if limit == resource.RLIM_INFINITY else min(limit, wanted)
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < hard:
        with suppress(ValueError, OSError):
            ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, ceiling))
            soft = hard
    return soft // 2


def live_app(
    bot: Bot, sockets: LocalSockets, verdict: Callable[[], Verdict] = Verdict
) -> Starlette:
    most_sockets = room_for_sockets()

    async def health(_: Request) -> Response:
        try:
            await bot.store.read(KEY)
        except StoreUnavailable:
            return PlainTextResponse("The database cannot be read.\n", 503)
        said = verdict().text
        return PlainTextResponse(f"{said}\n", 200 if said == WELL else 503)

    async def page(request: Request) -> Response:
        status, headers, body = page_response(request.headers, "")
        return Response(body, status, headers)

    async def connect(websocket: WebSocket) -> None:
        if len(sockets) >= most_sockets:
            await websocket.close()
            return
        with sockets.opened() as (name, unsent):
            await websocket.accept()
            writing = asyncio.create_task(_write(websocket, unsent))
            last = await _read(bot, sockets, websocket, name)
            if sockets.is_open(name):  # The bot did not close it, so its table has yet to know.
                await sockets.close(name)
                await handle_closing(bot, name, last)
            with suppress(TimeoutError):
                await asyncio.wait_for(writing, 1)

    routes: list[BaseRoute] = [Route("/healthz", health)]
    if bot.settings.page_url:
        routes += [Route("/", page), WebSocketRoute("/socket", connect)]
    return Starlette(routes=routes)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is left to the bot."""
        yield


async def serve_app(app: Starlette, listener: socket.socket) -> None:
    """Runs until cancelled."""
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="error",
        access_log=False,  # An address names a table.
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=LARGEST_MESSAGE,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    running = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(running)
    finally:
        server.should_exit = True
        await running


async def _read(bot: Bot, sockets: LocalSockets, websocket: WebSocket, name: str) -> str:
    """Until the socket ends or falls silent. Returns its last message."""
    patience, text = TIME_FOR_HELLO, ""
    while sockets.is_open(name):
        try:
            event = await asyncio.wait_for(websocket.receive(), patience)
        except TimeoutError:
            break
        if event["type"] != "websocket.receive":
            break
        patience, text = LONGEST_SILENCE, event.get("text") or ""
        await handle_message(bot, name, text)
    return text


async def _write(websocket: WebSocket, unsent: asyncio.Queue[str | None]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette's two words for "it has closed".
        while (text := await unsent.get()) is not None:
            await websocket.send_text(text)
        await websocket.close()
