"""A large floor's helper threads."""

import contextlib
import functools
import os
import random
import time

import pytest
from reference import after
from support import ENVIRONMENT, MOVEMENTS, PAIRS, assert_refused, cli, linux_only, python, spreading_pairs

from aoc_ext import HexFloor
from aoc_ext._native.common import pool

COUNT_ON_DAY_1000 = 233_981  # as bgolly counts it


@pytest.fixture
def started(monkeypatch):
    """Makes every floor use up to three threads, and counts the helpers started."""
    monkeypatch.setenv("AOC_EXT_THREADS", "3")
    before = pool.tune(1)
    yield lambda: pool.tune(1) - before
    pool.tune()


def sample():
    return HexFloor.parse(MOVEMENTS.read_bytes())


@functools.cache
def random_floor_and_its_day_20(seed):
    chance = random.Random(seed).random
    black = {
        (2 * u - v, v) for u in range(-200, 200) for v in range(-300, 300) if u % 48 < 3 > v % 80 and chance() < 0.5
    }
    return black, after(black, 20)


@pytest.mark.parametrize("threads", [1, 2, 3, 7])
def test_the_tiles_are_the_same_for_any_number_of_threads(threads, started, backend, monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", str(threads))
    black, expected = random_floor_and_its_day_20(threads)
    floor = HexFloor(black)
    floor.advance_to(20)
    assert (set(floor), started()) == (expected, threads - 1)
    assert sample().advance_to(1000) == COUNT_ON_DAY_1000


def test_a_helper_does_some_of_the_work(started):
    """The system may give a helper no turn during a run, so the run is repeated until one has had a turn."""
    before = pool.stretches_helped()
    for _ in range(1000):
        assert sample().advance_to(1000) == COUNT_ON_DAY_1000
        if pool.stretches_helped() > before:
            break
    assert pool.stretches_helped() > before


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_a_block_that_several_neighbours_reach_is_counted_and_added_once(threads, started, monkeypatch):
    """Each absent block has black tiles beside two of its edges, and the tries fill several batches."""
    monkeypatch.setenv("AOC_EXT_THREADS", str(threads))
    corner = {(2 * u - v, v) for i in range(12) for u, v in [(i, -1), (-1, i)]}
    days = [after(corner, day) for day in range(9)]
    shifts = [(2 * 192 * (i % 20) - 320 * (i // 20), 320 * (i // 20)) for i in range(400)]
    floor, counts = HexFloor((x + dx, y + dy) for dx, dy in shifts for x, y in corner), []
    floor._floor.count_days(8, 8, counts.extend)
    assert counts == [400 * len(black) for black in days[1:]]
    assert sorted(floor) == sorted((x + dx, y + dy) for dx, dy in shifts for x, y in days[8])


def test_every_block_is_visited_once_when_there_are_more_threads_than_parts(started, monkeypatch):
    """Each block holds an oscillator, so a visit too many or too few changes a count. A part needs four blocks."""
    monkeypatch.setenv("AOC_EXT_THREADS", "16")
    days = [after({(21, 21), (24, 20), (24, 22), (27, 21)}, day) for day in range(41)]
    for blocks in range(1, 70):
        floor, counts = HexFloor((x + 96 * i, y) for i in range(blocks) for x, y in days[0]), []
        floor._floor.count_days(40, 40, counts.extend)
        assert counts == [blocks * len(black) for black in days[1:]]
        assert set(floor) == {(x + 96 * i, y) for i in range(blocks) for x, y in days[40]}
    assert started()


@linux_only
@pytest.mark.parametrize(("threads", "child_starts_more"), [(3, False), (16, True)])
def test_every_block_is_visited_once_when_a_fork_leaves_helpers_behind(threads, child_starts_more):
    """The child of a fork has none of the helpers that had started. It starts others if the floor grows enough."""
    if child_starts_more and "AOC_EXT_EMULATED" in os.environ:
        pytest.skip("qemu 7.2 aborts when the child of a process with threads starts a thread")
    code = f"""
import os, time
from pathlib import Path
from aoc_ext import HexFloor
from aoc_ext._native.common import pool
def receive(batch):
    counts.extend(batch)
    if not forks:
        time.sleep(0.2)  # a thread that is still starting may hold a lock of AddressSanitizer's, which the child needs
        forks.append((pool.tune(1), os.fork()))
floor, counts, forks = HexFloor.parse(Path({str(MOVEMENTS)!r}).read_text()), [], []
pool.tune(1)
floor._floor.count_days(1000, 8, receive)
left_behind, child = forks[0]
if child:
    os.waitpid(child, 0)
else:
    print(left_behind > 0, pool.tune() > left_behind, sum(counts), hash(frozenset(floor)))
"""
    floor = sample()
    total = sum(floor.step() for _ in range(1000))
    printed = python(code, env=ENVIRONMENT | {"AOC_EXT_THREADS": str(threads)})
    assert printed == f"True {child_starts_more} {total} {hash(frozenset(floor))}\n"


def test_the_order_of_the_tiles_is_the_same_for_any_number_of_threads(started, monkeypatch):
    shared, alone = sample(), sample()
    shared.advance_to(1000)
    monkeypatch.setenv("AOC_EXT_THREADS", "1")
    alone.advance_to(1000)
    assert started() == 2 and list(shared) == list(alone)


def test_no_more_than_64_threads_are_used(started, monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", "1000")
    assert (HexFloor((96 * i, 0) for i in range(200)).step(), started()) == (0, 63)


@pytest.mark.parametrize(
    ("first", "last", "helpers"),
    [(0, 600, 0), (0, 1200, 1), (1200, 1201, 0), (1200, 1232, 0), (4000, 4001, 0), (4000, 4008, 1), (5000, 5001, 1)],
)
def test_only_a_large_floor_or_a_long_run_starts_threads(monkeypatch, first, last, helpers):
    monkeypatch.setenv("AOC_EXT_THREADS", "2")
    floor = sample()
    floor.advance_to(first)
    before = pool.tune()
    floor.advance_to(last)
    assert pool.tune() - before == helpers


def test_a_small_floor_that_dies_out_starts_no_thread(monkeypatch):
    monkeypatch.setenv("AOC_EXT_THREADS", "2")
    before = pool.tune()
    assert (HexFloor((96 * i, 0) for i in range(400)).advance_to(1000), pool.tune()) == (0, before)


def test_threads_that_fail_to_start_are_done_without(started):
    pool.tune(1, stack=2**60)
    assert (sample().advance_to(1000), started()) == (COUNT_ON_DAY_1000, 0)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_raising_callback_leaves_a_valid_floor(started, error):
    def progress(done, total):
        raise error

    floor = sample()
    with pytest.raises(error):
        floor.advance_to(1000, progress=progress)
    assert started() and floor.advance_to(1000) == COUNT_ON_DAY_1000


def test_a_refused_allocation_leaves_a_valid_floor(started, check_with):
    def require_memory(size):
        if started() and not refused:
            refused.append(size)
            raise MemoryError

    refused = []
    check_with(require_memory)
    floor = spreading_pairs()
    with pytest.raises(MemoryError):
        floor.advance_to(20, None)
    assert floor.advance_to(20, None) == PAIRS * len(after({(0, 0), (2, 0)}, 20))


@linux_only
def test_helpers_end_with_the_call_and_a_fork_carries_on():
    code = f"""
import os, time
from pathlib import Path
from aoc_ext import HexFloor
threads = lambda: len(os.listdir("/proc/self/task"))
before, floor, forks = threads(), HexFloor.parse(Path({str(MOVEMENTS)!r}).read_text()), []
floor.advance_to(4000)
count = floor.advance_to(5000, progress=lambda *_: forks or forks.append((threads() - before, os.fork())))
helpers, child = forks[0]
if not child:
    os._exit(count != 5_652_623)
deadline = time.monotonic() + 5  # a joined thread is listed for a moment longer
while threads() > before and time.monotonic() < deadline:
    pass
print(count, helpers, threads() - before, os.waitpid(child, 0)[1])
"""
    assert python(code, env=ENVIRONMENT | {"AOC_EXT_THREADS": "2"}) == "5652623 1 0 0\n"


@linux_only
@pytest.mark.parametrize("fails", [False, True])
def test_helpers_end_with_a_list(started, fails):
    def receive(counts):
        if fails:
            raise BrokenPipeError

    before = set(os.listdir("/proc/self/task"))
    with pytest.raises(BrokenPipeError) if fails else contextlib.nullcontext():
        sample()._floor.count_days(100, 100, receive)
    deadline = time.monotonic() + 5  # a joined thread is listed for a moment longer
    while (helpers := set(os.listdir("/proc/self/task")) - before) and time.monotonic() < deadline:
        pass
    assert started() and not helpers


@linux_only
def test_the_default_is_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.delenv("AOC_EXT_THREADS", raising=False)
    cores = os.sched_getaffinity(0)
    assert pool.allowed_threads() == len(cores)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert pool.allowed_threads() == 1
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("setting", ["0", "-1", "two", "1.5"])
def test_a_bad_setting_is_named(setting):
    result = cli(24, MOVEMENTS, "--days", 4000, env=ENVIRONMENT | {"AOC_EXT_THREADS": setting})
    assert_refused(result, "AOC_EXT_THREADS", setting)
