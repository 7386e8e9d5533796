"""Both kernels under interrupts, callbacks, threads and refused allocations."""

import _thread
import contextlib
import itertools
import multiprocessing
import operator
import signal
import sys
import sysconfig
import threading
import time
from array import array
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from reference import after, spoken
from support import ENVIRONMENT, MOVEMENT_ANSWERS, MOVEMENTS, PAIRS, python, spreading_pairs

from aoc_ext import HexFloor, InputError, MemoryGame, solve
from aoc_ext._native import Floor, Game, follow_walks, system_memory
from aoc_ext._native.common import pool as helpers
from aoc_ext._native.day15.histogram import Histogram
from aoc_ext._native.day24.formats.arrays import to_array
from aoc_ext._native.day24.formats.rle_read import read_rle_body
from aoc_ext._native.day24.formats.rle_write import RleBody


class Day15:
    target, answer = 3_000_000, 3240
    far = 120_000_000  # takes long enough to be interrupted

    def __init__(self):
        self.puzzle = MemoryGame([0, 3, 6])
        self.change = self.puzzle.__next__

    def reached(self):
        return self.puzzle.turn


class Day24:
    target, answer = 3000, 2_049_727  # as bgolly counts it, on a floor large enough for threads
    far = 20_000

    def __init__(self):
        self.puzzle = HexFloor.parse(MOVEMENTS.read_text())
        self.change = self.puzzle.step

    def reached(self):
        return self.puzzle.day


@pytest.fixture(params=[Day15, Day24])
def job(request):
    return request.param()


def test_progress_rises_to_the_total(job):
    calls = []
    job.puzzle.advance_to(job.target, progress=lambda done, total: calls.append((done, total, job.reached())))
    assert calls == sorted(set(calls)) and calls[0][0] < calls[-1][0] == job.target
    assert all((total, reached) == (job.target, done) for done, total, reached in calls)


def test_a_callback_that_raises_leaves_the_run_resumable(job):
    with pytest.raises(ZeroDivisionError):
        job.puzzle.advance_to(job.target, progress=lambda done, total: 1 / 0)
    assert 0 < job.reached() < job.target
    assert job.puzzle.advance_to(job.target) == job.answer


def test_a_callback_cannot_change_its_own_object(job):
    with pytest.raises(RuntimeError, match="callback"):
        job.puzzle.advance_to(job.target, progress=lambda done, total: job.change())
    assert job.puzzle.advance_to(job.target) == job.answer


def interrupt_once_started(job):
    def interrupt():  # that this thread runs at all shows that the kernel has let go of the GIL
        while not job.reached():
            time.sleep(0.001)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()


def test_ctrl_c_leaves_the_run_resumable(job):
    interrupt_once_started(job)
    with pytest.raises(KeyboardInterrupt):
        job.puzzle.advance_to(job.far)
    stopped = job.reached()
    assert 0 < stopped < job.far
    assert job.puzzle.advance_to(stopped + 100) == type(job)().puzzle.advance_to(stopped + 100)


def test_ctrl_c_stops_a_floor_from_pairs_whose_iterator_runs_no_python():
    tiles = itertools.repeat((0, 0), 10**9)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        HexFloor(tiles)
    assert operator.length_hint(tiles) > 0


@pytest.mark.parametrize("operate", [operator.and_, operator.sub, operator.xor])
def test_ctrl_c_stops_an_operator_with_a_large_result(operate):
    class Interrupted(HexFloor):
        @classmethod
        def _from_iterable(cls, tiles):  # sends Ctrl-C after the first tile, and runs no bytecode of its own after that
            taken.extend(itertools.chain([next(tiles)], map(_thread.interrupt_main, [signal.SIGINT]), tiles))

    taken, floor = [], Interrupted.parse("x = 0, y = 0, rule = B2/S12H\n1000000o$1000000o!")
    with pytest.raises(KeyboardInterrupt):
        operate(floor, floor if operate is operator.and_ else HexFloor())
    assert 0 < len(taken) < 100_000


