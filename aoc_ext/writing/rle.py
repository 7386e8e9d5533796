"""A floor in Golly's extended RLE format."""

from collections.abc import Iterator

from .._native import Floor
from .._native.day24.formats.rle_write import RleBody, concatenate
from ..limits import MAX_INPUT, MAX_RUN
from ..reading.rle import RULE


def _chunks(floor: Floor) -> Iterator[bytes]:
    body = RleBody(floor, MAX_RUN)
    yield f"#CXRLE Pos={body.min_u},{body.min_v} Gen={floor.day}\n".encode()
    yield f"x = {body.end_u - body.min_u}, y = {body.end_v - body.min_v}, rule = {RULE}\n".encode()
    yield from body


def text(floor: Floor) -> str:
    """The floor, with its position and day."""
    return concatenate(_chunks(floor))


def file_chunks(floor: Floor) -> Iterator[bytes]:
    """The same text in chunks. Raises ValueError once it is too long to be read back."""
    size = 0
    for chunk in _chunks(floor):
        size += len(chunk)
        if size > MAX_INPUT:
            raise ValueError(f"this floor's RLE is past the limit of {MAX_INPUT >> 20} MiB, and could not be read back")
        yield chunk
