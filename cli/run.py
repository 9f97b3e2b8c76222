"""`sixtakes run`: the bot by long polling, with its games in SQLite."""

import asyncio
import signal
import socket
from contextlib import closing, nullcontext, suppress
from typing import Annotated

import typer

from cli.environment import database_path, load_environment, plain_errors
from infra.settings import Settings, load_settings
from infra.variables import SettingError


def run(
    force: Annotated[
        bool, typer.Option("--force", help="Take the bot over from a webhook elsewhere.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Also serve /healthz and the live table here."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address on which --port listens.")] = "127.0.0.1",
) -> None:
    """Run the bot from this machine. It needs only TELEGRAM_BOT_TOKEN."""
    with plain_errors(), suppress(KeyboardInterrupt, asyncio.CancelledError):
        load_environment()
        asyncio.run(_serve(host, port, force=force))


async def _serve(host: str, port: int | None, *, force: bool) -> None:
    from cli.backups import back_up_before_upgrade, keep_backups
    from cli.health import Health, sole_use
    from cli.live_server import LocalSockets, live_app, serve_app
    from cli.lost_database import check_not_lost, stop_if_lost
    from handlers.bot import build_bot
    from handlers.chat.menus import finish_menus
    from handlers.delivery.alerts import keep_telling
    from handlers.operating.closure import closure_of, why_closed
    from handlers.operating.rescue import rescue_all
    from handlers.polling import Pulse, serve
    from handlers.stored.retry import identify
    from infra.clock import Clock
    from infra.inbox import Inbox
    from infra.logs import configure_logs
    from infra.registration import admin_client, check_webhook, claim_for_polling
    from infra.sqlite import SqliteQueue, SqliteStore

    # A service manager stops a program with SIGTERM, which should be as clean as Ctrl-C.
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    configure_logs(json=False)
    settings, path = load_settings(), database_path()
    if settings.page_url and port is None:
        raise SettingError(
            "SIXTAKES_PUBLIC_URL is set, but nothing would answer there. "
            "Add --port with the port that it leads to, or set SIXTAKES_LIVE_TABLE=off."
        )
    check_not_lost(path)
    # Checked before the database is made, since the doctor takes one as a sign of polling.
    async with admin_client(settings) as client:
        await check_webhook(client, None, force=force)
    with (
        _listen(host, port) if port else nullcontext() as listener,
        closing(SqliteStore(path, clock := Clock())) as store,
        sole_use(path),
    ):
        if why := why_closed(await closure_of(store)):
            raise SettingError(why)
        await back_up_before_upgrade(path, store)
        await rescue_all(store)
        async with admin_client(settings) as client:
            await claim_for_polling(client, force=force)
        wakeups, sockets = SqliteQueue(store), LocalSockets()
        bot = build_bot(settings, store, wakeups, clock=clock, sockets=sockets)
        async with bot.telegram.client as client, asyncio.TaskGroup() as tasks:
            await identify(bot)
            tasks.create_task(finish_menus(client, settings))
            tasks.create_task(store.keep_tidy())
            health = Health(Pulse(), wakeups)
            tasks.create_task(health.keep_beating(path))
            tasks.create_task(keep_backups(path, store))
            tasks.create_task(stop_if_lost(path, store, bot))
            tasks.create_task(keep_telling(bot))
            if listener:
                tasks.create_task(serve_app(live_app(bot, sockets, health.verdict), listener))
                print(f"Listening on {host}, port {port}. {_live_table_line(settings)}")
            print(f"Playing at {client.link}, with games in {path}. Ctrl-C stops.", flush=True)
            await serve(bot, Inbox(store), wakeups, health.pulse)


def _listen(host: str, port: int) -> socket.socket:
    from cli.live_server import listen

    try:
        return listen(host, port)
    except OSError as error:
        why = str(error.strerror).partition(" (while")[0]  # The rest repeats the address.
        raise SettingError(
            f"Cannot listen on {host}, port {port}: {why}. Check --host and --port."
        ) from None


def _live_table_line(settings: Settings) -> str:
    if settings.page_url:
        return f"The live table is at {settings.page_url}"
    return "There is no live table, since SIXTAKES_PUBLIC_URL is unset or it is turned off."
