import copy
import itertools
import math
import operator
import pickle
import random
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import DIRECTIONS, after, flipped, neighbours
from support import MOVEMENT_ANSWERS, MOVEMENTS

from aoc_ext import HexFloor, solve

on_each_backend = pytest.mark.usefixtures("backend")

LIMIT = 10**9


def tile_at(u, v):
    return 2 * u - v, v


def bounds_of(tiles):
    xs, ys = [x for x, _ in tiles], [y for _, y in tiles]
    return (min(xs), min(ys), max(xs), max(ys)) if xs else None


# Blocks meet at u = 48i and v = 80j. Clusters sit on those edges and corners, or anywhere.
centres = st.tuples(
    st.integers(-3, 3).map(lambda i: 48 * i) | st.integers(-200, 200) | st.integers(-(10**8), 10**8),
    st.integers(-3, 3).map(lambda j: 80 * j) | st.integers(-200, 200) | st.integers(-(10**8), 10**8),
)
clusters = st.builds(
    lambda centre, offsets: {tile_at(centre[0] + du, centre[1] + dv) for du, dv in offsets},
    centres,
    st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=4, max_size=40),
)
floors = st.lists(clusters, max_size=3).map(lambda parts: set().union(*parts))
walks = st.lists(st.sampled_from(list(DIRECTIONS)), min_size=1, max_size=70).map("".join)


@pytest.fixture(scope="module")
def sample_on_day_100():
    return after(flipped(MOVEMENTS.read_text().split()), 100)


@on_each_backend
def test_the_sample(sample_on_day_100):
    black = flipped(MOVEMENTS.read_text().split())
    floor = HexFloor.parse(MOVEMENTS.read_bytes())
    assert set(floor) == black
    floor.advance_to(100)
    assert set(floor) == sample_on_day_100
    assert solve(24, MOVEMENTS.read_text()) == (len(black), len(floor)) == MOVEMENT_ANSWERS


@on_each_backend
@settings(max_examples=60)
@given(floors, st.lists(st.integers(0, 17), max_size=3))
def test_days_follow_the_rule(black, strides):
    floor = HexFloor(black)
    for stride in strides:
        black = after(black, stride)
        assert floor.advance_to(floor.day + stride) == len(black)
        assert sorted(floor) == sorted(black)
    assert floor.step() == len(after(black, 1))
    assert floor.day == sum(strides) + 1


@on_each_backend
@pytest.mark.parametrize("days", range(1, 18))
def test_a_run_of_any_length_returns_the_count_of_its_last_day(days):
    floor = HexFloor.parse(MOVEMENTS.read_text())
    expected = len(after(set(floor), days))
    assert floor.advance_to(days) == len(floor) == expected > 0


@pytest.fixture(scope="module")
def dense_days():
    """A random floor over many blocks, on days 0 to 9."""
    chance = random.Random(0).random
    days = [{tile_at(u, v) for u in range(-75, 75) for v in range(-85, 85) if chance() < 0.3}]
    for _ in range(9):
        days.append(after(days[-1], 1))
    return days


@on_each_backend
@pytest.mark.parametrize("days", [1, 2, 7, 8, 9])
def test_a_dense_floor_over_many_blocks(days, dense_days):
    floor = HexFloor(dense_days[0])
    floor.advance_to(days)
    assert set(floor) == dense_days[days]


@on_each_backend
@pytest.mark.parametrize("days", [1, 5, 8])
@pytest.mark.parametrize("along", [(1, 0), (0, 1), (1, 1)])
def test_fronts_that_move_a_tile_a_day_cross_into_empty_blocks(along, days):
    for shift in range(-10, 10):
        for u, v in [(shift, 40), (24, shift), (shift, shift), (shift, -shift)]:
            line = {tile_at(u + i * along[0], v + i * along[1]) for i in range(-6, 6)}
            floor = HexFloor(line)
            floor.advance_to(days)
            assert set(floor) == after(line, days)


