"""`sixtakes doctor`: check a set-up, and say what to fix."""

import platform
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from cli.environment import release

if TYPE_CHECKING:
    from cli.finding import Finding


def doctor(
    stage: Annotated[
        str | None,
        typer.Option(help="Check this stage on AWS, such as prod, with the token stored there."),
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Also try every kind of call, in the operator's chat.")
    ] = False,
) -> None:
    """Check the token, the webhook and the storage. Exits 1 if anything is wrong."""
    from cli.checks import examine
    from cli.finding import guarded
    from cli.trial import try_live
    from infra.logs import redact

    print(f"{release()}\n")
    findings = []
    for finding in chain(examine(stage), guarded(try_live(stage)) if live else ()):
        findings.append(finding)
        print(redact(f"{_mark(finding)}{finding.text}"), flush=True)
        if finding.fix:
            print(redact(f"{'':<6}Fix: {finding.fix}"), flush=True)
    faults = sum(finding.is_fault for finding in findings)
    print(f"\n{faults} to fix." if faults else "\nNothing to fix.")
    if live:
        print(redact(_report(findings, is_stage=bool(stage))))
    raise typer.Exit(1 if faults else 0)


def _mark(finding: "Finding") -> str:
    return f"{'FAULT' if finding.is_fault else 'ok':<6}"


def _report(findings: "list[Finding]", *, is_stage: bool) -> str:
    others = [finding for finding in findings if not finding.for_the_report]
    return "\n".join(
        (
            "\nFor a bug report, paste what follows. It holds no token, name, id or address.\n",
            f"{release()}, Python {platform.python_version()}, {platform.system()}, "
            + ("a stage on AWS" if is_stage else "no stage"),
            f"Other checks: {len(others)}. Faults among them: {sum(f.is_fault for f in others)}.",
            *(finding.for_the_report for finding in findings if finding.for_the_report),
        )
    )
