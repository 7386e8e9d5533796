import gzip
import itertools
import pickle
import re
import sys
import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from reference import flipped, spoken
from support import MOVEMENTS

from aoc_ext import HexFloor, InputError, MemoryGame
from aoc_ext._native.day24.rule.backends import BACKENDS, use_backend
from aoc_ext.reading.decoding import without_invisible

CLEAN = {15: "0,13,6\n", 24: "e\nee\nnwwsw\n"}
FILLERS = "\u115f\u1160\u3164\uffa0"
MEANING = {15: spoken([0, 13, 6], 30), 24: flipped(CLEAN[24].split())}


def meaning(day, data):
    if day == 15:
        return MemoryGame.parse(data).take(30).tolist()
    # Walks have two parsers, for AVX2 and for any CPU. They must give the same tiles, or the same error.
    portable, widest = outcome_on("portable", data), outcome_on(BACKENDS[-1], data)
    assert str(portable) == str(widest)
    if isinstance(widest, InputError):
        raise widest
    return set(widest)


def outcome_on(backend, data):
    previous = use_backend(backend)
    try:
        return sorted(HexFloor.parse(data))
    except InputError as error:
        return error
    finally:
        use_backend(previous)


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("note", ["", "# caf\xe9 \u65e5\u672c\u8a9e\u4e00\u306e\u30b3\u30e1\u30f3\u30c8\n"])
def test_encodings_and_line_ends(day, line_end, bom, encoding, note):
    assert meaning(day, (bom + note + CLEAN[day]).replace("\n", line_end).encode(encoding)) == MEANING[day]


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("start", ["\u0412\u0432\u043e\u0434:\n", "\u200b", "\u3000", "\u4e00:\n", "\U00020b9f:\n"])
def test_a_wide_first_character_is_read_rightly_or_the_missing_bom_is_named(day, encoding, start):
    assert meaning(day, ("\ufeff" + start + CLEAN[day]).encode(encoding)) == MEANING[day]
    try:
        assert meaning(day, (start + CLEAN[day]).encode(encoding)) == MEANING[day]
    except InputError as error:
        assert "lacks a BOM" in str(error)


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize("line_break", "\v\f\x85\u2028\u2029")
def test_rarer_line_breaks_end_walks_and_comments(day, line_break):
    assert meaning(day, ("# note\n" + CLEAN[day]).replace("\n", line_break)) == MEANING[day]


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize(
    "save",
    [
        str.strip,
        lambda text: "\n \n" + text.replace("\n", " \t\n\n"),
        lambda text: "\xa0" + text.replace("\n", "\u200b\u202f\n\u2060"),
        lambda text: "\u200b".join(text),
        lambda text: "\ufeff" + text,
        lambda text: "\xad".join(text).encode("latin-1"),
        lambda text: "Ein\xadga\xadbe \u2744\ufe0f:\n# \u202e\n" + text,
        lambda text: ("# d\xe9j\xe0 vu \x85 7\n\xa0" + text).encode("latin-1"),
        lambda text: b"\xef\xbb\xbf# \xe9\n" + text.encode(),
        lambda text: text.encode("utf-32"),
        lambda text: text.encode("utf-32-be"),
        lambda text: text + "\x1a",
        lambda text: bytearray(text.encode()),
        lambda text: "  # 1,2\n" + text.replace("\n", " # ne 5\n") + "#",
        lambda text: "SEP=| \n" + text,
        lambda text: "Part 1:\n--- Day 24: Lobby Layout ---\nInput 2:\n" + text,
        lambda text: "My new input, as we see it:\nInput for day 15, 2020, part 2:\nDec 15, 2020:\n" + text,
        lambda text: ("Entr\xe9e:\n" + text).encode("latin-1"),
        lambda text: "Entre\u0301e:\n" + text,
        lambda text: "--- Day 24: A Title ---\n\n# note\nMy input, part 1:\n" + text,
        lambda text: "Advent of Code 2020, day 15\nDonn\xe9es :\n" + text,
    ],
)
def test_untidy_files(day, save):
    assert meaning(day, save(CLEAN[day])) == MEANING[day]


