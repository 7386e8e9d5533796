from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..floor import Floor

def add_tiles(floor: Floor, array: NDArray[np.int64], limit: int) -> int | None: ...
def to_array(floor: Floor, allocate: Callable[[int], NDArray[np.int64]]) -> NDArray[np.int64]: ...
