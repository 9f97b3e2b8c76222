"""Gathering from the log what the operator should hear of: every error, and a few warnings."""

import logging
import traceback
from pathlib import Path
from typing import NamedTuple

URGENT = {"is_urgent": True}
"""A log call's `extra`, for what the operator hears of however many errors there have been."""
MOST_WAITING = 20


class Alert(NamedTuple):
    """It holds no argument of the log's line, and no exception's words: those may be a user's."""

    line: str
    cause: str
    is_urgent: bool


class Watch(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.waiting: dict[Alert, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        is_urgent = getattr(record, "is_urgent", False)
        if is_urgent or (record.levelno >= logging.ERROR and len(self.waiting) < MOST_WAITING):
            line = str(record.msg).replace("%s", "…") if record.args else str(record.msg)
            self.waiting[Alert(line, "" if is_urgent else _cause(record), is_urgent)] = None


def _cause(record: logging.LogRecord) -> str:
    """The exception's type, and where it was raised."""
    error = record.exc_info[1] if record.exc_info else None
    if error is None or not (frames := traceback.extract_tb(error.__traceback__)):
        return ""
    return f"{type(error).__name__} in {Path(frames[-1].filename).name}, line {frames[-1].lineno}"


WATCH = Watch()
