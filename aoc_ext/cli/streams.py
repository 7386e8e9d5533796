"""The program's input, standard output and standard error."""

import errno
import io
import os
import sys

from ..checks import check_size
from ..errors import InputError
from ..limits import MAX_INPUT
from .options import PROGRAM, Options


def read_input(options: Options) -> bytes:
    try:
        # A buffered read would use up a terminal's Ctrl-D, and the loop below would then wait for another.
        with open(0 if options.from_stdin else options.file, "rb", buffering=0, closefd=not options.from_stdin) as file:
            status = os.fstat(file.fileno())
            for path in options.outputs:
                if _is_the_input(path, options, status):
                    raise InputError(f"the output file {path} is the input file; choose another name")
            check_size(status.st_size)
            # BytesIO takes over a file's one large read without a copy, and adds only the bytes of each later one.
            data = io.BytesIO(file.read(status.st_size))
            data.seek(0, os.SEEK_END)
            while data.tell() <= MAX_INPUT and (chunk := file.read(1 << 16)):
                data.write(chunk)
    except OSError as error:
        if isinstance(error, IsADirectoryError) or os.path.isdir(options.file):  # Windows says "Permission denied"
            raise InputError("this is a folder (a directory), not a file") from None
        raise InputError(error.strerror or "cannot be read") from None
    check_size(data.tell())
    if chunk is None:
        raise InputError("it is non-blocking and has not ended, so more may come: give a file, or a blocking pipe")
    return data.getvalue()


def _is_the_input(path: str, options: Options, status: os.stat_result) -> bool:
    if not os.path.exists(path):
        return False
    if status.st_ino:
        return os.path.samestat(status, os.stat(path))
    # Some network drives number every file 0. Go by name, or for standard input by size and time.
    if options.from_stdin:
        other = os.stat(path)
        return status.st_size > 0 and (status.st_size, status.st_mtime_ns) == (other.st_size, other.st_mtime_ns)
    return os.path.normcase(os.path.realpath(path)) == os.path.normcase(os.path.realpath(options.file))


def open_output() -> None:
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        # Lines end in LF on every system, as b-files need. The stream is buffered even under `python -u`, because an
        # unbuffered one does not notice when only part of a write succeeds.
        sys.stdout = open(sys.__stdout__.fileno(), "w", newline="\n", closefd=False)  # noqa: SIM115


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
