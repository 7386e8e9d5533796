import io
import itertools
import math
import shutil
import sys
import threading
from array import array
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image, ImageColor, ImageSequence
from reference import neighbours, spoken
from support import ENVIRONMENT, MOVEMENTS, NUMBERS, assert_refused, cli

from aoc_ext import HexFloor, MemoryGame, writing
from aoc_ext._native.day15.histogram import Histogram
from aoc_ext.writing import floor_raster, hexagons, sequence
from aoc_ext.writing.cells import Cells
from aoc_ext.writing.frame import CAPTION_HEIGHT, GROUT, MARK, Frame

SVG = "{http://www.w3.org/2000/svg}"


def ink(image):
    """Which pixels above the caption are dark."""
    return np.asarray(image.convert("L"))[:-CAPTION_HEIGHT] < 200


def points(text):
    return np.array([point.split(",") for point in text.split()], float)


def opened(path):
    return Image.open(io.BytesIO(path.read_bytes()))


def png(floor):
    return Image.open(io.BytesIO(floor._repr_png_()))


def test_svg_has_pointy_top_hexagons_with_east_right_and_north_up():
    root = ElementTree.fromstring(HexFloor([(0, 0), (1, -1), (2, 0)])._repr_svg_())
    shapes = [points(polygon.get("points")) for polygon in root.iter(SVG + "polygon")]
    centre, north_east, east = (shape.mean(axis=0) for shape in shapes)
    width = math.dist(centre, east)
    assert east - centre == pytest.approx([width, 0], abs=0.02)
    assert north_east - centre == pytest.approx([width / 2, -width * math.sqrt(3) / 2], abs=0.02)
    assert shapes[0][0] - centre == pytest.approx([0, -width / math.sqrt(3)], abs=0.02)
    assert [math.dist(corner, centre) for corner in shapes[0]] == pytest.approx([width / math.sqrt(3)] * 6, abs=0.02)
    assert root.find(SVG + "text").text == "Day 0: 3 black tiles"


def test_the_svg_grid_lines_up_with_the_tiles():
    root = ElementTree.fromstring(HexFloor([(3, 1), (6, 4)])._repr_svg_())
    (pattern,) = root.iter(SVG + "pattern")
    assert f"url(#{pattern.get('id')})" in [rect.get("fill") for rect in root.iter(SVG + "rect")]
    left, top, width, height = (float(pattern.get(name)) for name in ("x", "y", "width", "height"))
    grid = points(pattern.find(SVG + "path").get("d").replace("M", ""))
    for polygon in root.iter(SVG + "polygon"):
        for corner in points(polygon.get("points")):
            repeats = (corner - (left, top) - grid) / (width, height)
            assert np.abs(repeats - repeats.round()).max(axis=1).min() < 0.01


@pytest.mark.parametrize("radius", [3, 40, 120])
def test_sharing_lines_changes_no_sample(radius, monkeypatch):
    monkeypatch.setattr(hexagons, "_SAMPLES", 1)  # so that each pixel is one sample
    cells = Cells(Frame([(-2 * radius, -radius, 2 * radius, radius)], 640))
    shades = np.random.default_rng(0).bytes(cells.rows * cells.columns)
    unshared = np.array([*shades, ImageColor.getrgb(GROUT)[0]])[hexagons._sampled_cells(cells)]
    shared = hexagons.Hexagons(cells)
    assert len(shared.lines) < len(unshared) and np.array_equal(shared.draw(shades), unshared)


def test_a_notebook_gets_no_svg_of_a_large_floor():
    assert HexFloor((2 * i, 0) for i in range(2000))._repr_svg_().count("<polygon") == 2000
    assert HexFloor((2 * i, 0) for i in range(2001))._repr_svg_() is None


@pytest.mark.parametrize("shift", [0, -999_999_001])
def test_png_shows_each_tile_in_its_place(shift):
    floor = HexFloor((x + shift, y + shift) for x, y in HexFloor.parse(MOVEMENTS.read_text()))
    dark, frame = ink(png(floor)), Frame([floor.bounds], 1200)
    for tile in {near for black in floor for near in neighbours(black)}:
        left, top = frame.pixel(*tile)
        assert dark[int(top), int(left)] == (tile in floor)


