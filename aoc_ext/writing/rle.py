"""A floor in Golly's extended RLE format."""

from .._native import Floor
from .._native.day24.runs import RULE, write_runs


def text(floor: Floor) -> str:
    """The floor, with its position and day."""
    floor = floor.copy()  # a copy cannot move on to another day halfway through
    pieces = sorted(floor.pieces())
    left = min((u + (bits & -bits).bit_length() - 1 for _, u, bits in pieces), default=0)
    right = max((u + bits.bit_length() for _, u, bits in pieces), default=0)
    top, bottom = (pieces[0][0], pieces[-1][0] + 1) if pieces else (0, 0)
    header = [f"#CXRLE Pos={left},{top} Gen={floor.day}", f"x = {right - left}, y = {bottom - top}, rule = {RULE}"]
    return "\n".join([*header, *write_runs(pieces, left, top), ""])
