"""Check a path before any work is done for it, and replace its file atomically."""

import contextlib
import errno
import os
import signal
import sys
from collections.abc import Iterable, Iterator

from ..checks import Destination


def check_writable(destination: Destination) -> None:
    """Raise now whatever can be known to stop this file being written."""
    name, target = destination.name, destination.target
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", name)
    if os.path.exists(target) and not os.path.isfile(target):
        raise FileExistsError(errno.EEXIST, "this is a folder or a device, not a file", name)
    if not os.access(folder, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    if not os.path.exists(target):
        _check_name(target, name)


def _check_name(target: str, name: str) -> None:
    """File systems differ in the names that they allow, so try making a file whose name differs only at its end."""
    if sys.platform == "win32" and ":" in os.path.basename(target):  # would name a hidden stream of another file
        raise OSError(errno.EINVAL, "a file's name cannot hold a colon", name)
    trial = target[:-3] + "~" + os.urandom(1).hex()
    try:
        if not os.path.lexists(trial):
            with _removing(trial), open(trial, "ab"):
                pass
    except OSError as error:
        raise OSError(error.errno, f"cannot make a file of this name ({error.strerror})", name) from None


@contextlib.contextmanager
def _removing(temporary: str) -> Iterator[None]:
    """Remove a file at the end, or just before SIGTERM or SIGHUP ends the process, which runs no `finally` block."""

    def remove() -> None:
        with contextlib.suppress(OSError):
            os.remove(temporary)

    def remove_and_die(number: int, frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = []
    try:
        with contextlib.suppress(ValueError):  # only the main thread can handle signals
            for number in fatal:
                if signal.getsignal(number) == signal.SIG_DFL:  # a program's own handler is left alone
                    signal.signal(number, remove_and_die)
                    taken.append(number)
        yield
    finally:
        remove()
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS):  # these say only that the drive lacks it
            raise


def replace(destination: Destination, chunks: Iterable[bytes]) -> None:
    """Write beside the target and rename over it, so that a failure leaves the old file whole."""
    target = destination.target
    temporary = os.path.join(os.path.dirname(target), f".aoc-ext-{os.urandom(6).hex()}.tmp")
    try:
        with _removing(temporary):
            with open(temporary, "xb") as file:
                # The target may not exist yet, and some network drives allow writing but refuse chmod.
                with contextlib.suppress(OSError):
                    os.chmod(temporary, os.stat(target).st_mode)
                file.writelines(chunks)
                file.flush()
                _sync(file.fileno())
            os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, destination.name) from None
