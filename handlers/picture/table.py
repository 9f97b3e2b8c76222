"""The table as a pond with four lanes: row number, five places, the sixth, and the row's ducks.

The picture is opaque, so it looks the same in every theme and survives becoming a JPEG.
"""

from collections.abc import Collection

from PIL import Image

from engine.cards import ROW_COUNT, Card, Cards, ducks_in, ducks_on
from engine.rows import FULL_ROW, Rows
from handlers.picture import artwork, colours
from handlers.picture.artwork import CARD_HEIGHT, CARD_RADIUS, CARD_WIDTH
from handlers.picture.colours import as_png
from handlers.picture.numerals import numeral
from handlers.picture.pen import Point, fill_box, stamp

# About a pixel for each of a phone's own. More would only cost time.
WIDTH = 912
MARGIN, LANE_GAP = 22, 14
LANE = WIDTH - 2 * LANE_GAP, 172
HEIGHT = 2 * MARGIN + ROW_COUNT * (LANE[1] + LANE_GAP) - LANE_GAP

# The centres of a lane's columns.
ROW_NUMBER_X = 48
PLACE_XS = tuple(138 + 122 * place for place in range(FULL_ROW))
SIXTH_PLACE_X = 730
TOTAL_X = 832

NUMBER_HEIGHT, ROW_NUMBER_HEIGHT = 62, 44
HALO, OUTLINE, SHADOW = 5, 2, 4


def draw_table(rows: Rows, fresh: Collection[Card], grows_left: bool = False) -> bytes:
    """The rows as a PNG. Those of the `fresh` cards that are on the table are highlighted."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), colours.POND)
    for number, row in enumerate(rows):
        y = MARGIN + number * (LANE[1] + LANE_GAP) + LANE[1] // 2
        xs = PLACE_XS[(FULL_ROW - len(row)) // 2 * grows_left :][: len(row)]
        _draw_lane(picture, y, number, row, xs)
        for x, card in zip(xs, row, strict=True):
            _draw_card(picture, (x, y), card, is_fresh=card in fresh)
        for x, way in ((xs[0], -1), (xs[-1], 1)) if grows_left else ():
            stamp(picture, artwork.arrow(way), (x + way * (CARD_WIDTH / 2 + 4), y + 56))
    return as_png(picture)


def _draw_lane(
    picture: Image.Image, y: int, number: int, row: Cards, filled: Collection[int]
) -> None:
    fill_box(picture, (WIDTH / 2, y), LANE, 24, colours.LANE)
    fill_box(picture, (ROW_NUMBER_X, y), (52, 72), 24, colours.POND)
    stamp(picture, numeral(number + 1, ROW_NUMBER_HEIGHT, 40), (ROW_NUMBER_X, y), colours.FOAM)
    for x in set(PLACE_XS).difference(filled):
        _draw_card_shape(picture, (x, y), colours.RIPPLE)
        _draw_card_shape(picture, (x, y), colours.LANE, grown=-OUTLINE)
        stamp(picture, artwork.ripple(), (x, y))
    stamp(picture, artwork.sixth_place(is_next=len(row) == FULL_ROW), (SIXTH_PLACE_X, y))
    stamp(picture, artwork.duck(76), (TOTAL_X, y - 36))
    stamp(picture, numeral(ducks_in(row), NUMBER_HEIGHT, 100), (TOTAL_X, y + 39), colours.GOLD)


def _draw_card(picture: Image.Image, centre: Point, card: Card, *, is_fresh: bool) -> None:
    x, y = centre
    if is_fresh:
        _draw_card_shape(picture, centre, colours.PAPER, grown=HALO)
        stamp(picture, artwork.card_face(ducks_on(card), colours.SUNLIT), centre)
        stamp(picture, artwork.star(), (x, y - CARD_HEIGHT / 2 - 8))
    else:
        _draw_card_shape(picture, (x, y + SHADOW), colours.POND)
        stamp(picture, artwork.card_face(ducks_on(card), colours.PAPER), centre)
    stamp(picture, numeral(card, NUMBER_HEIGHT, CARD_WIDTH - 10), (x, y - 27), colours.INK)


def _draw_card_shape(picture: Image.Image, centre: Point, colour: str, grown: int = 0) -> None:
    size = CARD_WIDTH + 2 * grown, CARD_HEIGHT + 2 * grown
    fill_box(picture, centre, size, CARD_RADIUS + grown, colour)