@on_each_backend
@given(st.lists(walks, min_size=1, max_size=40), st.sampled_from(["\n", "\r\n", "\r", "\n\n"]), st.booleans())
def test_walks(lines, line_end, final):
    assert set(HexFloor.parse(line_end.join(lines) + line_end * final)) == flipped(lines)


@on_each_backend
def test_walks_of_every_length_around_a_vector():
    lines = ["e" * length + tail for length in range(1, 140) for tail in ("", "ne", "sw")] * 3
    assert set(HexFloor.parse("\n".join(lines))) == flipped(lines)


@on_each_backend
def test_a_very_long_walk():
    assert set(HexFloor.parse("nw" * 3_000_000)) == {(-3_000_000, -3_000_000)}


@on_each_backend
@given(floors, clusters)
def test_flips_between_days_and_every_query(black, flips):
    floor = HexFloor([*black, *black])  # a repeat is not a flip
    floor.step()
    for tile in flips:
        floor.flip(tile)
    black = after(black, 1) ^ flips
    assert floor == black and len(floor) == len(black)
    assert floor.bounds == bounds_of(black)
    for tile in flips:
        assert (tile in floor) == (tile in black)
        assert floor.black_neighbours(tile) == len(black.intersection(neighbours(tile)))
    floor.advance_to(10)
    assert set(floor) == after(black, 9)


@pytest.mark.parametrize(
    ("corner", "box"),
    [
        (tile_at(0, 79), [(-78, -1000), (1000, 1000)]),
        (tile_at(47, 0), [(-1000, -1000), (93, 1001)]),
        (tile_at(0, 0), [(-1001, 1), (1000, 1000)]),
        (tile_at(47, 79), [(-1000, -1000), (1000, 78)]),
    ],
    ids=["west", "east", "north", "south"],
)
def test_bounds_reads_a_block_whose_corner_is_just_past_the_box_found_so_far(corner, box):
    inner = [(x, y) for x in range(-600, 601, 400) for y in range(-600, 601, 400)]
    tiles = box + [tile for tile in inner if bounds_of([*box, tile]) == bounds_of(box)] + [corner]
    for seed in range(30):
        random.Random(seed).shuffle(tiles)
        assert HexFloor(tiles).bounds == bounds_of(tiles) != bounds_of(box)


def test_bounds_of_a_growing_floor_with_sorted_new_and_white_blocks():
    floor = HexFloor.parse(MOVEMENTS.read_text())
    for day in range(1300, 1700, 37):
        floor.advance_to(day)
        for tile in [(20_000, day * 2)] * 2:  # this leaves a white block outside the box
            floor.flip(tile)
        tiles = np.asarray(floor)
        assert floor.bounds == (*tiles.min(axis=0), *tiles.max(axis=0))


