"""The command line's progress bar."""

from __future__ import annotations

import time

from .hex_floor import HexFloor
from .memory_game import MemoryGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from tqdm import tqdm

_DELAY = 1.0  # seconds before the bar appears
_DENSITY = 0.22  # a growing floor has about _DENSITY * days**2 black tiles


class ProgressBar:
    """A context that gives a `progress` callback for running `puzzle` on from where it is, or None if not `shown`."""

    def __init__(self, puzzle: MemoryGame | HexFloor, shown: bool) -> None:
        self.shown = shown
        self.started = time.monotonic()
        self.bar: tqdm[NoReturn] | None = None
        self.floor = (puzzle.day, (len(puzzle) / _DENSITY) ** 0.5) if isinstance(puzzle, HexFloor) else None

    def __enter__(self) -> ProgressBar | None:
        return self if self.shown else None

    def __exit__(self, *exception: object) -> None:
        if self.bar is not None:
            self.bar.close()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self.started < _DELAY:
            return
        if self.bar is not None and self.work(done) < self.bar.n:  # a second pass has begun
            self.bar.close()
            self.bar = None
        label = f"day {done:,}" if self.floor else ""
        if self.bar is None:
            from tqdm import tqdm

            unit = " tiles" if self.floor else " turns"
            self.bar = tqdm(
                desc=label, total=self.work(total), initial=self.work(done), unit=unit, unit_scale=True, leave=False
            )
        self.bar.set_description(label, refresh=False)
        self.bar.update(self.work(done) - self.bar.n)

    def work(self, done: int) -> int:
        """Turns all cost about the same. A day costs as much as it has tiles, so days are weighted by an estimate."""
        if self.floor is None:
            return done
        first_day, age = self.floor  # how long a floor takes to grow to the size this one starts at
        return int(_DENSITY / 3 * ((age + done - first_day) ** 3 - age**3))
