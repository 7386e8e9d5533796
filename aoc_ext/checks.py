"""The limits, the checks on arguments that enforce them, and InputError."""

from operator import index

MAX_TURN = MAX_NUMBER = 4_294_967_295
MAX_DAY = MAX_COORDINATE = 1_000_000_000
MAX_INPUT = 256 << 20


class InputError(ValueError):
    """Puzzle input that cannot be read. `line` and `column` count from 1, or are None."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message if line is None else f"line {line}, column {column}: {message}")
        self.line = line
        self.column = column


def integer(value: int, name: str, least: int, limit: int) -> int:
    """`value` as a plain int, if it is an integer from `least` to `limit`."""
    try:
        value = index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if value > limit:
        raise ValueError(f"{name} is past the limit of {limit:,}")
    if value < least:
        raise ValueError(f"{name} must be at least {least:,}")
    return value


def reach(day: int) -> tuple[int, int]:
    """The largest magnitudes of x and y on `day`. A floor may grow past the limit on coordinates, by a tile a day."""
    return MAX_COORDINATE + 2 * day, MAX_COORDINATE + day


def check_size(size: int) -> None:
    if size > MAX_INPUT:
        raise InputError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def input_bytes(data: str | bytes) -> bytes:
    """Puzzle input as bytes, if it is within the limit."""
    if isinstance(data, str):
        check_size(len(data))
        data = data.encode("utf-8", "surrogatepass")
    elif isinstance(data, (bytes, bytearray, memoryview)):
        data = bytes(data)
    else:
        raise TypeError(f"data must be the input itself, as str or bytes, not {type(data).__name__}")
    check_size(len(data))
    return data
