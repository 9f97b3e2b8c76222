"""`sixtakes play`: the real bot in a browser, with a stand-in where Telegram would be."""

import errno
import logging
import re
import socket
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from playground.languages import Language

USUAL_PORT = 6006


def play(
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            show_default=False,
            help=f"The port on 127.0.0.1. Without it: {USUAL_PORT}, or any free one.",
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the playground: the real bot in a browser, with no token or account."""
    import asyncio
    import contextlib
    import os
    import threading
    import webbrowser

    from infra.logs import configure_logs

    def announce(url: str) -> None:
        print(f"The playground is at {url}\nPress Ctrl-C to stop it.", flush=True)
        if not no_browser:
            # Some browsers' launchers do not return until the window is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    # A proxy from the environment cannot reach this machine's loopback.
    os.environ["no_proxy"] = ",".join(filter(None, ("127.0.0.1", os.environ.get("no_proxy"))))
    configure_logs(json=False)
    logging.getLogger("handlers.tables.log_lines").setLevel(logging.WARNING)  # The page shows that.
    with _listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve(listener, announce))


def _listen(port: int | None) -> socket.socket:
    from playground.telegram.http import listen

    try:
        return listen(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return listen()
        busy = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        print(f"Port {port} {busy}. Choose another with --port, or leave it out.", file=sys.stderr)
        raise SystemExit(1) from None


async def serve(listener: socket.socket, on_ready: Callable[[str], None], pace: float = 1) -> None:
    """Run until interrupted or cancelled. No setting is read, and no game outlives it."""
    import contextlib
    import secrets
    from functools import partial

    from cli.live_server import LocalSockets, live_app
    from handlers.bot import build_bot
    from handlers.chat.menus import publish_menus
    from handlers.languages import catalogue, languages
    from handlers.purposes import wake
    from handlers.webhook import respond
    from infra.settings import Settings
    from infra.sqlite import SqliteQueue, SqliteStore
    from playground.autoplay import Cues
    from playground.server import MINI_APP, serving
    from playground.telegram import Telegram
    from playground.visit import Visit

    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    token, page_url = f"600600600:{secrets.token_urlsafe()}", f"{url}{MINI_APP}/"
    settings, telegram = Settings(token, api_url=url, page_url=page_url), Telegram(token=token)
    telegram.account.main_app_url, telegram.account.is_on_test_server = page_url, True

    async def webhook(update: str) -> tuple[int, str]:
        headers = {"x-telegram-bot-api-secret-token": settings.webhook_secret}
        response = await respond(bot, {"headers": headers, "body": update})
        return response["statusCode"], response.get("body", "")

    def labels(english: str) -> set[str]:
        return {catalogue(language).gettext(english) for language in languages()}

    cues = Cues(labels("Join"), labels("Stop looking"))
    visit = Visit(telegram, webhook, cues, pace, _languages())
    with contextlib.closing(SqliteStore(":memory:")) as store:
        wakeups, sockets = SqliteQueue(store), LocalSockets()
        bot = build_bot(settings, store, wakeups, budgeted=False, sockets=sockets)
        async with serving(visit, listener, live_app(bot, sockets)), bot.telegram.client as client:
            await publish_menus(client, settings)
            on_ready(url)
            await wakeups.serve(partial(wake, bot))


def _languages() -> list[Language]:
    from handlers.languages import languages, texts
    from handlers.messages.speech.voice import Voice

    def words(code: str) -> list[str]:
        prose = re.sub(r"\{\w+}|/[a-z]+", " ", " ".join(texts(code)).lower())
        return sorted(set(re.findall(r"[^\W\d_]+", prose)))

    return [Language(code, Voice("", code).language_name, words(code)) for code in languages()]
