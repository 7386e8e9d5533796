"""Day 15's sequence as a plot: a dot for each turn, or their density once there are too many to tell apart."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .._native import Game, Progress
from .titles import opening

MAX_DOTS = 20_000

_COLUMNS, _ROWS = 600, 400


def plot(game: Game, turns: int, file_format: str, progress: Progress) -> bytes:
    figure = Figure(figsize=(9, 5.5), dpi=120, layout="constrained")  # not pyplot: no window, no global state
    axes = figure.subplots()
    if turns <= MAX_DOTS:
        numbers = game.restarted().take(turns)
        axes.scatter(np.arange(1, turns + 1), numbers, s=max(2, min(30, 10_000 / turns)), linewidths=0)
    else:
        _draw_density(figure, axes, game, turns, progress)
    axes.set(title=f"The memory game from {opening(game)}: {turns:,} turns", xlabel="Turn", ylabel="Number spoken")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter("{x:,.0f}")
    file = io.BytesIO()
    figure.savefig(file, format=file_format)
    return file.getvalue()


def _draw_density(figure: Figure, axes: Axes, game: Game, turns: int, progress: Progress) -> None:
    # The rule only gives numbers below the turn.
    ceiling = max(turns, max(memoryview(game.start).cast("I")[:turns]) + 1)
    counts = np.zeros(_COLUMNS * _ROWS, np.int64)
    done, replay = 0, game.restarted()
    while numbers := replay.batch(turns):
        columns = np.arange(done, done + len(numbers), dtype=np.int64) * _COLUMNS // turns
        first = columns[0] * _ROWS
        found = np.bincount(columns * _ROWS + np.asarray(numbers, np.int64) * _ROWS // ceiling - first)
        counts[first : first + len(found)] += found
        done += len(numbers)
        if progress:
            progress(done, turns)
    grid = counts.reshape(_COLUMNS, _ROWS).T
    image = axes.imshow(
        grid, norm=LogNorm(), origin="lower", extent=(0, turns, 0, ceiling), aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, label="Turns in each cell")