def test_a_signal_handler_is_told_what_it_cannot_do(job):
    previous = signal.signal(signal.SIGINT, lambda *_: job.change())
    try:
        interrupt_once_started(job)
        with pytest.raises(RuntimeError, match="signal handler") as caught:
            job.puzzle.advance_to(job.far)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert "thread" not in str(caught.value)


def test_ctrl_c_as_the_tables_grow_leaves_the_game_resumable(check_with):
    def require_memory(size):  # sends the signal just as the old tables are about to be copied
        if game.turn and not alarms:
            alarms.append(threading.Timer(0.005, _thread.interrupt_main))
            alarms[0].start()

    alarms = []
    check_with(require_memory)
    game = Game(array("I", [0, 3, 6]).tobytes())
    game.advance_to(29_000_000, None)
    with pytest.raises(KeyboardInterrupt):
        game.advance_to(200_000_000, None)
    assert game.turn < 200_000_000
    turn = game.turn + 1000
    assert game.advance_to(turn, None) == MemoryGame([0, 3, 6]).advance_to(turn)


def test_a_second_thread_is_turned_away(job):
    refusals = []

    def try_from_another_thread(done, total):
        with ThreadPoolExecutor(1) as pool:
            refusals.append(pool.submit(job.change).exception())

    assert job.puzzle.advance_to(job.target, progress=try_from_another_thread) == job.answer
    assert refusals and all(isinstance(error, RuntimeError) for error in refusals)


READS = {
    "len": lambda floor, tiles: len(floor),
    "in": lambda floor, tiles: (0, 0) in floor,
    "neighbours": lambda floor, tiles: floor.black_neighbours((0, 0)),
    "bounds": lambda floor, tiles: floor.bounds,
    "copy": lambda floor, tiles: floor.copy(),
    "covers": lambda floor, tiles: floor >= HexFloor(),
    "covered": lambda floor, tiles: floor <= HexFloor(),
    "and": lambda floor, tiles: floor & HexFloor(),
    "minus": lambda floor, tiles: floor - HexFloor(),
    "subtracted": lambda floor, tiles: HexFloor() - floor,
    "isdisjoint": lambda floor, tiles: HexFloor().isdisjoint(floor),
    "to_rle": lambda floor, tiles: floor.to_rle(),
    "iter": lambda floor, tiles: iter(floor),
    "next": lambda floor, tiles: next(tiles),
}


@pytest.mark.parametrize("read", READS)
def test_a_floor_cannot_be_read_while_another_thread_runs_it(read, monkeypatch):
    def headrooms():  # the memory check runs in the middle of a day, so the other thread is sure to come in time
        with ThreadPoolExecutor(1) as pool:
            errors.append(pool.submit(READS[read], floor, tiles).exception())
        raise MemoryError

    floor, errors = HexFloor((96 * i, 0) for i in range(6000)), []  # so many blocks that their next day is checked
    tiles = iter(floor)
    monkeypatch.setattr(system_memory, "headrooms", headrooms)
    with pytest.raises(MemoryError):
        floor.step()
    assert errors and all(repr(error) == "RuntimeError('this object is in use by another thread')" for error in errors)


def test_threads_that_share_an_object_never_corrupt_it(job):
    def hammer(_):
        done = 0
        for _ in range(400):
            try:
                job.change()
                done += 1
                repr(job.puzzle)
            except RuntimeError:
                pass
        return done

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(hammer, range(4))) == job.reached()
    assert job.puzzle.advance_to(job.target) == job.answer


def test_separate_objects_on_threads():
    jobs = [Day15(), Day24(), Day15(), Day24()]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: job.puzzle.advance_to(job.target), jobs)) == [job.answer for job in jobs]


