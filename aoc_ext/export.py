"""Write floors and games to files: check the path before any work, and replace the file atomically."""

from __future__ import annotations

import contextlib
import errno
import importlib.util
import os
from collections.abc import Callable

from .hex_floor import HexFloor
from .limits import MAX_INPUT
from .memory_game import MemoryGame

Path = str | os.PathLike[str]
Progress = Callable[[int, int], object] | None

_SUFFIXES = {15: (".png", ".svg"), 24: (".png", ".svg", ".gif", ".rle")}


def save_floor(floor: HexFloor, path: Path) -> None:
    suffix = check_output(path, 24)
    if suffix == ".rle":
        content = floor.to_rle().encode()
        if len(content) > MAX_INPUT:
            raise ValueError(f"this floor's RLE is past the limit of {MAX_INPUT >> 20} MiB, and could not be read back")
        _replace(path, content)
    elif suffix == ".svg":
        from .pictures import floor_svg

        _replace(path, floor_svg.draw(floor).encode())
    elif suffix == ".png":
        from .pictures import floor_raster

        _replace(path, floor_raster.png(floor))
    else:
        raise ValueError("a .gif shows many days: write it with animate()")


def animate_floor(floor: HexFloor, path: Path, end: int, progress: Progress) -> None:
    if check_output(path, 24) != ".gif":
        raise ValueError("an animation's file name must end in .gif")
    from .pictures import floor_raster

    _replace(path, floor_raster.gif(floor, end, progress))


def plot_game(game: MemoryGame, path: Path, turns: int, progress: Progress) -> None:
    suffix = check_output(path, 15)
    from .pictures import sequence

    _replace(path, sequence.plot(game, turns, suffix[1:], progress))


def suffix_of(path: Path, day: int) -> str:
    """The extension of `path`, if it is one that this day can write."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _SUFFIXES[day]:
        raise ValueError(f"cannot write {os.fspath(path)!r}: day {day}'s extensions are {', '.join(_SUFFIXES[day])}")
    return suffix


def check_output(path: Path, day: int) -> str:
    """Raise now whatever can be known to stop `path` being written. Returns its extension."""
    suffix = suffix_of(path, day)
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    if os.path.exists(target) and not os.path.isfile(target):
        raise FileExistsError(errno.EEXIST, "this is a folder or a device, not a file", os.fspath(path))
    if not os.access(folder, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    needed = ["numpy", "matplotlib"] if day == 15 else ["numpy", "PIL"] if suffix in (".png", ".gif") else []
    if not all(map(importlib.util.find_spec, needed)):
        raise ImportError('this picture needs the pictures extra: run pip install ".[pictures]" in the checkout')
    return suffix


def _replace(path: Path, content: bytes) -> None:
    """Write beside the target and rename over it, so that a failure leaves the old file whole."""
    target = os.path.realpath(path)  # a symbolic link stays one
    temporary = os.path.join(os.path.dirname(target), f".aoc-ext-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
