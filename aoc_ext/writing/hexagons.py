"""Tiles drawn as hexagons. This is apart from floor_raster.py so that a large floor's picture need not import NumPy."""

import numpy as np
from PIL import Image, ImageColor

from .cells import Cells
from .frame import GROUT, GROUT_FROM, ROW_PITCH

_GROUT = np.uint8(ImageColor.getrgb(GROUT)[0])
_SAMPLES = 2  # a pixel's width, for smooth edges


class Hexagons:
    """For each sample point of a frame: the cell of the tile it lies in, and whether it lies on that tile's outline."""

    def __init__(self, cells: Cells) -> None:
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
        self.cell = np.where(depths[0] > depths[1], indices[0], indices[1])
        self.on_outline = np.maximum(depths[0], depths[1]) < grout

    def draw(self, shades: bytes) -> Image.Image:
        samples = np.where(self.on_outline, _GROUT, np.frombuffer(shades, np.uint8)[self.cell])
        return Image.fromarray(samples).reduce(_SAMPLES)
