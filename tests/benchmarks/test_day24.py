import shutil
import signal
import time

import numpy as np
import pytest
from reference import after, flipped
from support import MOVEMENTS, run

from aoc_ext import HexFloor

TEXT = MOVEMENTS.read_text()
KNOWN = {10: 521, 100: 3773, 1000: 233_981, 5000: 5_652_623}  # as bgolly counts them
OSCILLATOR = [(0, 0), (0, 2), (3, 1)]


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


def python_bit_rows(days):
    """A Python int for each row, and the adders of rule.pxd. The grid gains a border each day."""
    rows = [0] * 41
    for x, y in flipped(TEXT.split()):
        rows[y + 20] |= 1 << (x + y) // 2 + 20
    for _ in range(days):
        old = [0, 0, *(row << 1 for row in rows), 0, 0]
        rows = list(map(next_row, old, old[1:], old[2:]))
    return sum(row.bit_count() for row in rows)


def next_row(above, row, below):
    upper_one, upper_two = add(above, above << 1, row << 1)
    lower_one, lower_two = add(below, below >> 1, row >> 1)
    _, third_two = add(upper_one, lower_one, upper_two | lower_two | row)
    return ((upper_two | lower_two) ^ third_two) & ~(upper_two & lower_two)


def add(a, b, c):
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


def ours(days):
    return HexFloor.parse(TEXT).advance_to(days)


def ours_day_by_day(days):
    """Visits every block each day, where `advance_to` visits it once in eight."""
    floor = HexFloor.parse(TEXT)
    return [floor.step() for _ in range(days)][-1]


@pytest.mark.sizes("days", [100], [10])
def test_python_set(days, measure):
    measure(f"day 24: {days:,} days", lambda: python_set(days), KNOWN[days])


@pytest.mark.sizes("days", [100, 1000], [10])
@pytest.mark.parametrize("solver", [numpy, python_bit_rows, ours_day_by_day])
def test_solvers(solver, days, measure):
    measure(f"day 24: {days:,} days", lambda: solver(days), KNOWN[days])


@pytest.mark.sizes("days", [100, 1000], [10])
def test_ours(days, backend, measure):
    measure(f"day 24: {days:,} days", lambda: ours(days), KNOWN[days])


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
@pytest.mark.sizes("days", [100, 1000], [10])
def test_bgolly_process(days, tmp_path, measure):
    HexFloor.parse(TEXT).save(tmp_path / "floor.rle")
    command = ["bgolly", "-m", days, "-i", days, tmp_path / "floor.rle"]
    measure(f"day 24: {days:,} days", lambda: run(command).stdout.split()[-1], f"{KNOWN[days]:,}")


@pytest.mark.sizes("days", KNOWN, [10, 100])
def test_growth(days, measure):
    measure("day 24: growth with days", lambda: ours(days), KNOWN[days])


@pytest.mark.sizes("kilobytes", [1000, 10_000, 100_000], [100])
def test_parsing(kilobytes, measure):
    data = TEXT.encode() * (kilobytes * 1000 // len(TEXT) | 1)  # an odd number of copies flips the same tiles
    measure("day 24: parsing, by kilobytes", lambda: len(HexFloor.parse(data)), 276)


LAYOUTS = {
    "scattered": lambda i: (i * i * 7919 % 499_999_993 * 2, i * 1000),
    "row": lambda i: (192 * i, 0),
    "column": lambda i: (-160 * i, 160 * i),
    "diagonal": lambda i: (160 * i, 160 * i),
    "power-of-two strides": lambda i: (96 * 2**14 * (i % 300) - 80 * 2**14 * (i // 300), 80 * 2**14 * (i // 300)),
}


@pytest.mark.sizes("tiles", [100_000], [100])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_isolated_tiles(layout, tiles, measure):
    """Keys that clustered in the hash would make a regular layout much slower than the scattered one."""
    floor = HexFloor(map(LAYOUTS[layout], range(tiles)))
    measure(f"day 24: one day of {tiles:,} isolated tiles", lambda: floor.copy().step(), 0)


@pytest.mark.sizes("days", [5000], [100])
@pytest.mark.parametrize("threads", ["1", "2", ""], ids=["one thread", "two threads", "all cores"])
def test_threads(threads, days, measure, monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", threads)
    measure(f"day 24: {days:,} days, by threads", lambda: ours(days), KNOWN[days])


def test_oscillator(measure):
    measure("day 24: period 2, to day 1,000,000,000", lambda: HexFloor(OSCILLATOR).advance_to(10**9), 3)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that sends signals")
@pytest.mark.sizes("count", [500_000], [100])
def test_a_signal_waits_at_most_a_fifth_of_a_second(count, benchmark):
    """Looking for a repeat copies and compares the whole floor, which here has a block for each oscillator."""
    floor = HexFloor((40 + 96 * i + x, 20 + y) for i in range(count) for x, y in OSCILLATOR)
    handled = [time.perf_counter()]
    previous = signal.signal(signal.SIGALRM, lambda *_: handled.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        benchmark.group = f"day 24: {count:,} oscillators, to day 1,000,000,000"
        assert benchmark.pedantic(floor.advance_to, [10**9]) == 3 * count
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert np.diff([*handled, time.perf_counter()]).max() < 0.2


@pytest.mark.sizes("days", [1000], [10])
@pytest.mark.parametrize("path", ["copy", "from_floor", "equal", "to_array", "from_array", "to_rle", "from_rle"])
def test_paths(path, days, measure):
    floor = HexFloor.parse(TEXT)
    floor.advance_to(days)
    twin, array, text = floor.copy(), np.asarray(floor), floor.to_rle()
    work, expected = {
        "copy": (lambda: len(floor.copy()), KNOWN[days]),
        "from_floor": (lambda: len(HexFloor(floor)), KNOWN[days]),
        "equal": (lambda: floor == twin, True),
        "to_array": (lambda: len(np.asarray(floor)), KNOWN[days]),
        "from_array": (lambda: len(HexFloor(array)), KNOWN[days]),
        "to_rle": (floor.to_rle, text),
        "from_rle": (lambda: len(HexFloor.parse(text)), KNOWN[days]),
    }[path]
    measure(f"day 24: a floor of {KNOWN[days]:,} tiles", work, expected)