def test_a_floor_makes_small_allocations_while_another_thread_keeps_the_gil():
    def doubles_in_width():  # and so needs more memory. This is tried again if the run stops early to look for signals.
        floor = Day24().puzzle
        thread = threading.Thread(target=floor.advance_to, args=[2000])
        thread.start()
        goal, deadline = 2 * floor.day + 300, time.monotonic() + 0.2
        while floor.day < goal and time.monotonic() < deadline:
            pass
        has_doubled = floor.day >= goal
        thread.join()
        return has_doubled

    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    helpers.tune(10**9)  # finding how many helpers may start takes the GIL
    try:
        assert any(doubles_in_width() for _ in range(50))
    finally:
        helpers.tune()
        sys.setswitchinterval(interval)


def test_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(solve, 24, MOVEMENTS.read_text()).result() == MOVEMENT_ANSWERS
        error = pool.submit(solve, 15, "0,x").exception()
    assert isinstance(error, InputError) and (error.line, error.column) == (1, 3)


def refusing(*attempts):
    """A `require_memory` that refuses these attempts, counted from 0."""
    count = itertools.count()

    def require_memory(size):
        if next(count) in attempts:
            raise MemoryError

    return require_memory


def test_a_game_survives_a_refused_allocation(check_with):
    check_with(refusing(0))
    game = Game(array("I", [0, 3, 6]).tobytes())
    game.advance_to(2020, None)
    with pytest.raises(MemoryError):
        game.advance_to(30_000_000, None)
    assert (game.turn, game.advance_to(30_000_000, None)) == (2020, 175594)


@pytest.mark.parametrize("refusals", [1, 2])
def test_a_game_grows_by_less_before_it_is_refused(refusals, check_with):
    def require_memory(size):
        sizes.append(size)
        refuse(size)

    sizes, refuse = [], refusing(*range(1, refusals + 1))
    check_with(require_memory)
    game = Game(array("I", [0, 3, 6]).tobytes())
    game.advance_to(28_000_000, None)
    assert game.advance_to(30_000_000, None) == 175594
    assert len(sizes) == refusals + 2 and sizes[0] < sizes[-1] < sizes[-2]


def test_the_numbers_taken_go_through_the_memory_check(check_with):
    check_with(refusing(1))  # the tables are the first request
    game = Game(bytes(4))
    with pytest.raises(MemoryError):
        game.take(3_000_000)
    assert game.turn == 0


def assert_stopped_by_ctrl_c(steps):
    """Send Ctrl-C and then run an iterator. No bytecode runs in between, so the signal waits for the kernel."""
    with pytest.raises(KeyboardInterrupt):
        list(itertools.chain(map(_thread.interrupt_main, [signal.SIGINT]), steps))


def test_ctrl_c_stops_the_writing_of_rle():
    floor = HexFloor.parse("x = 0, y = 0, rule = B2/S12H\n" + "1000000o$" * 10 + "!")
    chunks = RleBody(floor._floor, 10**6)
    time.sleep(0.06)  # a check for signals is now due
    assert_stopped_by_ctrl_c(chunks)
    assert next(chunks, None) is not None


def test_ctrl_c_stops_the_reading_of_rle(check_with):
    check_with(lambda size: None)
    floor = Floor()
    layout = {"min_u": 0, "min_v": 0, "max_x": 10**9, "max_y": 10**9, "max_run": 10**6}
    reading = itertools.starmap(read_rle_body, [(floor, b"o$" * 100_000 + b"!", 0, layout)])
    assert_stopped_by_ctrl_c(reading)
    assert floor.count() == 0


def test_ctrl_c_stops_the_counting_for_a_plot(check_with):
    check_with(abs)  # a memory check in Python would handle the signal itself
    histogram = Histogram(Game(bytes(4)), 1_000_000)
    counting = map(histogram.finish, [None])
    assert_stopped_by_ctrl_c(counting)
    assert histogram.game.turn < 1_000_000


