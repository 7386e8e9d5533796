import copy
import pickle
from array import array
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import spoken
from support import python

from aoc_ext import MemoryGame, solve
from aoc_ext._native import Game

PUBLISHED = {
    "0,3,6": (436, 175594),
    "1,3,2": (1, 2578),
    "2,1,3": (10, 3544142),
    "1,2,3": (27, 261214),
    "2,3,1": (78, 6895259),
    "3,2,1": (438, 18),
    "3,1,2": (1836, 362),
}

starts = st.lists(st.integers(0, 8) | st.integers(0, 3000) | st.integers(0, 2**32 - 1), min_size=1, max_size=12)


def kernel(start, min_array):
    """A game whose tables are small, so that a short run reaches the hash and fills it."""
    return Game(array("I", start).tobytes(), min_array, 0.0)


def test_published_examples():
    with ThreadPoolExecutor() as pool:
        assert dict(pool.map(lambda text: (text, solve(15, text)), PUBLISHED)) == PUBLISHED


@given(starts, st.sampled_from([1, 7, 64, 1000, 2**23]), st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3000))))
def test_any_mix_of_calls_follows_the_rule(start, min_array, calls):
    calls = [*calls[:8], (2, 500)]  # the closing take exposes any wrong entry left in the tables
    expected = spoken(start, sum(count for _, count in calls))
    game = kernel(start, min_array)
    for kind, count in calls:
        wanted = expected[game.turn : game.turn + count]
        if kind == 0:
            assert game.advance_to(game.turn + count, None) == wanted[-1]
        elif kind == 1:
            assert [game.next() for _ in range(count)] == wanted
        else:
            assert game.take(count).tolist() == wanted
    assert game.turn == len(expected)


@pytest.mark.parametrize("start", [[0], [0, 3, 6], [1, 1], [0, 1, 1], [0, 0, 0], [5, 2**32 - 1, 5], [9, 8, 7, 6, 5, 4]])
def test_every_stopping_turn(start):
    expected = spoken(start, 400)
    assert [MemoryGame(start).advance_to(turn) for turn in range(1, 401)] == expected


@pytest.mark.parametrize("min_array", [1, 2**23])
@pytest.mark.parametrize("start", [[0, 3, 6], [7, 40_000, 250_000, 40_000], [0, 1, 1], [1, 1]])
def test_long_runs_across_laps_and_growth(start, min_array):
    expected = spoken(start, 330_000)
    game = kernel(start, min_array)
    for turn in (8191, 8192, 8193, 50_000, 50_001, 300_000):
        assert game.advance_to(turn, None) == expected[turn - 1]
    assert game.take(30_000).tolist() == expected[300_000:]


def test_a_sprint_never_passes_its_target():
    """Late in a game, a run of small numbers is often long enough to carry a sprint furthest past its stop."""
    expected, game = spoken([0, 3, 6], 300_000), MemoryGame([0, 3, 6])
    for turn in range(100_000, 300_000, 37):
        assert (game.advance_to(turn), game.turn) == (expected[turn - 1], turn)


def test_a_hash_that_fills_up_is_enlarged(check_with):
    start, sizes = [0, 3, 6], []
    check_with(sizes.append)
    game = Game(array("I", start).tobytes(), 1, 0.0)
    assert game.advance_to(30_000_000, None) == 175594
    assert len(sizes) > 3 and sizes == sorted(set(sizes))


def test_many_huge_starting_numbers():
    start = [2**32 - 1 - 65536 * (i % 40_000) for i in range(50_000)]
    assert MemoryGame(start).take(80_000).tolist() == spoken(start, 80_000)


