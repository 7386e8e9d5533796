"""Day 15's sequence as a plot: a dot for each turn, or their density once there are too many to tell apart."""

import numpy as np
from matplotlib import rcParams
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from .._native.day15.histogram import Histogram
from .captions import opening, quantity

MAX_DOTS = 20_000


def _title(histogram: Histogram, shown: int = 10) -> str:
    return f"The memory game from {opening(histogram.game, shown)}: {quantity(histogram.turns, 'turn')}"


def _shorten(title: Text, histogram: Histogram, width: float) -> None:
    """Drop starting numbers until the title fits. Matplotlib's wrapping can push a line off the top of the figure."""
    for shown in range(9, 0, -1):
        box = title.get_window_extent()
        if box.x0 >= 0 and box.x1 <= width:
            break
        title.set_text(_title(histogram, shown))


def make_figure(histogram: Histogram, counts: memoryview | None) -> Figure:
    game, turns = histogram.game, histogram.turns
    figure = Figure(figsize=(9, 5.5), dpi=120, layout="constrained")  # not pyplot, which could open a window
    axes = figure.subplots()
    if counts is None:
        marker = MarkerStyle(rcParams["scatter.marker"])
        if marker.get_marker() == "," or not len(marker.get_path()):  # "," is a square that warns, and "none" is empty
            marker = MarkerStyle("s", "full")
        has_area = marker.get_fillstyle() != "none" and marker.get_path().to_polygons()  # "x", for one, is all line
        numbers, size = game.restarted().take(turns), max(2, min(30, 10_000 / turns))
        dots = axes.scatter(np.arange(1, turns + 1), numbers, s=size, marker=marker, linewidths=0 if has_area else 1)
        if str(marker.get_marker()).startswith("$"):  # rounding to whole pixels would erase the thin strokes of "$+$"
            dots.set_snap(False)
    else:
        grid, extent = np.asarray(counts).T, (0, turns, 0, histogram.ceiling)
        image = axes.imshow(grid, norm=LogNorm(), origin="lower", extent=extent, aspect="auto", interpolation="nearest")
        figure.colorbar(image, label="Turns in each cell")
    title = axes.set_title(_title(histogram))
    if rcParams["savefig.bbox"] != "tight":  # with that setting, the picture grows to hold the title
        # `savefig` draws once with no output, to lay the figure out. That shows the title's room, in the file's format.
        figure.canvas.mpl_connect("draw_event", lambda event: _shorten(title, histogram, figure.bbox.width))
    axes.set(xlabel="Turn", ylabel="Number spoken")
    turn_intervals = 6 if turns <= 1_000_000_000 else 5  # seven labels of ten digits would not fit side by side
    for axis, intervals in [(axes.xaxis, turn_intervals), (axes.yaxis, 6)]:
        # To reach its default of two ticks, Matplotlib would give up whole numbers.
        axis.set_major_locator(MaxNLocator(intervals, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter("{x:,.0f}")
    return figure
