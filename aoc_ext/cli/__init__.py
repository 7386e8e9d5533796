"""The command line: read the input, print the results, and turn every failure into a message and an exit status."""

import os
import sys
from array import array

from ..checks import integer
from ..errors import InputError
from ..puzzles import check_reachable
from .days import PUZZLES, Puzzle
from .options import Options
from .progress import ProgressBar
from .streams import open_output, print_error, print_results, read_input, widen_pipe


def main(argv: list[str] | None = None) -> int:
    """Run the program and return its exit status."""
    open_output()
    try:
        try:
            _run(_options(sys.argv[1:] if argv is None else argv))
        finally:
            print_results("")  # flushes what --help left, so that a failure to write it is reported too
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        return 1
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError as error:
        print_error(str(error) or "not enough memory")
    except (ValueError, ImportError) as error:
        print_error(str(error))
    else:
        return 0
    return 1


def _options(argv: list[str]) -> Options:
    # Importing argparse takes hundreds of times as long as solving day 24, and a plain `DAY FILE` does not need it.
    if len(argv) == 2 and argv[0] in map(str, PUZZLES) and not argv[1].startswith("-"):
        options = Options()
        options.day, options.file = int(argv[0]), argv[1]
        return options
    from .arguments import parse

    return parse(argv, os.isatty(0))


def _run(options: Options) -> None:
    puzzle, targets = _prepare(options)
    end = targets[f"part{puzzle.shown_part}"] if len(targets) > 1 else max(targets.values())
    write = puzzle.writer(options.output, end) if options.output is not None else None
    unprinted = None
    # The results are printed first, so that they are not lost if the file cannot be written.
    try:
        if options.list:
            _list(options, puzzle, end)
        else:
            _answer(options, puzzle, targets)
    except OSError as error:  # if they cannot be printed, as with a closed pipe, the file is still written
        unprinted = error
    if write:
        with _progress(options, puzzle) as progress:
            write(progress)
    if unprinted:
        raise unprinted


def _prepare(options: Options) -> tuple[Puzzle, dict[str, int]]:
    """Check all that can be checked early. Returns the puzzle, and the steps asked about under their --json names."""
    kind = PUZZLES[options.day]
    if options.step is not None:
        integer(options.step, f"--{kind.steps}", kind.least, kind.limit)
    if options.output is not None:
        from ..writing import formats

        formats.check(options.day, options.output)
    try:
        inline = None if os.path.lexists(options.file) else kind.inline_input(options.file)
        puzzle = kind(read_input(options) if inline is None else inline)
        parts = {f"part{part}": step for part, step in puzzle.parts.items() if options.part in (None, part)}
        targets = parts if options.step is None else {"value": options.step}
        advice = ": give --days N for a later day, or --part 1 for its count as saved"
        check_reachable(min(targets.values()), puzzle.first, advice)
    except InputError as error:
        raise InputError(f"{options.input_name}: {error}") from None
    return puzzle, targets


def _list(options: Options, puzzle: Puzzle, end: int) -> None:
    """Print the `n value` lines of an OEIS b-file."""
    from .._native.common.listing import numbered_lines

    widen_pipe()
    step = puzzle.first

    def print_lines(values: "array[int]") -> None:
        nonlocal step
        print_results(numbered_lines(step, values))
        step += len(values)
        if progress:
            progress(step - 1, end)

    with _progress(options, puzzle, hidden=os.isatty(1)) as progress:
        puzzle.list_values(end, print_lines)


def _answer(options: Options, puzzle: Puzzle, targets: dict[str, int]) -> None:
    with _progress(options, puzzle) as progress:
        answers = {name: puzzle.value_on(target, progress) for name, target in targets.items()}
    if options.json:
        import json

        asked = {"day": options.day} | ({} if options.step is None else {puzzle.steps: options.step})
        print_results(json.dumps(asked | answers) + "\n")
    else:
        print_results(("Part 1: {}\nPart 2: {}\n" if len(answers) == 2 else "{}\n").format(*answers.values()))


def _progress(options: Options, puzzle: Puzzle, hidden: bool = False) -> ProgressBar:
    return ProgressBar(puzzle, shown=not (options.quiet or hidden) and sys.stderr is not None and sys.stderr.isatty())
