"""A sheet that holds one input gives the clean result, however it is exported."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import DIRECTIONS, flipped, spoken

from aoc_ext import HexFloor, MemoryGame

LABELS = ["Input:", " My input, part 1: ", 'The "real" input:', "Input: # mine, today"]
HEADINGS = ["Day 15", "AoC 2020, day 24", "--- Day 24: Lobby Layout ---", "Day 24 # again"]
COMMENTS = ["# mine", "# mine, today; not 1,2", '# the "new" one # esew']


@st.composite
def lists(draw):
    """Rows of cells, and the numbers spoken."""
    start = draw(st.lists(st.integers(0, 99), min_size=1, max_size=6))
    row, column = [start], [[number] for number in start]
    cells = [[[gap.join(map(str, start))]] for gap in (",", ", ", "\n")]
    return draw(st.sampled_from([row, column, *cells])), spoken(start, 30)


@st.composite
def walks(draw):
    """Rows of cells, and the black tiles."""
    steps = draw(st.lists(st.lists(st.sampled_from(list(DIRECTIONS)), min_size=1, max_size=5), min_size=1, max_size=4))
    lines = list(map("".join, steps))
    column, cell = [[line] for line in lines], [["\n".join(lines)]]
    return draw(st.sampled_from([steps, column, cell])), flipped(lines)


@st.composite
def exports(draw, data):
    empty_rows = st.integers(0, 2).map(lambda count: [[]] * count)
    title = draw(st.sampled_from([[], *([[text]] for text in LABELS + HEADINGS + COMMENTS)]))
    rows = draw(empty_rows) + title + draw(empty_rows) + data + draw(empty_rows)
    width = max(map(len, rows)) + draw(st.integers(0, 5))

    separator = draw(st.sampled_from(",;\t"))
    line = f"sep={separator}"
    file = io.StringIO()
    form = draw(st.sampled_from(["none", "a line", "a padded line", "a cell"]))
    if form == "a cell":
        rows = [[line], *rows]
    elif form != "none":
        file.write(line + separator * (width - 1) * (form == "a padded line") + "\r\n")

    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]))
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(row + [""] * (width - len(row)) for row in rows)
    return file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig"])))


@pytest.mark.parametrize(
    ("inputs", "read"),
    [(lists(), lambda data: MemoryGame.parse(data).take(30).tolist()), (walks(), HexFloor.parse)],
    ids=["day 15", "day 24"],
)
@settings(max_examples=500)
@given(data=st.data())
def test_any_export_gives_the_clean_result(inputs, read, data):
    rows, expected = data.draw(inputs)
    assert read(data.draw(exports(rows))) == expected
