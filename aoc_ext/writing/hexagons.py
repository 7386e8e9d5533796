"""Tiles drawn as hexagons. This is apart from floor_raster.py so that a large floor's picture need not import NumPy."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from .cells import Cells
from .frame import GROUT, GROUT_FROM, ROW_PITCH

_GROUT = bytes(ImageColor.getrgb(GROUT)[:1])
_SAMPLES = 2  # a pixel's width, for smooth edges


class Hexagons:
    """The cell that each sample point of a frame shows, found once for all the floors that are drawn in it."""

    def __init__(self, cells: Cells) -> None:
        cell = _sampled_cells(cells)
        # Beside the tiles' upright edges, a line of samples is the same as the one above it, and is looked up once.
        is_new = np.append(True, (cell[1:] != cell[:-1]).any(axis=1))
        self.lines = cell[is_new].astype(np.intp)  # `take` would convert any other type again for every floor
        self.line_of = is_new.cumsum() - 1

    def draw(self, shades: bytes) -> Image.Image:
        samples = np.frombuffer(shades + _GROUT, np.uint8).take(self.lines)[self.line_of]
        return Image.fromarray(samples).reduce(_SAMPLES)


def _sampled_cells(cells: Cells) -> NDArray[np.int32]:
    """The cell of the tile that each point lies in. A point on an outline gets one more cell, which holds the grout."""
    frame, (left, top, right, bottom) = cells.frame, cells.view
    x = np.linspace(left, right, frame.width * _SAMPLES, dtype=np.float32)[np.newaxis, :]
    y = np.linspace(top, bottom, frame.height * _SAMPLES, dtype=np.float32)[:, np.newaxis]
    indices, depths = [], []
    for parity in (0, 1):  # even rows and odd rows each form a rectangular lattice; take the nearer tile
        column, row = np.round((x - parity) / 2), 2 * np.round((y - parity) / 2) + parity
        dx, dy = np.abs(x - 2 * column - parity) / 2, np.abs(y - row) * ROW_PITCH
        depths.append(0.5 - np.maximum(dx, dx / 2 + dy * ROW_PITCH))  # how far inside the hexagon, in tile widths
        indices.append((row * cells.columns + column).astype(np.int32))
    grout = 0.5 / frame.tile_width if frame.tile_width >= GROUT_FROM else -1
    cell = np.where(depths[0] > depths[1], indices[0], indices[1])
    cell[np.maximum(depths[0], depths[1]) < grout] = cells.rows * cells.columns
    return cell
