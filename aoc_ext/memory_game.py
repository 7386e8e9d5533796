"""Day 15: the memory game."""

from __future__ import annotations

import copyreg
from array import array
from collections.abc import Iterable, Iterator
from os import PathLike

from ._native import Game, Progress
from .checks import Destination, input_bytes, integer, whole
from .copying import KernelOwner
from .limits import MAX_NUMBER, MAX_TURN
from .plot_lock import plot_lock
from .reading import read_numbers


class MemoryGame(KernelOwner, Iterator[int]):
    """The numbers spoken in a game that opens with the numbers in `start`."""

    def __init__(self, start: Iterable[int]) -> None:
        if isinstance(start, str | bytes | bytearray):
            raise TypeError("start must be the numbers themselves; MemoryGame.parse reads text")
        if not (isinstance(start, array) and start.typecode == "I"):
            start = array("I", (integer(number, "a starting number", 0, MAX_NUMBER) for number in start))
        if not start:
            raise ValueError("a game needs at least one starting number")
        self._game = Game(start.tobytes())

    @classmethod
    def parse(cls, data: str | bytes) -> MemoryGame:
        """The game for a puzzle input such as "0,3,6"."""
        return cls(read_numbers(input_bytes(data)))

    @property
    def turn(self) -> int:
        """How many numbers have been spoken."""
        return self._game.turn

    def __next__(self) -> int:
        return self._game.next()

    def take(self, count: int) -> array[int]:
        """Play `count` turns and return their numbers."""
        return self._game.take(integer(count, "count", 0, MAX_TURN))

    def advance_to(self, n: int, *, progress: Progress = None) -> int:
        """Play on to turn `n` and return its number. Calls `progress(turn, n)` a few times a second."""
        return self._game.advance_to(integer(n, "turn", 1, MAX_TURN), progress)

    def last_spoken(self, number: int) -> int | None:
        """The latest turn on which `number` was spoken, or None if it has not been."""
        number = whole(number, "number")
        turn = self._game.last_spoken(number) if 0 <= number <= MAX_NUMBER else 0
        return turn or None

    def plot(self, path: str | PathLike[str], turns: int = 2020, *, progress: Progress = None) -> None:
        """Plot turns 1 to `turns` in a .png or .svg file. This game stays at its turn."""
        destination = Destination(path)
        with plot_lock():
            from ._native.day15.histogram import Histogram
            from .writing.plotting import plot_game
        plot_game(Histogram(self._game.restarted(), integer(turns, "turn", 1, MAX_TURN)), destination, progress)

    def __setstate__(self, state: object) -> None:
        if isinstance(state, tuple) and len(state) == 1 and not self._game.mixin_takes_state:
            self._game.advance_to(state[0], None)  # a pickle of format 1 or 2
        else:
            super().__setstate__(state)

    def __repr__(self) -> str:
        from .writing.captions import opening

        return f"<MemoryGame {opening(self._game)} at turn {self.turn:,}>"


def load_kernel(start: list[int], turn: int) -> Game:
    """Stored pickles call this by name. Replaying keeps them small, and leaves the tables' layout free to change."""
    game = Game(array("I", start).tobytes())
    game.advance_to(turn, None)
    return game


copyreg.pickle(Game, lambda game: (load_kernel, (array("I", game.start).tolist(), game.turn)))
