import shutil
import sys
from array import array
from pathlib import Path

import numpy as np
import pytest
from support import cli, run

from aoc_ext import MemoryGame
from aoc_ext._native import Game

START = [0, 3, 6]
KNOWN = {2020: 436, 300_000: 5, 3_000_000: 3240, 30_000_000: 175594, 300_000_000: 1176}


def with_dict(turns):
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
    return with_dict


@pytest.fixture
def python_list():
    return lambda turns: over_table([0] * turns, turns)


@pytest.fixture
def numba():
    compiled = pytest.importorskip("numba").njit(over_table)
    compiled(np.zeros(10, np.uint32), 10)
    return lambda turns: compiled(np.zeros(turns, np.uint32), turns)


@pytest.fixture
def plain_cython(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("plain_loop.pyx"), tmp_path)
    built = run([sys.executable, "-m", "Cython.Build.Cythonize", "-i", "plain_loop.pyx"], cwd=tmp_path)
    assert built.returncode == 0, built.stderr
    monkeypatch.syspath_prepend(tmp_path)
    from plain_loop import play

    return lambda turns: play(START, turns)


@pytest.fixture
def ours():
    return lambda turns: MemoryGame(START).advance_to(turns)


@pytest.fixture
def ours_without_hash():
    """The bits and `sprint`, with an array for every number."""
    return lambda turns: Game(array("I", START).tobytes(), lambda size: None, turns).advance_to(turns, None)


@pytest.mark.sizes("turns", [30_000_000], [2020])
@pytest.mark.parametrize("solver", ["python_dict", "python_list", "numba", "plain_cython", "ours_without_hash", "ours"])
def test_solvers(solver, turns, request, measure):
    play = request.getfixturevalue(solver)
    measure(f"day 15: {turns:,} turns", lambda: play(turns), KNOWN[turns])


@pytest.mark.sizes("turns", KNOWN, [2020, 300_000])
def test_growth(turns, ours, measure):
    measure("day 15: growth with turns", lambda: ours(turns), KNOWN[turns])


LAYOUTS = {
    "scattered": lambda i: 10**7 + i * i * 7919 % 4_000_000_007,
    "lattice": lambda i: (i // 300 + 1) * 2178309 + (i % 300 + 1) * 1346269,
    "power-of-two stride": lambda i: (i + 1) << 15,
}


@pytest.mark.sizes("count", [90_000], [100])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_starting_numbers(layout, count, measure):
    """Numbers that crowded together in the hash would make a regular layout much slower than the scattered one."""
    start = array("I", map(LAYOUTS[layout], range(count)))
    measure(f"day 15: {count:,} large starting numbers", lambda: MemoryGame(start).advance_to(count), start[-1])


@pytest.mark.sizes("turns", [300_000, 3_000_000], [2020])
def test_one_turn_at_a_time(turns, measure):
    def play():
        game = MemoryGame(START)
        for _ in range(turns - 1):
            next(game)
        return next(game)

    measure("day 15: next() in a loop", play, KNOWN[turns])


@pytest.mark.sizes("turns", [30_000_000], [2020])
def test_take(turns, measure):
    measure(f"day 15: {turns:,} turns", lambda: MemoryGame(START).take(turns)[-1], KNOWN[turns])


@pytest.mark.sizes("turns", [30_000_000], [2020])
def test_copy(turns, measure):
    game = MemoryGame(START)
    game.advance_to(turns)
    measure(f"day 15: {turns:,} turns", lambda: game.copy().advance_to(turns), KNOWN[turns])


@pytest.mark.sizes("turns", [3_000_000], [2020])
def test_list(turns, measure):
    def last_line():
        return cli(15, "--list", "--turns", turns, input=b"0,3,6", text=False).stdout[-30:].splitlines()[-1]

    measure("day 15: --list, whole process", last_line, b"%d %d" % (turns, KNOWN[turns]))
