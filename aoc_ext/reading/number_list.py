"""Day 15's input in any form but the plainest: one list of numbers, separated the same way throughout."""

import re
from array import array

from ..errors import InputError
from ..limits import MAX_NUMBER
from . import thousands
from .comments_and_titles import LIST_IN_TITLE, without_comments_and_titles
from .decoding import with_plain_spaces
from .diagnosis import GAPS, SENTENCE, WALKS_OR_RLE, fault, stray_text

_CLOSERS = dict(zip("[({\"'`\u201c\u2018", "])}\"'`\u201d\u2019", strict=True))
_WRAPPERS = re.escape("".join(sorted({*_CLOSERS, *_CLOSERS.values()})))
_TOKEN = rf"(?P<wrapper>[{_WRAPPERS}])|[^{GAPS}\n{_WRAPPERS}]+"
_FULL_STOP = r"\.(?<=[^ \n,]\.)(?=[ \n]|\Z)"  # a point that ends a word, unlike the one in 3.6
_NUMBERED = rf"[ \n{_WRAPPERS}]*[0-9]+[{_WRAPPERS}]*\.[{GAPS}\n]+[^{GAPS}\n]"  # as in "1. 0" or "[0. 3. 6.]"
_EMPTY_CELL = r'(?<![^ ,;\n])""(?![^ ,;\n])'  # as a spreadsheet quotes it
_FIRST_EMPTY_ROWS = rf"[{GAPS}\n]*\n"
_NEW_ROW = r"\n[^,;\n]*\Z"  # the end of a gap, if the number after it starts a row
_ALL_BUT_MARKS = str.maketrans("", "", " \n" + _WRAPPERS)  # leaves the commas and semicolons between two numbers
_EXPECTED = "whole numbers, such as 0,3,6"