@on_each_backend
@pytest.mark.parametrize(("sx", "sy"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_growth_past_the_limit_does_not_wrap(sx, sy):
    black = {(sx * (LIMIT - 2 * i), sy * LIMIT) for i in range(9)}
    floor = HexFloor(black)
    floor.advance_to(4)
    assert set(floor) == after(black, 4) == set(HexFloor.parse(floor.to_rle()))
    assert max(abs(y) for _, y in floor) > LIMIT and all(tile in floor for tile in floor)
    assert all(floor.black_neighbours(tile) == len(floor & set(neighbours(tile))) for tile in floor)


@on_each_backend
def test_a_floor_that_dies_out_jumps_ahead():
    floor = HexFloor([(0, 0)])
    assert (floor.advance_to(LIMIT), floor.day, floor.bounds) == (0, LIMIT, None)
    with pytest.raises(ValueError, match="1,000,000,000"):
        floor.step()


OSCILLATORS = {2: {(0, 0), (0, 2), (3, 1)}, 3: {(1, 1), (4, 0), (4, 2), (7, 1)}}  # by period


@on_each_backend
@pytest.mark.parametrize("day", [136, 777, LIMIT - 2, LIMIT - 1, LIMIT])
@pytest.mark.parametrize("periods", [[2], [3], [2, 3], [3, 2] * 20])
def test_floors_that_repeat_jump_ahead(periods, day):
    def on(day):  # at every offset from the blocks' edges
        parts = [after(OSCILLATORS[period], day % period) for period in periods]
        return {(x + 94 * i, y - 2) for i, part in enumerate(parts) for x, y in part}

    assert all(after(black, period) == black for period, black in OSCILLATORS.items())
    floor, reports = HexFloor(on(0)), []
    floor.advance_to(day, progress=lambda *report: reports.append(report))
    assert (floor.day, set(floor), reports[-1]) == (day, on(day), (day, day))
    assert len(reports) < 50  # they come five times a second


@on_each_backend
def test_a_floor_that_only_mostly_repeats_does_not_jump():
    dying = {(96 * i, 8000) for i in range(1000)}  # so that the floor's blocks are fewer than they were
    floor, pair = HexFloor(dying | OSCILLATORS[2] | {(4000, 0), (4002, 0)}), HexFloor([(0, 0), (2, 0)])
    assert floor.advance_to(1000) == pair.advance_to(1000) + len(OSCILLATORS[2])


def test_every_block_of_a_sweep_of_several_rounds_is_visited():
    floor = HexFloor(np.array([(192 * i + dx, 0) for i in range(70_000) for dx in (20, 22)]))
    assert floor.step() == 70_000 * len(after({(0, 0), (2, 0)}, 1))


@on_each_backend
def test_a_floor_that_shrinks_carries_on():
    pair = {(0, 0), (2, 0)}
    floor = HexFloor(pair | {(1024 * i, 1024 * i) for i in range(1, 3000)})
    floor.advance_to(30)
    assert set(floor) == after(pair, 30)


@pytest.mark.parametrize("thing", [(1, 0), (2**70, 0), (2**33, 0), (0, 0, 0), None, "ab", 0])
def test_what_is_not_a_black_tile_is_not_in_the_floor(thing):
    assert thing not in HexFloor([(0, 0)])


COMPARISONS = [operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt]


@pytest.mark.parametrize("number", [float, complex, Fraction, Decimal, np.float64, np.complex128, np.int32])
def test_tiles_of_any_type_of_number_are_treated_as_a_set_treats_them(number):
    black = {(2, 0), (-1, -1), (LIMIT - 1, 1 - LIMIT)}
    floor = HexFloor(black)
    for tiles in [black, {(2, 0)}, {(2, 0), (4, 0), (1, 0)}, black | {(0, 0)}]:
        other = {(number(x), number(y)) for x, y in tiles}
        for operate in [*COMPARISONS, operator.and_, operator.or_, operator.sub, operator.xor]:
            assert (operate(floor, other), operate(other, floor)) == (operate(black, other), operate(other, black))
        assert not floor.isdisjoint(other)


NEARLY_2 = [2.5, 2 + 1j, 2 + Fraction(1, 10**30), Decimal("2.000000000000000000001"), "2", b"2", None, (2,)]
FAR_FROM_2 = [math.nan, math.inf, -math.inf, 1e300, Fraction(10**400), Decimal("1e999999999"), Decimal("sNaN")]


@pytest.mark.parametrize("x", NEARLY_2 + FAR_FROM_2, ids=lambda x: repr(x)[:30])
def test_what_equals_no_coordinate_is_not_in_the_floor(x):
    floor = HexFloor([(2, 0), (0, 2), (0, 0)])
    assert (x, 0) not in floor and (0, x) not in floor


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda floor: floor.flip((1, 0)), ValueError, "even"),
        (lambda floor: floor.flip((LIMIT + 2, 0)), ValueError, "1,000,000,000"),
        (lambda floor: floor.flip((0, -(2**70))), ValueError, "1,000,000,000"),
        (lambda floor: floor.flip((2.0, 0)), TypeError, "integers"),
        (lambda floor: HexFloor([(2.0, 0.0)]), TypeError, "integers"),
        (lambda floor: floor.flip(None), TypeError, "pair"),
        (lambda floor: floor.black_neighbours((0, 1)), ValueError, "even"),
        (lambda floor: floor.advance_to(LIMIT + 1), ValueError, "1,000,000,000"),
        (lambda floor: floor.advance_to(0), ValueError, "go back"),
        (lambda floor: floor.animate("never.gif", 0), ValueError, "last day, not a count.*at least 1"),
        (lambda floor: floor.animate("never.gif", LIMIT + 1), ValueError, "^days is past the limit"),
        (lambda floor: floor.animate("never.gif", 2.0), TypeError, "^days must be an integer"),
        (lambda floor: floor.advance_to(3.7), TypeError, "float"),
        (lambda floor: floor.__init__([(4, 0), (1, 0)]), ValueError, "even"),
        (lambda floor: HexFloor("ee"), TypeError, "parse"),
    ],
)
def test_bad_arguments_change_nothing(call, error, words):
    floor = HexFloor([(0, 0), (2, 0)])
    floor.step()
    with pytest.raises(error, match=words):
        call(floor)
    assert (floor.day, set(floor)) == (1, after({(0, 0), (2, 0)}, 1))


