"""Day 24: the hexagonal floor."""

from __future__ import annotations

import copyreg
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import chain, islice
from os import PathLike

from ._native import Floor, Progress
from .checks import PAST_THE_LIMIT, Destination, Tile, checked_tile, equal_integer, input_bytes, integer
from .copying import KernelOwner
from .limits import MAX_COORDINATE, MAX_DAY, reach
from .reading import read_floor

TYPE_CHECKING = False
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray


class HexFloor(KernelOwner, Set[Tile]):
    """The set of black tiles, in doubled coordinates (x, y): x + y is even, east is (2, 0) and south-east (1, 1)."""

    _floor: Floor

    def __init__(self, tiles: Iterable[Tile] = ()) -> None:
        if isinstance(tiles, str | bytes | bytearray):
            raise TypeError("tiles must be (x, y) pairs; HexFloor.parse reads text")
        if isinstance(tiles, HexFloor):
            floor = tiles._floor.copy(from_day_0=True)
            allowed = -MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE
            if floor.bounds(at_least=MAX_COORDINATE) != allowed:  # it has grown past the limit
                raise ValueError(PAST_THE_LIMIT)
            self._floor = floor
            return
        floor = Floor()
        left: Iterable[object] = tiles
        if hasattr(tiles, "__array__"):
            from .reading.arrays import add_array

            left = add_array(floor, tiles)
        for tile in left:  # this loop is in Python so that Ctrl-C and other threads get their turn
            if not floor.add(tile, MAX_COORDINATE):  # the kernel reads only a tuple of two ints, and gives no reason
                floor.add(checked_tile(tile), MAX_COORDINATE)
        self._floor = floor

    @classmethod
    def parse(cls, data: str | bytes) -> HexFloor:
        """The floor for a puzzle input, one walk a line, or the floor saved in Golly's RLE format."""
        self = cls.__new__(cls)
        self._floor = read_floor(input_bytes(data))
        return self

    @classmethod
    def _from_iterable(cls, tiles: Iterable[Tile]) -> set[Tile]:  # type: ignore[override]
        """`floor & other` and the like give a plain set, since the result has no day."""
        return set(tiles)

    def __len__(self) -> int:
        return self._floor.count()

    def __iter__(self) -> Iterator[Tile]:
        return self._floor.tiles()

    def __contains__(self, tile: object) -> bool:
        black = self._floor.is_black(tile)
        if black is not None:
            return black
        try:  # the kernel reads only a tuple of two ints
            x, y = map(equal_integer, tile)  # type: ignore[call-overload]
        except (TypeError, ValueError, OverflowError):
            return False
        return bool(self._floor.is_black((x, y)))

    # Set builds ==, < and > from these two.

    def __le__(self, other: Set[object]) -> bool:
        return other._floor.covers(self._floor) if isinstance(other, HexFloor) else super().__le__(other)

    def __ge__(self, other: Set[object]) -> bool:
        return self._floor.covers(other._floor) if isinstance(other, HexFloor) else super().__ge__(other)

    # Set builds ^ from -.

    def __and__(self, other: Set[object]) -> Set[Tile]:
        if not isinstance(other, HexFloor):
            return super().__and__(other)
        return self._from_iterable(_interruptible(self._floor.tiles_where(other._floor, black=True)))

    def __sub__(self, other: Set[object]) -> Set[Tile]:
        if not isinstance(other, HexFloor):
            return super().__sub__(other)
        return self._from_iterable(_interruptible(self._floor.tiles_where(other._floor, black=False)))

    def isdisjoint(self, other: Iterable[object]) -> bool:
        """Whether no black tile is in `other`."""
        if not isinstance(other, HexFloor):
            return super().isdisjoint(other)
        return not any(self._floor.tiles_where(other._floor, black=True))

    @property
    def day(self) -> int:
        """How many days have passed."""
        return self._floor.day

    @property
    def bounds(self) -> tuple[int, int, int, int] | None:
        """(min_x, min_y, max_x, max_y) of the black tiles, or None when there are none."""
        return self._floor.bounds()

    def black_neighbours(self, tile: Tile) -> int:
        """How many of the six tiles around `tile` are black."""
        count = self._floor.black_neighbours(tile, MAX_COORDINATE)
        if count is not None:
            return count
        # The kernel reads only a tuple of two ints, and gives no reason when it refuses one.
        limit = max(reach(self.day))
        return self._floor.black_neighbours(checked_tile(tile, limit), limit) or 0

    def flip(self, tile: Tile) -> None:
        """Turn a white tile black, or a black one white."""
        self._floor.flip(*checked_tile(tile))

    def step(self) -> int:
        """Run one day and return the number of black tiles."""
        integer(self._floor.day + 1, "day", 0, MAX_DAY)
        return self._floor.step()

    def advance_to(self, n: int, *, progress: Progress = None) -> int:
        """Run on to day `n` and return the number of black tiles. Calls `progress(day, n)` a few times a second."""
        return self._floor.advance_to(integer(n, "day", 0, MAX_DAY), progress)

    def to_rle(self) -> str:
        """The floor in Golly's extended RLE format, which `parse` reads back."""
        from .writing import rle

        return rle.text(self._floor)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the floor as it is today to a .png, .svg or .rle file."""
        destination = Destination(path)
        from .writing.export import save_floor

        save_floor(self._floor, destination)

    def animate(self, path: str | PathLike[str], days: int = 100, *, progress: Progress = None) -> None:
        """Write a .gif that runs from today to day `days`. This floor stays at its day."""
        destination = Destination(path)
        from .writing.export import animate_floor

        end = integer(days, "days", 0, MAX_DAY)
        if end < self.day:
            raise ValueError(f"days is the last day, not a count, so it must be at least {self.day:,}")
        animate_floor(self._floor, destination, end, progress)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        """An (n, 2) int64 array of the black tiles, for `numpy.asarray`."""
        if copy is False:
            raise ValueError("a floor holds bits, so an array of its tiles is always a copy")
        import numpy as np

        from ._native.day24.formats.arrays import to_array

        tiles = to_array(self._floor, lambda count: np.empty((count, 2), np.int64))
        return tiles.astype("int64" if dtype is None else dtype, copy=False)

    def _repr_svg_(self) -> str | None:
        from .writing import floor_svg

        return floor_svg.draw(self._floor) if len(self) <= floor_svg.NOTEBOOK_TILES else None

    def _repr_png_(self) -> bytes | None:
        try:
            from .writing import floor_raster

            return floor_raster.png(self._floor)
        except ImportError:  # the pictures extra is not installed
            return None

    def __setstate__(self, state: object) -> None:
        if isinstance(state, str) and not (hasattr(self, "_floor") and self._floor.mixin_takes_state):
            self._floor = load_kernel(state)  # a pickle of format 1 or 2
        else:
            super().__setstate__(state)

    def __repr__(self) -> str:
        from .writing.captions import quantity

        return f"<HexFloor with {quantity(len(self), 'black tile')} on day {self.day:,}>"


def _interruptible(tiles: Iterator[Tile]) -> Iterator[Tile]:
    """The same tiles, with Python code run between batches so that Ctrl-C and other threads get their turn.

    A generator would do that for every tile, which is slower.
    """
    return chain.from_iterable(iter(lambda: list(islice(tiles, 4096)), []))


def load_kernel(text: str) -> Floor:
    """Stored pickles call this by name."""
    return read_floor(text.encode())


def _reduce_kernel(floor: Floor) -> tuple[Callable[[str], Floor], tuple[str]]:
    from ._native.day24.formats.rle_write import check_room
    from .writing import rle

    text = rle.text(floor)
    check_room(len(text))  # pickle is about to copy it
    return load_kernel, (text,)


copyreg.pickle(Floor, _reduce_kernel)
