"""Golly's extended RLE format. Its cell (column, row) is the kernel's (u, v) = ((x + y) / 2, y)."""

import re

from .._native import Floor
from .._native.day24.runs import RULE, read_runs
from ..limits import MAX_DAY, reach
from ..system_memory import require
from .diagnosis import fault

_HEADER = r" *x *= *([0-9]{1,10}) *, *y *= *([0-9]{1,10}) *(?:, *rule *= *(.*))?(?:\n|\Z)"
_RULE_SPELLINGS = r"(?i)(?:B2/?S(?:12|21)|S?(?:12|21)/B?2)H"


def header_offset(text: str) -> int | None:
    """Where the `x = ...` line starts, if `text` is RLE."""
    first = re.search(r"(?m)^ *[^ #\n]", text)
    return first.start() if first and re.compile(r" *x *=").match(text, first.start()) else None


def read(text: str, start: int) -> Floor:
    """The floor in `text`, whose header is at `start`. All of it is checked before any of it is built."""
    header = re.compile(_HEADER).match(text, start)
    if not header:
        raise fault(text, start, f"bad RLE header at {{}}: expected x = WIDTH, y = HEIGHT, rule = {RULE}")
    if not header[3]:
        raise fault(text, start, f"the RLE header has no rule, which means B3/S23: expected rule = {RULE}")
    if not re.fullmatch(_RULE_SPELLINGS, header[3].rstrip()):
        raise fault(text, header.start(3), f"the RLE rule is {{}}: expected {RULE}")
    left, top, day = _position_and_day(text, start)
    max_x, max_y = reach(day)
    width, height = int(header[1]) or 2 * max_x, int(header[2]) or 2 * max_y  # some programs leave these 0
    frame = {"left": left, "top": top, "width": width, "height": height, "max_x": max_x, "max_y": max_y}
    data = text.encode("ascii", "replace")  # one byte a character, so offsets carry over
    if problem := read_runs(None, data, header.end(), frame):
        raise fault(text, *problem)
    floor = Floor(require, day)
    read_runs(floor, data, header.end(), frame)
    return floor


def _position_and_day(text: str, end: int) -> tuple[int, int, int]:
    left = top = day = 0
    for line in re.compile(r"(?m)^ *#CXRLE(.*)").finditer(text, 0, end):
        for field in re.compile(r"\S+").finditer(text, *line.span(1)):
            if position := re.fullmatch(r"Pos=(-?[0-9]{1,18}),(-?[0-9]{1,18})", field[0]):
                left, top = int(position[1]), int(position[2])
            elif re.fullmatch(r"Gen=[0-9]{1,18}", field[0]) and int(field[0][4:]) <= MAX_DAY:
                day = int(field[0][4:])
            else:
                raise fault(text, field.start(), f"unexpected {{}}: expected Pos=X,Y or Gen=DAY, up to {MAX_DAY:,}")
    return left, top, day