in_each_form = pytest.mark.parametrize("form", [tuple, list, iter, np.array, namedtuple("Tile", "x y")._make])


@in_each_form
def test_a_floor_from_pairs_in_any_form(form):
    black = {(0, 0), (-3, 1), (LIMIT, -LIMIT), (-LIMIT, LIMIT)}
    floor = HexFloor(form(tile) for tile in [*black, *black])  # a repeat is not a flip
    assert (set(floor), len(floor)) == (black, 4)


@pytest.mark.parametrize(
    ("tile", "error", "words"),
    [
        ((-1, 0), ValueError, r"^\(-1, 0\) is not a tile"),
        ((LIMIT + 2, 0), ValueError, "limit"),
        ((0, -LIMIT - 2), ValueError, "limit"),
        ((2**64, 2**64), ValueError, "limit"),
        ((0, 0, 0), TypeError, "pair"),
        ((0, None), TypeError, "integers"),
    ],
)
def test_a_floor_from_pairs_stops_at_the_first_bad_one(tile, error, words):
    tiles = iter([(0, 0), tile, (2, 0)])
    with pytest.raises(error, match=words):
        HexFloor(tiles)
    assert list(tiles) == [(2, 0)]


@in_each_form
def test_one_tile_in_any_form(form):
    floor = HexFloor([(0, 0), (2, 0), (LIMIT, 0)])
    assert [form(tile) in floor for tile in [(2, 0), (LIMIT, 0), (4, 0), (1, 0), (-1, 0)]] == [True] * 2 + [False] * 3
    assert [floor.black_neighbours(form(tile)) for tile in [(1, 1), (LIMIT - 1, -1), (9, 9)]] == [2, 1, 0]
    for tile, cause in [((1, 0), "even"), ((LIMIT + 2, 0), "limit"), ((0, -LIMIT - 2), "limit")]:
        with pytest.raises(ValueError, match=cause):
            floor.black_neighbours(form(tile))


@pytest.mark.parametrize("huge", [96 << 32, 80 << 32, 2**63 - 2, -(2**63), 2**64, -(2**64), 10**30])
def test_a_huge_coordinate_is_not_taken_for_a_small_one(huge):
    floor = HexFloor([(0, 0), (-1, -1), (-1, 1), (1, -1)])
    for tile in [(huge, 0), (-huge, huge), (huge, huge), (huge + 1, 1), (1, huge + 1)]:
        assert tile not in floor
        with pytest.raises(ValueError, match="limit"):
            floor.black_neighbours(tile)


def test_numpy_integers():
    floor = HexFloor(np.array([[0, 0], [2, 0]]))
    assert (np.int8(2), np.int8(0)) in floor
    assert floor.advance_to(np.int64(1)) == 4


