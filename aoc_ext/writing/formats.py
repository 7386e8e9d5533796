"""The kinds of file that each day can write, and the libraries that they need."""

import importlib.util
import os

from ..checks import Destination
from .files import check_writable

_NEEDS: dict[int, dict[str, list[str]]] = {
    15: {".png": ["numpy", "matplotlib"], ".svg": ["numpy", "matplotlib"]},
    24: {".png": ["numpy", "pillow"], ".svg": [], ".gif": ["numpy", "pillow"], ".rle": []},
}
_MODULES = {"pillow": "PIL"}  # where a package is imported under another name


def suffix_of(day: int, path: str) -> str:
    """The extension of `path`, if it is one of that day's."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _NEEDS[day]:
        raise ValueError(f"cannot write {path!r}: day {day}'s extensions are {', '.join(_NEEDS[day])}")
    return suffix


def needs_numpy(day: int, path: str) -> bool:
    return "numpy" in _NEEDS[day][suffix_of(day, path)]


def check(day: int, destination: Destination) -> str:
    """Raise now whatever can be known to stop this file being written. Returns its extension."""
    suffix = suffix_of(day, destination.name)
    check_writable(destination)
    missing = [name for name in _NEEDS[day][suffix] if not importlib.util.find_spec(_MODULES.get(name, name))]
    if missing:
        raise ImportError(
            f"this picture needs {' and '.join(missing)}: run `pip install {' '.join(missing)}`,"
            " or use `pipx inject` or `uvx --with`"
        )
    return suffix
