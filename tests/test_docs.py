"""Run the examples in the README and in docs/."""

import doctest
import functools
import os
import re
import shlex
import shutil
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
from reference import DIRECTIONS, after, destination, flipped, neighbours, spoken
from support import COMMAND, ENVIRONMENT, MOVEMENTS, ROOT, linux_only, run

import aoc_ext

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = {page.name: re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")) for page in PAGES}
    return [pytest.param("".join(texts), id=name) for name, texts in found.items() if texts]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data", tmp_path / "tests/data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("session", blocks("pycon"))
def test_python_examples(session, checkout):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "examples", None, 0))
    assert results.attempted and not results.failed


@pytest.fixture(scope="module")
def recipe():
    """What the section on finding a bug defines, and its text."""
    section = (ROOT / "docs/python-api.md").read_text("utf-8").split("## Find the bug")[1].split("\n## ")[0]
    names = {"section": section}
    for example in doctest.DocTestParser().get_examples(section):
        exec(example.source, names)
    return SimpleNamespace(**names)


def test_the_recipe_finds_the_first_wrong_turn_or_says_how_far_it_looked(recipe):
    wrong_turn, numbers = recipe.first_wrong_turn, spoken([0, 3, 6], 100_000)
    assert wrong_turn(numbers[:2019], "0,3,6") == "turn 2020: None, but it should be 436"
    assert wrong_turn(map(str, numbers), "0,3,6") == "turn 1: '0', but it should be 0"
    assert wrong_turn(numbers, "0,3,6", 100_000) == "no difference up to turn 100000"
    in_16_bits = [number % 2**16 for number in numbers]
    turn = next(turn for turn, number in enumerate(numbers, 1) if number >= 2**16)
    assert wrong_turn(in_16_bits, "0,3,6") == "no difference up to turn 2020"
    assert wrong_turn(in_16_bits, "0,3,6", 100_000).startswith(f"turn {turn}: ")


def test_the_recipe_is_not_misled_by_a_solution_that_changes_its_list(recipe):
    def wrong_and_appends(start):
        while len(start) < 2020:
            start.append(0)
        return start

    def right_and_pops(start):
        last, gap = {}, 0
        for turn in range(1, 2021):
            number = start.pop(0) if start else gap
            gap, last[number] = turn - last.get(number, turn), turn
            yield number

    assert recipe.first_wrong_turn(wrong_and_appends([0, 3, 6]), "0,3,6\n") == "turn 5: 0, but it should be 3"
    assert recipe.first_wrong_turn(right_and_pops([0, 3, 6]), "0,3,6\n") == "no difference up to turn 2020"
    start = [0, 3, 6]
    with pytest.raises(TypeError, match="str or bytes, not list"):
        recipe.first_wrong_turn(wrong_and_appends(start), start)


def test_the_recipe_is_not_misled_by_a_solution_that_changes_its_floor(recipe):
    def in_place(black, days=1):
        black ^= black ^ after(black, days)
        return black

    def verdict(next_day):
        return recipe.first_wrong_day({(2, 0), (4, 0)}, next_day, "e\nee", lambda black: black)

    assert verdict(in_place) == "no difference up to day 100"
    assert verdict(lambda black: in_place(black, days=2)).startswith("day 1: ")


@pytest.fixture
def compare(recipe, tmp_path):
    """Gives the words of each line that one of the page's commands prints, for a solution with these values."""
    commands = dict(zip(["part 1", "part 2", "days"], re.findall("`(aoc-ext .*?)`", recipe.section), strict=True))

    def printed(name, values, line_end="\n", ends_last_line=True, layout="{} {}"):
        first, text = (0, MOVEMENTS.read_text()) if name == "days" else (1, "0,3,6\n")
        (tmp_path / "input.txt").write_text(text)
        lines = line_end.join(layout.format(step, value) for step, value in enumerate(values, first))
        (tmp_path / "mine.txt").write_text(lines + line_end * ends_last_line)
        result = run(["sh", "-c", commands[name].replace("aoc-ext", shlex.join(COMMAND))], cwd=tmp_path)
        assert result.stderr == ""
        return [" ".join(line.split()) for line in result.stdout.splitlines()]

    return printed


@linux_only
def test_the_commands_for_another_language_find_the_first_wrong_turn(compare):
    right = spoken([0, 3, 6], 2020)
    wrong = right[:312] + [28] * 1708
    assert compare("part 1", right) == compare("part 1", right, "\r\n") == []
    lines = compare("part 1", wrong, "\r\n")
    assert (lines[0], len(lines)) == ("313 284 | 313 28", 5)
    assert compare("part 2", wrong)[0].endswith(" line 313")


