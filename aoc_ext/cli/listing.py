"""Every turn's number, or every day's count, as the `n value` lines of an OEIS b-file."""

from collections.abc import Iterator

from ..puzzles import Puzzle


def batches(puzzle: Puzzle, end: int) -> Iterator[tuple[int, str]]:
    """The lines up to `end`, many at a time, each batch with its last n."""
    n = puzzle.first
    for values in puzzle.values(end):
        # Formatting a whole batch with one `%` keeps the loop over lines in C.
        fields = [0] * (2 * len(values))
        fields[::2], fields[1::2] = range(n, n + len(values)), values
        n += len(values)
        yield n - 1, "%d %d\n" * len(values) % tuple(fields)