def test_ctrl_c_stops_the_reading_of_walks(check_with):
    check_with(abs)  # a memory check in Python would handle the signal itself
    floor = Floor()
    reading = map(follow_walks, [floor], [b"e\n" * 100_000_000 + b"w"])
    assert_stopped_by_ctrl_c(reading)
    assert not floor.is_black((-2, 0))  # the last line was never reached


@pytest.mark.parametrize("days", [1, 8, 9])
@pytest.mark.parametrize("attempt", [0, 1, 2])
def test_a_floor_survives_a_refused_allocation(attempt, days, check_with):
    floor = spreading_pairs()
    check_with(refusing(attempt))
    with pytest.raises(MemoryError):
        floor.advance_to(days, None)
    assert (floor.day, floor.count()) == (0, 2 * PAIRS)
    assert floor.advance_to(20, None) == PAIRS * len(after({(0, 0), (2, 0)}, 20))


class SignalWhenDropped:
    """The kernel drops what `require_memory` returns, so no bytecode runs between the signal and its next check."""

    __del__ = staticmethod(_thread.interrupt_main)


@pytest.mark.parametrize("days", [1, 8])
def test_ctrl_c_in_the_sweep_that_counts_leaves_the_count_right(days, check_with):
    def require_memory(size):
        time.sleep(0.06)  # a check for signals is now due
        return SignalWhenDropped()

    floor = spreading_pairs()
    check_with(require_memory)
    with pytest.raises(KeyboardInterrupt):
        floor.advance_to(days, None)
    assert (floor.day, floor.count()) == (0, 2 * PAIRS)


@pytest.mark.parametrize(("days", "reached"), [(1, 1), (8, 8), (9, 8)])
def test_the_count_is_right_in_a_callback_and_after_it_raises(days, reached):
    def progress(done, total):
        raise LookupError(len(floor))

    black = {(0, 0), (2, 0)}
    floor = HexFloor(black)
    with pytest.raises(LookupError) as caught:
        floor.advance_to(days, progress=progress)
    assert caught.value.args[0] == len(floor) == len(after(black, reached))


def oscillators():
    """A floor with so many blocks that a copy of them goes through the memory check."""
    floor = Floor()
    for u in range(20, 48 * 6000, 48):
        for du, v in [(0, 20), (1, 22), (2, 21)]:  # period 2
            floor.flip(2 * (u + du) - v, v)
    return floor


def test_a_floor_with_no_room_to_look_for_repeats_runs_on(check_with):
    def require_memory(size):
        if floor.day >= 128:
            refused.append(size)
            raise MemoryError

    floor, refused = oscillators(), []
    check_with(require_memory)
    assert floor.advance_to(200, None) == 18_000 and refused


@pytest.mark.parametrize("to_look_for_a_repeat", [True, False])
def test_signals_are_handled_while_a_floor_is_copied(to_look_for_a_repeat, check_with):
    def require_memory(size):
        if floor.day == (128 if to_look_for_a_repeat else 0):
            time.sleep(0.06)  # a check for signals is now due
            return SignalWhenDropped()

    floor = oscillators()
    check_with(require_memory)
    previous = signal.signal(signal.SIGINT, lambda *_: floor.flip(40, 0))
    try:
        with pytest.raises(RuntimeError, match="signal handler" if to_look_for_a_repeat else "changed"):
            floor.advance_to(128, None) if to_look_for_a_repeat else floor.copy()
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("read", [Game.copy, lambda game: game.last_spoken(0)])
def test_a_game_cannot_be_read_while_another_thread_runs_it(read, check_with):
    def require_memory(size):
        with ThreadPoolExecutor(1) as pool:
            errors.append(pool.submit(read, game).exception())

    game, errors = Game(bytes(4)), []
    check_with(require_memory)
    game.advance_to(3_000_000, None)
    assert errors and all("another thread" in str(error) for error in errors)


