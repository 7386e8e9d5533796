"""A new number's stores wait for three chains in `sprint`. These games speak such a number again around that time."""

from array import array
from functools import cache
from itertools import count

import pytest
from reference import spoken

from aoc_ext._native import Game

ROUND = 8192  # as in game.pyx
TURNS = 12_000
MIN_ARRAY = {"array": 2**23, "hash": 1}  # with the second, the array ends at about an eighth of the turns


@cache
def game_with_a_repeat(chains):
    """Starting numbers, their game, and the turns on which a large number is new and, `chains` chains later, is not."""
    for start in ([0, other] for other in count(1)):
        numbers = spoken(start, TURNS)
        new_turns = [turn for turn in range(ROUND + 100, TURNS - 500) if numbers[turn] == 0]
        for index, first in enumerate(new_turns[:-chains]):
            number = numbers[first - 1]
            for again in range(new_turns[index + chains - 1] + 1, new_turns[index + chains]):
                if numbers[again - 1] == number > TURNS // 4:
                    return start, numbers, first, again


def check_round(start, numbers, place, method, end):
    """Play a whole round that ends on turn `end`, and then the rest of the game, in one call."""
    game = Game(array("I", start).tobytes(), MIN_ARRAY[place], 30.0)  # the hash never cuts it short
    game.advance_to(end - ROUND, None)
    if method == "take":
        assert game.take(TURNS - game.turn).tolist() == numbers[end - ROUND :]
    else:
        assert game.advance_to(TURNS, None) == numbers[-1]
    last_turns = {number: turn for turn, number in enumerate(numbers, 1)}
    assert {number: game.last_spoken(number) for number in last_turns} == last_turns


@pytest.mark.parametrize("method", ["take", "advance_to"])
@pytest.mark.parametrize("place", MIN_ARRAY)
@pytest.mark.parametrize("chains", [1, 2, 3, 4])  # in the fourth, the number has just stopped waiting
class TestANewNumberSpokenAgain:
    def test_within_a_round(self, chains, place, method):
        start, numbers, _, again = game_with_a_repeat(chains)
        check_round(start, numbers, place, method, again + 400)

    def test_near_the_end_of_a_round(self, chains, place, method):
        start, numbers, first, again = game_with_a_repeat(chains)
        for end in range(first - 3, again + 30):
            check_round(start, numbers, place, method, end)