def test_a_png_tile_is_a_pointy_top_hexagon():
    dark = ink(png(HexFloor([(0, 0)])))
    width, height = dark.any(axis=0).sum(), dark.any(axis=1).sum()
    assert height / width == pytest.approx(2 / math.sqrt(3), rel=0.05)
    assert dark.sum() / (width * height) == pytest.approx(3 / 4, rel=0.05)


SPARSE = [[(0, 0), (x, 0)] for x in (700, 1500, 2400, 3000, 20_000)] + [
    [(-(10**9), 10**9), (10**9, -(10**9))],
    [(x + 5000 * i, y + 3002 * i) for i in range(1, 20) for x, y in [(0, 0), (0, 2), (3, 1)]],
]


@pytest.mark.parametrize("black", SPARSE)
def test_a_lone_tile_is_a_dark_dot(black, tmp_path):
    floor = HexFloor(black)
    floor.animate(tmp_path / "floor.gif", 0)
    for image, size in [(png(floor), 1200), (opened(tmp_path / "floor.gif"), 640)]:
        dark, frame = np.asarray(image.convert("L"))[:-CAPTION_HEIGHT] < 60, Frame([floor.bounds], size)
        for tile in black[1:]:  # the first may be under the centre's ring
            left, top = map(int, frame.pixel(*tile))
            assert dark[top - 2 : top + 3, left - 2 : left + 3].sum() >= 9
        assert dark.sum() <= 25 * len(black)
    circles = ElementTree.fromstring(floor._repr_svg_()).find(SVG + "g").iter(SVG + "circle")
    dots, frame = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in circles], Frame([floor.bounds], 900)
    assert all(min(math.dist(dot, frame.pixel(*tile)) for dot in dots) < 1.5 for tile in black)


@pytest.mark.parametrize("length", [800, 1500, 3000, 100_000])
@pytest.mark.parametrize("step", [(2, 0), (1, 1), (-1, 1)])
def test_a_solid_line_is_dark_all_along_and_has_no_dots(length, step):
    floor = HexFloor(np.arange(length)[:, np.newaxis] * step + (10**6, 0))
    dark, frame = np.asarray(png(floor).convert("L"))[:-CAPTION_HEIGHT] < 60, Frame([floor.bounds], 1200)
    first, last = (frame.pixel(10**6 + i * step[0], i * step[1]) for i in (0, length - 1))
    for left, top in np.linspace(first, last, 500).round().astype(int):
        assert 1 <= dark[top - 2 : top + 3, left - 2 : left + 3].sum() <= 16
    assert all(Cells(Frame([floor.bounds], size)).shade(floor._floor)[1] == [] for size in (640, 900, 1200))


def test_many_lone_tiles_do_not_blacken_the_picture():
    floor = HexFloor(2 * np.random.default_rng(1).integers(10**6, size=(40_000, 2)))
    assert 0.03 < (np.asarray(png(floor).convert("L")) < 60).mean() < 0.2


@pytest.mark.parametrize("day", [300, 600, 1200, 3000])
def test_a_grown_floor_has_no_dots(day):
    floor = HexFloor.parse(MOVEMENTS.read_text())
    floor.advance_to(day)
    assert Cells(Frame([floor.bounds], 1200)).shade(floor._floor)[1] == []


