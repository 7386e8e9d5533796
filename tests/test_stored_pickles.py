"""Each file in data/pickles was written by the commit that it is named after, from the classes in this module.

A file holds a dict of objects twice, in an old protocol and in 5. Every game is 0,3,6 at turn 10, and every floor has
the tiles (2, 0) and (4, 0) on day 7. Where a class says so, it had a `__reduce__`, which only the writing needed.
"""

import pickle

import pytest
from support import ROOT

from aoc_ext import HexFloor, MemoryGame


class Game(MemoryGame):
    """From version 2 on, it has the attributes `name` and `itself`. So have our two classes, from version 3 on."""


class Floor(HexFloor):
    """The same."""


class SlottedFloor(HexFloor):
    __slots__ = ("name",)


class NamedGame(MemoryGame):
    """Its `__reduce__` put the name before our arguments."""

    def __init__(self, name, start):
        super().__init__(start)
        self.name = name


class NamedFloor(HexFloor):
    """Its `__reduce__` paired the name with our state."""

    def __setstate__(self, state):
        self.name, ours = state
        super().__setstate__(ours)


class ListedGame(MemoryGame, list):
    """Its `__reduce__`, or in version 3 its `__reduce_ex__`, returned the list's items too."""


@pytest.mark.parametrize(
    ("release", "count", "named"), [("8e3ff45", 7, 2), ("57aa91e", 8, 5), ("bb52f79", 8, 5), ("c39bbc6", 8, 7)]
)
def test_a_stored_pickle_opens_whole(release, count, named):
    with open(ROOT / f"tests/data/pickles/{release}.pickle", "rb") as file:
        both = pickle.load(file), pickle.load(file)
    for puzzles in both:
        assert len(puzzles) == count
        assert [puzzle.name for puzzle in puzzles.values() if hasattr(puzzle, "name")] == ["mine"] * named
        assert list.copy(puzzles["ListedGame"]) == ["item"]
        for kind, puzzle in puzzles.items():
            assert type(puzzle) is globals()[kind] and getattr(puzzle, "itself", puzzle) is puzzle
            if isinstance(puzzle, MemoryGame):
                assert (puzzle.turn, puzzle.advance_to(2020)) == (10, 436)
            else:
                assert (puzzle.day, set(puzzle)) == (7, {(2, 0), (4, 0)})