def default_ignorable():
    """Unicode's property, derived as its standard does it. Its reserved code points are fixed for all versions."""
    reserved = [0x2065, *range(0xFFF0, 0xFFF9), *range(0xE0000, 0xE1000)]
    fillers_and_others = [0x34F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFFA0]
    selectors = [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10)]
    formats = [point for point in range(sys.maxunicode) if unicodedata.category(chr(point)) == "Cf"]
    shown = [*range(0x600, 0x606), 0x6DD, 0x70F, 0x890, 0x891, 0x8E2, 0x110BD, 0x110CD]
    shown += [*range(0xFFF9, 0xFFFC), *range(0x13430, 0x13441)]
    return set(map(chr, {*reserved, *fillers_and_others, *selectors, *formats} - set(shown)))


def test_every_default_ignorable_character_is_dropped_but_five_and_no_other_is():
    every = set(map(chr, range(sys.maxunicode + 1)))
    dropped = every - set(without_invisible("".join(every)))
    assert len(default_ignorable()) == 4174
    assert dropped ^ default_ignorable() == {"\u202e", *FILLERS, "\udcad"}


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("mark", "\xad\u061c\u202a\u202c\u202d\u2066\u2069\ufe0f\U000e0067", ids=ascii)
def test_an_invisible_mark_may_stand_anywhere_and_takes_no_column(day, encoding, mark):
    assert meaning(day, mark.join(["", *CLEAN[day], ""]).encode(encoding)) == MEANING[day]
    with pytest.raises(InputError, match=r"^line 1, column 2: "):
        meaning(day, f"{mark} {mark}?".encode(encoding))


def test_an_invisible_mark_hides_neither_a_saved_day_nor_data_in_a_title():
    floor = HexFloor.parse("#CXRLE \u202dPos=1,2 \u202dGen=3\u202c\nx = 1, y = 1, rule = B2/S12H\no!")
    assert (floor.day, set(floor)) == (3, {(0, 2)})
    with pytest.raises(InputError, match="title may hold data at '0,3'"):
        MemoryGame.parse("Input 0,\u202a3:\n436")


@pytest.mark.parametrize("filler", FILLERS, ids=ascii)
def test_a_hangul_filler_is_read_as_a_space(filler):
    for text in ["0_13_6", "0,_13,_6", "0,13,6_# a note", "#r1_a note\n0,13,6", "My_input:_\n0,13,6"]:
        assert meaning(15, text.replace("_", filler)) == MEANING[15]
    assert meaning(24, "_e\ne_e\nnw_w_sw_".replace("_", filler)) == MEANING[24]
    floor = HexFloor.parse("#CXRLE_Pos=1,2_Gen=3\nx_=_1,_y_=_1,_rule_=_B2/S12H\no!".replace("_", filler))
    assert (floor.day, set(floor)) == (3, {(0, 2)})


@pytest.mark.parametrize("filler", FILLERS, ids=ascii)
@pytest.mark.parametrize(
    ("day", "text", "message"),
    [
        (15, "0,3,1_6", "line 1, column 7: mixed or missing separators"),
        (15, "Input 0_3:\n436", "line 1, column 7: the title may hold data"),
        (24, "nwwswee_esew", "line 1, column 8: only some steps have a gap"),
        (24, "Input_esew:\ne", "line 1, column 7: the title may hold data"),
        (24, "x = 1, y = 1, rule = B2/S12H\n#r_B3/S23\no!", "line 2, column 4: the RLE rule is 'B3/S23'"),
    ],
)
def test_a_hangul_filler_is_refused_where_a_space_is(filler, day, text, message):
    for space in (" ", filler):
        with pytest.raises(InputError, match=f"^{message}"):
            meaning(day, text.replace("_", space))


@pytest.mark.parametrize("day", CLEAN)
def test_a_comment_may_hold_hangul_fillers(day):
    assert meaning(day, f"#remark{FILLERS}\n{CLEAN[day]} # {FILLERS}") == MEANING[day]


@pytest.mark.parametrize(("day", "data"), [(15, "12"), (15, "7"), (24, "ee"), (24, "e")])
@pytest.mark.parametrize("mark", "\u202e\u0600\u0301\u20e3", ids=ascii)
def test_a_mark_that_shows_or_reverses_is_refused_where_it_stands(day, data, mark):
    with pytest.raises(InputError, match=f"^line 2, column 1: unexpected .*{ord(mark):04x}{data}': expected"):
        meaning(day, f"\n{mark}{data}\u202c")