@linux_only
@pytest.mark.parametrize("layout", ["{:4} {:5}", "{:<4} {:<5}", "\t{}\t{}"])
@pytest.mark.parametrize("name", ["part 1", "days"])
def test_a_list_with_aligned_columns_is_blamed_only_for_a_wrong_value(compare, name, layout):
    floor = aoc_ext.HexFloor.parse(MOVEMENTS.read_text())
    right = list(map(floor.advance_to, range(101))) if name == "days" else spoken([0, 3, 6], 2020)
    assert compare(name, right, layout=layout) == []
    [line] = compare(name, [*right[:-1], 7], layout=layout)
    assert line in ("100 3773 | 100 7", "2020 436 | 2020 7")


def daily_counts(next_day, days):
    floors = [flipped(MOVEMENTS.read_text().split())]
    for _ in range(days):
        floors.append(next_day(floors[-1]))
    return list(map(len, floors))


@linux_only
def test_the_daily_counts_pass_a_right_solution_whose_origin_moves(compare):
    counts = daily_counts(lambda black: {(x + 3, y + 1) for x, y in after(black, 1)}, 100)
    assert compare("days", counts) == compare("days", counts, "\r\n") == []
    assert compare("days", counts, ends_last_line=False) == []
    assert compare("days", counts[:11])[0] == f"11 {counts[11]} <"


def updated_in_place(black):
    black = set(black)
    for tile in sorted(black.union(*map(neighbours, black))):
        count = len(black.intersection(neighbours(tile)))
        if count == 2:
            black.add(tile)
        elif count != 1:
            black.discard(tile)
    return black


def on_a_small_grid(black):
    return {(x, y) for x, y in after(black, 1) if abs(y) <= 50}


def within_the_bounding_box(black):
    xs, ys = zip(*black, strict=True)
    return {(x, y) for x, y in after(black, 1) if min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys)}


def within_the_first_bounds(black):
    xs, ys = zip(*flipped(MOVEMENTS.read_text().split()), strict=True)
    return {(x, y) for x, y in after(black, 1) if min(xs) - 2 <= x <= max(xs) + 2 and min(ys) - 1 <= y <= max(ys) + 1}


@linux_only
@pytest.mark.parametrize(
    ("next_day", "days"),
    [
        (updated_in_place, [1]),
        (within_the_bounding_box, [1]),
        (within_the_first_bounds, [2, 3]),
        (on_a_small_grid, range(30, 70)),
    ],
)
def test_the_first_wrong_day_tells_the_kind_of_bug(compare, next_day, days):
    lines = compare("days", daily_counts(next_day, days[-1]))
    assert "|" in lines[0] and int(lines[0].split()[0]) in days and len(lines) == 5


def test_the_recipe_tells_a_right_floor_from_a_wrong_one(recipe):
    wrong_day, text = recipe.first_wrong_day, MOVEMENTS.read_text()
    assert recipe.first_wrong_walk(destination, text) == "no difference up to walk 500"
    assert wrong_day(flipped(text.split()), lambda black: after(black, 1), text) == "no difference up to day 100"
    added = set(map(destination, text.split()))
    assert wrong_day(added, lambda black: after(black, 1), text).startswith("day 0: missing [], extra [(")


def test_the_recipes_table_converts_each_kind_of_axial_coordinates(recipe):
    rows = re.findall(r"(?m)^\| (?:Your|Our) .+?\|(.*)", recipe.section)
    steps, formulas = (re.findall("`(.+?)`", row) for row in rows)
    assert sorted(steps) == ["ne", "nw", "se", "sw"]
    for step, formula in zip(steps, formulas, strict=True):
        assert eval(formula, {"q": 3, "r": 5}) == destination("e" * 3 + step * 5)


def test_the_recipe_passes_a_right_solution_with_a_dict_and_north_as_positive(recipe):
    def next_day(colours):
        steps = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
        counts = Counter((q + dq, r + dr) for (q, r), is_black in colours.items() if is_black for dq, dr in steps)
        return {tile: count == 2 or (count == 1 and colours.get(tile, False)) for tile, count in counts.items()}

    first = {(1, 0): True, (0, 1): True, (1, 1): True, (-1, 0): False}
    verdict = recipe.first_wrong_day(first, next_day, "e\nne\nene\nw\nw", recipe.black_tiles)
    assert verdict == "no difference up to day 100"


