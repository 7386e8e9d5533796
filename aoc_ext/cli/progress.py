"""The command line's progress bar."""

from __future__ import annotations

import time

from .days import Puzzle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from tqdm import tqdm

_DELAY = 1.0  # seconds before the bar appears


class ProgressBar:
    """A context that gives a `progress` callback for running `puzzle`, or None if not `shown`."""

    def __init__(self, puzzle: Puzzle, shown: bool) -> None:
        self.puzzle, self.shown = puzzle, shown
        self.started = time.monotonic()
        self.bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> ProgressBar | None:
        return self if self.shown else None

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __call__(self, done: int, total: int) -> None:
        if self.shown and time.monotonic() - self.started >= _DELAY:
            try:
                self.draw(done, total)
            except Exception:  # tqdm raises on odd TQDM_* variables, for one; the run goes on without its bar
                self.shown = False
                self.close()

    def close(self) -> None:
        if self.bar is not None:
            import contextlib

            with contextlib.suppress(Exception):
                self.bar.close()
            self.bar = None

    def draw(self, done: int, total: int) -> None:
        work, label = self.puzzle.work(done)
        if self.bar is not None and work < self.bar.n:  # a second pass has begun
            self.close()
        if self.bar is None:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no second thread draws the bar: a failure there could not be caught
            whole, unit = self.puzzle.work(total)[0], " " + self.puzzle.work_unit
            self.bar = tqdm(
                desc=label, total=whole, initial=work, unit=unit, unit_scale=True, leave=False, dynamic_ncols=True
            )
        self.bar.set_description(label, refresh=False)
        self.bar.update(work - self.bar.n)
