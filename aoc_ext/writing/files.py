"""Check a path before any work is done for it, and replace its file atomically."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterable

Path = str | os.PathLike[str]


def check_writable(path: Path) -> None:
    """Raise now whatever can be known to stop `path` being written."""
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    if os.path.exists(target) and not os.path.isfile(target):
        raise FileExistsError(errno.EEXIST, "this is a folder or a device, not a file", os.fspath(path))
    if not os.access(folder, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    if not os.path.exists(target):
        _check_name(target, path)


def _check_name(target: str, path: Path) -> None:
    """Only a drive knows which names it takes, so try one that differs in its extension alone."""
    if sys.platform == "win32" and ":" in os.path.basename(target):  # would name a hidden stream of another file
        raise OSError(errno.EINVAL, "a file's name cannot hold a colon", os.fspath(path))
    trial = target[:-3] + "~" + os.urandom(1).hex()
    try:
        with contextlib.suppress(FileExistsError):
            os.close(os.open(trial, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
            os.remove(trial)
    except OSError as error:
        raise OSError(error.errno, f"cannot make a file of this name ({error.strerror})", os.fspath(path)) from None


def replace(path: Path, chunks: Iterable[bytes]) -> None:
    """Write beside the target and rename over it, so that a failure leaves the old file whole."""
    target = os.path.realpath(path)  # a symbolic link stays one
    temporary = os.path.join(os.path.dirname(target), f".aoc-ext-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
