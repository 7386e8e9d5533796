"""The two puzzles as Advent of Code sets them."""

from operator import index

from .errors import InputError
from .hex_floor import HexFloor
from .memory_game import MemoryGame

PART_TURNS = {1: 2020, 2: 30_000_000}
PART_2_DAY = 100


def parse(day: int, data: str | bytes) -> MemoryGame | HexFloor:
    if index(day) not in (15, 24):
        raise ValueError(f"day must be 15 or 24, not {day}")
    return MemoryGame.parse(data) if day == 15 else HexFloor.parse(data)


def part_target(puzzle: MemoryGame | HexFloor, part: int) -> int:
    """The turn or day that a part asks about, for a puzzle just parsed."""
    if isinstance(puzzle, MemoryGame):
        return PART_TURNS[part]
    return puzzle.day if part == 1 else PART_2_DAY


def check_target(puzzle: MemoryGame | HexFloor, target: int) -> None:
    if isinstance(puzzle, HexFloor) and target < puzzle.day:
        raise InputError(f"this floor was saved on day {puzzle.day:,}, and cannot go back to day {target:,}")


def solve(day: int, data: str | bytes) -> tuple[int, int]:
    """The answers to both parts of day 15 or 24. `data` is the input itself, never a path."""
    puzzle = parse(day, data)
    first, second = part_target(puzzle, 1), part_target(puzzle, 2)
    check_target(puzzle, second)
    return puzzle.advance_to(first), puzzle.advance_to(second)
