"""The kinds of file that each day can write, and the libraries that they need."""

import importlib.util
import os

from .files import Path, check_writable

_MODULES = {"pillow": "PIL"}  # where a package is imported under another name


class Formats:
    """One day's extensions, each with the packages that it needs."""

    def __init__(self, day: int, needs: dict[str, list[str]]) -> None:
        self.day, self.needs = day, needs

    def suffix_of(self, path: Path) -> str:
        """The extension of `path`, if it is one of these."""
        suffix = os.path.splitext(path)[1].lower()
        if suffix not in self.needs:
            choices = ", ".join(self.needs)
            raise ValueError(f"cannot write {os.fspath(path)!r}: day {self.day}'s extensions are {choices}")
        return suffix

    def check(self, path: Path) -> str:
        """Raise now whatever can be known to stop `path` being written. Returns its extension."""
        suffix = self.suffix_of(path)
        check_writable(path)
        missing = [name for name in self.needs[suffix] if not importlib.util.find_spec(_MODULES.get(name, name))]
        if missing:
            raise ImportError(
                f"this picture needs {' and '.join(missing)}: run `pip install {' '.join(missing)}`,"
                " or use `pipx inject` or `uvx --with`"
            )
        return suffix


GAME = Formats(15, {".png": ["numpy", "matplotlib"], ".svg": ["numpy", "matplotlib"]})
FLOOR = Formats(24, {".png": ["numpy", "pillow"], ".svg": [], ".gif": ["numpy", "pillow"], ".rle": []})