@pytest.mark.parametrize("size", [1200, 150, 70, 30, 9, 4, 2])
def test_each_cell_is_shaded_by_its_tiles(size, backend):
    floor = HexFloor.parse("#CXRLE Pos=-777,1001\nx = 0, y = 0, rule = B2/S12H\n" + "200o$" * 70 + "170o$" * 60 + "!")
    for x, y in [tile for tile in floor if tile[0] * tile[1] % 11 < 3]:
        floor.flip((x, y))
    cells = Cells(Frame([floor.bounds], size))
    x, y = (np.asarray(floor) - (cells.left, cells.top)).T
    counts = np.bincount(y // cells.side * cells.columns + x // (2 * cells.side), minlength=cells.rows * cells.columns)
    cover = np.where(counts > 0, np.maximum(counts / cells.side**2, 0.3), 0)
    assert np.abs(np.frombuffer(cells.shade(floor._floor)[0], np.uint8) - (255 - cover * 228)).max() < 1.001


def test_tiles_outside_the_grid_are_not_counted(backend):
    """Another thread may change a floor after its frame has been chosen. Counting these tiles would crash."""
    cells = Cells(Frame([(0, 0, 0, 0)], 1200))
    floor = HexFloor([(0, 0), (0, 10**9), (0, -(10**9))])
    assert cells.shade(floor._floor) == cells.shade(HexFloor([(0, 0)])._floor)


def test_a_png_outlines_white_tiles():
    image, frame = png(HexFloor([(0, 0)])), Frame([(0, 0, 0, 0)], 1200)
    left, top = map(round, frame.pixel(3, 0))  # between two white tiles
    assert np.asarray(image)[top, left - 2 : left + 3].min() < 250 < image.getpixel((left + 10, top))


def test_an_svg_outlines_tiles_smaller_than_a_pixel_in_ink():
    (group,) = ElementTree.fromstring(HexFloor([(0, 0), (10**6, 0)])._repr_svg_()).iter(SVG + "g")
    assert group.get("stroke") == group.get("fill")


def red(image):
    """The (left, top) of each pixel that is not grey."""
    pixels = np.asarray(image.convert("RGB"), int)
    return np.argwhere(pixels[..., 0] - pixels[..., 1] > 100)[:, ::-1]


@pytest.mark.parametrize("black", [[(0, 0), (2, 0)], [(13, 9), (15, 9)], [(-200, -100), (300, 50)]])
def test_the_centre_tile_is_marked(black, tmp_path):
    floor = HexFloor(black)
    assert red(png(floor)).mean(axis=0) == pytest.approx(Frame([floor.bounds], 1200).pixel(0, 0), abs=1.5)
    (ring,) = ElementTree.fromstring(floor._repr_svg_()).findall(SVG + "circle")
    assert [float(ring.get("cx")), float(ring.get("cy"))] == pytest.approx(Frame([floor.bounds], 900).pixel(0, 0), 0.01)
    floor.animate(tmp_path / "floor.gif", 2)
    assert all(len(red(frame)) for frame in ImageSequence.Iterator(opened(tmp_path / "floor.gif")))


@pytest.mark.parametrize("black", [[(10**6, 0)], [(0, 0), (10**4, 0)]])
def test_no_mark_when_the_centre_is_far_off_or_tiles_are_too_small(black):
    assert not len(red(png(HexFloor(black)))) and MARK not in HexFloor(black)._repr_svg_()


def test_one_tile_is_singular():
    assert "1 black tile<" in HexFloor([(0, 0)])._repr_svg_()
    assert repr(HexFloor([(0, 0)])) == "<HexFloor with 1 black tile on day 0>"


def test_a_long_plot_reports_progress(tmp_path):
    reports = []
    MemoryGame([0]).plot(tmp_path / "plot.png", 100_000, progress=lambda *report: reports.append(report))
    assert len(reports) > 1 and reports[-1] == (100_000, 100_000)


def test_an_empty_floor(tmp_path):
    assert not ink(png(HexFloor())).any()
    assert "0 black tiles" in HexFloor()._repr_svg_()
    HexFloor().animate(tmp_path / "still.gif", 0)
    assert opened(tmp_path / "still.gif").n_frames == 1


def test_a_large_floor_scales_down_and_its_svg_is_refused(tmp_path):
    assert cli(24, MOVEMENTS, "--days", 2000, "-o", tmp_path / "floor.png").returncode == 0
    image = opened(tmp_path / "floor.png")
    assert max(image.size) <= 1200 + CAPTION_HEIGHT and 0.2 < ink(image).mean() < 0.8
    assert_refused(cli(24, MOVEMENTS, "--days", 1000, "-o", tmp_path / "floor.svg"), "huge", ".png", printed="233981\n")
    assert not (tmp_path / "floor.svg").exists()


@pytest.mark.parametrize(("days", "frames"), [(12, 13), (250, 85)])
def test_an_animation_grows_in_a_steady_frame(tmp_path, days, frames):
    assert cli(24, MOVEMENTS, "--days", days, "-o", tmp_path / "floor.gif").returncode == 0
    image = opened(tmp_path / "floor.gif")
    assert image.n_frames == frames
    first = ink(image)
    image.seek(frames - 1)
    last = ink(image)
    assert image.info["duration"] == 2000  # it rests on the last day
    assert 0 < first.sum() < last.sum()
    assert not (last[0].any() or last[-1].any() or last[:, 0].any() or last[:, -1].any())


@pytest.mark.parametrize("days", [200, 300, 600, 10**9])
@pytest.mark.parametrize("black", [[(-1, 1), (-1, 3), (2, 2)], [(1, 1), (4, 0), (4, 2), (7, 1)]], ids=["2", "3"])
def test_a_thinned_animation_shows_an_oscillator_moving(black, days):
    shown = [(floor.day, set(floor.tiles())) for floor in floor_raster._days(HexFloor(black)._floor, days, None)]
    assert (shown[0][0], shown[-1][0]) == (0, days) and len(shown) <= 101
    assert sum(before != after for (_, before), (_, after) in itertools.pairwise(shown)) >= 49


def test_drawing_leaves_the_object_where_it_was(tmp_path):
    floor, game, reports = HexFloor([(0, 0), (2, 0)]), MemoryGame([0]), []
    floor.animate(tmp_path / "floor.gif", 3, progress=lambda *report: reports.append(report))
    game.plot(tmp_path / "plot.png", 1)
    assert (floor.day, game.turn, reports[-1]) == (0, 0, (3, 3))


def test_a_notebook_without_the_extra_still_gets_svg(monkeypatch):
    monkeypatch.delattr(writing, "floor_raster", raising=False)
    monkeypatch.setitem(sys.modules, "aoc_ext.writing.floor_raster", None)
    assert HexFloor([(0, 0)])._repr_png_() is None
    assert HexFloor([(0, 0)])._repr_svg_().startswith("<svg")


@pytest.fixture
def plotted(monkeypatch, tmp_path):
    """Plots a game and returns the axes."""
    figures, savefig = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: (figures.append(self), savefig(self, *a, **k)))

    def plot(start, turns):
        game = MemoryGame(start)
        game.take(7)  # a plot starts from turn 1, wherever the game is
        game.plot(tmp_path / "plot.png", turns)
        return figures[-1].axes[0]

    return plot


