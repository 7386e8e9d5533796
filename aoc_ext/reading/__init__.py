"""Turn puzzle input into starting numbers or a floor.

Input exactly as the puzzle gives it is read here. The other modules, and `re`, load only for anything else.
"""

from __future__ import annotations

from array import array

from .._native import Floor, follow_walks

_CHUNK = 1 << 16


def read_numbers(data: bytes) -> array[int]:
    """Day 15's starting numbers, or an InputError."""
    if numbers := _plain_list(data):
        return numbers
    from . import decoding, number_list

    return number_list.read(decoding.decode(data))


def read_floor(data: bytes) -> Floor:
    """The floor for day 24's walks or for Golly's RLE, or an InputError."""
    floor = Floor()
    # Every step has an e or a w. A text with no step is refused below.
    if follow_walks(floor, data) < 0 and (floor.count() or any(letter in data for letter in b"ewEW")):
        return floor
    del floor  # it may be large, and is about to be built again
    from . import decoding, rle, walks

    text = decoding.with_plain_spaces(decoding.decode(data))
    header = rle.find_header(text)
    return walks.read(text) if header is None else rle.read(text, *header)


def _plain_list(data: bytes) -> array[int] | None:
    """The numbers, if `data` is exactly how the puzzle writes them: digits and commas on one line."""
    data = data.rstrip(b"\r\n")
    numbers = array("I")
    start = 0
    while start <= len(data):  # in chunks, so that a long list never exists as Python objects
        end = data.find(b",", start + _CHUNK)
        chunk = data[start:end] if end >= 0 else data[start:]
        try:
            values = array("I", map(int, chunk.split(b",")))
        except (ValueError, OverflowError):
            return None
        if ",".join(map(str, values)).encode() != chunk:  # int() also takes signs, spaces and underscores
            return None
        numbers += values
        start += len(chunk) + 1
    return numbers
