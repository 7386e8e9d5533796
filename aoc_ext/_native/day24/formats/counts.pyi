from array import array
from collections.abc import Callable

from ..floor import Floor

def count_days(floor: Floor, target: int, batch: int, receive: Callable[[array[int]], object]) -> int: ...
