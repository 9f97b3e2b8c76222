"""`sixtakes admin`: looking after a bot while it runs."""

import asyncio
import json
import secrets
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from cli.target import Access, Stage, Target, target_of
from infra.variables import SettingError

if TYPE_CHECKING:
    from handlers.operating.survey import Survey

app = typer.Typer(help="Look after a running bot.", no_args_is_help=True)

# A group's id starts with a minus, and is no option.
_TAKES_AN_ID = {"ignore_unknown_options": True}
_ID = typer.Argument(metavar="ID", help="A person's, or a group's, which is negative.")


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


@app.command()
def stats(
    stage: Stage = None,
    days: Annotated[int, typer.Option(min=1, help="How many days with games to list.")] = 14,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """People, groups, live tables, games by day and venue, and the use of Telegram's allowance."""
    from infra.allowance import MOST_PER_SECOND

    found = _survey(stage)
    live = Counter(table.key.venue.name for table in found.tables)
    games = {day: found.games[day] for day in sorted(found.games)[-days:]}
    sends = round(found.sends_a_second, 1)
    if as_json:
        allowance = {
            "sends_a_second": sends,
            "most": MOST_PER_SECOND,
            "late_by": found.latest_question,
        }
        counts = {"people": found.people, "groups": found.groups, "live_tables": live}
        switches = {
            "maintenance": found.controls.maintenance,
            "blocked": len(found.controls.blocked),
        }
        print(json.dumps({**counts, "games": games, "allowance": allowance, **switches}))
        return
    by_venue = ", ".join(f"{venue} {count:,}" for venue, count in live.most_common())
    print(f"People: {found.people:,}\nGroups: {found.groups:,}")
    print(f"Live tables: {live.total():,}" + (f" ({by_venue})" if live else ""))
    print(
        f"Telegram's allowance: about {sends:g} of {MOST_PER_SECOND} messages a second "
        f"({sends / MOST_PER_SECOND:.0%}), estimated from the games in play. "
        f"The latest question took {found.latest_question} s to arrive."
    )
    print(f"Blocked: {len(found.controls.blocked):,}")
    print(f"Maintenance: {'on' if found.controls.maintenance else 'off'}\n")
    rows = (
        (day, venue, count["finished"], count["unfinished"])
        for day, venues in games.items()
        for venue, count in sorted(venues.items())
    )
    _print_table(("Day (UTC)", "Venue", "Finished", "Unfinished"), rows, "No game has ended yet.")


@app.command()
def tables(stage: Stage = None) -> None:
    """The live tables, with what each waits for and since when. The longest wait comes first."""
    rows = (
        (
            t.key,
            t.key.venue.name,
            t.people,
            t.waits_for,
            time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(t.since)),
            t.unsent,
            t.title,
        )
        for t in sorted(_survey(stage).tables, key=lambda table: table.since)
    )
    columns = "Table", "Venue", "People", "Waits for", "Since (UTC)", "Unsent", "Group"
    _print_table(columns, rows, "No table is live.")


@app.command(context_settings=_TAKES_AN_ID)
def stop(
    table: Annotated[str, typer.Argument(help="As `admin tables` names it.")], stage: Stage = None
) -> None:
    """End a table's lobby or game with no winner, and tell its players."""
    from handlers.operating.orders import stop_table
    from handlers.venues import TableKey

    try:
        key = TableKey.parse(table.strip())
    except ValueError:
        raise typer.BadParameter("`sixtakes admin tables` lists the tables' names") from None
    with target_of(stage) as target:
        if not target.run(lambda bot: stop_table(bot, key)):
            raise SettingError(f"Table {key} has no lobby or game.")
    print(f"Stopped table {key}.")


@app.command(context_settings=_TAKES_AN_ID)
def block(who: Annotated[int | None, _ID] = None, stage: Stage = None) -> None:
    """Keep a person or a group from playing, and end their games. With no ID, list the blocked."""
    from handlers.operating import orders

    with target_of(stage, Access.READ if who is None else Access.CHANGE) as target:
        if who is None:
            return _list_blocked(target)
        if not who:
            raise SettingError("No person or group has the id 0.")
        try:
            target.run(lambda bot: orders.block(bot, who))
        except orders.TooManyBlocked:
            raise SettingError("The list of those blocked is full. Unblock someone.") from None
    return print(f"Blocked {who}.")