def test_set_operations():
    floor = HexFloor([(0, 0), (2, 0)])
    assert floor & {(2, 0), (4, 0)} == {(2, 0)}
    assert floor & [(2, 0)] == floor - iter([(0, 0)]) == {(2, 0)}
    assert floor.isdisjoint([(4, 0), "anything"])
    assert floor | {"anything"} == {(0, 0), (2, 0), "anything"}
    assert HexFloor() < floor


@given(floors, clusters, st.sampled_from([set.union, set.difference, set.symmetric_difference, lambda a, b: a]))
def test_floors_compare_as_sets_do(black, cluster, combine):
    other = combine(black, cluster)
    floor, changed = HexFloor(black), HexFloor(black | cluster)
    for tile in (black | cluster) ^ other:  # leaves white blocks behind
        changed.flip(tile)
    for compare in COMPARISONS:
        assert compare(floor, changed) == compare(floor, other) == compare(black, other)


def assert_combined_as_sets_are(*floors):
    """Check every pair of these floors, in both orders, and each floor with itself."""
    before = [(floor, set(floor)) for floor in floors]
    for (floor, black), (other, other_black) in itertools.product(before, repeat=2):
        for operate in [operator.and_, operator.sub, operator.xor]:
            result = operate(floor, other)
            assert (type(result), result) == (set, operate(black, other_black))
        assert floor.isdisjoint(other) is black.isdisjoint(other_black)
    assert all(set(floor) == black for floor, black in before)


@given(floors, floors, floors, clusters)
def test_floors_combine_as_sets_do(shared, first, second, flips):
    floor, other = HexFloor(shared | first), HexFloor(flips | shared | second)
    for tile in flips:  # leaves white blocks behind
        other.flip(tile)
    later = floor.copy()
    later.step()
    assert_combined_as_sets_are(floor, other, later, HexFloor(flips), HexFloor())


def test_dense_floors_combine_as_sets_do(dense_days):
    later = HexFloor(dense_days[0])
    later.advance_to(9)
    assert_combined_as_sets_are(HexFloor(dense_days[0]), later, HexFloor(dense_days[0] - dense_days[9]))


@pytest.mark.parametrize("operate", [operator.and_, operator.sub, operator.xor])
@pytest.mark.parametrize("changed", [0, 1])
def test_changing_either_operand_during_an_operation_raises(operate, changed):
    class Meddling(HexFloor):
        @classmethod
        def _from_iterable(cls, tiles):
            operands[changed].flip((1000, 0))
            return set(tiles)

    operands = Meddling([(0, 0), (2, 0)]), HexFloor([(2, 0), (4, 0)])
    with pytest.raises(RuntimeError, match="changed"):
        operate(*operands)


def test_floors_of_one_size_may_differ():
    assert HexFloor([(0, 0)]) != HexFloor([(2, 0)]) != HexFloor([(2002, 0)])
    row = [(1000 * i, 0) for i in range(4)]
    assert all(HexFloor(row) != HexFloor([*row[:i], (1000 * i, 2), *row[i + 1 :]]) for i in range(4))  # in any block


@pytest.mark.parametrize("change", [lambda floor: floor.flip((8, 0)), HexFloor.step])
def test_changing_a_floor_while_iterating_raises(change):
    floor = HexFloor([(0, 0), (2, 0)])
    tiles = iter(floor)
    next(tiles)
    change(floor)
    with pytest.raises(RuntimeError, match="changed"):
        next(tiles)


@pytest.mark.parametrize("clone", [HexFloor.copy, copy.copy, copy.deepcopy, lambda f: pickle.loads(pickle.dumps(f))])
def test_copies_are_independent(clone):
    floor = HexFloor.parse(MOVEMENTS.read_text())
    count = floor.advance_to(40)
    twin = clone(floor)
    assert (twin.day, twin) == (40, floor)
    assert (twin.advance_to(100), floor.day, len(floor)) == (MOVEMENT_ANSWERS[1], 40, count)


def test_a_second_init_starts_again():
    floor = HexFloor([(0, 0), (2, 0)])
    floor.step()
    floor.__init__([(4, 0)])
    assert (floor.day, set(floor)) == (0, {(4, 0)})
