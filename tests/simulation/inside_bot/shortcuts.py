"""Cheap substitutes for what is costly: the pictures, `hard`'s search, and a very long pause."""

import io
from functools import cache
from unittest.mock import patch

from PIL import Image

from engine.computer.position import Level


def cheaply(work):
    if work.func.__name__.startswith("draw_"):
        return _blank_picture()
    return work.func(*(Level.NORMAL if given is Level.HARD else given for given in work.args))


def with_short_pauses():
    """A paused game lasts a week. Ninety days would be the same wake-up, 8,000 times more."""
    return patch("engine.table.timers.PAUSED_GAME_LASTS", 7 * 24 * 3600)


@cache
def _blank_picture():
    picture = io.BytesIO()
    Image.new("1", (1, 1)).save(picture, "PNG")
    return picture.getvalue()
