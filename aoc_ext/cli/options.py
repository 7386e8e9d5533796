"""What the command line asks for."""

PROGRAM = "aoc-ext"


class Options:
    """The parsed arguments, with their defaults."""

    day: int
    file: str = "-"
    part: int | None = None
    step: int | None = None  # from --turns or --days
    json: bool = False
    list: bool = False
    quiet: bool = False

    def __init__(self) -> None:
        self.outputs: list[str] = []

    @property
    def from_stdin(self) -> bool:
        return self.file == "-"
