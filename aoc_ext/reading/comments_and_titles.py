"""What may stand beside the data: comments, and titles above it. A title that may hold data is refused."""

import re

from ..errors import InputError
from .diagnosis import GAPS, fault, path_hint

# These are two patterns because `re` finds one that starts with fixed text several times as fast as a choice of two.
COMMENT = r"#(?<![^ \n]#).*"  # at the start of a line, or after a space
_QUOTED_COMMENT = r'"# (?<![^\n]"# ).*".*'  # a row's first cell; the space tells it from an error such as "#N/A"

_PADDING = rf"[{GAPS}]*"  # a title's closing quote, and the empty cells after it
# A quote before a title must close on that line, unless the line ends in a space, where a comment may have held it.
_OPENING_QUOTE = r'"(?=.*(?:"| $))'

# _ONLY_A_WALK and _WALK_AND_COLON keep a walk from passing for a title. They leave out ";" on purpose, since a
# spreadsheet pads real titles with it, as in "Day 15 new;;". WALK_IN_TITLE still refuses a walk that has semicolons.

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
_WALK_AND_COLON = rf"[nsew, ]*:{_PADDING}$"
_LABEL = rf" *(?={_LETTER})(?!{_WALK_AND_COLON}).*:{_PADDING}"

_SEPARATOR_LINE = rf'"?sep=[^\d\n]{_PADDING}'  # how a CSV file tells Excel what its separator is

_TITLE = rf"(?im)[{GAPS}\n]*^(?:(?:{_OPENING_QUOTE})?(?:{_HEADING}|{_LABEL})|{_SEPARATOR_LINE})$"

# Data that a line of any of those shapes may still hold. Each pattern's group `data` finds it.
_IN_A_WORD = r"[\w\u0300-\u036f\udc80-\udcff]"  # with combining accents, and Latin-1's letters undecoded
# A repeated group, as in (?:[ns]?[ew])+, takes over 100 bytes for each repeat. A repeated character takes none.
_WALK = r"(?![nsew]*?[ns][ns])[nsew]*[ew]"
_LAST_WALK = rf"{_WALK}(?!{_IN_A_WORD})(?=[^\w\n]*$)"
_NO_WORD = rf"(?:(?=[nsew]{{4}}){_WALK}|[nsew]{{8,}})(?!{_IN_A_WORD})"  # too long to be "new", "see" or "we"
WALK_IN_TITLE = rf"(?i)(?<!{_IN_A_WORD})(?P<data>{_LAST_WALK}|{_NO_WORD})"

_NAMED_NUMBER = rf"(?:{_EVENT}{_DAY}|{_DAY}|part *[12]|dec(?:ember)? [0-9]{{1,2}},? 2020|\(2020\))(?![,;]?[0-9])"
_BETWEEN_NUMBERS = rf"[{GAPS}'\u2018-\u201d()\[\]]+"
LIST_IN_TITLE = rf"(?i){_NAMED_NUMBER}|(?<![0-9])(?P<data>[0-9]+(?:{_BETWEEN_NUMBERS}[0-9]+){{1,20}})"


def is_title(line: str) -> bool:
    return bool(re.match(_TITLE, re.sub(COMMENT, "", line)))


def without_comments_and_titles(text: str, data_in_title: str) -> str:
    """`text` without its comments and titles. What remains keeps its line and column."""
    if life := re.match(r"(?i)\s*(#Life 1\.0[56])\b", text):  # these formats' first line would pass for a comment
        raise fault(text, life.start(1), "{} marks a pattern in another format: save it as RLE, for day 24", life[1])
    has_comment = "#" in text
    if has_comment:
        # re.sub holds a string for every piece that it keeps, so it is given a limited number of whole lines at a time.
        parts = (lines[0] for lines in re.finditer(r"(?s).{1,16384}[^\n]*\n?", text))
        text = "".join(re.sub(COMMENT, "", re.sub(_QUOTED_COMMENT, "", part)) for part in parts)
    start = 0
    while title := re.compile(_TITLE).match(text, start):
        start = title.end()
    if start:  # compiling the pattern takes about a millisecond, and most inputs have no title
        _check_titles(text, start, data_in_title)
    if not re.compile(rf"[^{GAPS}\n]").search(text, start):
        if start:  # a file name such as day24.txt has the shape of a heading
            raise InputError(path_hint(text) or "apart from its title and any comments, the input is empty")
        if has_comment:
            raise InputError("the input holds only comments, which run from a # to the end of the line")
        raise InputError("the input is empty: it holds no puzzle data")
    return "\n" * text.count("\n", 0, start) + text[start:]


def _check_titles(text: str, end: int, data_in_title: str) -> None:
    for found in re.compile(data_in_title, re.MULTILINE).finditer(text, 0, end):
        if found["data"]:
            problem = "the title may hold data at {}: put it below, or start a comment with #"
            raise fault(text, found.start(), problem, found["data"])