def test_a_short_plot_has_a_dot_for_each_turn(plotted):
    axes = plotted([0, 3, 6], 500)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Turn", "Number spoken")
    assert axes.collections[0].get_offsets().tolist() == [list(dot) for dot in enumerate(spoken([0, 3, 6], 500), 1)]


@pytest.mark.parametrize(("start", "turns"), [([1, 1], 2020), ([0], 1), ([0], 2), ([2**32 - 1], 1), ([1, 1], 30_000)])
def test_a_constant_plot_has_ticks_at_different_whole_numbers(plotted, start, turns):
    axes = plotted(start, turns)
    assert axes.get_title().endswith("turns" if turns > 1 else "1 turn")
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
        assert ticks and all(tick == round(tick) for tick in ticks)


@pytest.fixture
def drawn_title(monkeypatch, tmp_path):
    """Plots a game with some settings, checks that its title lies inside the picture, and returns that title."""
    drawn, draw = [], Text.draw

    def draw_and_measure(text, renderer):
        draw(text, renderer)
        if text.get_text().startswith("The memory game"):
            drawn.append((text.get_text(), text.get_window_extent(renderer), text.figure.bbox.frozen()))

    def plot(start, turns, suffix, settings):
        with style.context(["default", settings]):
            MemoryGame(start).plot(tmp_path / f"plot.{suffix}", turns)
        title, box, picture = drawn[-1]
        assert picture.contains(*box.min) and picture.contains(*box.max)
        assert len(drawn) == 2  # once for the layout, and once for the file
        return title

    monkeypatch.setattr(Text, "draw", draw_and_measure)
    return plot


