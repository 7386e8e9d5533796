"""Where tiles go in a picture of the floor: pointy-top hexagons, with east to the right and north up."""

import math
from collections.abc import Iterable

INK, PAPER, GROUT, MARK = "#1b1b1b", "#ffffff", "#d8d8d8", "#f03c28"
CAPTION_HEIGHT, FONT_SIZE = 40, 18
HEXAGONS_FROM = 2  # narrower tiles than this, in pixels, cannot be told apart
GROUT_FROM = 6  # and narrower than this are drawn without outlines
ROW_PITCH = math.sqrt(3) / 2  # in tile widths

Box = tuple[int, int, int, int]

_CENTRE_TILE = (0, 0, 0, 0)
_WIDEST_TILE = 40
_SMALLEST_SIZE = (400, 200)  # room for the caption


class Frame:
    """A view of at most `size` pixels each way that holds all the `bounds`. The caption goes below it."""

    def __init__(self, bounds: Iterable[Box | None], size: int) -> None:
        boxes = [box for box in bounds if box]
        self._fit(boxes or [_CENTRE_TILE], size)
        unmarked_width = self.tile_width
        self._fit([*boxes, _CENTRE_TILE], size)
        if self.tile_width < unmarked_width / 2:  # the centre tile is too far off to be worth showing
            self._fit(boxes, size)
        left, top = self.pixel(0, 0)
        in_view = 0 <= left < self.width and 0 <= top < self.height
        # The ring that marks the centre tile: its position, radius and thickness.
        self.mark = None
        if boxes and in_view and self.tile_width >= HEXAGONS_FROM:
            self.mark = left, top, max(self.tile_width / 4, 3), max(self.tile_width / 12, 1.5)

    def _fit(self, boxes: list[Box], size: int) -> None:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        self.centre = (min(lefts) + max(rights)) / 2, (min(tops) + max(bottoms)) / 2
        # These are in tile widths. The border leaves room for the outermost tiles, and some white space.
        across, down = (max(rights) - min(lefts)) / 2, (max(bottoms) - min(tops)) * ROW_PITCH
        border = 3 + max(across, down) / 25
        self.tile_width = min(_WIDEST_TILE, size / (max(across, down) + border))
        self.width = max(_SMALLEST_SIZE[0], round((across + border) * self.tile_width))
        self.height = max(_SMALLEST_SIZE[1], round((down + border) * self.tile_width))

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """Where a point in doubled coordinates lies."""
        return (
            self.width / 2 + (x - self.centre[0]) * self.tile_width / 2,
            self.height / 2 + (y - self.centre[1]) * self.tile_width * ROW_PITCH,
        )

    def point(self, left: float, top: float) -> tuple[float, float]:
        """The inverse of `pixel`."""
        return (
            self.centre[0] + (left - self.width / 2) / (self.tile_width / 2),
            self.centre[1] + (top - self.height / 2) / (self.tile_width * ROW_PITCH),
        )
