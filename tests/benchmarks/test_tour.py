"""The stages of docs/tour.md. Each solver differs from the one before it by one idea."""

import importlib
import shutil
import sys
from array import array
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from known import BLACK, SPOKEN, START, TEXT
from reference import after, flipped
from support import run

from aoc_ext import HexFloor, MemoryGame
from aoc_ext._native import Game
from aoc_ext._native.day24.rule.backends import use_backend


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """Builds and imports a .pyx file of this folder."""

    def build(name):
        if name not in sys.modules:
            shutil.copy(Path(__file__).with_name(f"{name}.pyx"), tmp_path)
            built = run([sys.executable, "-m", "Cython.Build.Cythonize", "-i", f"{name}.pyx"], cwd=tmp_path)
            assert built.returncode == 0, built.stderr
            monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module(name)

    return build


def over_dict(turns):
    last, number = {number: turn for turn, number in enumerate(START[:-1], 1)}, START[-1]
    for turn in range(len(START), turns):
        last[number], number = turn, turn - last.get(number, turn)
    return number


def over_table(last, turns):
    last[0], last[3], number = 1, 2, 6
    for turn in range(3, turns):
        previous, last[number] = last[number], turn
        number = turn - previous if previous else 0
    return number


@pytest.fixture
def python_dict():
    return over_dict


@pytest.fixture
def python_list():
    return lambda turns: over_table([0] * turns, turns)


@pytest.fixture
def numba():
    play = pytest.importorskip("numba").njit(over_table)
    play(np.zeros(10, np.uint32), 10)
    return lambda turns: play(np.zeros(turns, np.uint32), turns)


@pytest.fixture
def plain_cython(compiled):
    play = compiled("plain_loop").play
    return lambda turns: play(START, turns)


@pytest.fixture
def ours_without_hash():
    """The bits and `sprint`, with an array for every number."""
    return lambda turns: Game(array("I", START).tobytes(), turns).advance_to(turns, None)


@pytest.fixture
def ours():
    return lambda turns: MemoryGame(START).advance_to(turns)


@pytest.mark.sizes("turns", [30_000_000], [2020])
@pytest.mark.parametrize("solver", ["python_dict", "python_list", "numba", "plain_cython", "ours_without_hash", "ours"])
def test_day15(solver, turns, request, measure):
    play = request.getfixturevalue(solver)
    measure(f"day 15: {turns:,} turns", lambda: play(turns), SPOKEN[turns])


# Day 24's solvers return the count of every day, since `step` cannot leave it out. The last two tests count once.

BLACK_AT_FIRST = flipped(TEXT.split())
SKEWED = [((x + y) // 2, y) for x, y in BLACK_AT_FIRST]  # the (u, v) of blocks.pxd
RADIUS = 20  # no tile starts farther from the centre


def over_set(days):
    black, counts = BLACK_AT_FIRST, []
    for _ in range(days):
        black = after(black, 1)
        counts.append(len(black))
    return counts


def over_bytes(days):
    """A dense grid, which gains a border each day."""
    grid, counts = np.zeros((2 * RADIUS + 1, 2 * RADIUS + 1), np.uint8), []
    for u, v in SKEWED:
        grid[v + RADIUS, u + RADIUS] = 1
    for _ in range(days):
        old = np.pad(grid, 2)
        count = old[:-2, :-2] + old[:-2, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[2:, 1:-1] + old[2:, 2:]
        grid = (count == 2) | (count == 1) & old[1:-1, 1:-1]
        counts.append(np.count_nonzero(grid))
    return counts


def over_ints(days):
    """A Python int for each row of the same grid, and the adders of plain.pxd."""
    rows, counts = [0] * (2 * RADIUS + 1), []
    for u, v in SKEWED:
        rows[v + RADIUS] |= 1 << u + RADIUS
    for _ in range(days):
        old = [0, 0, *(row << 1 for row in rows), 0, 0]
        rows = list(map(next_row, old, old[1:], old[2:]))
        counts.append(sum(map(int.bit_count, rows)))
    return counts


def next_row(above, row, below):
    upper_one, upper_two = add(above, above << 1, row << 1)
    lower_one, lower_two = add(below, below >> 1, row >> 1)
    _, third_two = add(upper_one, lower_one, upper_two | lower_two | row)
    return ((upper_two | lower_two) ^ third_two) & ~(upper_two & lower_two)


def add(a, b, c):
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


def day_by_day(days):
    floor = HexFloor.parse(TEXT)
    return [floor.step() for _ in range(days)]


def by_eight_days(days):
    counts = []
    HexFloor.parse(TEXT)._floor.count_days(days, days, counts.extend)
    return counts


DAY_24_SOLVERS = {
    "python_set": over_set,
    "numpy": over_bytes,
    "python_bit_rows": over_ints,
    "cython_bit_rows": None,  # it has to be compiled first
    "ours_day_by_day": day_by_day,
    "ours_by_eight_days": by_eight_days,
}


@pytest.fixture
def one_thread(monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", "1")


@pytest.fixture
def plain_backend():
    previous = use_backend("plain")
    yield
    use_backend(previous)


@pytest.mark.usefixtures("one_thread", "plain_backend")
@pytest.mark.sizes("days", [100, 1000], [10])
@pytest.mark.parametrize("solver", DAY_24_SOLVERS)
def test_day24(solver, days, compiled, measure):
    if solver == "python_set" and days > 100:
        pytest.skip("one round would take minutes")
    solve = DAY_24_SOLVERS[solver] or partial(compiled("bit_rows").run, SKEWED, RADIUS)
    measure(f"day 24: {days:,} days", lambda: solve(days)[-1], BLACK[days])


@pytest.mark.usefixtures("one_thread")
@pytest.mark.sizes("days", [100, 1000], [10])
def test_ours(days, backend, measure):
    measure(f"day 24: {days:,} days", lambda: HexFloor.parse(TEXT).advance_to(days), BLACK[days])


@pytest.mark.sizes("days", [5000], [100])
@pytest.mark.parametrize("threads", ["1", "2"], ids=["one_thread", "two_threads"])
def test_threads(threads, days, measure, monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", threads)
    measure(f"day 24: {days:,} days", lambda: HexFloor.parse(TEXT).advance_to(days), BLACK[days])
