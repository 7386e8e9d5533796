"""The count of every day, as `--list` gives it."""

from array import array

import pytest
from reference import after
from support import MOVEMENTS

from aoc_ext import HexFloor
from aoc_ext._native.common import pool
from aoc_ext.cli import days
from aoc_ext.cli.options import Options

PERIOD_2, PERIOD_3 = {(0, 0), (0, 2), (3, 1)}, {(1, 1), (4, 0), (4, 2), (7, 1)}


def listed(floor, end):
    options, counts = Options(), array("Q")
    options.step = end
    puzzle = days.Day24(floor.to_rle().encode(), options)
    puzzle.list_values(counts.extend)
    return counts.tolist(), puzzle.kernel.day


def stepped(floor, end):
    """The tiles are counted one by one, since `step` takes its count from the same code as a list does."""
    counts = [len(floor)]
    while floor.day < end:
        returned = floor.step()
        counts.append(len(list(floor)))
        assert returned == counts[-1]
    return counts


@pytest.mark.parametrize("visits_a_thread", [1, 1024])
def test_a_growing_floor(backend, visits_a_thread, monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", "3")
    floor = HexFloor.parse(MOVEMENTS.read_bytes())
    floor.advance_to(5)
    pool.tune(visits_a_thread)
    try:
        counts, _ = listed(floor, 402)
    finally:
        pool.tune()
    assert counts == stepped(floor, 402)


def test_stripes(backend):
    """Tiles in the same column of many rows fill the largest sums that a visit counts with."""
    floor = HexFloor((2 * u - v, v) for u in range(-60, 60, 6) for v in range(-90, 90))
    assert listed(floor, 9)[0] == stepped(floor, 9)


def test_a_long_row_in_any_place_spreads_by_a_row_a_day(backend):
    """No floor spreads faster, so this one shows a visit that skips a lane which it should have run."""
    black = {(x, 0) for x in range(0, 80, 2)}
    last_day = after(black, 16)
    for down in range(96):
        floor = HexFloor((x + down, y + down) for x, y in black)
        floor.advance_to(16)
        assert floor == {(x + down, y + down) for x, y in last_day}


def test_tiles_that_enter_a_block_and_leave_it_within_one_visit_count_once(backend):
    for dx in range(-8, 8, 2):
        for dy in range(-4, 4, 2):
            black = {(x + dx, y + dy) for x, y in PERIOD_2}
            assert listed(HexFloor(black), 8)[0] == [len(after(black, day)) for day in range(9)]


@pytest.mark.parametrize("black", [set(), {(0, 0)}, PERIOD_3, PERIOD_2 | {(x + 100, y) for x, y in PERIOD_3}])
@pytest.mark.parametrize(("batch", "runs_to_the_end"), [(100, False), (16, True)])
def test_a_floor_that_repeats_is_run_no_further(black, batch, runs_to_the_end, monkeypatch):
    monkeypatch.setattr(days, "_BATCH_DAYS", batch)
    counts, reached = listed(HexFloor(black), 1001)
    assert counts == stepped(HexFloor(black), 1001)
    assert (reached == 1001) == (runs_to_the_end and len(black) > 1)  # a period longer than a batch is not used


def test_slow_days_are_passed_on_as_they_come():
    def receive(counts):
        raise StopIteration(len(counts))

    with pytest.raises(StopIteration) as first:
        HexFloor.parse(MOVEMENTS.read_bytes())._floor.count_days(20_000, 20_000, receive)
    assert 0 < first.value.value < 20_000
