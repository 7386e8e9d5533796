"""Input that was typed or pasted into a terminal."""

import os
import sys

from ..errors import InputError

# How much of a line a terminal holds. It drops the rest, and tells nobody. The last figure is for macOS and the BSDs.
_TERMINAL_LINE = {"linux": 4095, "win32": 510}.get(sys.platform, 1023)


def finish_typed_input(data: bytes) -> None:
    """End the last line on the screen, so that nothing printed joins it. Then refuse a line that may have been cut."""
    if data and not data.endswith(b"\n"):
        for terminal in filter(os.isatty, (0, 2)):
            try:
                os.write(terminal, b"\n")
                break
            except OSError:  # after `< /dev/tty`, standard input is open only for reading
                continue
    for number, line in enumerate(data.split(b"\n"), 1):  # a CR does not end a terminal's line
        if len(line) >= _TERMINAL_LINE // 2:  # Backspace may have shortened a line after it was cut
            raise InputError(f"line {number} is so long that a terminal may have cut it: use a file or a pipe")