def read(text: str) -> "array[int]":
    """The starting numbers in `text`, which still has its own kinds of space, or an InputError."""
    grouped = thousands.fault_in_spaces(text)
    text = with_plain_spaces(text)
    text = without_comments_and_titles(text, LIST_IN_TITLE).rstrip(" \n")
    if grouped:  # this is raised only now, since a group in a title is better reported as data there
        raise grouped
    if sentence := re.match(SENTENCE, text, re.IGNORECASE):
        last_line = sentence.group().rpartition("\n")[2]
        text = "\n" * sentence.group().count("\n") + " " * len(last_line) + text[sentence.end() :]
    full_stop = re.search(_FULL_STOP, text)
    if not full_stop or (not sentence and re.match(_NUMBERED, text)):  # a label's point does not end a list
        return _Reader(text).read(len(text))
    return _Reader(f"{text[: full_stop.start()]} {text[full_stop.end() :]}").read(full_stop.start())


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.numbers = array("I")
        empty_rows = re.match(_FIRST_EMPTY_ROWS, text)
        self.gap_start = empty_rows.end() if empty_rows else 0  # where the latest number ends, or the list starts
        self.empty_cell_end = 0  # where the latest empty cell in quotes ends
        self.group_start = thousands.find_group(text)
        self.separator: str | None = None  # what stands between the first two numbers
        self.opened: list[tuple[int, int]] = []  # each open bracket or quote: its offset, and the numbers before it
        self.closed = False  # a bracket or quote has closed around the whole list
        self.has_brackets = bytearray()  # for each number, whether it has brackets of its own
        self.first_bracket = len(text)  # where the first of those brackets opens, for the message

    def read(self, end: int) -> "array[int]":
        for token in re.finditer(_TOKEN, self.text):
            if token.start() > end:
                raise fault(self.text, token.start(), "extra text {} after the full stop that ends the list")
            if token.lastgroup == "wrapper":
                self.wrapper(token.group(), token.start())
            else:
                number = self.value(token.group(), token.start())
                self.check_gap(token.start())
                self.numbers.append(number)
                self.has_brackets.append(False)
                self.gap_start = token.end()
        if self.opened:
            raise fault(self.text, self.opened[-1][0], "the bracket or quote at {} is never closed")
        if not self.numbers:
            raise InputError(f"the input holds no number: expected {_EXPECTED}")
        if any(self.has_brackets) and not all(self.has_brackets):
            problem = "{} may be a label or a note, since only some numbers are in brackets"
            raise fault(self.text, self.first_bracket, problem)
        return self.numbers

    def wrapper(self, character: str, at: int) -> None:
        """Open or close a bracket or quote. A pair goes round one number, round them all, or round an empty cell."""
        opener, before = self.opened[-1] if self.opened else (None, 0)
        inside = len(self.numbers) - before
        if opener is not None and character == _CLOSERS[self.text[opener]] and inside:
            if inside > 1 and before:
                raise fault(self.text, opener, "{} encloses part of the list: expected one number or all of them")
            if inside == 1 and character in ")]}":
                self.has_brackets[-1] = True
                self.first_bracket = min(self.first_bracket, opener)
            self.closed |= inside > 1
            self.opened.pop()
        elif opener == at - 1 and re.compile(_EMPTY_CELL).match(self.text, at - 1):
            self.empty_cell_end = at + 1
            self.opened.pop()
        elif character in _CLOSERS and len(self.opened) < 8:
            self.opened.append((at, len(self.numbers)))
        elif opener is not None and not inside:
            raise fault(self.text, at, "a number is missing before {}")
        else:
            raise fault(self.text, at, "{} has no matching bracket or quote")

    def value(self, word: str, at: int) -> int:
        if word.isascii() and word.isdigit():
            digits = word.lstrip("0") or "0"
            if len(digits) > 10 or int(digits) > MAX_NUMBER:
                raise fault(self.text, at, f"{{}} is past the limit of {MAX_NUMBER:,} for a starting number")
            return int(digits)
        if re.match(r"[-\u2212\u2013]\.?\d", word):
            raise fault(self.text, at, "{} is negative: expected a whole number from 0 up")
        if re.fullmatch(r"\d*[./]\d+", word):
            raise fault(self.text, at, "{} is fractional: expected a whole number")
        if word.isnumeric():
            raise fault(self.text, at, "{} is not ASCII: expected the digits 0 to 9")
        other_day = "input for day 24, not day 15" if re.match(WALKS_OR_RLE, self.text) else None
        raise stray_text(self.text, at, _EXPECTED, other_day)

    def check_gap(self, at: int) -> None:
        """Check what stands before the number at `at`. A change of separator means a second list, or a typo."""
        if at == self.group_start:
            raise thousands.group_fault(self.text, at)
        gap = self.text[self.gap_start : at]
        marks = gap.translate(_ALL_BUT_MARKS)
        if not self.numbers:
            if marks:
                raise fault(self.text, self.gap_start + gap.index(marks[0]), "a number is missing before {}")
            return
        if self.empty_cell_end > self.gap_start:
            if not re.search(_NEW_ROW, gap):
                raise fault(self.text, self.empty_cell_end, "a number is missing, since a cell is empty")
            marks = ""  # the commas only pad a row, so they cannot carry a list on to the next one
        separator = marks or ("\n" if "\n" in gap else " " if " " in gap else "")
        if self.separator is None:
            self.separator = separator
        if len(marks) > 1 and not ("\n" in gap and separator == self.separator):  # a column may have empty cells
            second = gap.index(marks[1], gap.index(marks[0]) + 1)
            raise fault(self.text, self.gap_start + second, "a number is missing before {}")
        if self.closed or (separator != self.separator and "\n" in (separator, self.separator)):
            raise fault(self.text, at, "extra text {} after a complete list: expected one line, or one number a line")
        if separator != self.separator or not separator:
            raise fault(self.text, at, "mixed or missing separators before {}: expected the same one throughout")
