"""Comparing two floors, beside the same work on Python's sets."""

import operator

import pytest
from support import sample_on

from aoc_ext import HexFloor

WINDOW = [(x, y) for y in range(-10, 10) for x in range(y % 2 - 20, 20, 2)]

pytestmark = pytest.mark.parametrize("kind", [HexFloor, set])


@pytest.fixture
def compare(kind, measure):
    """Times `operate` on two floors or on their sets, and checks it against the sets."""

    def run(group, operate, *floors):
        first, second = map(kind, floors)
        measure(f"day 24: {group}", lambda: operate(first, second), operate(*map(set, floors)))

    return run


@pytest.mark.sizes("day", [1000], [30])
def test_window(day, compare):
    compare(f"window & floor, on day {day:,}", operator.and_, WINDOW, sample_on(day))


@pytest.mark.sizes("day", [1000], [30])
def test_damage(day, compare):
    damaged = sample_on(day - 20)
    damaged.flip((0, 0))
    damaged.advance_to(day)
    compare(f"floor ^ damaged, on day {day:,}", operator.xor, sample_on(day), damaged)


@pytest.mark.parametrize("operate", [operator.and_, operator.sub, operator.xor], ids=["and", "minus", "xor"])
def test_next_day(operate, compare):
    compare("days 100 and 101", operate, sample_on(100), sample_on(101))


@pytest.mark.sizes("day", [1000], [30])
@pytest.mark.parametrize("other", ["far_tile", "twin"])
def test_isdisjoint(other, day, compare):
    floor = sample_on(day)
    first = [(1_000_000, 0)] if other == "far_tile" else floor
    compare(f"isdisjoint, on day {day:,}", lambda first, second: first.isdisjoint(second), first, floor)
