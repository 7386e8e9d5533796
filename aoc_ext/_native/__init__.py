"""The compiled kernels. Private: use the classes that `aoc_ext` exports."""

import os
import sys
from collections.abc import Callable

# `python -m aoc_ext` in a checkout imports the source folder, which holds no compiled modules. Take them from the
# installed package, and look there first so that an old in-place build cannot hide a fresh install.
if os.path.exists(os.path.join(__path__[0], "..", "..", "setup.py")):
    for _entry in sys.path:
        _installed = os.path.join(_entry, "aoc_ext", "_native")
        if os.path.isdir(_installed) and not os.path.exists(os.path.join(_entry, "setup.py")):
            __path__.insert(0, _installed)
            break

try:
    from .day15.game import Game
    from .day24.floor import Floor
    from .day24.walks import follow_walks
except ModuleNotFoundError:
    raise ImportError("aoc_ext is not built for this Python: run `pip install .` in the checkout") from None

Progress = Callable[[int, int], object] | None  # is given the turn or day reached, and the target

__all__ = ["Floor", "Game", "Progress", "follow_walks"]
