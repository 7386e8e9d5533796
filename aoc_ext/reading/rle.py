"""Golly's extended RLE format. Its cell (column, row) is the kernel's (u, v) = ((x + y) / 2, y).

As in Golly, the header's sizes and any field that we do not know are passed over.
"""

import re
from collections import deque
from collections.abc import Iterator

from .._native import Floor
from .._native.day24.formats.rle_read import read_rle_body
from ..limits import MAX_DAY, MAX_RUN, reach
from .comments_and_titles import COMMENT, is_title
from .diagnosis import fault, word_at

RULE = "B2/S12H"  # in Golly's notation: born with 2 neighbours, survives with 1 or 2, hexagonal

_HEADER_START = r" *x *= *[-+]?[0-9]"
_RULE_AND_GRID = r"(?P<rule>[^\s,:=]+)(?P<grid>:\S*[^\s,])?"
_RULE_FIELD = r"(?i)rule[ =]*" + _RULE_AND_GRID
_RULE_COMMENT = r"(?m)^ *#r(?: +|(?=[BbSs]?[0-9/]))" + _RULE_AND_GRID  # so that "#remark" names no rule

_WORD_START = r"(?:(?<![^ ,;])|(?<=\b[xy]=))"
_PLAIN_TAGS = r"[0-9.]*[boA$!][0-9.boA$!]*"
_ANY_TAGS = r"[0-9.boAp-y]*[$!][0-9.boAp-y$!]*"  # without a $ or !, these letters may be a word such as "top"
_CELLS = rf"{_WORD_START}(?:{_PLAIN_TAGS}|{_ANY_TAGS})(?![^\s,;:])(?! *=)"

_BORN, _SURVIVES = r"2", r"(?:12|21)"
# Digits before B need an S or a slash: Golly 3.3 takes all the digits of 12B2H as births.
_RULE_SPELLINGS = rf"(?i)(?:B{_BORN}(?:/|S|/S){_SURVIVES}|S?{_SURVIVES}/B?{_BORN}|S{_SURVIVES}B{_BORN})H"
_ENDLESS_GRID = r"(?i):[PT]0(?:,0)?"

_POSITION_OR_DAY = r"(?<!\S)(?P<key>Pos|Gen)\b *=? *(?P<value>-?[0-9]+ *, *-?[0-9]+(?!\S)|\S*)"


def find_header(text: str) -> tuple[int, int] | None:
    """Where the `x = ...` line starts and ends, without any comment, if `text` is RLE."""
    for line in re.finditer(r"(?m)^ *[^ #\n].*", text):
        if re.match(_HEADER_START, line[0]):
            return line.start(), line.start() + len(re.sub(COMMENT, "", line[0]))
        if not is_title(line[0]):
            break
    return None


def read(text: str, start: int, end: int) -> Floor:
    """The floor in `text`, whose header lies from `start` to `end`. All of it is checked before any of it is built."""
    for rule in _rules(text, start, end):
        _check_rule(text, rule)
    if cells := re.compile(_CELLS).search(text, start, end):
        raise fault(text, cells.start(), "the cells {} are in the RLE header: expected them on the next line")
    left, top, day = _position_and_day(text, start)
    max_x, max_y = reach(day)
    floor = Floor(day)
    data = text.encode("ascii", "replace")  # one byte a character, so offsets carry over
    layout = {"min_u": left, "min_v": top, "max_x": max_x, "max_y": max_y, "max_run": MAX_RUN}
    if problem := read_rle_body(floor, data, end, layout):
        at, code = problem
        messages = {
            "truncated": "the RLE file is truncated: expected a final !",
            "unknown_tag": "unexpected {} in the RLE file: expected b, o, $ or a final !",
            "bad_count": "the run count in {} is 0, or runs past the edge of any floor",
            "long_run": f"the run {{}} is past the limit of {MAX_RUN:,} black tiles",
            "far_run": f"the run {{}} is past the limit of {max_x:,} for a coordinate",
        }
        in_a_word = code == "unknown_tag" and text[at - 1 : at + 1].isalpha()
        raise fault(text, at, messages[code], word_at(text, at) if in_a_word else None)
    return floor


def _rules(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The rule of the header, or else of the last `#r` line above it; then that of each `#r` line among the cells."""
    above = deque(re.compile(_RULE_COMMENT).finditer(text, 0, start), maxlen=1)
    found = re.compile(_RULE_FIELD).search(text, start, end) or next(iter(above), None)
    if not found:
        raise fault(text, start, f"the RLE header has no rule, which means B3/S23: expected rule = {RULE}")
    yield found
    comment = text.find("#", end)  # searching for one character is far quicker than for two
    if comment < 0 or text.find("#r", comment) < 0:
        return
    for mark in re.compile(r"#.*|!").finditer(text, end):
        if mark[0] == "!":
            break
        if found := re.compile(_RULE_COMMENT).match(text, text.rfind("\n", 0, mark.start()) + 1):
            yield found


def _check_rule(text: str, found: re.Match[str]) -> None:
    at, grid = found.start("rule"), found["grid"]
    if not re.fullmatch(_RULE_SPELLINGS, found["rule"]):
        raise fault(text, at, f"the RLE rule is {{}}: expected {RULE}", text[at : found.end()])
    if grid and not re.fullmatch(_ENDLESS_GRID, grid):
        raise fault(text, at, f"{{}} after the rule is a bounded grid, and a floor has no edges: expected {RULE}", grid)


def _position_and_day(text: str, end: int) -> tuple[int, int, int]:
    left = top = day = 0
    for line in re.compile(r"(?m)^ *#CXRLE([^#\n]*)").finditer(text, 0, end):
        for field in re.finditer(_POSITION_OR_DAY, line[1]):
            key, value = field["key"], field["value"]
            if key == "Pos" and (position := re.fullmatch(r"(-?[0-9]{1,18}) *, *(-?[0-9]{1,18})", value)):
                left, top = int(position[1]), int(position[2])
            elif key == "Gen" and re.fullmatch(r"[0-9]{1,18}", value) and int(value) <= MAX_DAY:
                day = int(value)
            else:
                problem = f"unexpected {{}}: expected Pos=X,Y or Gen=DAY, up to {MAX_DAY:,}"
                raise fault(text, line.start(1) + field.start(), problem, field[0])
    return left, top, day
