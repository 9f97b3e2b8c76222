"""Gathers the subcommands."""

import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from cli import admin
from cli.advise import advise
from cli.arena import arena
from cli.doctor import doctor
from cli.environment import release
from cli.export_import import export, import_
from cli.play import play
from cli.replay import replay
from cli.run import run
from cli.setup import setup

app = typer.Typer(
    help="6 Takes: a Telegram bot for the card game 6 nimmt!",
    no_args_is_help=True,
    add_completion=False,
    # Rich's tracebacks print local variables, and the token is one.
    pretty_exceptions_enable=False,
)
for command in (play, run, setup, doctor, replay, advise, arena):
    app.command()(command)
app.command()(export)
app.command("import")(import_)
app.add_typer(admin.app, name="admin")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(release())
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Print the release.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    # The hard player's matrices are small, and on a busy machine threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, TextIOWrapper
        ):  # A path or a name may not fit the console's encoding.
            stream.reconfigure(errors="backslashreplace")
    app()
