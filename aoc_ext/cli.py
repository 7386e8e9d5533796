"""The command line: read the input, print the results, and turn every failure into a message and an exit status."""

import os
import sys

from . import puzzles
from .checks import check_size, integer
from .errors import InputError
from .hex_floor import HexFloor
from .limits import MAX_DAY, MAX_INPUT, MAX_TURN
from .memory_game import MemoryGame
from .options import PROGRAM, Options, read_options
from .progress import ProgressBar


def main(argv: list[str] | None = None) -> int:
    """Run the program and return its exit status."""
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        # LF on every system, as b-files need; and buffered even under `python -u`, which lets a short write pass.
        sys.stdout = open(sys.__stdout__.fileno(), "w", newline="\n", closefd=False)  # noqa: SIM115
    try:
        try:
            _run(read_options(sys.argv[1:] if argv is None else argv))
        finally:
            _print("")  # flushes what --help left, so that a failure to write it is reported too
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError as error:
        return _fail(str(error) or "not enough memory")
    except (ValueError, ImportError) as error:
        return _fail(str(error))
    return 0


def _run(options: Options) -> None:
    if options.turns is not None:
        integer(options.turns, "--turns", 1, MAX_TURN)
    if options.days is not None:
        integer(options.days, "--days", 0, MAX_DAY)
    if options.output is not None:
        from .export import check_output

        check_output(options.output, options.day)
    try:
        puzzle = puzzles.parse(options.day, _read_input(options))
        targets = _targets(options, puzzle)
        for target in targets.values():
            puzzles.check_target(puzzle, target)
    except InputError as error:
        raise InputError(f"{options.input_name}: {error}") from None

    # A list or a file covers the one thing asked for; failing that, day 15's part 1 or day 24's part 2.
    end = targets["part1" if options.day == 15 else "part2"] if len(targets) == 2 else max(targets.values())
    start = puzzle.copy() if isinstance(puzzle, HexFloor) and options.output else puzzle
    if options.list:
        from .listing import batches

        if options.output is not None:
            _write_output(options, options.output, start, start, end)
        with _progress(options, puzzle, hidden=os.isatty(1)) as progress:
            for done, lines in batches(puzzle, end):
                _print(lines)
                if progress:
                    progress(done, end)
        return

    with _progress(options, puzzle) as progress:
        answers = {name: puzzle.advance_to(target, progress=progress) for name, target in targets.items()}
    if options.output is not None:
        _write_output(options, options.output, start, puzzle, end)
    _print(_formatted(options, answers) + "\n")


def _read_input(options: Options) -> bytes:
    try:
        with open(0 if options.from_stdin else options.file, "rb", closefd=not options.from_stdin) as file:
            status = os.fstat(file.fileno())
            if options.output and os.path.exists(options.output) and os.path.samestat(status, os.stat(options.output)):
                raise InputError("the output file is the input file; choose another name")
            check_size(status.st_size)
            chunks, size = [], 0
            while size <= MAX_INPUT and (chunk := file.read(max(status.st_size - size, 1 << 16))):
                chunks.append(chunk)
                size += len(chunk)
    except IsADirectoryError:
        raise InputError("this is a folder (a directory), not a file") from None
    except OSError as error:
        raise InputError(error.strerror or "cannot be read") from None
    check_size(size)
    return b"".join(chunks)


def _targets(options: Options, puzzle: MemoryGame | HexFloor) -> dict[str, int]:
    """The turns or days asked about, by the name that --json gives each answer."""
    chosen = options.turns if options.day == 15 else options.days
    if chosen is not None:
        return {"value": chosen}
    return {f"part{part}": puzzles.part_target(puzzle, part) for part in (1, 2) if options.part in (None, part)}


def _formatted(options: Options, answers: dict[str, int]) -> str:
    if options.json:
        import json

        asked = {"day": options.day, "turns": options.turns, "days": options.days}
        return json.dumps({name: value for name, value in asked.items() if value is not None} | answers)
    return ("Part 1: {}\nPart 2: {}" if len(answers) == 2 else "{}").format(*answers.values())


def _write_output(
    options: Options, path: str, start: MemoryGame | HexFloor, latest: MemoryGame | HexFloor, end: int
) -> None:
    """`start` is the puzzle as it was read; `latest` may already be at `end`, which saves running a floor twice."""
    from .export import suffix_of

    with _progress(options, start) as progress:
        if isinstance(start, MemoryGame):
            start.plot(path, end, progress=progress)
        elif suffix_of(path, options.day) == ".gif":
            start.animate(path, end, progress=progress)
        elif isinstance(latest, HexFloor):
            latest.advance_to(end, progress=progress)
            latest.save(path)


def _progress(options: Options, puzzle: MemoryGame | HexFloor, hidden: bool = False) -> ProgressBar:
    return ProgressBar(puzzle, shown=not (options.quiet or hidden) and sys.stderr is not None and sys.stderr.isatty())


def _print(text: str) -> None:
    if sys.stdout is None:
        raise OSError("cannot write the results: standard output is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python would try the same flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        error.filename = "standard output"
        raise


def _fail(message: str) -> int:
    """Report a failure in one line. File names, like quoted input, may hold control characters."""
    if sys.stderr is not None:
        print(f"{PROGRAM}: " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)
    return 1
