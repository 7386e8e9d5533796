"""The floor as PNG or animated GIF: hexagons while they can be seen, and shades of grey once they cannot."""

import io
import math
from collections.abc import Iterator
from itertools import cycle

from PIL import Image, ImageColor, ImageDraw, ImageFont

from .._native import Floor, Progress
from .captions import caption
from .cells import Cells
from .frame import CAPTION_HEIGHT, FONT_SIZE, HEXAGONS_FROM, INK, MARK, PAPER, Frame

MAX_FRAMES = 101

_INK, _PAPER = (ImageColor.getrgb(colour)[0] for colour in (INK, PAPER))
_MARK = 1  # no tile is drawn in so dark a grey, so the palette can give it the colour of the centre's ring
_PALETTE = [part for grey in range(256) for part in (ImageColor.getrgb(MARK) if grey == _MARK else [grey] * 3)]


def png(floor: Floor) -> bytes:
    file = io.BytesIO()
    _Painter(Frame([floor.bounds()], 1200)).paint(floor).save(file, "PNG")
    return file.getvalue()


def gif(floor: Floor, end: int, progress: Progress) -> bytes:
    """Runs the days twice, first to find a frame that holds them all. That is cheaper than keeping them."""
    bounds = [state.bounds() for state in _days(floor, end, progress)]
    painter = _Painter(Frame(bounds, 640))
    pictures = (painter.paint(state, greys=16) for state in _days(floor, end, progress))
    durations = [100] * (len(bounds) - 1) + [2000] if len(bounds) > 1 else 0
    file = io.BytesIO()
    # Pillow's `optimize` makes unchanged pixels transparent. On a floor that takes longer, and gives a larger file.
    next(pictures).save(file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0, optimize=False)
    return file.getvalue()


def _days(floor: Floor, end: int, progress: Progress) -> Iterator[Floor]:
    """A copy of the floor on nearly evenly spaced days, from today to `end`."""
    floor = floor.copy()
    stride = math.ceil((end - floor.day) / (MAX_FRAMES - 1)) or 1
    # With equal steps, an oscillator whose period divides the step would seem still. So the steps differ by one.
    nudges = cycle([0, 1, 1, 0] if stride > 1 else [0])
    for day in sorted({day + next(nudges) for day in range(floor.day, end, stride)} | {end}):
        floor.advance_to(day, (lambda done, _: progress(done, end)) if progress else None)
        yield floor


class _Painter:
    """Draws floors in one frame."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.cells = frame, Cells(frame)
        self.font = ImageFont.load_default(FONT_SIZE)
        self.hexagons = None
        if frame.tile_width >= HEXAGONS_FROM:
            from .hexagons import Hexagons

            self.hexagons = Hexagons(self.cells)

    def paint(self, floor: Floor, greys: int = 256) -> Image.Image:
        frame, cells = self.frame, self.cells
        shades, dots, lines = cells.shade(floor)
        if self.hexagons:
            tiles = self.hexagons.draw(shades)
        else:
            left, top, right, bottom = (edge / cells.side for edge in cells.view)
            tiles = Image.frombytes("L", (cells.columns, cells.rows), shades).resize(
                (frame.width, frame.height), Image.Resampling.BILINEAR, (left / 2, top, right / 2, bottom)
            )
        picture = Image.new("L", (frame.width, frame.height + CAPTION_HEIGHT), _PAPER)
        picture.paste(tiles)
        draw = ImageDraw.Draw(picture)
        for across, down, width in dots + lines:
            left, top = round(across - width / 2), round(down - width / 2)
            draw.ellipse((left, top, left + width - 1, top + width - 1), _INK)
        draw.text((frame.width / 2, frame.height + CAPTION_HEIGHT / 2), caption(floor), _INK, self.font, anchor="mm")
        picture = picture.point(lambda grey: grey * greys // 256 * 255 // (greys - 1))
        if frame.mark:
            across, down, radius, thickness = frame.mark
            outer = radius + thickness / 2
            box = (across - outer, down - outer, across + outer, down + outer)
            ImageDraw.Draw(picture).ellipse(box, outline=_MARK, width=round(thickness))
            picture.putpalette(_PALETTE)
        return picture
