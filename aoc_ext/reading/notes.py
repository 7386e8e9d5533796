"""What may stand beside the data: comments, and titles above it. A title must not be able to hold data."""

import re

from ..errors import InputError

SENTENCE = r"\s*your puzzle input (?:is|was):?"  # how day 15's page introduces its list

_COMMENT = r"#(?<![^ \n]#).*"  # at the start of a line, or after a space

# A heading, such as "--- Day 24: Lobby Layout ---" or "Advent of Code 2020, day 15, part 2".
_DECORATION = r"[-=* ]*"
_EVENT = r"(?:advent of code|aoc)(?: ?2020)?\W*"
_DAY = r"day *[0-9]+(?:,? \(?2020\)?)?"
_PART = r"\W+part *[12]"
_ONLY_A_WALK = r"[^\w\n]*[nsew][nsew, ]*$"
_NO_DIGITS = r"[^\d\n]*"
_HEADING = rf"{_DECORATION}(?:{_EVENT})?{_DAY}(?:{_PART})?(?!{_ONLY_A_WALK}){_NO_DIGITS}"

# A label, such as "My input:".
_LETTER = r"[^\W\d_]"
_WALK_AND_COLON = r"[nsew, ]*: *$"
_LABEL = rf" *(?={_LETTER})(?!{_WALK_AND_COLON}).*: *"

_TITLE = rf"(?im)[ \n]*^(?:{_HEADING}|{_LABEL})$"


def without_notes(text: str) -> str:
    """`text` without its comments and titles. What remains keeps its line and column."""
    text = re.sub(_COMMENT, "", text)
    start = 0
    while title := re.compile(_TITLE).match(text, start):
        start = title.end()
    text = "\n" * text.count("\n", 0, start) + text[start:]
    if not re.search(r"[^ \n,]", text):
        raise InputError("the input is empty: it holds no puzzle data")
    return text
