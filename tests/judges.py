"""Outside judges of the bot's requests: aiogram's models, and TDLib's HTML parser.

The stand-in and the bot could share a misreading of the Bot API. These two cannot share it.
Use as `Telegram(judge=judge_request)`, and check `telegram.objections` at the end.
"""

import functools
import json

import aiogram.methods
import pydantic
import tdjson
from aiogram.types import BufferedInputFile

from playground.telegram import Upload

# In a form, these arrive as JSON inside a string. Any other string is just a string.
NESTED = {
    "allowed_updates",
    "caption_entities",
    "commands",
    "entities",
    "link_preview_options",
    "message_ids",
    "reply_markup",
    "reply_parameters",
    "scope",
}


def judge_request(method, parameters):
    """Raise AssertionError unless both judges accept the request."""
    # A form's fields are strings and files. Other values may be unhashable, or equal but unlike.
    if all(type(value) in (str, Upload) for value in parameters.values()):
        _judge_form(method, tuple(parameters.items()))
    else:
        _judge(method, parameters)


@functools.lru_cache(20_000)
def _judge_form(method, fields):
    """Many tests begin alike, and a request that has been accepted would be again."""
    _judge(method, dict(fields))


def _judge(method, parameters):
    model = getattr(aiogram.methods, method[:1].upper() + method[1:], None)
    if getattr(model, "__api_method__", None) != method:
        raise AssertionError(f"{method} is no Bot API method")
    try:
        request = model.model_validate({k: _decoded(k, v) for k, v in parameters.items()})
    except ValueError as error:
        raise AssertionError(f"aiogram refuses {method}: {error}") from None
    if unknown := list(unknown_fields(request, method)):
        raise AssertionError(f"unknown to the Bot API: {', '.join(unknown)}")
    if str(parameters.get("parse_mode")).upper() == "HTML":
        html = parameters.get("text") or parameters.get("caption") or ""
        parsed = tdlib_parse(html)
        if parsed["@type"] == "error":
            raise AssertionError(f"TDLib refuses {html!r}: {parsed['message']}")


def unknown_fields(value, path):
    """aiogram's models keep unknown fields instead of refusing them, so look for them."""
    if isinstance(value, pydantic.BaseModel):
        yield from (f"{path}.{name}" for name in value.model_extra or ())
        for name, field in value.__dict__.items():
            if field is not None and type(field) is not str:
                yield from unknown_fields(field, f"{path}.{name}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from unknown_fields(item, f"{path}[{index}]")


def tdlib_parse(html):
    """A formattedText or an error."""
    mode = {"@type": "textParseModeHTML"}
    return tdlib({"@type": "parseTextEntities", "text": html, "parse_mode": mode})


def tdlib(request):
    """td_execute runs offline: no TDLib client is ever created."""
    _silence_tdlib()
    return json.loads(tdjson.td_execute(json.dumps(request).encode()))


@functools.cache
def _silence_tdlib():
    tdjson.td_execute(b'{"@type": "setLogVerbosityLevel", "new_verbosity_level": 0}')


def _decoded(name, value):
    if isinstance(value, Upload):
        return BufferedInputFile(value.content, value.name)
    return json.loads(value) if name in NESTED and isinstance(value, str) else value
