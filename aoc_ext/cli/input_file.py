"""Read the bytes of the input, from a file, a pipe or a terminal."""

import io
import os

from ..checks import check_size
from ..errors import InputError
from ..limits import MAX_INPUT
from .options import Options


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
            if file.isatty():  # this waits until all is read, so that the rest of a paste does not go to the shell
                from .terminal import finish_typed_input

                finish_typed_input(data.getvalue())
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