@pytest.mark.parametrize(
    ("start", "turns", "kept", "ending"),
    [
        (range(10_000, 10_010), 1_000_000, 7, ",...: 1,000,000 turns"),
        (range(2**32 - 11, 2**32), 2020, 3, ",...: 2,020 turns"),
        (range(2**32 - 5, 2**32), 30_000, 3, ",...: 30,000 turns"),
        (range(1000, 1010), 2020, 10, ",1009: 2,020 turns"),
    ],
)
def test_a_title_is_cut_to_fit_and_keeps_its_turns(drawn_title, tmp_path, start, turns, kept, ending):
    title = drawn_title(start, turns, "png", {})
    assert title.startswith("The memory game from " + ",".join(map(str, start[:kept]))) and title.endswith(ending)
    assert (np.asarray(opened(tmp_path / "plot.png"))[:, [0, -1]] == 255).all()


@pytest.mark.parametrize("location", ["left", "center", "right"])
@pytest.mark.parametrize(
    ("start", "turns", "suffix", "kept", "ending"),
    [
        (range(10_000, 10_010), 1_000_000, "png", 6, ",...: 1,000,000 turns"),
        (range(2**32 - 11, 2**32), 2020, "svg", 3, ",...: 2,020 turns"),
        (range(2**32 - 5, 2**32), 30_000, "png", 3, ",...: 30,000 turns"),
        (range(100, 110), 2020, "png", 10, ",109: 2,020 turns"),
    ],
)
def test_a_title_is_cut_to_fit_wherever_it_stands(drawn_title, start, turns, suffix, kept, ending, location):
    title = drawn_title(start, turns, suffix, {"axes.titlelocation": location})
    assert title.startswith("The memory game from " + ",".join(map(str, start[:kept]))) and title.endswith(ending)


@pytest.mark.parametrize("suffix", ["png", "svg"])
@pytest.mark.parametrize("settings", [{"savefig.bbox": "tight"}, {"font.size": 5}], ids=str)
def test_a_long_title_is_whole_where_there_is_room(drawn_title, settings, suffix):
    assert drawn_title(range(10**9, 10**9 + 10), 2020, suffix, settings).endswith(",1000000009: 2,020 turns")


def turn_labels(turns):
    """The labels on the turn axis of a plot in the default style. Playing so many turns would take minutes."""
    counts = np.ones((600, 400))
    counts[:, 0] = turns // 600
    with style.context("default"):
        figure = sequence.make_figure(Histogram(MemoryGame([0])._game, turns), counts)
        figure.draw_without_rendering()
        return [label for label in figure.axes[0].get_xticklabels() if 0 <= label.get_position()[0] <= turns]


@pytest.mark.parametrize("millions", [120, 600, 1000, 1001, 1190, 1200, 2000, 2500, 2990, 3000, 4294])
def test_the_labels_of_a_long_plots_turns_stand_apart(millions):
    boxes = [label.get_window_extent() for label in turn_labels(millions * 10**6)]
    assert len(boxes) >= 3 and all(right.x0 - left.x1 > 8 for left, right in itertools.pairwise(boxes))


@pytest.mark.parametrize(("turns", "step"), [(600_000_000, 100_000_000), (1_000_000_000, 200_000_000)])
def test_a_plot_of_up_to_a_billion_turns_has_up_to_seven_labels(turns, step):
    assert [label.get_text() for label in turn_labels(turns)] == [f"{turn:,}" for turn in range(0, turns + 1, step)]


