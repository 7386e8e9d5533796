"""The grid of cells that a picture of the floor is made from. A cell is one tile or, on a large floor, many."""

import math

from .._native import Floor
from .._native.day24.formats.density import shade_cells
from .frame import INK, PAPER, Frame

_WIDEST_DOT, _WIDEST_LINE = 5, 2  # pixels
_DOTS_SHARE = 0.1  # dots are made smaller where they would cover more of the picture than this

Dot = tuple[float, float, int]  # its centre and its width


class Cells:
    """A grid that covers `frame`, of cells about a pixel wide or wider. Each is `side` rows of `side` tiles."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.side = math.ceil(1 / frame.tile_width)  # whole tiles in every cell, or stripes would appear
        (left, top), (right, bottom) = frame.point(0, 0), frame.point(frame.width, frame.height)
        self.left, self.top = 2 * math.floor(left / 2) - 2, 2 * math.floor(top / 2) - 2
        self.rows = int(bottom - self.top) // self.side + 3
        self.columns = int(right - self.left) // (2 * self.side) + 3
        self.view = (left - self.left, top - self.top, right - self.left, bottom - self.top)  # the frame's edges

    def shade(self, floor: Floor) -> tuple[bytes, list[Dot], list[Dot]]:
        """A grey for each cell. Then what would be too pale to see, as dots: the lone tiles, and the thin lines."""
        grid = {"left": self.left, "top": self.top, "side": self.side, "rows": self.rows, "columns": self.columns}
        greys, lone, lines = shade_cells(floor, grid, int(PAPER[1:3], 16), int(INK[1:3], 16))
        room = math.ceil(math.sqrt(_DOTS_SHARE * self.frame.width * self.frame.height / (len(lone) + len(lines) or 1)))
        return greys, self._dots(lone, min(room, _WIDEST_DOT)), self._dots(lines, min(room, _WIDEST_LINE))

    def _dots(self, cells: list[tuple[int, int]], width: int) -> list[Dot]:
        if self.frame.tile_width >= width:
            return []
        side = self.side
        x, y = self.left + side - 0.5, self.top + side / 2 - 0.5  # the centre of the first cell
        return [(*self.frame.pixel(x + 2 * side * column, y + side * row), width) for row, column in cells]
