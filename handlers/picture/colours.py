"""Every colour in the picture. Colour only ever repeats what a shape or a digit says."""

from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageColor

POND = "#0c3440"
LANE = "#15505f"
RIPPLE = "#3f8b9b"
FOAM = "#bfe6ec"
INK = "#14222e"
PAPER = "#fffaf0"
GOLD = "#ffd43b"
SUNLIT = "#ffe680"
WING = "#f2ab1d"
BEAK = "#ff7a21"
DANGER = "#e0353f"
DANGER_STRIPE = "#ab1c2b"
DISTANT_DANGER = "#ff9d8f"
# The water on a card, by the number of ducks that swim in it.
WATER = {1: "#1f7cc4", 2: "#0f8052", 3: "#7445c4", 5: "#bd1f4c", 7: "#2b1740"}

# The colours that meet at an edge, and how many shades between them keep that edge smooth.
_EDGES = (
    (INK, PAPER, 3),
    (INK, SUNLIT, 3),
    (INK, GOLD, 2),
    (LANE, GOLD, 3),
    (LANE, PAPER, 2),
    (LANE, RIPPLE, 1),
    (LANE, POND, 1),
    (POND, FOAM, 2),
    (POND, DISTANT_DANGER, 2),
    (DANGER, DANGER_STRIPE, 1),
    (DANGER, PAPER, 1),
    (WING, BEAK, 0),
    *((water, GOLD, 2) for water in WATER.values()),
    *((water, PAPER, 1) for water in WATER.values()),
)


@lru_cache(maxsize=1)
def palette() -> Image.Image:
    """The picture's few colours, in the form that `Image.quantize` takes."""
    shades = set()
    for one, other, between in _EDGES:
        channels = list(zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True))
        for step in range(between + 2):
            shades.add(bytes(a + (b - a) * step // (between + 1) for a, b in channels))
    holder = Image.new("P", (1, 1))
    holder.putpalette(b"".join(sorted(shades)))
    return holder


def as_png(picture: Image.Image) -> bytes:
    png = BytesIO()
    # Given a name instead of a format, Pillow loads one file plugin instead of five.
    png.name = "table.png"
    # A small, fixed palette makes the file both smaller and quicker to write.
    picture.quantize(palette=palette(), dither=Image.Dither.NONE).save(png)
    return png.getvalue()
