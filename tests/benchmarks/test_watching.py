"""Looking at a run: lists, pictures and single tiles. The commands are timed whole, beside the run alone."""

import pytest
from known import BLACK, SPOKEN
from reference import neighbours
from support import MOVEMENTS, cli, sample_on

from aoc_ext import HexFloor

OPTIONS = {"alone": [], "list": ["--list"], "png": ["-o", "x.png"], "gif": ["-o", "x.gif"]}


@pytest.fixture
def last_value(tmp_path):
    """Runs a command, and returns the last number that it prints."""

    def run(*arguments):
        result = cli(*arguments, cwd=tmp_path, text=False)
        assert result.returncode == 0, result.stderr
        return int(result.stdout[-30:].split()[-1])

    return run


@pytest.mark.sizes("turns", [3_000_000, 300_000_000], [300_000])
@pytest.mark.parametrize("view", ["alone", "list", "png"])
def test_game(view, turns, last_value, measure):
    if view == "list" and turns > 3_000_000:
        pytest.skip("the list would take 5 GB")
    group = f"day 15: {turns:,} turns, whole process"
    measure(group, lambda: last_value(15, "0,3,6", "--turns", turns, *OPTIONS[view]), SPOKEN[turns])


@pytest.mark.sizes("days", [100, 5000, 10_000], [10])
@pytest.mark.parametrize("view", OPTIONS)
def test_floor(view, days, last_value, measure):
    group = f"day 24: {days:,} days, whole process"
    measure(group, lambda: last_value(24, MOVEMENTS, "--days", days, *OPTIONS[view]), BLACK[days])


TILES = [(x, y) for x in range(-100, 100) for y in range(x % 2 - 50, 50, 2)]


@pytest.fixture(params=[HexFloor, set])
def black(request):
    floor = sample_on(100)
    return request.param(floor)


def test_in(black, measure):
    expected = list(map(set(black).__contains__, TILES))
    measure(f"day 24: {len(TILES):,} single tiles", lambda: [tile in black for tile in TILES], expected)


def test_black_neighbours(black, measure):
    def in_python(tile):
        return sum(other in black for other in neighbours(tile))

    count = black.black_neighbours if isinstance(black, HexFloor) else in_python
    expected = list(map(in_python, TILES))
    measure(f"day 24: {len(TILES):,} single tiles", lambda: [count(tile) for tile in TILES], expected)
