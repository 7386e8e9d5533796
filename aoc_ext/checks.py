"""Checks on what callers pass in. Stored pickles look for InputError here, so that import must stay."""

import os
from operator import index

from .errors import InputError
from .limits import MAX_COORDINATE, MAX_INPUT

Tile = tuple[int, int]

PAST_THE_LIMIT = f"a coordinate is past the limit of {MAX_COORDINATE:,}"


class Destination:
    """A file that is to be written. Its path is resolved at once, since the working folder may change meanwhile."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)  # as it was given, for its extension and for messages
        try:
            self.target = os.path.realpath(self.name)  # writing here leaves a symbolic link as it is
        except FileNotFoundError:  # the working folder has been deleted, which is reported as any missing folder is
            self.target = ""


def whole(value: int, name: str) -> int:
    """`value` as a plain int, if it is an integer."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def integer(value: int, name: str, least: int, limit: int) -> int:
    """`value` as a plain int, if it is an integer from `least` to `limit`."""
    value = whole(value, name)
    if value > limit:
        raise ValueError(f"{name} is past the limit of {limit:,}")
    if value < least:
        raise ValueError(f"{name} must be at least {least:,}")
    return value


def equal_integer(number: complex) -> int:
    """The int that a number of any type equals. If there is none, raises TypeError, ValueError or OverflowError."""
    nearest = int(complex(number).real)  # a float holds any coordinate exactly
    return nearest if nearest == number else index(number)  # type: ignore[arg-type]


def checked_tile(tile: object, limit: int = MAX_COORDINATE) -> Tile:
    """`tile` as two plain ints, if it names a tile within `limit`."""
    try:
        x, y = map(index, tile)  # type: ignore[call-overload]
    except (TypeError, ValueError):
        raise TypeError("a tile must be a pair of integers (x, y)") from None
    if abs(x) > limit or abs(y) > limit:
        raise ValueError(PAST_THE_LIMIT)
    if (x + y) % 2:
        raise ValueError(f"({x}, {y}) is not a tile: x + y must be even")
    return x, y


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
        raise TypeError(f"data must be the input itself and never a path: str or bytes, not {type(data).__name__}")
    check_size(len(data))
    return data