@pytest.mark.parametrize(
    "text",
    [
        "Day 15 new;;\n0;13;6",
        "0 13\t6",
        "0 , 13 ,6,",
        "0\n13\n\n6",
        "0,\n13,\n6,\n",
        "0,13,\n6\n,,\n",
        "[0, 13, 6]",
        "[\n 0,\n 13,\n 6,\n]",
        "(0,13,6);",
        '"\n0,13,6\n"',
        '""0,13,6,""',
        '""\t0\n""\t13\n""\t""\n""\t6',
        "'0'\n'13'\n'6'",
        '["0", "13", "6"]',
        '"[0,13,6]"',
        '"0",13,6',
        "[0, '13', 6]",
        "[0] [13] [6]",
        "[[0, 13, 6]]",
        "[[0]\n [13]\n [6]]",
        '(0),[["13"]],{6}',
        "\u201c0,13,6\u201d",
        "00,13,06",
        "Your puzzle input is 0,13,6.",
        "your puzzle input was `0,13,6`.\n",
        "Your puzzle input is:\n0,13,6",
        "Your puzzle input is still 0,13,6.",
        "Part 2:\nyour puzzle input is still: `0,13,6`. # a note\n",
    ],
)
def test_forms_of_a_list(text):
    assert meaning(15, text) == MEANING[15]


@pytest.mark.parametrize("text", ["[7]", "7.", "[7].\n", "7. # a note", "7.\n;;\n", "Your puzzle input is 7."])
def test_forms_of_one_number(text):
    assert meaning(15, text) == spoken([7], 30)


@pytest.mark.parametrize("text", ["E\nEe\nNWwSw", "e\n e e \nnw, w,sw,\n", "e\n,,\n ee, \nnw\tw\tsw"])
def test_forms_of_walks(text):
    assert meaning(24, text) == MEANING[24]


@pytest.mark.parametrize("text", [";esew", "e; se;w"])
def test_semicolons_in_a_walk(text):
    assert meaning(24, text) == flipped(["esew"])


@pytest.mark.parametrize("gap", ';"')
@settings(max_examples=400)
@given(text=st.lists(st.sampled_from([*"ewns,,, \n#x", "se", "NW", "\nInput:\n"]), max_size=12).map("".join))
def test_a_semicolon_or_a_quote_in_day_24_is_read_as_a_comma_is(gap, text):
    assume(3 * '"' not in text.replace(",", gap))  # a fault after three quotes is blamed on source code
    assume(not re.search('(?m)^"# ', text.replace(",", gap)))  # a comment may be in quotes, but not after a comma
    with_commas, with_gaps = (str(outcome_on("portable", text.replace(",", mark))) for mark in (",", gap))
    assert with_gaps.replace(gap, ",") == with_commas.replace(gap, ",")


@pytest.mark.parametrize("text", ["e\ne", "w\nw", "E\nE", "W\nW"])
def test_walks_that_leave_no_tile_black_are_not_an_empty_input(text):
    assert meaning(24, text) == set()


@pytest.mark.parametrize("gap", [" ", ",", ";", '","', ", ", "\t", "\xa0"])
def test_walks_that_were_joined_on_one_line_are_refused(gap):
    walks = MOVEMENTS.read_text().split()
    for line, text in [(1, gap.join(walks)), (500, "\n".join([*walks[1:], gap.join(walks[:2]), *walks]))]:
        with pytest.raises(InputError, match="each walk needs a line of its own") as caught:
            meaning(24, text)
        assert (caught.value.line, caught.value.column) == (line, len(walks[0]) + 1)


def test_a_line_has_gaps_between_all_of_its_steps_or_none():
    for steps in itertools.product(["e", "w", "ne", "SW"], repeat=3):
        for first, second in itertools.product(["", " "], repeat=2):
            line = " {}{first}{}{second}{},".format(*steps, first=first, second=second)
            if first == second:
                assert meaning(24, line) == flipped(["".join(steps).lower()])
            else:
                with pytest.raises(InputError, match=f"column {line.index(' ', 1) + 1}: only some steps"):
                    meaning(24, line)


