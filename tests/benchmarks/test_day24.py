import shutil

import numpy as np
import pytest
from reference import after, flipped
from support import MOVEMENTS, run

from aoc_ext import HexFloor

TEXT = MOVEMENTS.read_text()
KNOWN = {10: 521, 100: 3773, 1000: 233_981, 5000: 5_652_623}  # as bgolly counts them


def python_set(days):
    return len(after(flipped(TEXT.split()), days))


def numpy(days):
    """A dense grid in the skewed basis, which gains a border each day."""
    grid = np.zeros((41, 41), np.uint8)
    for x, y in flipped(TEXT.split()):
        grid[y + 20, (x + y) // 2 + 20] = 1
    for _ in range(days):
        old = np.pad(grid, 2)
        count = old[:-2, :-2] + old[:-2, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[2:, 1:-1] + old[2:, 2:]
        grid = (count == 2) | (count == 1) & old[1:-1, 1:-1]
    return int(grid.sum())


def ours(days):
    return HexFloor.parse(TEXT).advance_to(days)


@pytest.mark.parametrize(("solver", "days"), [(python_set, 100), (numpy, 100), (numpy, 1000)])
def test_others(solver, days, measure, size):
    days = size(days, 10)
    measure(f"day 24: {days:,} days", lambda: solver(days), KNOWN[days])


@pytest.mark.parametrize("days", [100, 1000])
def test_ours(days, backend, measure, size):
    days = size(days, 10)
    measure(f"day 24: {days:,} days", lambda: ours(days), KNOWN[days])


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
@pytest.mark.parametrize("days", [100, 1000])
def test_bgolly_process(days, tmp_path, measure, size):
    days = size(days, 10)
    HexFloor.parse(TEXT).save(tmp_path / "floor.rle")
    command = ["bgolly", "-m", days, "-i", days, tmp_path / "floor.rle"]
    measure(f"day 24: {days:,} days", lambda: run(command).stdout.split()[-1], f"{KNOWN[days]:,}")


@pytest.mark.parametrize("days", KNOWN)
def test_growth(days, measure, size):
    days = size(days, min(days, 100))
    measure("day 24: growth with days", lambda: ours(days), KNOWN[days])


@pytest.mark.parametrize("megabytes", [1, 10, 100])
def test_parsing(megabytes, measure, size):
    data = TEXT.encode() * (size(megabytes * 10**6 // len(TEXT), 3) | 1)  # an odd number of copies flips the same tiles
    measure("day 24: parsing, by megabytes", lambda: len(HexFloor.parse(data)), 276)


LAYOUTS = {
    "scattered": lambda i: (i * i * 7919 % 499_999_993 * 2, i * 1000),
    "row": lambda i: (192 * i, 0),
    "column": lambda i: (-160 * i, 160 * i),
    "diagonal": lambda i: (160 * i, 160 * i),
    "power-of-two strides": lambda i: (96 * 2**14 * (i % 300) - 80 * 2**14 * (i // 300), 80 * 2**14 * (i // 300)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_isolated_tiles(layout, measure, size):
    """Keys that clustered in the hash would make a regular layout much slower than the scattered one."""
    floor = HexFloor(map(LAYOUTS[layout], range(size(100_000, 100))))
    measure("day 24: one day of 100,000 isolated tiles", lambda: floor.copy().step(), 0)
