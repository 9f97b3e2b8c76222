"""A win: crowned ducks on a podium, with each place and its ducks. The caption has the names."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, pi, sin
from random import Random

from PIL import Image

from handlers.picture import artwork, colours
from handlers.picture.numerals import numeral
from handlers.picture.pen import Pen, fill_box, stamp

WIDTH, HEIGHT = 912, 684
WATERLINE = 610
STEP_WIDTH = 250
# By place.
STEP_HEIGHTS = {1: 250, 2: 190, 3: 150}
DUCK_WIDTHS = {1: 240, 2: 160, 3: 140}
RAYS, CONFETTI = 14, 46
_CONFETTI_COLOURS = (colours.GOLD, colours.BEAK, colours.FOAM, colours.DANGER, colours.WATER[1])


def draw_podium(best: Sequence[tuple[int, int]]) -> bytes:
    """From each one's place and ducks, best first."""
    picture = _backdrop().copy()
    from_left = [*best[1:2], *best[:1], *best[2:]]
    for step, (place, ducks) in enumerate(from_left):
        _draw_step(
            picture, WIDTH / 2 + (step - (len(best) - 1) / 2) * (STEP_WIDTH + 16), place, ducks
        )
    picture.paste(colours.WATER[1], (0, WATERLINE, WIDTH, HEIGHT))
    for x in range(38, WIDTH, 76):
        stamp(picture, artwork.ripple(), (x, WATERLINE + 26 + x // 76 % 2 * 24), colours.FOAM)
    return colours.as_png(picture)


def _draw_step(picture: Image.Image, x: float, place: int, ducks: int) -> None:
    height, width = STEP_HEIGHTS[min(place, 3)], DUCK_WIDTHS[min(place, 3)]
    top, colour = WATERLINE - height, colours.SUNLIT if place == 1 else colours.PAPER
    fill_box(picture, (x, top + height / 2 + 12), (STEP_WIDTH, height + 24), 24, colour)
    digits = height // 2 - 4
    stamp(picture, numeral(place, digits, 200), (x, top + 12 + digits / 2), colours.INK)
    fill_box(picture, (x, WATERLINE - 36), (168, 52), 24, colours.LANE)
    stamp(picture, artwork.duck(42), (x - 48, WATERLINE - 37))
    stamp(picture, numeral(ducks, 44, 90), (x + 24, WATERLINE - 36), colours.GOLD)
    stamp(picture, artwork.duck(width), (x, top - 0.44 * width))
    if place == 1:
        stamp(picture, _crown(), (x + 0.1 * width, top - 0.94 * width))


@lru_cache(maxsize=1)
def _backdrop() -> Image.Image:
    """Drawn small and enlarged, since a pen's sheet at full size would take 40 MB."""
    pen, (x, y) = Pen((WIDTH // 3, HEIGHT // 3), 1 / 3), (WIDTH / 2, 250)
    for ray in range(RAYS):
        edges = (2 * pi * (ray + part) / RAYS for part in (0, 0.5))
        pen.shape(
            [(x, y), *((x + WIDTH * cos(a), y + WIDTH * sin(a)) for a in edges)], colours.LANE
        )
    rng = Random(6)
    for number in range(CONFETTI):
        left, top, lean = rng.uniform(20, WIDTH - 20), rng.uniform(16, 400), rng.uniform(0, pi)
        end = left + 16 * cos(lean), top + 16 * sin(lean)
        pen.line([(left, top), end], 9, _CONFETTI_COLOURS[number % len(_CONFETTI_COLOURS)])
    picture = Image.new("RGB", (WIDTH, HEIGHT), colours.POND)
    stamp(picture, pen.sprite().resize((WIDTH, HEIGHT)), (WIDTH / 2, HEIGHT / 2))
    return picture


@lru_cache(maxsize=1)
def _crown() -> Image.Image:
    pen, tips = Pen((116, 88)), [(10, 22), (58, 10), (106, 22)]
    pen.shape([(22, 84), tips[0], (38, 48), tips[1], (78, 48), tips[2], (94, 84)], colours.BEAK)
    pen.line([(24, 80), (92, 80)], 12, colours.DANGER)
    for tip in tips:
        pen.dot(tip, 9, colours.PAPER)
    return pen.sprite()