@pytest.mark.parametrize(
    ("text", "start"),
    [("1234,056", [1234, 56]), ("12,0567", [12, 567]), ("12,05", [12, 5]), ("0,056", [0, 56]), ("12;056", [12, 56])],
)
def test_leading_zeros_that_cannot_be_thousands(text, start):
    assert meaning(15, text) == spoken(start, 30)


GROUPING_SPACES = [("\xa0", "latin-1"), ("\xa0", "utf-16"), *((space, "utf-8") for space in "\xa0\u2007\u2009\u202f")]


@pytest.mark.parametrize(("space", "encoding"), GROUPING_SPACES, ids=ascii)
@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("1_843", 1, 3),
        ("5\t6\t121_843_000\r\n", 1, 9),
        ("12_843;5;6", 1, 4),
        ("5, 1_843, 6", 1, 6),
        ("Day 15\r\n5_# 2_000\r\n1_843\r\n", 3, 3),
        ('"5","1_843"', 1, 8),
        ("Your puzzle input is: 1_843.", 1, 25),
    ],
)
def test_a_number_is_not_split_at_a_space_that_groups_thousands(space, encoding, text, line, column):
    with pytest.raises(InputError, match=f"^line {line}, column {column}: '843' looks like a group of thousands"):
        meaning(15, text.replace("_", space).encode(encoding))


@pytest.mark.parametrize(("space", "encoding"), GROUPING_SPACES, ids=ascii)
@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("0_3_6", [0, 3, 6]),
        ("0,_3,_100", [0, 3, 100]),
        ("0_100", [0, 100]),
        ("1234_567_12_3456", [1234, 567, 12, 3456]),
        ("5_ 100", [5, 100]),
        ("# 1_843\n5_6_# 1_843", [5, 6]),
    ],
)
def test_spaces_that_cannot_group_thousands_separate_numbers(space, encoding, text, start):
    assert meaning(15, text.replace("_", space).encode(encoding)) == spoken(start, 30)


@pytest.mark.parametrize(
    "text", ["5, 1,843, 6", "1,843, 5", "[5, 6,\n121,843]", "5,\xa012,843", "5,\t1,843.", "5 ,1,843", '"5", 1,843']
)
def test_a_number_is_not_split_at_a_bare_comma_where_others_have_a_space(text):
    line, column = text.count("\n") + 1, text.split("\n")[-1].index("843") + 1
    with pytest.raises(InputError, match=f"^line {line}, column {column}: '843' looks like a group of thousands"):
        meaning(15, text)


@pytest.mark.parametrize(
    "text",
    [
        *["1,843,5", "12,843,\n5", "12,843, \n  5", "[\n  12,843,\n  5,\n]", "[ 12,843, ]", "12,843, ,\n", "12,843 ,"],
        *["5 100 7", "5\t100\t7", "0,3, 6", "0,100, 6", "5, 1234,843", "5, 1,8430", "5, 100, 7"],
        *["1,843, # a, b", "Well, here:\n1,843", "# 5, 6\n1,843"],
    ],
)
def test_a_list_that_shows_no_grouping_keeps_each_number_apart(text):
    start = re.findall("[0-9]+", re.sub("#.*", "", text))
    assert meaning(15, text) == spoken(list(map(int, start)), 30)


