from array import array

import pytest
from known import SPOKEN, START

from aoc_ext import MemoryGame


@pytest.mark.sizes("turns", SPOKEN, [2020, 300_000])
def test_growth(turns, measure):
    measure("day 15: growth with turns", lambda: MemoryGame(START).advance_to(turns), SPOKEN[turns])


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

    measure("day 15: next() in a loop", play, SPOKEN[turns])


@pytest.mark.sizes("turns", [30_000_000], [2020])
def test_take(turns, measure):
    measure(f"day 15: {turns:,} turns", lambda: MemoryGame(START).take(turns)[-1], SPOKEN[turns])


@pytest.mark.sizes("turns", [30_000_000], [2020])
def test_copy(turns, measure):
    game = MemoryGame(START)
    game.advance_to(turns)
    measure(f"day 15: {turns:,} turns", lambda: game.copy().advance_to(turns), SPOKEN[turns])
