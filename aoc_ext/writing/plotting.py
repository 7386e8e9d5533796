"""Write a game's plot."""

import io

from .._native import Progress
from .._native.day15.histogram import Histogram
from ..checks import Destination
from ..plot_lock import plot_lock
from . import formats
from .files import replace


def plot_game(histogram: Histogram, destination: Destination, progress: Progress, dated: bool = True) -> None:
    """It is drawn with the program's Matplotlib settings, except that an SVG always holds its image."""
    suffix, file = formats.check(15, destination), io.BytesIO()
    with plot_lock():
        from matplotlib import rcParams

        from .sequence import MAX_DOTS, make_figure
    counts = histogram.finish(progress) if histogram.turns > MAX_DOTS else None
    with plot_lock():
        was_inline = rcParams["svg.image_inline"]  # `rc_context` would also undo what other threads set meanwhile
        try:
            rcParams["svg.image_inline"] = True
            figure = make_figure(histogram, counts)
            figure.savefig(file, format=suffix[1:], metadata=None if dated else {"Date": None})
        finally:
            rcParams["svg.image_inline"] = was_inline
    replace(destination, [file.getvalue()])
