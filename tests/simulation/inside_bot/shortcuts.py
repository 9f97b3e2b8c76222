"""Cheap substitutes for the bot's two costly jobs: drawing the table, and `hard`'s search."""

import io
from functools import cache

from PIL import Image

from engine.computer.position import Level


def cheaply(work):
    if work.func.__name__ == "draw_table":
        return _blank_picture()
    return work.func(*(Level.NORMAL if given is Level.HARD else given for given in work.args))


@cache
def _blank_picture():
    picture = io.BytesIO()
    Image.new("1", (1, 1)).save(picture, "PNG")
    return picture.getvalue()
