"""All that the command line does differently for each day: its options, lists, files and progress."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence

from .._native import Floor, Game, Progress
from ..checks import Destination, input_bytes
from ..errors import InputError
from ..limits import MAX_DAY, MAX_TURN
from ..puzzles import PART_1_TURN, PART_2_DAY, PART_2_TURN, check_reachable
from ..reading import read_floor, read_numbers
from .options import Options

_BATCH_DAYS = 1 << 14
_DENSITY = 0.22  # a growing floor has about _DENSITY * days**2 black tiles


class Puzzle(ABC):
    """One day's input, read into its kernel, and what is asked of it. A step is a turn or a day."""

    steps: str  # what they are called
    least: int  # the first step that can be asked for
    limit: int  # and the last
    shown_part: int  # the part that a list or a file covers when both are solved
    work_unit: str
    kernel: Game | Floor
    animations: Sequence[str] = ()  # those of the output files that run every step again

    @abstractmethod
    def __init__(self, data: bytes, options: Options) -> None: ...

    def choose_steps(self, options: Options, first: int, parts: dict[int, int]) -> None:
        """`first` is the first step that this input has a value for. `parts` has the step that each part asks about."""
        asked = {f"part{part}": step for part, step in parts.items() if options.part in (None, part)}
        self.targets = asked if options.step is None else {"value": options.step}  # under their --json names
        self.first = first
        self.end = parts[options.part or self.shown_part] if options.step is None else options.step  # of a list or file

    @abstractmethod
    def list_values(self, receive: Callable[[array[int]], None]) -> None:
        """Call `receive` with the value of each step from `first` to `end`, in batches."""

    @abstractmethod
    def write(self, path: str, progress: Progress) -> None:
        """Write one of the files that were asked for, however far the answers or the list have taken the kernel."""

    def work(self, step: int) -> tuple[int, str]:
        """How much work it is to reach `step`, and a label for it. By default, every step is the same work."""
        return step, ""

    def value_on(self, step: int, progress: Progress) -> int:
        """Run on to `step` and return its value."""
        return self.kernel.advance_to(step, progress)

    @staticmethod
    def inline_input(argument: str) -> bytes | None:
        """The input, if an argument that names no file is the input itself."""
        return None


class Day15(Puzzle):
    steps, least, limit, shown_part, work_unit = "turns", 1, MAX_TURN, 1, "turns"
    kernel: Game

    def __init__(self, data: bytes, options: Options) -> None:
        self.kernel = Game(read_numbers(data).tobytes())
        self.choose_steps(options, 1, {1: PART_1_TURN, 2: PART_2_TURN})
        self.histogram = None  # for a plot, it plays the game and counts the turns on the way
        if options.outputs:
            from .._native.day15.histogram import Histogram

            self.histogram = Histogram(self.kernel, self.end)

    @staticmethod
    def inline_input(argument: str) -> bytes | None:
        """It needs a comma and no letter, so that a mistyped file name is never played."""
        if not argument.isascii():
            from ..reading.decoding import without_invisible

            argument = without_invisible(argument)
        if argument.isascii() and argument.isdigit():
            raise InputError(f"no such file; to start from this one number, add a comma: {argument},")
        if "," in argument and not any(character.isalpha() or character in "/\\#" for character in argument):
            return input_bytes(argument)
        return None

    def value_on(self, step: int, progress: Progress) -> int:
        if self.histogram:
            self.histogram.finish(progress)
        return super().value_on(step, progress)

    def list_values(self, receive: Callable[[array[int]], None]) -> None:
        while numbers := self.histogram.batch() if self.histogram else self.kernel.batch(self.end):
            receive(numbers)

    def write(self, path: str, progress: Progress) -> None:
        # Jupyter sets this, and Matplotlib fails on import if that back end is not installed. A plot needs none.
        os.environ.pop("MPLBACKEND", None)
        from matplotlib import rc_context, rcParamsDefault  # its `style` would read every style file of the user's

        from ..writing.plotting import plot_game

        assert self.histogram
        # A user's settings may need LaTeX, for one. With a fixed salt for its ids and no date, an SVG never varies.
        defaults = {name: rcParamsDefault[name] for name in rcParamsDefault if name != "backend"}
        with rc_context({**defaults, "svg.hashsalt": "aoc_ext"}):  # type: ignore[dict-item]
            plot_game(self.histogram, Destination(path), progress, dated=False)


class Day24(Puzzle):
    steps, least, limit, shown_part, work_unit = "days", 0, MAX_DAY, 2, "tiles"
    kernel: Floor

    def __init__(self, data: bytes, options: Options) -> None:
        self.kernel = read_floor(data)
        self.choose_steps(options, self.kernel.day, {1: self.kernel.day, 2: PART_2_DAY})
        check_reachable(self.end, self.first, ": give --days N for a later day, or --part 1 for its count as saved")
        self.first_count = self.kernel.count()
        self.animations = [path for path in options.outputs if path.lower().endswith(".gif")]
        self.first_floor = self.kernel.copy() if self.animations else None  # each runs the days again from this

    def list_values(self, receive: Callable[[array[int]], None]) -> None:
        latest = array("Q")

        def pass_on(counts: array[int]) -> None:
            receive(counts)
            latest.extend(counts)
            del latest[:-_BATCH_DAYS]

        receive(array("Q", [self.first_count]))
        if period := self.kernel.count_days(self.end, _BATCH_DAYS, pass_on):  # the floor and its counts repeat
            counts = latest[-period:] * (_BATCH_DAYS // period)
            for day in range(self.kernel.day, self.end, len(counts)):
                receive(counts[: self.end - day])

    def write(self, path: str, progress: Progress) -> None:
        from ..writing.export import animate_floor, save_floor

        if self.first_floor and path in self.animations:
            animate_floor(self.first_floor, Destination(path), self.end, progress)
        else:
            self.kernel.advance_to(self.end, progress)
            save_floor(self.kernel, Destination(path))

    def work(self, step: int) -> tuple[int, str]:
        """A day costs as much as it has tiles, so days are weighted by an estimate."""
        age = (self.first_count / _DENSITY) ** 0.5  # how long a floor takes to grow to the size this one starts at
        return int(_DENSITY / 3 * ((age + step - self.first) ** 3 - age**3)), f"day {step:,}"


PUZZLES: dict[int, type[Puzzle]] = {15: Day15, 24: Day24}