def offset_rows(shifted):
    """The step from a tile, if the rows with this parity are shifted east."""

    def move(tile, step):
        x, y = tile
        if step in ("e", "w"):
            return x + (1 if step == "e" else -1), y
        return x + (y % 2 == shifted) - (step[1] == "w"), y + (1 if step[0] == "s" else -1)

    return move


HALF_STEPS = {"e": 1, "w": -1, "ne": 0.5 + 1j, "nw": -0.5 + 1j, "se": 0.5 - 1j, "sw": -0.5 - 1j}


@pytest.mark.parametrize(
    ("centre", "move", "formula"),
    [
        ((0, 0), offset_rows(1), "(2 * x + (y & 1), y)"),
        ((0, 0), offset_rows(0), "(2 * x - (y & 1), y)"),
        (0j, lambda tile, step: tile + HALF_STEPS[step], "(2 * x, -y)"),
        (0j, lambda tile, step: tile + HALF_STEPS[step].real + HALF_STEPS[step].imag * 0.5j, "(2 * x, -2 * y)"),
    ],
    ids=["odd rows", "even rows", "complex half steps", "half steps both ways"],
)
def test_the_recipes_pass_a_right_solution_in_other_coordinates(recipe, centre, move, formula):
    def tile_of(walk):
        return functools.reduce(move, re.findall("[ns]?[ew]", walk), centre)

    def next_day(black):
        counts = Counter(move(tile, step) for tile in black for step in DIRECTIONS)
        return {tile for tile, count in counts.items() if count == 2 or (count == 1 and tile in black)}

    def converted(tile):
        x, y = (tile.real, tile.imag) if isinstance(tile, complex) else tile
        return eval(formula, {"x": x, "y": y})

    text = MOVEMENTS.read_text()
    first = {tile for tile, flips in Counter(map(tile_of, text.split())).items() if flips % 2}
    assert f"`{formula}`" in recipe.section
    assert recipe.first_wrong_walk(lambda walk: converted(tile_of(walk)), text) == "no difference up to walk 500"
    verdict = recipe.first_wrong_day(first, next_day, text, lambda black: set(map(converted, black)))
    assert verdict == "no difference up to day 100"


def test_the_recipe_passes_a_right_solution_with_rows_first_once_its_pairs_are_swapped(recipe):
    def swapped(tiles):
        return {(second, first) for first, second in tiles}

    def verdict(black_tiles):
        first = swapped(flipped(["e", "ee"]))
        return recipe.first_wrong_day(first, lambda black: swapped(after(swapped(black), 1)), "e\nee", black_tiles)

    assert verdict(set).startswith("day 0: ") and verdict(swapped) == "no difference up to day 100"


@pytest.mark.parametrize(("north_east", "passes"), [((1, -1, 0), True), ((1, -1, 1), False)])
def test_the_check_on_a_conversion_finds_a_wrong_cube_step_that_the_recipe_misses(recipe, north_east, passes):
    steps = {"e": (1, 0, -1), "se": (0, 1, -1), "sw": (-1, 1, 0), "w": (-1, 0, 1), "nw": (0, -1, 1), "ne": north_east}

    def tile_of(walk):
        return tuple(map(sum, zip(*(steps[step] for step in re.findall("[ns]?[ew]", walk)), strict=True)))

    def converted(tile):
        return 2 * tile[0] + tile[1], tile[1]

    text, [check] = MOVEMENTS.read_text(), re.findall(r"`(len\(set.*?)`", recipe.section)
    assert recipe.first_wrong_walk(lambda walk: converted(tile_of(walk)), text) == "no difference up to walk 500"
    assert eval(check, {"converted": converted, "tiles": list(map(tile_of, text.split()))}) == passes


@linux_only
@pytest.mark.parametrize("session", blocks("console"))
def test_shell_examples(session, checkout):
    environment = ENVIRONMENT | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    examples = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", session)
    assert examples
    for command, output in examples:
        assert run(["sh", "-c", f"({command}) 2>&1"], env=environment).stdout == output, command


def test_upgrade_steps_come_with_a_new_first_number():
    headings = re.findall(r"(?m)^## (.*)", (ROOT / "docs/changelog.md").read_text("utf-8"))
    first_numbers = [int(re.fullmatch(r"From (\d+)\.\d+\.\d+", heading)[1]) for heading in headings]
    assert int(aoc_ext.__version__.split(".")[0]) == max(first_numbers) + 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