@pytest.mark.parametrize("separator", [",", ", "])
def test_a_long_list(separator):
    start = [i * i % 100_003 for i in range(40_000)]
    assert MemoryGame.parse(separator.join(map(str, start))).take(40_010).tolist() == spoken(start, 40_010)


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b" \r\n,\n", "empty"),
        (b";;\r\n;;\r\n", "empty"),
        (b'"",""\r\n"",""\r\n', "empty"),
        (b"\xff\xfe", "empty"),
        (b"Day 15\n# nothing yet\n", "empty"),
        (b"#DIV/0!,3,6\n\n # esew", "only comments"),
        (b"#Life 1.06\n1 0\n2 1\n", "Life 1.06.*save it as RLE"),
        (b"#Life 1.06\r\n1 0\r\n", "Life 1.06.*save it as RLE"),
        (b"\n#Life 1.05\n#P 0 0\n.*\n**\n", "Life 1.05.*save it as RLE"),
        (b"404 Not Found\n", "download"),
        (b"500 Internal Server Error", "download"),
        (b"Puzzle inputs differ by user.", "download"),
        (b"Please don't repeatedly request this endpoint", "download"),
        (b"\n<!DOCTYPE html>\n<html>", "download"),
        (bytes(1000), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\x8f\x02\xfe\x99\x01\x03", "binary"),
        (b"0,3,6\0", "binary"),
        (b"\0GITCRYPT\0\x8f\x02\xfe\x99", "binary.*git-crypt"),
        ("e\ne\n".encode("utf-16")[:-1], "cut off"),
        (gzip.compress(b"e", mtime=0), "gzip"),
        (b"PK\x03\x04\x14\0", "zip"),
        (b"[M2] (golly 3.3)\n#R B2/S12H\n$$**$", "macrocell"),
        (b"#N a name\n2obo$bo2bo$\no2b2o!", "no header"),
        (b"const input = `0,3,6`;", "source code"),
        (b'x = """\nee\nw\n"""', "source code"),
        (b"x = [0, 3, 6]", "source code"),
        (b"data: list[int] = [0, 3, 6]", "source code"),
        (b'[\n  "ee",\n  "w"]', "source code"),
        (b'("ee",\n "w")', "source code"),
        (b"'ee'\n'w'", "source code"),
        (rb'"ee\nw\n"', "source code"),
        (b'"ee" +\n"w";', "source code"),
        (b'"ee\nw".lines()', "source code"),
        (b"input.txt", "path"),
        (b"day24.txt\n", "path"),
        (b"../inputs/15", "path"),
        (b"2020/day15", "path"),
        (b"~/puzzle", "path"),
        (rb"C:\My files\2020.txt", "path"),
        (b"some words\n", "#"),
    ],
)
def test_files_that_are_not_input(day, data, words):
    with pytest.raises(InputError, match=words):
        meaning(day, data)


