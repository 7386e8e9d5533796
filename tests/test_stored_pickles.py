"""Each file in data/pickles was written by the commit that it is named after, from the classes in this module.

A file holds a dict of objects twice, in an old protocol and in 5. Every game is 0,3,6 at turn 10, and every floor has
the tiles (2, 0) and (4, 0) on day 7. Where a class says so, it had a `__reduce__`, which only the writing needed.
"""

import pickle
import threading

import pytest
from support import ROOT

from aoc_ext import HexFloor, MemoryGame


class Game(MemoryGame):
    """From format 2 on, it has the attributes `name` and `itself`. So have our two classes, from format 3 on."""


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
    """Its `__reduce__`, or in format 3 its `__reduce_ex__`, returned the list's items too."""


class Mixin:
    """Its state has the form that a game's or a floor's had in formats 1 and 2."""

    def __getstate__(self):
        return (500,) if isinstance(self, MemoryGame) else "new"

    def __setstate__(self, state):
        self.name = "mine" if state == self.__getstate__() else None


class MixedGame(MemoryGame, Mixin):
    pass


class MixedFloor(HexFloor, Mixin):
    pass


class GameInSlot(MemoryGame):
    __slots__ = ("_game",)


class TextFloor(HexFloor):
    """It pairs its name with its RLE, and gives that back to our `__setstate__`."""

    def __getstate__(self):
        return self.name, self.to_rle()

    def __setstate__(self, state):
        self.name, ours = state
        super().__setstate__(ours)


@pytest.mark.parametrize(
    ("release", "count", "named"),
    [("8e3ff45", 7, 2), ("57aa91e", 8, 5), ("bb52f79", 8, 5), ("c39bbc6", 8, 7), ("b1bf778", 12, 10)],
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


def test_the_state_of_an_old_pickle_is_not_given_to_a_mixin(monkeypatch):
    monkeypatch.setitem(globals(), "Game", MixedGame)
    monkeypatch.setitem(globals(), "Floor", MixedFloor)
    puzzles = pickle.loads((ROOT / "tests/data/pickles/8e3ff45.pickle").read_bytes())
    assert (type(puzzles["Game"]), puzzles["Game"].turn) == (MixedGame, 10)
    assert (type(puzzles["Floor"]), puzzles["Floor"].day) == (MixedFloor, 7)


class AcceptsBothStates:
    """The changelog's step for a class that had a `__reduce__` and has a `__setstate__`."""

    def __setstate__(self, state):
        if not isinstance(state, dict):
            self.name, state = state
        super().__setstate__(state)


class HoldsALock:
    """The changelog's step for a class whose `__reduce__` only returned ours."""

    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state):
        super().__setstate__(state)
        self.lock = threading.Lock()


@pytest.mark.parametrize(
    ("name", "bases", "attribute"),
    [("NamedFloor", (AcceptsBothStates, HexFloor), "name"), ("NamedGame", (HoldsALock, NamedGame), "lock")],
)
def test_an_upgraded_class_opens_both_old_and_new_pickles(monkeypatch, name, bases, attribute):
    monkeypatch.setitem(globals(), name, type(name, bases, {"__module__": __name__}))
    old = pickle.loads((ROOT / "tests/data/pickles/bb52f79.pickle").read_bytes())[name]
    new = pickle.loads(pickle.dumps(old))
    assert repr(new) == repr(old) and repr(old).endswith(("at turn 10>", "on day 7>"))
    assert new.name == "mine" and hasattr(old, attribute) and hasattr(new, attribute)
