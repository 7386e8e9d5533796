"""What the command line asks for."""

import os

PROGRAM = "aoc-ext"


class Options:
    """The parsed arguments, with their defaults."""

    day: int
    file: str = "-"
    part: int | None = None
    turns: int | None = None
    days: int | None = None
    json: bool = False
    list: bool = False
    output: str | None = None
    quiet: bool = False

    @property
    def from_stdin(self) -> bool:
        return self.file == "-"

    @property
    def input_name(self) -> str:
        return "standard input" if self.from_stdin else self.file


def read_options(argv: list[str]) -> Options:
    options = Options()
    # Importing argparse takes a hundred times as long as solving day 24, and a plain `DAY FILE` does not need it.
    if len(argv) == 2 and argv[0] in ("15", "24") and not argv[1].startswith("-"):
        options.day, options.file = int(argv[0]), argv[1]
    else:
        from .arguments import parse_into

        parse_into(options, argv, os.isatty(0))
    return options
