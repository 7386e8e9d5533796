"""All that the command line does differently for each day: its options, lists, files and progress."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable

from .._native import Floor, Game, Progress
from ..checks import input_bytes
from ..errors import InputError
from ..limits import MAX_DAY, MAX_TURN
from ..puzzles import PART_1_TURN, PART_2_DAY, PART_2_TURN
from ..reading import read_floor, read_numbers
from ..system_memory import require_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._native.day15.histogram import Histogram

_BATCH_DAYS = 1 << 14
_DENSITY = 0.22  # a growing floor has about _DENSITY * days**2 black tiles


class Puzzle(ABC):
    """One day's input, read into its kernel. A step is a turn or a day."""

    steps: str  # what they are called
    least: int  # the first step that can be asked for
    limit: int  # and the last
    shown_part: int  # the part that a list or a file covers when both are solved
    work_unit: str
    kernel: Game | Floor
    first: int  # the first step that this input has a value for
    parts: dict[int, int]  # the step that each part asks about

    @abstractmethod
    def __init__(self, data: bytes) -> None: ...

    @abstractmethod
    def list_values(self, end: int, receive: Callable[[array[int]], None]) -> None:
        """Call `receive` with the value of each step from `first` to `end`, in batches."""

    @abstractmethod
    def writer(self, path: str, end: int) -> Callable[[Progress], None]:
        """A function that writes the file for steps up to `end`, wherever on that way the kernel is by then."""

    @abstractmethod
    def work(self, step: int) -> tuple[int, str]:
        """How much work it is to reach `step`, and a label for it."""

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
    histogram: Histogram | None = None  # for a plot, it plays the game and counts the turns on the way

    def __init__(self, data: bytes) -> None:
        self.kernel = Game(read_numbers(data).tobytes(), require_memory)
        self.first, self.parts = 1, {1: PART_1_TURN, 2: PART_2_TURN}

    @staticmethod
    def inline_input(argument: str) -> bytes | None:
        """It needs a comma and no letter, so that a mistyped file name is never played."""
        if argument.isascii() and argument.isdigit():
            raise InputError(f"no such file; to start from this one number, add a comma: {argument},")
        if "," in argument and not any(character.isalpha() or character in "/\\#" for character in argument):
            return input_bytes(argument)
        return None

    def value_on(self, step: int, progress: Progress) -> int:
        if self.histogram:
            self.histogram.finish(progress)
        return super().value_on(step, progress)

    def list_values(self, end: int, receive: Callable[[array[int]], None]) -> None:
        while numbers := self.histogram.batch() if self.histogram else self.kernel.batch(end):
            receive(numbers)

    def writer(self, path: str, end: int) -> Callable[[Progress], None]:
        from .._native.day15.histogram import Histogram
        from ..writing.export import plot_game

        self.histogram = histogram = Histogram(self.kernel, end)
        return lambda progress: plot_game(histogram, path, progress)

    def work(self, step: int) -> tuple[int, str]:
        return step, ""


class Day24(Puzzle):
    steps, least, limit, shown_part, work_unit = "days", 0, MAX_DAY, 2, "tiles"
    kernel: Floor

    def __init__(self, data: bytes) -> None:
        self.kernel = read_floor(data)
        self.first, self.first_count = self.kernel.day, self.kernel.count()
        self.parts = {1: self.first, 2: PART_2_DAY}

    def list_values(self, end: int, receive: Callable[[array[int]], None]) -> None:
        latest = array("Q")

        def pass_on(counts: array[int]) -> None:
            receive(counts)
            latest.extend(counts)
            del latest[:-_BATCH_DAYS]

        receive(array("Q", [self.first_count]))
        if period := self.kernel.count_days(end, _BATCH_DAYS, pass_on):  # the floor repeats, and so do its counts
            counts = latest[-period:] * (_BATCH_DAYS // period)
            for day in range(self.kernel.day, end, len(counts)):
                receive(counts[: end - day])

    def writer(self, path: str, end: int) -> Callable[[Progress], None]:
        from ..writing.export import animate_floor, save_floor

        if path.lower().endswith(".gif"):
            start = self.kernel.copy()
            return lambda progress: animate_floor(start, path, end, progress)

        def save(progress: Progress) -> None:
            self.kernel.advance_to(end, progress)
            save_floor(self.kernel, path)

        return save

    def work(self, step: int) -> tuple[int, str]:
        """A day costs as much as it has tiles, so days are weighted by an estimate."""
        age = (self.first_count / _DENSITY) ** 0.5  # how long a floor takes to grow to the size this one starts at
        return int(_DENSITY / 3 * ((age + step - self.first) ** 3 - age**3)), f"day {step:,}"


PUZZLES: dict[int, type[Puzzle]] = {15: Day15, 24: Day24}
