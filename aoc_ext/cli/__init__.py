"""The command line: read the input, print the results, and turn every failure into a message and an exit status."""

import os
import sys
from array import array

from ..checks import Destination, integer
from ..errors import InputError
from .days import PUZZLES, Puzzle
from .input_file import read_input
from .options import Options
from .printing import open_output, print_error, print_results, widen_pipe
from .progress import ProgressBar


def main(argv: list[str] | None = None) -> int:
    """Run the program and return its exit status."""
    open_output()
    try:
        try:
            return _run(_options(sys.argv[1:] if argv is None else argv))
        finally:
            print_results("")  # flushes what --help left, so that a failure to write it is reported too
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        pass
    except (OSError, MemoryError, ValueError, ImportError) as error:
        print_error(error)
    return 1


def _options(argv: list[str]) -> Options:
    # Importing argparse takes hundreds of times as long as solving day 24, and a plain `DAY FILE` does not need it.
    if len(argv) == 2 and argv[0] in map(str, PUZZLES) and not argv[1].startswith("-"):
        options = Options()
        options.day, options.file = int(argv[0]), argv[1]
        return options
    from .arguments import parse

    return parse(argv, os.isatty(0))


def _run(options: Options) -> int:
    puzzle = _prepare(options)
    unprinted = None
    # The results are printed first, so that they are not lost if a file cannot be written.
    try:
        if options.list:
            _list(options, puzzle)
        else:
            _answer(options, puzzle)
    except OSError as error:  # if they cannot be printed, as with a closed pipe, the files are still written
        unprinted = error
    status = _write_files(options, puzzle) if options.outputs else 0
    if unprinted:
        raise unprinted
    return status


def _prepare(options: Options) -> Puzzle:
    """Read the input, and check all that can be checked before the work."""
    kind = PUZZLES[options.day]
    if options.step is not None:
        integer(options.step, f"--{kind.steps}", kind.least, kind.limit)
    suffixes: dict[str, str] = {}
    for path in options.outputs:
        from ..writing import formats

        destination = Destination(path)
        suffix = formats.check(options.day, destination)
        if suffixes.setdefault(destination.target, suffix) != suffix:
            raise ValueError(f"{path}: a link makes this the same file as another output; choose another name")
    try:
        inline = None if os.path.lexists(options.file) else kind.inline_input(options.file)
        return kind(read_input(options) if inline is None else inline, options)
    except InputError as error:
        raise InputError(f"{'standard input' if options.from_stdin else options.file}: {error}") from None


def _list(options: Options, puzzle: Puzzle) -> None:
    """Print the `n value` lines of an OEIS b-file."""
    from .._native.common.listing import numbered_lines

    widen_pipe()
    step = puzzle.first

    def print_lines(values: "array[int]") -> None:
        nonlocal step
        print_results(numbered_lines(step, values))
        step += len(values)
        if progress:
            progress(step - 1, puzzle.end)

    with _progress(options, puzzle, hidden=os.isatty(1)) as progress:
        puzzle.list_values(print_lines)


def _answer(options: Options, puzzle: Puzzle) -> None:
    with _progress(options, puzzle) as progress:
        answers = {name: puzzle.value_on(target, progress) for name, target in puzzle.targets.items()}
    if options.json:
        import json

        asked = {"day": options.day} | ({} if options.step is None else {puzzle.steps: options.step})
        print_results(json.dumps(asked | answers) + "\n")
    else:
        print_results(("Part 1: {}\nPart 2: {}\n" if len(answers) == 2 else "{}\n").format(*answers.values()))


def _write_files(options: Options, puzzle: Puzzle) -> int:
    """Write as many of the files as can be written, and return the exit status."""
    from ..writing.formats import needs_numpy

    # NumPy loads OpenBLAS, which we never use, and which ends the process if it cannot get its threads or its memory.
    # So it is asked for one thread, and files that need no NumPy come first. A GIF runs the days again, so it is last.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # its OpenMP builds read only this
    status = 0
    for path in sorted(options.outputs, key=lambda path: (needs_numpy(options.day, path), path in puzzle.animations)):
        try:
            with _progress(options, puzzle) as progress:
                puzzle.write(path, progress)
        except Exception as error:  # whatever stops one file, the others are still written
            print_error(error, path)
            status = 1
    return status


def _progress(options: Options, puzzle: Puzzle, hidden: bool = False) -> ProgressBar:
    return ProgressBar(puzzle, shown=not (options.quiet or hidden) and sys.stderr is not None and sys.stderr.isatty())
