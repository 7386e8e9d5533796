import itertools
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MOVEMENT_ANSWERS, run, sample_on

from aoc_ext import HexFloor, InputError, solve
from aoc_ext._native.day24.formats.rle_write import RleBody

HEADER = "x = 3, y = 3, rule = B2/S12H\n"

needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly's bgolly")
coordinates = st.integers(-60, 60) | st.integers(-3, 3) | st.integers(-(10**8), 10**8)


def test_the_written_form():
    floor = HexFloor([(1, -1), (3, -1), (-2, 2), (4, 2)])
    assert floor.to_rle() == "#CXRLE Pos=0,-1 Gen=0\nx = 4, y = 4, rule = B2/S12H\n2o3$o2bo!\n"


@given(st.sets(st.tuples(coordinates, coordinates)))
def test_round_trip(cells):
    floor = HexFloor((2 * u - v, v) for u, v in cells)
    assert set(HexFloor.parse(floor.to_rle())) == set(floor)


def plain_body(floor):
    """The items, written a tile at a time."""
    cells = sorted((y, (x + y) // 2) for x, y in floor)
    left, tags, (at_v, at_u) = min(u for _, u in cells), [], (cells[0][0], None)
    for v, u in cells:
        tags.append("$" * (v - at_v) + "b" * (u - (left if v != at_v or at_u is None else at_u)) + "o")
        at_v, at_u = v, u + 1
    return re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", "".join(tags)) + "!"


def test_a_text_of_many_chunks_has_the_shortest_items_in_full_lines():
    floor = sample_on(800)
    lines = floor.to_rle().splitlines()[2:]
    assert "".join(lines) == plain_body(floor)
    assert all(len(line) + len(re.match(r"\d*.", after)[0]) > 70 for line, after in itertools.pairwise(lines))


def test_a_floor_that_changes_while_it_is_written_is_noticed():
    floor = sample_on(800)
    chunks = RleBody(floor._floor, 10**6)
    next(chunks)
    floor.step()
    with pytest.raises(RuntimeError, match="changed"):
        next(chunks)


def test_a_floor_can_be_saved_from_its_progress_callback():
    floor, saved = sample_on(0), []
    floor.advance_to(50, progress=lambda *_: saved.append(floor.to_rle()))
    assert saved[0] == sample_on(8).to_rle() and saved[-1] == sample_on(50).to_rle()


def test_lines_are_short_and_end_with_whole_items():
    lines = sample_on(300).to_rle().splitlines()[2:]
    assert len(lines) > 100 and all(len(line) <= 70 and line[-1] in "bo$!" for line in lines)


def test_a_run_longer_than_the_limit_is_split_so_that_it_reads_back():
    floor = HexFloor.parse("x = 0, y = 0, rule = B2/S12H\n1000000o1000000o5o!")
    again = HexFloor.parse(floor.to_rle())
    assert (len(again), again.bounds) == (2_000_005, (0, 0, 4_000_008, 0))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "2o2$bo!",
        "#N name\n#C note\n\nx=3,y=3,rule=b2/s21h \r\n2o$\r\n#C inside\r\n3b$ b o $!ignored \xe9",
        "x = 0, y = 0, rule = 12/2H\n2A2\n$.A!",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_other_programs_forms(text, encoding):
    floor = HexFloor.parse(text.encode(encoding))
    assert (floor.day, set(floor)) == (0, {(0, 0), (2, 0), (0, 2)})


GOLLY_READS = [
    "x = 1, y = 1, rule = B2/S12H\n2o2$bo!",
    "x = -5, y = -99999999999, rule = B2/S12H\n2o2$bo!",
    "x=3 y=3 rule=B2/S12H\n2o2$bo!",
    "x=3, y=3, h=-2, v=1, rule=B2/S12H, skip = 2\n2o2$bo!",
    "x = 3, y = 3, rule B2/12H # my floor\n2o2$bo!",
    "x = 3, y = 3, rule = S12B2H:T0,0\n2o2$bo!",
    "x = 3, y = 3, rule = 12/B2H, view = top, zoom = 1.5, b = 2\n2o2$bo!",
    HEADER + "#r B2/S12H\n2o2$bo!\n#r B3/S23",
    "#CXRLE Zoom=4 Pos=0,0 Position=7\n" + HEADER + "2o2$bo!",
    HEADER + "2x2$by!",
]


@pytest.mark.parametrize(
    "text",
    [
        *GOLLY_READS,
        "--- Day 24: Lobby Layout ---\n#CXRLE Gen = 0 # not Gen=5\nMy floor: # so far\n" + HEADER + "2o2$bo!",
        # Golly 3.3 reads the next three as we do. From 4.3, it takes the first #r line and reads a header as cells.
        "#r B2/S12H\nx = 3, y = 3 # rule = Life\n2o2$bo!",
        "#r B3/S23\n#r B2/S12H\nx = 3, y = 3\n2o2$bo!",
        "#r B3/S23\n" + HEADER + "2o2$bo!",
        HEADER + "#remark: not #r Life\n2o2$bo!",
    ],
)
def test_headers_are_read_as_golly_reads_them(text):
    floor = HexFloor.parse(text)
    assert (floor.day, set(floor)) == (0, {(0, 0), (2, 0), (0, 2)})


@needs_golly
@pytest.mark.parametrize("text", GOLLY_READS)
def test_golly_agrees_on_those(text, tmp_path):
    (tmp_path / "floor.rle").write_text(text + "\n")
    count = run(["bgolly", "-m", 30, "-i", 30, tmp_path / "floor.rle"]).stdout.split()[-1]
    assert int(count) == HexFloor.parse(text).advance_to(30) > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 3, y = 3\no!", "B3/S23"),
        ("x = 3, y = 3, rule = B3/S23\no!", "B2/S12H"),
        ("x = 3, y = 3, rule = B2/S12\no!", "B2/S12H"),
        ("x = 3, y = 3, rule = B2/S12H:T9,9\no!", "':T9,9' after the rule is a bounded grid.*B2/S12H"),
        ("x = 3, y", "header"),
        (HEADER, "truncated"),
        (HEADER + "2o$3", "truncated"),
        (HEADER + "2z!", "unexpected '2z!'"),
        (HEADER + "2!", "unexpected"),
        *[(HEADER + body, f"unexpected '{body}'") for body in ("/o!", ":o!", "1/o!", "1:o!")],  # next to the digits
        (HEADER + "0o!", "run count"),
        (HEADER + "9" * 11 + "$o!", "run count"),
        (HEADER + "xA!", "unexpected"),
        (HEADER[:-1] + " 2o$\no!", "'2o\\$' are in the RLE header"),
        *[(HEADER[:-1] + f"{cells}\no!", "in the RLE header") for cells in (" 3o$2o,", ",o;", ", 3b", " 2A.A", " 2x$")],
        ("x=3,y=3o$,rule=B2/S12H\no!", "in the RLE header"),
        *[(f"x = 3, y = 3, rule = {rule}\no!", f"rule is '{rule}'") for rule in ("12B2H", "21b2h")],
        (HEADER + "#r B3/S23\no!", "2, column 4: the RLE rule is 'B3/S23'"),
        (HEADER + "#C see!\n2o$\n #r B2/S12H\n#r23/3\no!", "rule is '23/3'"),
        (HEADER + "#r B2/S12H:T9,9\no!", "bounded grid"),
        ("#r B3/S23\nx = 3, y = 3\no!", "rule is 'B3/S23'"),
        ("#r B2/S12H\nx = 3, y = 3, rule = Life\no!", "rule is 'Life'"),
        ("x = 3, y = 3, rule =\no!", "no rule"),
        ("#CXRLE Gen=1,000\n" + HEADER + "o!", "'Gen=1,000'"),
        (HEADER + "9" * 5000 + "b!", "run count"),
        ("x = 999999999, y = 1, rule = B2/S12H\n999999999o!", "1,000,000 black"),
        ("#CXRLE Pos=500000000,0\n" + HEADER + "2o!", "1,000,000,000"),
        ("#CXRLE Pos=0,-999999999999999999\n" + HEADER + "o!", "1,000,000,000"),
        ("#CXRLE Pos=1\n" + HEADER + "o!", "Pos=X,Y"),
        ("#CXRLE Gen=-1\n" + HEADER + "o!", "Gen=DAY"),
        ("#CXRLE Gen=1000000001\n" + HEADER + "o!", "1,000,000,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=f"^line .*{words}"):
        HexFloor.parse(text)


@pytest.mark.parametrize("position", ["Pos=3, -2", "Pos=3 ,-2", "Pos = 3  ,  -2"])
def test_spaces_in_the_position(position):
    floor = HexFloor.parse(f"#CXRLE {position} Gen=7\n{HEADER}o!")
    assert (set(floor), floor.day) == ({(8, -2)}, 7)


def test_every_truncation_is_refused():
    text = sample_on(3).to_rle().rstrip()
    for size in range(len(text)):
        with pytest.raises(InputError):
            HexFloor.parse(text[:size])


def test_solving_a_saved_floor():
    assert solve(24, sample_on(40).to_rle()) == (len(sample_on(40)), MOVEMENT_ANSWERS[1])
    with pytest.raises(InputError, match="saved on day 101"):
        solve(24, sample_on(101).to_rle())


@needs_golly
def test_golly_carries_on_from_our_file_and_we_from_its(tmp_path):
    sample_on(40).save(tmp_path / "ours.rle")
    result = run(["bgolly", "-m", 100, "-i", 1, "-o", tmp_path / "golly.rle", tmp_path / "ours.rle"])
    assert result.stdout.split()[-2:] == ["100:", f"{MOVEMENT_ANSWERS[1]:,}"]

    # bgolly writes no position or day, so compare shapes.
    theirs, ours = HexFloor.parse((tmp_path / "golly.rle").read_bytes()), sample_on(100)
    dx, dy = ours.bounds[0] - theirs.bounds[0], ours.bounds[1] - theirs.bounds[1]
    assert {(x + dx, y + dy) for x, y in theirs} == set(ours)
    assert theirs.advance_to(theirs.day + 50) == ours.advance_to(150)
