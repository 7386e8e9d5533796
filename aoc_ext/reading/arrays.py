"""A floor from an array of tiles. Loaded only when given something that NumPy can read."""

from collections.abc import Iterable

import numpy as np

from .._native import Floor
from .._native.day24.formats.arrays import add_tiles
from ..limits import MAX_COORDINATE

_ROWS = 1 << 16  # converted at a time


def add_array(floor: Floor, tiles: Iterable[object]) -> Iterable[object]:
    """Add an (n, 2) integer array's tiles in bulk, up to the first bad one. Returns what is left to add one by one."""
    array = np.asanyarray(tiles)
    if array.shape[1:] != (2,) or array.dtype.kind not in "iu" or hasattr(array, "mask"):
        return tiles
    array = np.asarray(array)
    for start in range(0, len(array), _ROWS):
        rows = array[start : start + _ROWS]
        if rows.dtype.kind == "u":  # so that none wraps round into range
            rows = np.minimum(rows.astype(np.uint64), MAX_COORDINATE + 1)
        bad = add_tiles(floor, np.require(rows, np.int64, ["C_CONTIGUOUS", "ALIGNED"]), MAX_COORDINATE)
        if bad is not None:
            return array[start + bad :]
    return ()
