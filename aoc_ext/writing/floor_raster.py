"""The floor as PNG or animated GIF: hexagons while they can be seen, and shades of grey once they cannot."""

import io
import math
from collections.abc import Iterator
from itertools import chain, cycle, islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from .._native import Floor, Progress
from .frame import CAPTION_HEIGHT, FONT_SIZE, GROUT, GROUT_FROM, HEXAGONS_FROM, INK, MARK, PAPER, ROW_PITCH, Frame
from .titles import caption

MAX_FRAMES = 101

_INK, _PAPER, _GROUT = (ImageColor.getrgb(colour)[0] for colour in (INK, PAPER, GROUT))
_MARK = 1  # no tile is drawn in so dark a grey, so the palette can give it the colour of the centre's ring
_PALETTE = [part for grey in range(256) for part in (ImageColor.getrgb(MARK) if grey == _MARK else [grey] * 3)]
_SAMPLES = 2  # a pixel's width, for smooth edges


def png(floor: Floor) -> bytes:
    file = io.BytesIO()
    _Painter(Frame([floor.bounds()], 1200)).paint(floor).save(file, "PNG")
    return file.getvalue()


def gif(floor: Floor, end: int, progress: Progress) -> bytes:
    """Runs the days twice, first to find a frame that holds them all. That is cheaper than keeping them."""
    painter = _Painter(Frame((state.bounds() for state in _days(floor, end, progress)), 640))
    first, *rest = (painter.paint(state, greys=16) for state in _days(floor, end, progress))
    file = io.BytesIO()
    durations = [100] * len(rest) + [2000]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations if rest else 0, loop=0)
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


def _tiles(floor: Floor) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """x and y of the black tiles, in batches. Unpacking the kernel's bits avoids a Python object for each tile."""
    pieces = floor.pieces()
    while len(batch := np.fromiter(chain.from_iterable(islice(pieces, 1 << 16)), "<i8")):
        v, u, bits = batch.reshape(-1, 3).T
        piece, offset = np.divmod(np.flatnonzero(np.unpackbits(bits.copy().view(np.uint8), bitorder="little")), 64)
        yield 2 * (u[piece] + offset) - v[piece], v[piece]


class _Painter:
    """Counts tiles on a grid of cells, each `side` rows of `side` tiles, and draws that grid."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.side = math.ceil(1 / frame.tile_width)  # whole tiles in every cell, or stripes would appear
        (left, top), (right, bottom) = frame.point(0, 0), frame.point(frame.width, frame.height)
        self.left, self.top = 2 * math.floor(left / 2) - 2, 2 * math.floor(top / 2) - 2
        self.rows = int(bottom - self.top) // self.side + 3
        self.columns = int(right - self.left) // (2 * self.side) + 3
        self.view = (left - self.left, top - self.top, right - self.left, bottom - self.top)
        self.samples = self.sample_hexagons() if frame.tile_width >= HEXAGONS_FROM else None

    def sample_hexagons(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For each sample point: the cell of the tile it lies in, and whether it lies on that tile's outline."""
        left, top, right, bottom = self.view
        x = np.linspace(left, right, self.frame.width * _SAMPLES, dtype=np.float32)[np.newaxis, :]
        y = np.linspace(top, bottom, self.frame.height * _SAMPLES, dtype=np.float32)[:, np.newaxis]
        cells, depths = [], []
        for parity in (0, 1):  # even rows and odd rows each form a rectangular lattice; take the nearer tile
            column, row = np.round((x - parity) / 2), 2 * np.round((y - parity) / 2) + parity
            dx, dy = np.abs(x - 2 * column - parity) / 2, np.abs(y - row) * ROW_PITCH
            depths.append(0.5 - np.maximum(dx, dx / 2 + dy * ROW_PITCH))  # how far inside the hexagon, in tile widths
            cells.append((row * self.columns + column).astype(np.int32))
        grout = 0.5 / self.frame.tile_width if self.frame.tile_width >= GROUT_FROM else -1
        return np.where(depths[0] > depths[1], cells[0], cells[1]), np.maximum(depths[0], depths[1]) < grout

    def paint(self, floor: Floor, greys: int = 256) -> Image.Image:
        frame = self.frame
        counts = np.zeros(self.rows * self.columns, np.int64)
        for x, y in _tiles(floor):
            cell = (y - self.top) // self.side * self.columns + (x - self.left) // (2 * self.side)
            counts += np.bincount(cell, minlength=len(counts))
        cover = np.where(counts > 0, np.maximum(counts / float(self.side) ** 2, 0.3), 0)  # a lone tile stays visible
        shades = (_PAPER - cover * (_PAPER - _INK)).astype(np.uint8)

        if self.samples:
            cells, on_outline = self.samples
            tiles = Image.fromarray(np.where(on_outline, np.uint8(_GROUT), shades[cells])).reduce(_SAMPLES)
        else:
            left, top, right, bottom = (edge / self.side for edge in self.view)
            tiles = Image.fromarray(shades.reshape(self.rows, self.columns)).resize(
                (frame.width, frame.height), Image.Resampling.BILINEAR, (left / 2, top, right / 2, bottom)
            )
        picture = Image.new("L", (frame.width, frame.height + CAPTION_HEIGHT), _PAPER)
        picture.paste(tiles)
        centre = (frame.width / 2, frame.height + CAPTION_HEIGHT / 2)
        ImageDraw.Draw(picture).text(centre, caption(floor), _INK, ImageFont.load_default(FONT_SIZE), anchor="mm")
        picture = picture.point(lambda grey: grey * greys // 256 * 255 // (greys - 1))
        if frame.mark:
            across, down, radius, thickness = frame.mark
            outer = radius + thickness / 2
            box = (across - outer, down - outer, across + outer, down + outer)
            ImageDraw.Draw(picture).ellipse(box, outline=_MARK, width=round(thickness))
            picture.putpalette(_PALETTE)
        return picture
