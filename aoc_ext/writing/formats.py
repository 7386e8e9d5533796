"""The kinds of file that each day can write, and the libraries that they need."""

import importlib.util
import os

from .files import Path, check_writable


class Formats:
    """One day's extensions, each with the modules that it needs."""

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
        if not all(map(importlib.util.find_spec, self.needs[suffix])):
            raise ImportError('this picture needs the pictures extra: run pip install ".[pictures]" in the checkout')
        return suffix


GAME = Formats(15, {".png": ["numpy", "matplotlib"], ".svg": ["numpy", "matplotlib"]})
FLOOR = Formats(24, {".png": ["numpy", "PIL"], ".svg": [], ".gif": ["numpy", "PIL"], ".rle": []})