def test_advancing_to_the_current_turn_repeats_its_number():
    game = MemoryGame([0, 3, 6])
    assert game.take(5) == array("I", [0, 3, 6, 0, 3])
    assert (game.advance_to(5), game.take(0), game.turn) == (3, array("I"), 5)
    with pytest.raises(ValueError, match="go back"):
        game.advance_to(4)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: MemoryGame([]), ValueError, "at least one"),
        (lambda: MemoryGame([-1]), ValueError, "at least 0"),
        (lambda: MemoryGame([2**32]), ValueError, "4,294,967,295"),
        (lambda: MemoryGame([1.0]), TypeError, "integer"),
        (lambda: MemoryGame("036"), TypeError, "parse"),
        (lambda: MemoryGame(None), TypeError, "None"),
        (lambda: MemoryGame([0]).advance_to(0), ValueError, "at least 1"),
        (lambda: MemoryGame([0]).advance_to(2**32), ValueError, "4,294,967,295"),
        (lambda: MemoryGame([0]).advance_to(3.7), TypeError, "float"),
        (lambda: MemoryGame([0]).advance_to(None), TypeError, "None"),
        (lambda: MemoryGame([0]).take(-1), ValueError, "at least 0"),
        (lambda: MemoryGame([0]).last_spoken(0.0), TypeError, "float"),
        (lambda: solve(16, "0"), ValueError, "15 or 24"),
        (lambda: solve(15.0, "0"), TypeError, "float"),
        (lambda: solve(15, [0, 3]), TypeError, "str or bytes"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_taking_past_the_last_turn_is_refused_at_once():
    game = MemoryGame([0])
    next(game)
    with pytest.raises(ValueError, match="4,294,967,295"):
        game.take(2**32 - 1)
    assert game.turn == 1


def test_numpy_integers():
    assert MemoryGame(np.array([0, 3, 6])).advance_to(np.int16(2020)) == 436


@pytest.mark.parametrize(
    "clone", [MemoryGame.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
@pytest.mark.parametrize("turns", [0, 100])
def test_copies_are_independent(clone, turns):
    game = MemoryGame([0, 3, 6])
    game.take(turns)
    twin = clone(game)
    assert (twin.turn, twin.advance_to(2020), game.turn) == (turns, 436, turns)


@given(starts, st.sampled_from([1, 2**23]), st.integers(1, 3000), st.booleans())
@settings(max_examples=30)
def test_a_copy_carries_on_as_the_game_does(start, min_array, turn, nearly_empty):
    expected, game = spoken(start, 200_000 if nearly_empty else turn + 500), kernel(start, min_array)
    if nearly_empty:
        game.batch(2_000_000)
    game.advance_to(game.turn + turn, None)
    twin, wanted = game.copy(), expected[game.turn - 1 : game.turn + 500]
    for each in (twin, game):
        assert [each.advance_to(each.turn, None), *each.take(500)] == wanted


def test_copying_does_not_replay(check_with):
    sizes = []
    check_with(sizes.append)
    game = Game(array("I", [0, 3, 6]).tobytes(), 1, 0.0)
    game.advance_to(20_000_000, None)
    sizes.clear()  # a replay would ask again at each doubling of the hash
    twin = game.copy()
    assert (len(sizes), twin.advance_to(30_000_000, None)) == (1, 175594)


@pytest.mark.parametrize("start", [[0, 3, 6], [5, 2**32 - 1, 5, 40_000]])
@pytest.mark.parametrize("turns", [0, 2, 3000])
@pytest.mark.parametrize("min_array", [1, 2**23])
def test_last_spoken(start, turns, min_array):
    game = MemoryGame(start)
    game._game = kernel(start, min_array)
    game.take(turns)
    expected = {number: turn for turn, number in enumerate(spoken(start, turns), 1)}
    numbers = [*range(-1, 4000), *start, 2**32, 2**70]
    assert list(map(game.last_spoken, numbers)) == list(map(expected.get, numbers))


def test_starting_numbers_on_a_lattice_do_not_stall_the_hash():
    """With one round of mixing they crowd into a few slots, and this game takes many minutes."""
    code = """
from aoc_ext import MemoryGame
start = [a * 2178309 + b * 1346269 for a in range(1100) for b in range(1100)]
print(MemoryGame([*start, start[5]]).advance_to(len(start) + 2))
"""
    assert int(python(code)) == 1100 * 1100 - 5


def test_a_second_init_starts_again():
    game = MemoryGame([1, 2, 3])
    game.take(50)
    game.__init__([0, 3, 6])
    assert game.advance_to(2020) == 436


def test_a_long_opening_is_cut_short():
    assert repr(MemoryGame(range(10))) == "<MemoryGame 0,1,2,3,4,5,6,7,8,9 at turn 0>"
    assert repr(MemoryGame(range(11))) == "<MemoryGame 0,1,2,3,4,5,6,7,8,9,... at turn 0>"
