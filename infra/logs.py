"""Logs and metrics. No line, at any level, holds the token, a hand or a pick.

The bot's own lines keep that promise by what they say. The libraries cannot: they log whole
requests and responses, so they are switched off. Their exceptions still reach the bot's log, and
some of those quote the token, so every record is redacted as it is made, whoever handles it.

Powertools for AWS Lambda would do the formatting, but adds about 7% to a cold start's imports.
"""

import hmac
import logging
import os
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from json import dumps
from typing import Any

from infra.alerts import WATCH

NAMESPACE = "SixTakes"
QUIET_SECONDS = 60

_LIBRARIES = ("boto3", "botocore", "httpcore", "httpx", "PIL", "pynamodb", "telegram", "urllib3")
# A real token has 35 characters after the colon. The capital tells it from the end of an ARN.
_TOKEN = re.compile(r"(?<=\d)(?::|%3[Aa])(?=[\w-]{0,40}[A-Z])[\w-]{30,}", re.ASCII)

_table: ContextVar[str | None] = ContextVar("table", default=None)
_concealed: set[str] = set()
_secret = b""
_make_record = logging.getLogRecordFactory()


def configure_logs(json: bool) -> None:
    """Log as JSON lines on standard output, or as text on standard error. Safe to repeat."""
    logging.setLogRecordFactory(_redacted_record)
    for name in _LIBRARIES:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    root = logging.getLogger()
    for handler in root.handlers[:]:
        # Lambda's runtime installs a handler that would print every line a second time.
        if isinstance(handler, _Lines) or type(handler).__name__.startswith("LambdaLogger"):
            root.removeHandler(handler)
    root.addHandler(_JsonLines() if json else _QuietLines())
    root.addHandler(WATCH)
    root.setLevel(min(root.level, logging.INFO))


@contextmanager
def about_table(key: str) -> Iterator[None]:
    """Name the table in every line logged inside the block, and by tasks started there."""
    if key[:1].isdecimal():  # A solo table's key begins with its person's id.
        key = "s" + hmac.digest(_secret, key.encode(), "sha256")[:5].hex()
    previous = _table.set(key)
    try:
        yield
    finally:
        _table.reset(previous)


def count(metric: str) -> None:
    """Add one to a CloudWatch metric by printing it in the embedded format. Needs JSON logs."""
    if not any(isinstance(handler, _JsonLines) for handler in logging.getLogger().handlers):
        return
    directive = {
        "Namespace": NAMESPACE,
        "Dimensions": [["Stack"]],
        "Metrics": [{"Name": metric, "Unit": "Count"}],
    }
    _print_json(
        {
            "_aws": {"Timestamp": int(time.time() * 1000), "CloudWatchMetrics": [directive]},
            # The DynamoDB table is named after its stack.
            "Stack": os.environ.get("SIXTAKES_TABLE", "local"),
            metric: 1,
        }
    )


def conceal(token: str) -> None:
    """Redact this token, even if it is not shaped like one of Telegram's, and hash ids with it."""
    global _secret
    _secret = token.encode()
    _concealed.add(token)


def redact(text: str) -> str:
    for token in tuple(_concealed):
        text = text.replace(token, "[token]")
    return _TOKEN.sub(":[token]", text)


def _redacted_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
    record = _make_record(*args, **kwargs)
    try:
        message = record.getMessage()
    except (TypeError, ValueError):
        # A slip in a log call must not fail a move.
        message = f"{record.msg} {record.args}"
    if (redacted := redact(message)) != message:
        record.msg, record.args = redacted, None
    if record.exc_info and record.exc_info[1]:
        # Formatters print this text in place of formatting the exception themselves.
        record.exc_text = redact("".join(traceback.format_exception(record.exc_info[1]))).rstrip()
    return record


def _print_json(fields: dict[str, Any]) -> None:
    if table := _table.get():
        fields["table"] = table
    sys.stdout.write(dumps(fields) + "\n")
    # Lambda freezes the process as soon as the handler returns.
    sys.stdout.flush()


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            self.write(record)
        except Exception:
            self.handleError(record)

    def write(self, record: logging.LogRecord) -> None:
        table = f"[{key}] " if (key := _table.get()) else ""
        # Escaped, so that text from a user can neither forge a line nor drive the terminal.
        message = "".join(c if c.isprintable() else repr(c)[1:-1] for c in record.getMessage())
        clock = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.created))
        trace = f"\n{record.exc_text}" if record.exc_text else ""
        sys.stderr.write(f"{clock} {record.levelname} {table}{message}{trace}\n")


class _QuietLines(_Lines):
    """For a person to read: each trouble is told once a minute, however often it strikes."""

    def __init__(self) -> None:
        super().__init__()
        self._told: dict[tuple[str, int, str], tuple[float, int]] = {}

    def write(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.WARNING:
            return super().write(record)
        now, kind = time.monotonic(), (record.pathname, record.lineno, record.getMessage())
        told_at, unsaid = self._told.get(kind, (now - QUIET_SECONDS, 0))
        if now < told_at + QUIET_SECONDS:
            self._told[kind] = told_at, unsaid + 1
            return None
        self._told = {
            k: told for k, told in self._told.items() if now < told[0] + 2 * QUIET_SECONDS
        }
        self._told[kind] = now, 0
        super().write(record)
        if unsaid:
            sys.stderr.write(f"(and {unsaid} more of the same since it was last logged)\n")
        return None


class _JsonLines(_Lines):
    def write(self, record: logging.LogRecord) -> None:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_text:
            fields["exception"] = record.exc_text
        _print_json(fields)
        if record.levelno >= logging.ERROR:
            count("Errors")
