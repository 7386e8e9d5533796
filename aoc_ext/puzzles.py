"""The two puzzles as Advent of Code sets them."""

from operator import index

from ._native import Game
from .checks import input_bytes
from .errors import InputError
from .reading import read_floor, read_numbers

DAYS = (15, 24)
PART_1_TURN, PART_2_TURN = 2020, 30_000_000  # day 15
PART_2_DAY = 100  # day 24, whose part 1 is the floor as it is read


def solve(day: int, data: str | bytes) -> tuple[int, int]:
    """The answers to both parts of day 15 or 24. `data` is the input itself, never a path."""
    if index(day) not in DAYS:
        raise ValueError(f"day must be 15 or 24, not {day}")
    if index(day) == 15:
        game = Game(read_numbers(input_bytes(data)).tobytes())
        return game.advance_to(PART_1_TURN, None), game.advance_to(PART_2_TURN, None)
    floor = read_floor(input_bytes(data))
    check_reachable(PART_2_DAY, floor.day)
    return floor.count(), floor.advance_to(PART_2_DAY, None)


def check_reachable(day: int, saved_on: int, advice: str = "") -> None:
    if day < saved_on:
        raise InputError(f"this floor was saved on day {saved_on:,}, and cannot go back to day {day:,}{advice}")
