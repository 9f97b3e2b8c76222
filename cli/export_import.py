"""`sixtakes export` and `sixtakes import`: a backup, or a move between SQLite and DynamoDB."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.environment import explain
from cli.jsonlines import UnreadableInput
from cli.target import Access, Stage, Target, target_of
from infra.variables import SettingError


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)], stage: Stage = None
) -> None:
    """Write everything that is stored to a file, live games included."""
    from cli.export_file import export_store
    from handlers.operating.closure import closure_of, why_closed

    with target_of(stage, Access.READ) as target:
        if _is_a_database(file):
            raise SettingError(f"{file} is a database. Name a new file, such as games.jsonl.")
        if (closure := asyncio.run(closure_of(target.store))).importing is not None:
            raise SettingError(why_closed(closure))
        unhandled = _finish_updates(target)
        output = asyncio.run(export_store(target.store, file))
    print(
        f"Exported {output.items:,} items from {target.name} to {file}. "
        "It holds hands: keep it private."
    )
    for fault in (left_out := [*output.damaged, *unhandled]):
        print(f"Left out: {fault}", file=sys.stderr)
    if left_out:
        raise typer.Exit(1)


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    stage: Stage = None,
    force: Annotated[
        bool, typer.Option("--force", help="Make the store what the file is, whatever is newer.")
    ] = False,
) -> None:
    """Read an export into the store. It can be run again after an interruption."""
    from cli.export_file import items_of, shown
    from handlers.operating.archive import BadArchive
    from handlers.operating.restore import Diverged, OtherImport, Restored, contents_of, restore
    from handlers.stored.controls import CONTROLS, EVERYWHERE

    try:
        if file.exists() and not file.is_file():
            raise UnreadableInput("it is read more than once, so it must be a plain file")
        contents = contents_of(shown(items_of(file, opening=True), "Checked"))
    except (BadArchive, UnreadableInput) as fault:
        print(f"{file}: {fault}. Nothing was imported.", file=sys.stderr)
        raise typer.Exit(1) from None
    with target_of(stage, Access.CREATE) as target:
        work = restore(
            target.bot(sends=False),
            target.store,
            lambda: shown(items_of(file), "Read"),
            contents,
            force=force,
            is_in_use=target.is_in_use,
        )
        try:
            done = asyncio.run(work)
        except Diverged:
            raise SettingError(
                f"{target.name} differs from {file}, and lacks some of what it has. The two cannot "
                "be merged, so nothing was imported. --force makes the store what the file is."
            ) from None
        except OtherImport:
            raise SettingError(
                "An import of another file has not finished. Run that one again, or add --force."
            ) from None
        controls = asyncio.run(CONTROLS.peek(target.store, EVERYWHERE)).value
    print(f"Imported {done[Restored.WRITTEN]:,} items into {target.name}.")
    notes = {
        Restored.ALREADY_THERE: "Already there",
        Restored.EXPIRED: "Expired since the export",
        Restored.SCRUBBED: "Changed, to leave out someone who has been erased",
        Restored.NEWER_KEPT: "Left as they are, being newer in the store"
        + ("" if force else " (--force overwrites them)"),
        Restored.MAY_BE_COUNTED: "Games left out, since the store may have counted them already",
        Restored.OTHER_KEPT: "In the store but not in the file, and kept",
        Restored.OTHER_REMOVED: "In the store but not in the file, and removed",
    }
    for outcome, note in notes.items():
        if done[outcome]:
            print(f"{note}: {done[outcome]:,}.")
    print(
        f"Maintenance is {'on' if controls.maintenance else 'off'}. "
        f"Blocked: {len(controls.blocked):,}."
    )


def _finish_updates(target: Target) -> list[str]:
    """Telegram no longer has what a stopped `sixtakes run` had taken, so it is handled now.

    Returns what to say if that fails.
    """
    from handlers.polling import finish_inbox
    from infra.inbox import Inbox
    from infra.sqlite import SqliteStore

    if target.is_in_use or not isinstance(target.store, SqliteStore):
        return []
    inbox, why = Inbox(target.store), "Run `sixtakes run` until they are done, and export again."
    try:
        if inbox.unfinished():
            target.run(lambda bot: finish_inbox(bot, inbox))
    except Exception as error:
        if (remedy := explain(error)) is None:
            raise
        why = remedy
    left = len(inbox.unfinished())
    return [f"{left:,} updates that the bot has taken and not yet handled. {why}"] if left else []


def _is_a_database(file: Path) -> bool:
    if not os.access(file, os.R_OK):
        return False
    with file.open("rb") as start:
        return start.read(6) == b"SQLite"