def test_a_game_that_moves_on_while_it_is_copied_is_noticed(check_with):
    game = Game(bytes(4))
    check_with(lambda size: game.turn and game.next())
    game.batch(3_000_000)
    game.advance_to(2_000_000, None)
    with pytest.raises(RuntimeError, match="changed"):
        game.copy()


@pytest.mark.parametrize(("reader", "blocks"), [("copy", 6000), ("array", 1), ("rle", 132_000)])
def test_a_floor_that_gains_tiles_during_a_memory_check_is_noticed(reader, blocks, check_with):
    """Each floor is just large enough to be checked. On a larger one, a later poll would notice the change too."""

    def require_memory(size):
        while added:
            floor.flip(*added.pop())

    def allocate(count):
        require_memory(16 * count)
        return np.empty((count, 2), np.int64)

    added, floor = [], Floor()
    check_with(require_memory)
    for x in range(0, 96 * blocks, 96):
        floor.flip(x, 0)
    added += [(x, 800) for x in range(0, 96 * 100, 96)]
    reads = {"copy": floor.copy, "array": lambda: to_array(floor, allocate), "rle": lambda: RleBody(floor, 10**6)}
    with pytest.raises(RuntimeError, match="changed"):
        reads[reader]()


def in_parallel(*works):
    """The results of running each on a thread of its own, all from the same moment."""
    barrier = threading.Barrier(len(works))
    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(lambda work: (barrier.wait(), work())[1], works))


def insisting(work, times):
    """A function that does `work` so many times, and returns the results of those not turned away."""

    def run():
        results = []
        for _ in range(times):
            with contextlib.suppress(RuntimeError):
                results.append(work())
        return results

    return run


def test_threads_that_share_a_game_get_each_number_once():
    game = MemoryGame([0, 3, 6])
    works = [lambda: [next(game)], lambda: game.take(7)] * 2
    *taken, twins = in_parallel(*(insisting(work, 30_000) for work in works), insisting(game.copy, 50))
    expected = spoken([0, 3, 6], game.turn + 20)
    assert sorted(number for results in taken for numbers in results for number in numbers) == sorted(expected[:-20])
    assert all(twin.take(20).tolist() == expected[twin.turn - 20 : twin.turn] for twin in twins)


def test_threads_that_share_an_iterator_get_each_tile_once():
    floor = Day24().puzzle
    floor.advance_to(1000)
    tiles = iter(floor)
    assert sorted(itertools.chain(*in_parallel(*[lambda: list(tiles)] * 4))) == sorted(floor)


@pytest.mark.parametrize(
    "read",
    [
        list,
        HexFloor.copy,
        lambda floor: HexFloor.parse(floor.to_rle()),
        lambda floor: HexFloor(np.asarray(floor)),
        lambda floor: floor ^ HexFloor([(0, 2)]) ^ {(0, 2)},
    ],
)
def test_a_reader_beside_a_writer_sees_a_whole_state_or_none(read):
    floor, added = HexFloor(), [(960 * i, 0) for i in range(1500)]  # each flip adds a block, and some move them all
    turns = iter(added)
    flips, *seen = in_parallel(
        insisting(lambda: floor.flip(next(turns)), len(added)), *[insisting(lambda: set(read(floor)), 40)] * 3
    )
    assert len(flips) == len(floor) == len(added)
    assert all(tiles == set(added[: len(tiles)]) for tiles in itertools.chain(*seen))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free-threaded Python")
def test_the_gil_stays_off():
    code = """
import importlib, pkgutil, sys, warnings, aoc_ext._native as native
warnings.simplefilter("error")
modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(native.__path__, "aoc_ext._native.")]
print(len(modules) > 10, sys._is_gil_enabled())
"""
    assert python(code, env={name: ENVIRONMENT[name] for name in ENVIRONMENT.keys() - {"PYTHON_GIL"}}) == "True False\n"
