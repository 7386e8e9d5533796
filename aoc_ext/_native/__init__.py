"""The compiled kernels. Private: use the classes that `aoc_ext` exports."""

import sys
from collections.abc import Callable

from . import system_memory  # loaded now, since memory may be short when a kernel first needs it
from .checkout import choose_build

__path__.insert(0, choose_build(__path__[0]))

try:
    from .day15.game import Game
    from .day24.floor import Floor
    from .day24.formats.walks import follow_walks
except ModuleNotFoundError as _error:
    _advice = (
        f"aoc_ext is not built for this Python, or a bundled program lacks part of it: no module named {_error.name}."
        " In a checkout, run `pip install .`"
    )
    # `python -m aoc_ext` imports the package before it runs __main__.py, so only this can spare it a traceback.
    if sys.argv[0] == "-m" and sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "aoc_ext":
        raise SystemExit(_advice) from None
    raise ImportError(_advice, name=_error.name) from None

Progress = Callable[[int, int], object] | None  # is given the turn or day reached, and the target

__all__ = ["Floor", "Game", "Progress", "follow_walks", "system_memory"]
