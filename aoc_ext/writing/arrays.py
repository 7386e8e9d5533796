"""A floor as a NumPy array."""

import numpy as np
from numpy.typing import NDArray

from .._native import Floor
from .._native.day24.formats.arrays import to_array
from ..system_memory import require_memory


def _allocate(count: int) -> NDArray[np.int64]:
    require_memory(16 * count)
    return np.empty((count, 2), np.int64)


def array_of(floor: Floor) -> NDArray[np.int64]:
    return to_array(floor, _allocate)
