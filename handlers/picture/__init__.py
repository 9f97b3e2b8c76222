"""The pictures of the table and of a win. This loads Pillow, so import it only to draw."""

from handlers.picture.podium import draw_podium
from handlers.picture.table import draw_table

__all__ = ["draw_podium", "draw_table"]