@pytest.mark.parametrize(
    ("day", "text", "line", "column", "words"),
    [
        (15, "e\nnwwsw\n", 1, 1, "day 24"),
        (15, "e;se;w;;\n", 1, 1, "day 24"),
        (15, '"";"e"\n"";"nwwsw"\n', 1, 5, "day 24"),
        (15, "#CXRLE\nx = 1, y = 1\no!", 2, 1, "day 24"),
        (15, "0,,6", 1, 3, "missing"),
        (15, ",0,6", 1, 1, "missing"),
        (15, "0,3,\n,6", 2, 1, "missing"),
        (15, '0,"",6', 1, 5, "missing"),
        (15, '"0","","6"', 1, 7, "missing"),
        (15, '"0"\t""\t"6"\t""', 1, 7, "missing"),
        (15, '"0",""\n"3",""\n"","436"', 3, 3, "missing"),
        (15, ',,\n"",3,6', 2, 3, "missing"),
        (15, "[,\n3,6]", 1, 2, "missing"),
        (15, "[]", 1, 2, "missing"),
        (15, "0,-3,6", 1, 3, "negative"),
        (15, "0,\u22123", 1, 3, "negative"),
        (15, "0,3.5", 1, 3, "fractional"),
        (15, "0;3,5;6", 1, 5, "separators"),
        (15, "0,3 6", 1, 5, "separators"),
        (15, "0[3]", 1, 3, "separators"),
        (15, "30,000,000", 1, 4, "thousands"),
        (15, "30 000", 1, 4, "thousands"),
        (15, "5, 30 500", 1, 7, "thousands"),
        (15, "x, 1,843", 1, 1, "unexpected 'x'"),
        (15, "0,\u0663", 1, 3, "ASCII"),
        (15, "0,\uff13", 1, 3, "ASCII"),
        (15, "0,1_0", 1, 3, "#"),
        (15, "0,+3", 1, 3, "#"),
        (15, "0,1e3", 1, 3, "#"),
        (15, "0,3#6", 1, 3, "#"),
        (15, "0,3,6...", 1, 5, "#"),
        (15, "0,4294967296", 1, 3, "4,294,967,295"),
        (15, "9" * 5000, 1, 1, "4,294,967,295"),
        (15, "0,3,6\r\n436\r\n", 2, 1, "complete list"),
        (15, "0 3 6\n436", 2, 1, "complete list"),
        (15, '"0","3"\n"6","1"', 2, 2, "complete list"),
        (15, '"0","3",""\n"6","1","2"', 2, 2, "complete list"),
        (15, '0,3,6,""\n436,"","",""', 2, 1, "complete list"),
        (15, "15\n0,3,6", 2, 3, "complete list"),
        (15, "[0,3],6", 1, 7, "complete list"),
        (15, "0,[3,6]", 1, 3, "part of the list"),
        (15, "[0],[3,6]", 1, 5, "part of the list"),
        (15, "[1] 0 3 6", 1, 1, r"'\[1\]' may be a label or a note"),
        (15, '[1] "0" "3" "6"', 1, 1, "label"),
        (15, "[1] 0", 1, 1, "label"),
        (15, "(1) 0 (2) 3 (3) 6", 1, 1, "label"),
        (15, "0 3 6 (436)", 1, 7, "label"),
        (15, "Day 15\n[15]\n0\n3\n6", 2, 1, "label"),
        (15, "[0, {3}, 6]", 1, 5, "label"),
        (15, '"[1] 0 3 6"', 1, 2, "label"),
        (15, '(("1")) 0', 1, 1, "label"),
        (15, "Your puzzle input is 0 3 6 (436).", 1, 28, "label"),
        (15, "[0,3,6", 1, 1, "never closed"),
        (15, '"0","3","6","', 1, 13, "never closed"),
        (15, '"0","3","6,""', 1, 13, "never closed"),
        (15, '""0,3,6', 1, 2, "never closed"),
        (15, '0,3,6""', 1, 7, "never closed"),
        (15, '"Input:\n0,3,6', 1, 2, "unexpected 'Input:'"),
        (15, '"# mine\n0,3,6', 1, 2, "unexpected '#'"),
        (15, '"#N/A"\n"3"\n"6"', 1, 2, "unexpected '#N/A'"),
        (15, "0,3,#N/A", 1, 5, "unexpected '#N/A'"),
        (15, '"0","# 3","6"', 1, 6, "unexpected '#'"),
        (15, "[" * 9 + "0" + "]" * 9, 1, 9, "missing"),
        (15, "[0,3,6)", 1, 7, "matching"),
        (15, "Day 15: 0,3,6\n436", 1, 1, "#"),
        (15, "0,3,6\nAnswers:\n", 2, 1, "#"),
        (15, "Your puzzle input is 0,3,6.\n\nAnswer:", 3, 1, "extra text 'Answer:'"),
        (15, "Your puzzle input is still `0,3,6`. Answer: 436.", 1, 37, "extra text 'Answer:'"),
        (15, "Your puzzle input is 0.\n436", 2, 1, "extra text '436'"),
        (15, "Your puzzle input is 7. 436", 1, 25, "extra text '436'"),
        (15, "0,3,6. 436", 1, 8, "extra text '436'"),
        (15, "1. 0\n2. 3\n3. 6", 1, 1, r"unexpected '1\.'"),
        (15, "My list:\n 1. 0\n 2. 3", 2, 2, r"unexpected '1\.'"),
        (15, "(1). 0\n(2). 3", 1, 4, r"unexpected '\(1\)\.'"),
        (15, "[0. 3. 6.]", 1, 2, r"unexpected '\[0\.'"),
        (15, "[[ 0. 13.  6.]]", 1, 4, r"unexpected '0\.'"),
        (15, "15.\n\n[0,3,6]", 1, 1, r"unexpected '15\.'"),
        (15, "1. Your puzzle input is 0,3,6.", 1, 1, r"unexpected '1\.'"),
        (15, "0,3.6", 1, 3, "fractional"),
        (15, "Your puzzle input is 0,3,6. 436", 1, 29, "extra text '436'"),
        (15, "Title:\n# note\nYour puzzle input is 0,x.", 3, 24, "'x'"),
        *[(15, text, 1, 1, "expected whole numbers") for text in ("n/a,3,6", "N/A", "x,3,6 from input.txt")],
        (15, "0;3;n/a", 1, 5, "expected whole numbers"),
        (24, "ne/sw/x", 1, 3, "expected a step"),
        (24, "1 0\n2 1\n0 2", 1, 1, "expected a step"),
        (24, "0,3,6\n", 1, 1, "day 15"),
        (24, "Your puzzle input is 0,3,6.", 1, 1, "day 15"),
        (24, "e\nees\nw", 2, 3, "half a step"),
        (24, "e\nn e", 2, 1, "half a step"),
        (24, "e;n;e", 1, 3, "'n' ends with half a step"),
        (24, ";e;x", 1, 4, "unexpected 'x'"),
        (24, '"ee"\n"nwxsw"', 2, 4, "unexpected 'nwxsw': expected a step"),
        (24, '"e","n"', 1, 6, "'n' ends with half a step"),
        (24, '"esew","nwwswee"', 1, 6, "a line of its own"),
        (24, '"0","3","6"', 1, 2, "day 15"),
        (24, "e;se:\ne", 1, 3, "title may hold data"),
        (24, "Day 24: e;se;w;;\ne", 1, 14, "title may hold data"),
        (24, "e se wne", 1, 2, "a line of its own.*remove the gaps if it is one walk"),
        (24, "en", 1, 2, "half a step"),
        (24, "enne", 1, 2, "expected a step"),
        (24, "e\ree\rnwxsw", 3, 3, "'nwxsw'"),
        (24, "# \u65e5\u672c\ne\u00e9", 2, 2, "xe9"),
        (24, "export default\n`ee\nw`;", 1, 2, "'export': .*source code"),
        (24, "we're off", 1, 3, "we're"),
        (24, "e" * 50 + "xw", 1, 51, r"'\.\.\.e{10}xw'"),
        (24, "e\nsews", 2, 4, "'sews' ends with half"),
        (24, "x = 1, y = 1, rule = B2/S12H\no see note!", 2, 4, "'see'"),
        (24, "e\n276\n", 2, 1, "#"),
        (24, "e\n" + "x" * 21, 2, 1, r"'x{20}'\.\.\.:"),
        (24, "e\n\ud800", 2, 1, "unexpected"),
        (24, "sew:\ne", 1, 4, "#"),
        (24, '"sen:",""\n"e",""', 1, 4, "unexpected 'sen:'"),
        (24, '"#N/A"\n"e"', 1, 2, "unexpected '#N/A'"),
        (24, '"Day 24","esew"\n"e",""', 1, 11, "title may hold data"),
        (24, "Input sew:,,\ne,,", 1, 7, "title may hold data"),
        (24, "Day 24: sew\ne", 1, 1, "#"),
        (24, "Day 24 input: esew\nee", 1, 15, "title may hold data at 'esew'"),
        (24, "--- Day 24: Lobby Layout --- E\nee", 1, 30, "title"),
        (24, "Day 24\nMy input, nw se:\nee", 2, 14, "title"),
        (24, 'Day 24 input = "sew".\nee', 1, 17, "title"),
        (24, "Walk nwse goes first:\nee", 1, 6, "title"),
        (24, "Day 24 input: esewnwsen\nee", 1, 15, "title"),
        (15, "Input 0,3,6:\n436", 1, 7, "title may hold data at '0,3,6':"),
        (15, '"Input 0,3,6:",""\n"436",""', 1, 8, "title may hold data at '0,3,6':"),
        (15, 'Input "0","3","6":\n436', 1, 8, "title may hold data"),
        (15, "Day 15\nAnswer for [0; 3]:\n436", 2, 13, "title"),
        (15, "Start 0 3 16 gives:\n436", 1, 7, "title .* '0 3 16':"),
        (15, "sep=;0;3\n6", 1, 1, "unexpected 'sep='"),
        (15, "sep=0\n3", 1, 1, "unexpected 'sep=0'"),
        (15, "0\nsep=;\n3", 2, 1, "unexpected 'sep='"),
        (24, "sep=e\nee", 1, 5, "title may hold data"),
        (15, "Input 1\xa0843:\n436", 1, 7, "title may hold data at '1 843'"),
        (15, "Part 1,3,2:\n1", 1, 6, "title"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_faults_have_a_position_and_a_cause(day, text, line, column, words):
    with pytest.raises(InputError, match=f"^line {line}, column {column}: .*{words}") as caught:
        meaning(day, text)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_comments_are_found_throughout_a_long_file():
    assert meaning(24, "e # w # w\n#w\n" * 10_001) == meaning(24, "e")


@pytest.mark.parametrize("junk", ["x", "n", "s", "7", "\xe9"])
def test_a_fault_anywhere_among_plain_lines_is_found(junk):
    lines = MOVEMENTS.read_text().split()
    for number in (1, 255, 256, 257, 500):
        for length in (0, 1, 31, 32, 61, 62, 63, 64):
            with pytest.raises(InputError) as caught:
                meaning(24, "\n".join([*lines[: number - 1], "e" * length + junk, *lines[number:]]))
            assert (caught.value.line, caught.value.column) == (number, length + 1)


@pytest.mark.parametrize("day", CLEAN)
def test_oversized_input(day):
    with pytest.raises(InputError, match="256 MiB") as caught:
        meaning(day, bytes(2**28 + 1))
    assert caught.value.line is caught.value.column is None


def test_errors_survive_pickling():
    error = pickle.loads(pickle.dumps(InputError("oops", 3, 4)))
    assert (str(error), error.line, error.column) == ("line 3, column 4: oops", 3, 4)


def test_a_stored_error_still_opens():
    error = pickle.loads(b"caoc_ext.checks\nInputError\n(Voops\ntR(dVline\nI3\nsVcolumn\nI4\nsb.")
    assert (type(error), str(error), error.line, error.column) == (InputError, "oops", 3, 4)


def lax_meaning(day, data):
    """What a parser that skips all it does not know would read. Input that is accepted must agree with it."""
    bom_or_zero = data[:2] in (b"\xff\xfe", b"\xfe\xff") or 0 in data
    big_endian = data[:2] == b"\xfe\xff" or (data[:2] != b"\xff\xfe" and data[::2].count(0) > data[1::2].count(0))
    text = data.decode(("utf-16-be" if big_endian else "utf-16-le") if bom_or_zero else "utf-8", "replace")
    lines = [
        line.partition("#")[0].lower() for line in re.split("[\r\n\v\f\x85\u2028\u2029]", text.replace("\u200b", ""))
    ]
    lines = [line for line in lines if ":" not in line and "day" not in line]
    if day == 15:
        return spoken([int(digits) for digits in re.findall("[0-9]+", " ".join(lines))], 30)
    return flipped(filter(None, (re.sub("[^nsew]", "", line) for line in lines)))


def check_any_bytes(day, data):
    try:
        result = meaning(day, data)
    except InputError as error:
        assert str(error).isascii() and str(error).isprintable() and len(str(error)) < 350
    else:
        assert result == lax_meaning(day, data)


PIECES = {15: ["0", "3", "17", ",", ",", ", ", "\n"], 24: ["e", "w", "ne", "SW", "nw", "se" * 15, "\n", "\n"]}
NOISE = [*" \t\r\n,;[]\"'#.-:nsx\0\x1b\xa0\u200b\u0663", "Day 1\n", "Title:\n"]


@pytest.mark.parametrize("day", CLEAN)
@settings(max_examples=400)
@given(data=st.data(), encoding=st.sampled_from(["utf-8", "utf-8", "utf-16", "utf-16-be"]))
def test_nearly_valid_input_is_read_right_or_refused(day, data, encoding):
    pieces = data.draw(st.lists(st.sampled_from(PIECES[day] * 12 + NOISE), max_size=25))
    check_any_bytes(day, "".join(pieces).encode(encoding))


@pytest.mark.parametrize("day", CLEAN)
@given(data=st.binary(max_size=80))
def test_any_bytes_are_read_right_or_refused(day, data):
    check_any_bytes(day, data)


@pytest.mark.parametrize("day", CLEAN)
@pytest.mark.parametrize(
    "lead", ["", "Day 1", "aoc", "a:", '"a:', "sep=", "x = 1, y = 1, rule = a", "x = 1", "o", "[", "1", "1.", '1,""']
)
@pytest.mark.parametrize("filler", [" ", "\n", "[", "-", ",", '"'])
def test_long_filler_never_makes_a_pattern_backtrack_for_ever(day, lead, filler):
    with pytest.raises(InputError):
        {15: MemoryGame, 24: HexFloor}[day].parse(lead + filler * 200_000 + "1?")
