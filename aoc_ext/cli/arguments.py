"""The full argument parser, with its help. Bad usage exits with status 2."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence

from .. import __version__
from .days import PUZZLES
from .options import PROGRAM, Options
from .printing import escaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_EXAMPLES = """\
examples:
  aoc-ext 15 input.txt                       both answers
  aoc-ext 15 0,3,6 --turns 1e8               the number spoken on one turn
  aoc-ext 15 input.txt --list --turns 10     the first ten turns
  aoc-ext 24 movements.txt --days 1000       the black tiles on one day
  aoc-ext 24 movements.txt -o floor.gif      both answers, and an animation

exit status: 0 done, 1 bad input or a failed run, 2 bad usage, 130 interrupted
"""

_WHOLE = r"(?P<whole>\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+)"  # 30000, 30_000 or 30,000
_FRACTION = r"(?:\.(?P<fraction>\d+))?"
_EXPONENT = r"(?:[eE]\+?(?P<exponent>\d+))?"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(escaped(message))


def parse(argv: Sequence[str], stdin_is_terminal: bool) -> Options:
    parser, options = _parser(), Options()
    parser.parse_intermixed_args(argv, options)
    puzzle = PUZZLES[options.day]
    for day, other in PUZZLES.items():
        if other is not puzzle and getattr(options, other.steps) is not None:
            parser.error(f"--{other.steps} is for day {day}; day {options.day} takes --{puzzle.steps}")
    options.step = getattr(options, puzzle.steps)
    if options.step is not None and options.step < puzzle.least:
        parser.error(f"argument --{puzzle.steps}: {puzzle.steps} count from {puzzle.least}")
    for path in options.outputs:
        from ..writing.formats import suffix_of

        try:
            suffix_of(options.day, path)
        except ValueError as error:
            parser.error(str(error))
    if options.from_stdin and stdin_is_terminal and "-" not in argv:
        parser.error("give a FILE, a pipe, or - to type or paste (end with Ctrl-D, or on Windows Ctrl-Z and Enter)")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM,
        description="Solve Advent of Code 2020 day 15 (the memory game) or day 24 (the hexagonal floor).",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("day", metavar="DAY", type=int, choices=PUZZLES, help="15 or 24")
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        default="-",
        help="the input, or a list such as 0,3,6; - or nothing reads a pipe, and - also takes typed or pasted input",
    )
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--part", type=int, choices=(1, 2), help="print this answer alone")
    target.add_argument("--turns", metavar="N", type=_count, help="day 15: print the number spoken on turn N")
    target.add_argument("--days", metavar="N", type=_count, help="day 24: print the count of black tiles on day N")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--list", action="store_true", help="print an 'n value' line for every turn or day")
    files = "also write a .png or .svg picture, or for day 24 a .gif or Golly .rle; may be repeated"
    parser.add_argument("-o", "--output", dest="outputs", action="append", metavar="FILE", help=files)
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    return parser


def _count(text: str) -> int:
    """A whole number written as 30000000, 30_000_000, 30,000,000 or 3e7."""
    if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text):
        meanings = f"write {text.replace('.', '')} if it does, or {text.removesuffix('.000')} if it is a decimal point"
        raise argparse.ArgumentTypeError(f"the point in {text} may separate thousands: {meanings}")
    match = re.fullmatch(_WHOLE + _FRACTION + _EXPONENT, text, re.ASCII)
    if match and len(text) < 1000:
        fraction = (match["fraction"] or "").rstrip("0")
        zeros = int(match["exponent"] or 0) - len(fraction)
        if zeros >= 0:
            # Twenty zeros put a number past every limit, so any more are left out: they would only take time.
            return int(re.sub("[_,]", "", match["whole"]) + fraction + "0" * min(zeros, 20))
    raise argparse.ArgumentTypeError(f"expected a whole number such as 2020, 30,000,000 or 3e7, not {text[:20]!a}")
