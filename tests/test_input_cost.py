"""Large inputs of odd shapes cost memory in proportion to their size."""

import contextlib
import tracemalloc

import pytest

from aoc_ext import HexFloor, InputError, MemoryGame

HEADER = "x = 0, y = 0, rule = B2/S12H\n"


@pytest.mark.parametrize(
    ("kind", "before", "piece", "after"),
    [
        (HexFloor, "My input ", "e", ":\ne"),
        (HexFloor, "Day 24 input: ", "nwse", "x\ne"),
        (HexFloor, "", "ee #\n", ""),
        (HexFloor, "", "ee\xad", ""),
        (HexFloor, "", "#r B2/S12H\n", HEADER + "o!"),
        (MemoryGame, "0", ",, ", "3"),
        (MemoryGame, "", '"",""\n', "Input:\n0"),
        (MemoryGame, "", "1234\u202f", "1\u202f843"),
        (MemoryGame, "", "#1\xa0843\n", "0"),
        (MemoryGame, "", " ", "Your puzzle input is 0,3,6."),
        (HexFloor, HEADER, "o80$", ""),
        (HexFloor, HEADER, "o95b", ""),
    ],
)
def test_memory_is_a_few_times_the_input(kind, before, piece, after):
    data = (before + piece * (400_000 // len(piece)) + after).encode()
    tracemalloc.start()
    with contextlib.suppress(InputError):
        kind.parse(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(data)
