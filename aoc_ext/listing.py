"""Every turn's number, or every day's count, as the `n value` lines of an OEIS b-file."""

import time
from collections.abc import Iterator, Sequence

from .hex_floor import HexFloor
from .memory_game import MemoryGame

_BATCH_LINES = 1 << 16
_BATCH_SECONDS = 0.05  # so that slow days still appear as they come


def batches(puzzle: MemoryGame | HexFloor, end: int) -> Iterator[tuple[int, str]]:
    """The lines up to `end`, many at a time, each batch with its last n."""
    n, source = (puzzle.day, _counts(puzzle, end)) if isinstance(puzzle, HexFloor) else (1, puzzle._replay(end))
    for values in source:
        # Formatting a whole batch with one `%` keeps the loop over lines in C.
        fields = [0] * (2 * len(values))
        fields[::2], fields[1::2] = range(n, n + len(values)), values
        n += len(values)
        yield n - 1, "%d %d\n" * len(values) % tuple(fields)


def _counts(floor: HexFloor, end: int) -> Iterator[Sequence[int]]:
    yield [len(floor)]
    while floor.day < end:
        size = min(end - floor.day, _BATCH_LINES)
        if not floor:  # died out
            floor.advance_to(floor.day + size)
            yield [0] * size
            continue
        counts, due = [floor.step()], time.monotonic() + _BATCH_SECONDS
        while len(counts) < size and time.monotonic() < due:
            counts.append(floor.step())
        yield counts
