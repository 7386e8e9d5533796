import shutil
import signal
import threading
import time

import numpy as np
import pytest
from known import BLACK, TEXT
from support import run, sample_on

from aoc_ext import HexFloor

OSCILLATOR = [(0, 0), (0, 2), (3, 1)]


def ours(days):
    return HexFloor.parse(TEXT).advance_to(days)


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
@pytest.mark.sizes("days", [100, 1000], [10])
def test_bgolly_process(days, tmp_path, measure):
    HexFloor.parse(TEXT).save(tmp_path / "floor.rle")
    command = ["bgolly", "-m", days, "-i", days, tmp_path / "floor.rle"]
    measure(f"day 24: {days:,} days", lambda: run(command).stdout.split()[-1], f"{BLACK[days]:,}")


@pytest.mark.sizes("days", BLACK, [10, 100])
def test_growth(days, measure):
    measure("day 24: growth with days", lambda: ours(days), BLACK[days])


@pytest.mark.sizes("day", [10_000], [100])
@pytest.mark.parametrize("threads", ["1", "2"], ids=["one_thread", "two_threads"])
def test_step(threads, day, benchmark, monkeypatch):
    """The steps follow each other, so that each finds the blocks in the caches where the one before left them."""
    monkeypatch.setenv("AOC_EXT_THREADS", threads)
    floor = sample_on(day - 90)
    benchmark.group = f"day 24: step(), up to day {day:,}"
    benchmark.pedantic(floor.step, rounds=90)
    assert floor.advance_to(day) == BLACK[day]


@pytest.mark.sizes("day", [10_000], [100])
@pytest.mark.parametrize("origin", ["grown", "loaded"])
def test_bounds(origin, day, measure):
    """The time depends on the order of the blocks, which differs in a floor that was loaded from RLE."""
    floor = sample_on(day)
    if origin == "loaded":
        floor = HexFloor.parse(floor.to_rle())
    tiles = np.asarray(floor)
    measure(f"day 24: bounds, on day {day:,}", lambda: floor.bounds, (*tiles.min(axis=0), *tiles.max(axis=0)))


@pytest.mark.sizes("days", [5000], [10])
@pytest.mark.parametrize("with_bounds", [False, True], ids=["alone", "with_bounds"])
def test_every_step(with_bounds, days, measure):
    def grow():
        floor, boxes = HexFloor.parse(TEXT), []
        for _ in range(days):
            floor.step()
            if with_bounds:
                boxes.append(floor.bounds)
        return len(floor)

    measure(f"day 24: step(), on each of {days:,} days", grow, BLACK[days])


@pytest.mark.sizes("days", [1000], [10])
def test_beside_a_busy_python_thread(days, measure):
    """Each time that the run takes the GIL, it waits for a whole switch interval, which is 5 ms."""

    def keep_busy():
        while not is_measured.is_set():
            pass

    is_measured = threading.Event()
    thread = threading.Thread(target=keep_busy)
    thread.start()
    try:
        measure(f"day 24: {days:,} days", lambda: ours(days), BLACK[days])
    finally:
        is_measured.set()
        thread.join()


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
    floor = sample_on(days)
    twin, array, text = floor.copy(), np.asarray(floor), floor.to_rle()
    work, expected = {
        "copy": (lambda: len(floor.copy()), BLACK[days]),
        "from_floor": (lambda: len(HexFloor(floor)), BLACK[days]),
        "equal": (lambda: floor == twin, True),
        "to_array": (lambda: len(np.asarray(floor)), BLACK[days]),
        "from_array": (lambda: len(HexFloor(array)), BLACK[days]),
        "to_rle": (floor.to_rle, text),
        "from_rle": (lambda: len(HexFloor.parse(text)), BLACK[days]),
    }[path]
    measure(f"day 24: a floor of {BLACK[days]:,} tiles", work, expected)


@pytest.mark.sizes("days", [1000], [10])
@pytest.mark.parametrize("kind", [HexFloor, set])
def test_from_pairs(kind, days, measure):
    floor = sample_on(days)
    pairs = list(floor)
    measure(f"day 24: a floor of {BLACK[days]:,} tiles", lambda: len(kind(pairs)), BLACK[days])
