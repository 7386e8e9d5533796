"""The compiled kernels. Private: use the classes that `aoc_ext` exports."""

import os
import sys
from collections.abc import Callable


def _build_time(folder: str) -> float:
    """When a module in `folder` was last compiled for this Python, or 0 if none was."""
    from importlib.machinery import EXTENSION_SUFFIXES

    paths = (
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if "." + name.partition(".")[2] in EXTENSION_SUFFIXES
    )
    return max(map(os.path.getmtime, paths), default=0)


def _newer_installed_kernels() -> list[str]:
    """For a checkout, the folder of the installed package's compiled modules, unless an in-place build is newer.

    `python -m aoc_ext` in a checkout imports the source folder, which holds none until they are built in place.
    """
    root = os.path.dirname(os.path.dirname(__path__[0]))
    if root.endswith(("site-packages", "dist-packages")) or not os.path.exists(os.path.join(root, "setup.py")):
        return []
    for entry in sys.path:
        folder = os.path.abspath(os.path.join(entry, "aoc_ext", "_native"))
        if folder != os.path.abspath(__path__[0]) and (installed := _build_time(folder)):
            return [folder] if installed > _build_time(__path__[0]) else []
    return []


__path__[:0] = _newer_installed_kernels()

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

__all__ = ["Floor", "Game", "Progress", "follow_walks"]
