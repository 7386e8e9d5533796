"""Write a game's plot. One thread at a time imports Matplotlib or draws with it, and a fork waits for that thread.

Matplotlib has one set of settings for all threads. It also has locks of its own, as every import has, and a child that
was forked while another thread held one would wait for it for ever.
"""

import io
import logging  # noqa: F401  # A plot needs its lock. Importing it first makes a fork take that lock after ours.
import os
import threading
from contextlib import ExitStack

from .._native import Progress
from .._native.day15.histogram import Histogram
from . import formats
from .files import Path, replace

_lock = threading.RLock()  # a fork from the plotting thread itself takes it a second time
_undo = ExitStack()  # restores a plot's one setting; `rc_context` would also undo what other threads set meanwhile


def _reset() -> None:
    """A child of the plotting thread itself may never come to the end of the plot that it was forked in."""
    global _lock
    _lock = threading.RLock()
    _undo.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_reset)


def plot_game(histogram: Histogram, path: Path, progress: Progress, dated: bool = True) -> None:
    """It is drawn with the program's Matplotlib settings, except that an SVG always holds its image."""
    suffix, file = formats.check(15, path), io.BytesIO()
    with _lock:
        from matplotlib import rcParams

        from .sequence import MAX_DOTS, make_figure
    counts = histogram.finish(progress) if histogram.turns > MAX_DOTS else None
    with _lock, _undo:
        _undo.callback(rcParams.__setitem__, "svg.image_inline", rcParams["svg.image_inline"])
        rcParams["svg.image_inline"] = True
        make_figure(histogram, counts).savefig(file, format=suffix[1:], metadata=None if dated else {"Date": None})
    replace(path, [file.getvalue()])
