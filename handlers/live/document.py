"""The page as one HTML document, with its styles, scripts and words inside.

On Lambda each file would be a call of its own, and a dozen at once would use up a new account's
concurrency. The scripts are modules that import each other by name, so joining them is enough.
"""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from engine.cards import HIGHEST_CARD, ducks_on
from handlers.languages import languages
from handlers.messages.page.words import page_words
from handlers.messages.speech.voice import Voice
from handlers.messages.talk import LONGEST_TALK

PAGE = Path(__file__).with_name("page")
STYLES = ("theme.css", "cards.css", "table.css", "sheets.css")

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes = b""


def page_response(request_headers: Mapping[str, str], socket_url: str) -> Response:
    """A browser asks again each time, so an old button never opens an old page."""
    headers, html, compressed = _document(socket_url)
    if request_headers.get("if-none-match") == headers["ETag"]:
        return Response(304, headers)
    if "gzip" in request_headers.get("accept-encoding", ""):
        return Response(200, headers | {"Content-Encoding": "gzip"}, compressed)
    return Response(200, headers, html)


@cache
def _document(socket_url: str) -> tuple[dict[str, str], bytes, bytes]:
    style, script = "".join(map(_read, STYLES)), "".join(_modules("main.js", set()))
    given = {
        "socket": socket_url,
        "ducks": [0, *map(ducks_on, range(1, HIGHEST_CARD + 1))],
        "words": {code: page_words(Voice("", code)) for code in languages()},
    }
    data = json.dumps(given, ensure_ascii=False).replace("<", "\\u003c")
    parts = {"style": style, "script": script, "data": data, "longest_talk": str(LONGEST_TALK)}
    html = re.sub(
        r"/\* (style|script|data|longest_talk) \*/", lambda m: parts[m[1]], _read("index.html")
    ).encode()
    socket = "://".join(urlsplit(socket_url)[:2]) if socket_url else "'self'"
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}",
        f"connect-src {socket}; img-src data:; base-uri 'none'; form-action 'none'",
        "frame-ancestors 'self' https://web.telegram.org; require-trusted-types-for 'script'",
    )
    headers = {
        "Content-Type": "text/html; charset=utf-8",
        "Content-Security-Policy": "; ".join(policy),
        "Cache-Control": "no-cache",
        "ETag": f'W/"{hashlib.sha256(html).hexdigest()[:16]}"',
        "Vary": "Accept-Encoding",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return headers, html, gzip.compress(html, mtime=0)


def _modules(name: str, joined: set[str]) -> Iterator[str]:
    """Each once, and after those that it imports."""
    if name not in joined:
        joined.add(name)
        source = _read(name)
        for imported in _IMPORT.findall(source):
            yield from _modules(imported, joined)
        yield _IMPORT.sub("", source)


def _read(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
