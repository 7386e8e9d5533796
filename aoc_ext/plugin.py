"""The `adventofcode.user` entry point, through which advent-of-code-data's `aoc` runner calls this package."""

from .puzzles import DAYS, solve


def solve_puzzle(year: int, day: int, data: str) -> tuple[int, int] | tuple[None, None]:
    return solve(day, data) if year == 2020 and day in DAYS else (None, None)