@pytest.mark.parametrize("start", [[0, 3, 6], [2**32 - 1, 0]])
def test_a_long_plot_counts_every_turn_in_its_cell(plotted, start):
    image = plotted(start, 150_000).images[0]
    (rows, columns), ceiling = image.get_array().shape, int(image.get_extent()[3])
    expected = np.zeros((rows, columns))
    for index, number in enumerate(spoken(start, 150_000)):
        expected[number * rows // ceiling, index * columns // 150_000] += 1
    assert np.array_equal(image.get_array().data, expected)


def test_a_plot_from_the_command_line(tmp_path):
    assert cli(15, NUMBERS, "-o", tmp_path / "plot.svg").stdout == "Part 1: 252\nPart 2: 415404\n"
    assert "2,020 turns" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize("ceiling", [2**32, 2**32 - 96, 400 * 49, 10**9 + 7])
def test_numbers_at_the_edges_of_rows_are_counted_exactly(ceiling):
    start = [-(-row * ceiling // 400) + offset for row in range(1, 400) for offset in (-1, 0)] + [0, ceiling - 1]
    counts = Histogram(MemoryGame(start)._game, len(start)).finish(None)
    assert np.asarray(counts).sum(axis=0).tolist() == [2] * 400


@pytest.mark.parametrize("turns", [1, 100, 600, 100_000])
def test_numbers_above_the_plot_are_counted_in_its_top_row(turns):
    """Only a changed rule speaks such numbers, so this game is a stand-in."""
    numbers = array("I", itertools.islice(itertools.cycle([turns, turns + 1, 2 * turns, 2**31, 2**32 - 1]), turns))
    batches = iter([numbers, array("I")])
    game = SimpleNamespace(start=bytes(4), turn=0, batch=lambda target: next(batches))
    counts = np.asarray(Histogram(game, turns).finish(None))
    assert counts.sum(axis=0).tolist() == [0] * 399 + [turns]


def test_the_command_line_plots_the_turns_that_it_plays_for_its_results(tmp_path):
    game, numbers = [15, "0,3,6", "--turns", 70_001], spoken([0, 3, 6], 70_001)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(cli, *game, "-o", tmp_path / "answer.png")
        listed = pool.submit(cli, *game, "--list", "-o", tmp_path / "list.png")
        MemoryGame([0, 3, 6]).plot(tmp_path / "method.png", 70_001)
    assert answer.result().stdout == f"{numbers[-1]}\n"
    assert listed.result().stdout.splitlines() == [f"{turn} {number}" for turn, number in enumerate(numbers, 1)]
    for name in ("answer.png", "list.png"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "method.png").read_bytes()


SETTINGS = {"text.usetex": True, "svg.image_inline": False, "image.cmap": "no_such_map", "savefig.dpi": 5}


@pytest.mark.parametrize("variable", ["module://matplotlib_inline.backend_inline", "no_such_back_end"])
def test_the_command_plots_whatever_matplotlibs_settings_are(tmp_path, variable):
    lines = [f"{name}: {value}\n" for name, value in (SETTINGS | {"backend": "module://missing"}).items()]
    (tmp_path / "matplotlibrc").write_text("".join(lines))
    arguments = [15, "0,3,6", "--turns", 30_000, "-o", "plot.svg", "-o", "plot.png"]
    result = cli(*arguments, cwd=tmp_path, env=ENVIRONMENT | {"MPLBACKEND": variable})
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["matplotlibrc", "plot.png", "plot.svg"]
    assert "data:image/png;base64" in (tmp_path / "plot.svg").read_text()
    MemoryGame([0, 3, 6]).plot(tmp_path / "plain.png", 30_000)
    assert (tmp_path / "plot.png").read_bytes() == (tmp_path / "plain.png").read_bytes()


def test_a_style_file_that_cannot_be_read_does_not_cost_the_command_its_plot(tmp_path):
    shutil.copytree(matplotlib.get_cachedir(), tmp_path, dirs_exist_ok=True)  # listing the fonts again would be slow
    (tmp_path / "stylelib").mkdir(exist_ok=True)
    (tmp_path / "stylelib/unused.mplstyle").write_bytes(b"# caf\xe9\n")
    result = cli(
        15, "0,3,6", "--part", 1, "-o", "a.png", cwd=tmp_path, env=ENVIRONMENT | {"MPLCONFIGDIR": str(tmp_path)}
    )
    assert (result.returncode, result.stderr, opened(tmp_path / "a.png").size) == (0, "", (1080, 660))


def test_a_plot_follows_the_programs_settings(tmp_path):
    with style.context(["dark_background", {"savefig.dpi": 300}]):
        MemoryGame([0]).plot(tmp_path / "plot.png", 100)
    image = opened(tmp_path / "plot.png")
    assert (image.size, image.getpixel((0, 0))) == ((2700, 1650), (0, 0, 0, 255))


@pytest.mark.parametrize(
    ("marker", "fill", "line_width"),
    [
        *[(marker, "full", 1) for marker in ["x", "+", "1", "|", "_"]],
        *[(marker, "full", 0) for marker in ["o", "s", ",", "$a$", "$+$", "$|$", "none"]],
        ("o", "none", 1),
        ("o", "left", 0),
        ("none", "none", 0),
    ],
)
def test_dots_show_with_any_marker_and_have_a_line_only_if_they_need_it(plotted, tmp_path, marker, fill, line_width):
    with style.context(["default", {"scatter.marker": marker, "markers.fillstyle": fill, "lines.linewidth": 0}]):
        axes = plotted([0, 3, 6], 2020)
    pixels = np.asarray(opened(tmp_path / "plot.png"), int)
    assert (pixels[..., 2] - pixels[..., 0] > 40).sum() > 500  # only the dots are blue
    assert list(axes.collections[0].get_linewidths()) == [line_width]


def test_an_svg_from_a_program_has_its_salt_and_matplotlibs_date(tmp_path, monkeypatch):
    def svg(salt):
        with matplotlib.rc_context({"svg.hashsalt": salt}):
            MemoryGame([0]).plot(tmp_path / "plot.svg", 10)
        return (tmp_path / "plot.svg").read_text()

    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    first, again, other = map(svg, ["mine", "mine", "other"])
    assert first == again != other and "<dc:date>1970-01-01" in first


def test_plots_on_several_threads_hold_their_images_and_leave_the_settings_as_they_were(tmp_path, monkeypatch):
    """Unless it is kept out, the second plot starts saving during the first, and goes on once that has ended."""
    first_is_saving, second_is_saving, savefig = threading.Event(), threading.Event(), Figure.savefig

    def overlapping_savefig(*arguments, **options):
        if first_is_saving.is_set():
            second_is_saving.set()
            first.result()
        else:
            first_is_saving.set()
            second_is_saving.wait(2)  # this runs out if the second plot is kept out
        savefig(*arguments, **options)

    monkeypatch.setattr(Figure, "savefig", overlapping_savefig)
    monkeypatch.chdir(tmp_path)
    names = ["first.svg", "second.svg"]
    with matplotlib.rc_context({"svg.image_inline": False}), ThreadPoolExecutor(1) as pool:
        before = dict(matplotlib.rcParams.copy())
        first = pool.submit(MemoryGame([0]).plot, names[0], 30_000)
        assert first_is_saving.wait(60)
        MemoryGame([0]).plot(names[1], 30_000)
        assert dict(matplotlib.rcParams.copy()) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert all("data:image/png;base64" in (tmp_path / name).read_text() for name in names)


def test_a_failed_plot_restores_its_own_setting_and_no_other(tmp_path, monkeypatch):
    def savefig(*arguments, **options):
        matplotlib.rcParams["lines.linewidth"] = 7  # as another thread might
        raise MemoryError

    monkeypatch.setattr(Figure, "savefig", savefig)
    with matplotlib.rc_context({"svg.image_inline": False}):
        with pytest.raises(MemoryError):
            MemoryGame([0]).plot(tmp_path / "plot.svg", 100)
        assert (matplotlib.rcParams["svg.image_inline"], matplotlib.rcParams["lines.linewidth"]) == (False, 7)
