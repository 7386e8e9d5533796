"""Floors to and from NumPy arrays, and from other floors."""

import numpy as np
import pytest
from support import MOVEMENTS, python

from aoc_ext import HexFloor
from aoc_ext._native import system_memory

LIMIT = 10**9


def sample(day):
    floor = HexFloor.parse(MOVEMENTS.read_text())
    floor.advance_to(day)
    return floor


@pytest.mark.parametrize("floor", [HexFloor(), HexFloor([(-LIMIT, LIMIT), (LIMIT, -LIMIT)]), sample(700)])
def test_a_round_trip(floor):
    array = np.asarray(floor)
    assert (array.dtype, array.shape) == (np.int64, (len(floor), 2))
    assert list(map(tuple, array.tolist())) == list(floor)
    assert set(HexFloor(np.concatenate([array, array]))) == set(floor)  # a repeat is not a flip


def test_the_array_protocol():
    floor = HexFloor([(3, 1)])
    assert np.asarray(floor, float).tolist() == [[3.0, 1.0]] and floor.__array__(np.int8).dtype == np.int8
    with pytest.raises(ValueError, match="copy"):
        floor.__array__(copy=False)


def test_an_array_goes_through_the_memory_check(monkeypatch):
    floor = sample(1500)
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(2**20, "the system")])
    with pytest.raises(MemoryError):
        np.asarray(floor)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">u2", "i4", "u4", ">i8", "u8", ">u8", "q", object])
@pytest.mark.parametrize(
    "layout",
    [
        np.asarray,
        np.asfortranarray,
        lambda array: array[::-1],
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: np.broadcast_to(array, array.shape),  # read-only
        np.ma.array,
    ],
)
def test_any_integer_array(dtype, layout):
    assert set(HexFloor(layout(np.array([[0, 0], [127, 1], [3, 127]], dtype)))) == {(0, 0), (127, 1), (3, 127)}


@pytest.mark.parametrize(
    "array",
    [
        np.array([[0, 0]] * 70_000 + [[1, 0], [LIMIT + 2, 0]]),
        np.array([[LIMIT + 2, 0], [1, 0]]),
        np.array([[0, -LIMIT - 2]]),
        np.array([[-(2**63), -(2**63)]]),
        np.array([[2**64 - 2, 0]], np.uint64),
        np.zeros((1, 2)),
        np.zeros((1, 3), int),
        np.zeros(2, int),
        np.zeros((1, 2, 2), int),
    ],
)
def test_an_array_fails_as_its_pairs_do(array):
    with pytest.raises((TypeError, ValueError)) as expected:
        HexFloor(list(array))
    with pytest.raises(expected.type) as caught:
        HexFloor(array)
    assert str(caught.value) == str(expected.value)


@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize(("sx", "sy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_the_limit_is_exact_on_each_side(sx, sy, form):
    at_the_limit = (sx * LIMIT, sy * LIMIT)
    one_past = (sx * (LIMIT + 1) + sy, sy * (LIMIT + 1) + sx)  # the other coordinate is odd too, so this is a tile
    assert set(HexFloor(form([at_the_limit]))) == {at_the_limit}
    with pytest.raises(ValueError, match="limit"):
        HexFloor(form([one_past]))


def test_a_floor_from_a_floor_starts_at_day_0():
    floor = sample(40)
    twin = HexFloor(floor)
    assert (twin.day, set(twin)) == (0, set(floor))
    assert (twin.advance_to(60), floor.day) == (3773, 40)


@pytest.mark.parametrize(("sx", "sy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_floor_that_has_grown_past_the_limit_cannot_start_again(sx, sy):
    floor = HexFloor([(sx * LIMIT, sy * LIMIT), (sx * (LIMIT - 1) + abs(sy) * 2, sy * LIMIT + abs(sx))])
    assert HexFloor(floor) == floor
    floor.step()
    with pytest.raises(ValueError, match="1,000,000,000"):
        HexFloor(floor)


def test_numpy_stays_optional():
    code = "import sys; sys.modules['numpy'] = None; from aoc_ext import *; print(len(HexFloor(HexFloor([(0, 0)]))))"
    assert python(code) == "1\n"
