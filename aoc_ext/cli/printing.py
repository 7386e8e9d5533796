"""Standard output and standard error."""

import errno
import os
import sys

from .options import PROGRAM


def open_output() -> None:
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        # Lines end in LF on every system, as b-files need. The stream is buffered even under `python -u`, because an
        # unbuffered one does not notice when only part of a write succeeds.
        sys.stdout = open(sys.__stdout__.fileno(), "w", encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115


def widen_pipe() -> None:
    """If standard output is a Linux pipe, let it hold a whole batch of lines: its reader can then work while we do."""
    if sys.platform == "linux":
        import contextlib
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, 1 << 20)


def print_results(text: str) -> None:
    if sys.stdout is None:
        raise OSError("cannot write the results: standard output is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _discard_output(sys.stdout.fileno())
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from None
        error.filename = "standard output"
        raise


def _discard_output(descriptor: int) -> None:
    """After a failed write, Python would try it again on its way out, complain, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def escaped(message: str) -> str:
    """Arguments and file names, like quoted input, may hold control characters."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in message)


def print_error(error: Exception, path: str | None = None) -> None:
    """Report a failure in one line, with the file that it concerns."""
    message = str(error) or ("not enough memory" if isinstance(error, MemoryError) else repr(error))
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    elif path:
        message = f"{path}: {message}"
    if sys.stderr is not None:
        try:
            print(f"{PROGRAM}: {escaped(message)}", file=sys.stderr)
        except OSError:  # there is nowhere left to report this, and other files may still have to be written
            _discard_output(sys.stderr.fileno())