def _list_blocked(target: Target) -> None:
    from handlers.operating.orders import who_is_blocked
    from handlers.stored.controls import CONTROLS, EVERYWHERE

    marks = set(asyncio.run(CONTROLS.peek(target.store, EVERYWHERE)).value.blocked)
    known = who_is_blocked(target.store.scan(), marks) if marks else []
    rows = ((each, "person" if each > 0 else "group") for each in known)
    _print_table(("Blocked", "Kind"), rows, "None can be named." if marks else "Nobody is blocked.")
    if unknown := len(marks) - len(known):
        print(f"Known only by a hash, since nothing else is stored about them: {unknown:,}.")


@app.command(context_settings=_TAKES_AN_ID)
def unblock(who: Annotated[int, _ID], stage: Stage = None) -> None:
    """Let a person or a group play again."""
    from handlers.operating import orders

    with target_of(stage) as target:
        was_blocked = asyncio.run(orders.unblock(target.bot(sends=False), who))
    print(f"Unblocked {who}." if was_blocked else f"{who} was not blocked.")


@app.command(context_settings=_TAKES_AN_ID)
def forget(
    person: Annotated[int, typer.Argument(metavar="ID", min=1)], stage: Stage = None
) -> None:
    """Erase a person, as their own /forget does. It cannot be undone."""
    from handlers.privacy.erase import erase
    from handlers.stored.once import RequestId

    with target_of(stage) as target:
        target.run(lambda bot: erase(bot, person, RequestId(secrets.randbits(48), at=bot.now())))
        # A running `sixtakes run` tends its own.
        if target.backups and (target.stack or not target.is_in_use):
            asyncio.run(target.backups.tend(target.store))
    print(f"Erased whatever was stored about {person}.")


@app.command()
def maintenance(
    switch: Annotated[
        Switch | None, typer.Argument(case_sensitive=False, help="Without it, says which it is.")
    ] = None,
    notice: Annotated[
        str, typer.Option(help="A line for open lobbies, and whoever is refused.")
    ] = "",
    stage: Stage = None,
) -> None:
    """Let no new game begin, while running ones finish."""
    from handlers.operating.orders import set_maintenance
    from handlers.stored.controls import CONTROLS, EVERYWHERE, LONGEST_NOTICE

    if len(notice := " ".join(notice.split())) > LONGEST_NOTICE or (
        notice and switch is not Switch.ON
    ):
        raise typer.BadParameter(
            f"--notice goes with on, and has at most {LONGEST_NOTICE} characters"
        )
    with target_of(stage, Access.CHANGE if switch else Access.READ) as target:
        bot = target.bot(sends=False)
        if switch:
            switching = set_maintenance(bot, target.store, on=switch is Switch.ON, notice=notice)
            print(f"Lobbies told: {asyncio.run(switching):,}.")
        now = asyncio.run(CONTROLS.get(bot, EVERYWHERE))
    said = f"Maintenance is on: no new game begins. {now.notice}".strip()
    print(said if now.maintenance else "Maintenance is off.")


@app.command()
def close(stage: Stage = None) -> None:
    """For a move: serve nobody and run no timer, while Telegram holds the updates."""
    from handlers.operating import closure

    with target_of(stage) as target:
        asyncio.run(closure.close(target.store, is_in_use=target.is_in_use))
    print(f"Closed {target.name}. An import opens it, and so does `sixtakes admin open`.")


@app.command("open")
def open_(stage: Stage = None) -> None:
    """Serve people again, after `admin close`."""
    from handlers.operating.closure import closure_of, reopen, why_closed

    with target_of(stage) as target:
        if (closure := asyncio.run(closure_of(target.store))).importing is not None:
            raise SettingError(why_closed(closure))
        asyncio.run(reopen(target.store, target.wakeups))
    print(f"Opened {target.name}.")


def _survey(stage: str | None) -> "Survey":
    from handlers.operating.closure import closure_of, why_closed
    from handlers.operating.survey import survey

    with target_of(stage, Access.READ) as target:
        found = survey(target.store.scan(), int(time.time()))
        if why := why_closed(asyncio.run(closure_of(target.store))):
            typer.echo(why, err=True)
    if found.newer_items:
        typer.echo(f"Left out: {found.newer_items:,} items that a later release wrote.", err=True)
    for fault in found.damaged:
        typer.echo(f"Left out: {fault}.", err=True)
    return found


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    """Plain text that is never cut to a width, so that a table's name can be copied."""
    cells = [list(columns), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    print("\n".join(lines) if cells[1:] else if_empty)
