"""The operator's machine: the `.env` file, the data folder, and mistakes put into plain words."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from infra.logs import redact
from infra.variables import SettingError, setting

if TYPE_CHECKING:
    from dotenv.parser import Binding

# What word processors and chat apps make of quotes, and what people type in their place.
_FALSE_QUOTES = tuple("“”„‘’‚«»‹›`´")
_OUR_SETTINGS = [
    f"SIXTAKES_{name}"
    for name in (
        "ALARM_EMAIL",
        "ALLOWED_CHATS",
        "DB",
        "LIVE_RATE",
        "LIVE_TABLE",
        "MAX_CONNECTIONS",
        "OPERATOR",
        "PUBLIC_TABLES",
        "PUBLIC_URL",
        "QUEUE_URL",
        "SOCKET_URL",
        "TABLE",
        "TOKEN_PARAMETER",
        "WAKEUP_CONCURRENCY",
    )
]


def load_environment(path: Path = Path(".env")) -> dict[str, str]:
    """Add the file's settings to the environment, and return them. One already set there wins."""
    added = {}
    for name, value in read_env_file(path).items():
        if name.upper().startswith("SIXTAKES_") and name not in _OUR_SETTINGS:
            # Ignored, a slip in SIXTAKES_ALLOWED_CHATS would leave a private bot open to all.
            (nearest,) = get_close_matches(name.upper(), _OUR_SETTINGS, n=1, cutoff=0)
            raise SettingError(f"{name} in {path} is not a setting. Did you mean {nearest}?")
        if not setting(name):
            added[name] = value
        elif setting(name) != value:
            print(f"Note: {name} in the environment overrides the one in {path}.", file=sys.stderr)
    for name, value in added.items():
        try:
            os.environ[name] = value
        except UnicodeEncodeError:
            raise SettingError(
                f"{name} in {path} has letters that this locale lacks. Set LANG=C.UTF-8."
            ) from None
    _check_proxies()
    return added


def read_env_file(path: Path) -> dict[str, str]:
    # `dotenv_values` runs this parser too, but skips a line that it cannot read.
    from dotenv.parser import parse_stream

    if not path.is_file():
        if (misnamed := path.with_name(path.name + ".txt")).is_file():
            raise SettingError(f"The settings were saved as {misnamed}. Rename it to {path.name}.")
        return {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            bindings = list(parse_stream(file))
    except OSError as error:
        raise SettingError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingError(
            f"{path} is not UTF-8 text. Open it in an editor, and save it with the encoding UTF-8."
        ) from None
    for binding in bindings:
        if mistake := _mistake_in(binding):
            # A binding begins with the blank lines above it.
            text, first = binding.original
            number = first + text.removesuffix(text.lstrip()).count("\n")
            raise SettingError(f"Line {number} of {path} {mistake}")
    return {name: value for name, value, *_ in bindings if name and value}


def _mistake_in(binding: "Binding") -> str | None:
    """What is wrong and the fix. It never quotes the line, which may hold the token."""
    name, value, text = binding.key or "", binding.value or "", binding.original.string
    if "\0" in text:
        return "is not UTF-8 text, as when PowerShell's >> adds it. Type it again in an editor."
    if value and not re.search(rf"""=\s*(["']?){re.escape(value)}\1""", text):
        return "has a backslash in quotes, where it starts an escape. Take the quotes off."
    if "\n" in value:
        return "opens a quote that it does not close. Close it, or take it off."
    if unseen := next((c for c in name + value if not c.isprintable()), None):
        called = f"U+{ord(unseen):04X} {unicodedata.name(unseen, '')}".strip()
        return f"holds an invisible character ({called}). Delete the line, and type it again."
    is_named = name.isascii() and name.isidentifier()
    if binding.error or (name and (binding.value is None or not is_named)):
        return (
            "is not a setting. Write it as NAME=value, with no quotes and nothing before it, "
            "or start it with # to make it a comment."
        )
    if value.startswith(_FALSE_QUOTES) or value.endswith(_FALSE_QUOTES):
        return "has a typographic quote, which would be part of the value. Take the quotes off."
    if name == "SIXTAKES_DB" and value and re.search(rf"=\s*{re.escape(value)}\s+#\S", text):
        return (
            "has a # that would cut the path short. Put the path in single quotes, "
            "or a space after the # if it starts a comment."
        )
    return None


def release() -> str:
    from importlib.metadata import version

    return f"sixtakes {version('sixtakes')}"


def _check_proxies() -> None:
    """httpx would end in a traceback on one that it cannot use."""
    for name, value in os.environ.items():
        scheme, found, _ = value.partition("://")
        is_proxy = name.lower() in ("all_proxy", "http_proxy", "https_proxy")
        if is_proxy and found and scheme.lower() not in ("http", "https", "socks5", "socks5h"):
            raise SettingError(
                f"{name} is a {scheme[:20]} proxy. Use one that starts with socks5:// or http://."
            )


def check_proxy_for_aws() -> None:
    """botocore knows no SOCKS. It fails on one in HTTPS_PROXY, and goes round one in ALL_PROXY."""
    from urllib.request import getproxies

    socks = {kind for kind, url in getproxies().items() if url.lower().startswith("socks")}
    if "https" in socks:
        raise SettingError(
            "HTTPS_PROXY is a SOCKS proxy, which calls to AWS cannot use. "
            "Give it an http:// proxy, or move it to ALL_PROXY, which only Telegram's calls use."
        )
    if "all" in socks and "https" not in getproxies():
        print(
            "Note: calls to AWS cannot use the SOCKS proxy in ALL_PROXY, and go directly. "
            "For them, set HTTPS_PROXY to an http:// proxy.",
            file=sys.stderr,
        )


def database_path() -> Path:
    from platformdirs import user_data_path

    if not (written := setting("SIXTAKES_DB")):
        return user_data_path("sixtakes", appauthor=False) / "games.sqlite3"
    path = _expanded(written)
    if "$" in written and Path(written).is_file() and not path.exists():
        # Otherwise the bot would start afresh, and its games would seem lost.
        raise SettingError(
            f"SIXTAKES_DB means {path}, but an earlier release kept the games in "
            f"{Path(written).absolute()}. Stop the bot, and move that file and its -wal file there."
        )
    return path


def _expanded(path: str) -> Path:
    if in_cmd := re.search(r"%([A-Za-z_]\w+)%", path):
        raise SettingError(f"SIXTAKES_DB holds {in_cmd[0]}. Write it as ${{{in_cmd[1]}}}.")
    # An empty one would put the file at the root, and one with a $ in a folder of that name.
    usable = {name: value for name, value in os.environ.items() if value and "$" not in value}
    try:
        return Path(Template(path).substitute(usable)).expanduser()
    except KeyError as unset:
        problem = f"uses ${unset.args[0]}, which is unset, is empty or holds another variable"
    except ValueError:
        problem = "has a $ with no variable's name after it"
    except RuntimeError:
        problem = "starts with a ~ that names no home folder"
    raise SettingError(f"SIXTAKES_DB {problem}. Write the path in full, with $$ for a dollar sign.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the program with a remedy and status 1 on a mistake that an operator can put right."""
    try:
        yield
    except Exception as error:
        if (remedy := explain(error)) is None:
            raise
        print(remedy, file=sys.stderr)
        raise SystemExit(1) from None


def explain(error: BaseException) -> str | None:
    """What went wrong and what to do, or None if the fault is the program's."""
    from cli.remedies import remedy_for

    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    remedy = remedy_for(error)
    return remedy and redact(remedy)
