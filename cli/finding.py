"""What the doctor finds, and how an operator's mistake becomes a finding."""

from collections.abc import Iterator
from typing import NamedTuple

from cli.environment import explain


class Finding(NamedTuple):
    text: str
    is_fault: bool = False
    fix: str = ""
    for_the_report: str = ""
    """The same with no name, id, address or path. Only a live check has it."""


def fault(text: str, fix: str = "") -> Finding:
    return Finding(text, True, fix)


def guarded(check: Iterator[Finding]) -> Iterator[Finding]:
    """An operator's mistake ends this check, and leaves the others to run."""
    try:
        yield from check
    except Exception as error:
        if (remedy := explain(error)) is None:
            raise
        yield fault(remedy)
