"""A Bot API request's parameters and files, and the errors that can answer it."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

Json = dict[str, Any]


class Upload(NamedTuple):
    """A multipart file, in the order that httpx and python-telegram-bot hold one."""

    name: str
    content: bytes
    mime_type: str


class Refusal(Exception):
    """An error answer, in Telegram's words."""

    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.body: Json = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason: str, **parameters: int) -> Refusal:
    return Refusal(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> Refusal:
    return Refusal(403, f"Forbidden: {reason}")


class Parameters:
    """Reads a value alike from a form, where all are strings, and from a JSON body."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def text(self, name: str) -> str:
        value = self._values.get(name)
        return "" if value is None else str(value)

    def number(self, name: str, default: int = 0) -> int:
        try:
            return int(self._values[name])
        except (KeyError, TypeError, ValueError):
            return default

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "yes", "1")

    def nested(self, name: str, kind: type) -> Any:
        """A JSON object or array, which is empty if the parameter is absent."""
        value = self._values.get(name)
        if value is None or value == "":
            return kind()
        try:
            value = json.loads(value) if isinstance(value, str) else value
        except ValueError:
            value = None
        if not isinstance(value, kind):
            raise bad_request(f"can't parse {name.replace('_', ' ')} JSON object")
        return value

    def upload(self, name: str) -> Upload | None:
        value = self._values.get(name)
        if isinstance(value, str) and value.startswith("attach://"):
            value = self._values.get(value.removeprefix("attach://"))
        return value if isinstance(value, Upload) else None
