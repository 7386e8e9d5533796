import os
import re
import select
import subprocess
import time

import pytest
from support import COMMAND, ENVIRONMENT, MOVEMENTS, NUMBERS, linux_only

from aoc_ext.cli.days import Day24
from aoc_ext.cli.progress import ProgressBar

LONG_RUN = [24, MOVEMENTS, "--days", "1e5"]


def watch(arguments, seconds, until=None, terminal=True, results_too=False):
    """What a run writes on standard error before it ends, shows `until` or has had `seconds`."""
    reader, writer = os.openpty() if terminal else os.pipe()
    if terminal:
        import fcntl
        import struct
        import termios

        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    child = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=writer if results_too else subprocess.DEVNULL,
        stderr=writer,
        env=ENVIRONMENT,
    )
    shown, deadline = b"", time.monotonic() + seconds
    while child.poll() is None and time.monotonic() < deadline and not (until and re.search(until, shown)):
        if select.select([reader], [], [], 0.05)[0]:
            shown += os.read(reader, 4096)
    child.kill()
    child.wait()
    os.close(reader)
    os.close(writer)
    return shown


@linux_only
@pytest.mark.parametrize(
    ("arguments", "unit"),
    [(LONG_RUN, b"tiles"), ([*LONG_RUN, "--list"], b"tiles"), ([15, NUMBERS, "--turns", "1e9"], b"turns")],
)
def test_a_long_run_shows_its_rate_and_time_left(arguments, unit):
    pattern = rb"%\|.*<[\d:]+, [\d.]+[kMGT]? " + unit + rb"/s"
    assert re.search(pattern, watch(arguments, 60, until=pattern))


@linux_only
def test_no_bar_when_quiet_or_piped():
    assert watch([*LONG_RUN, "--quiet"], 2) == b""
    assert watch(LONG_RUN, 2, terminal=False) == b""


@linux_only
def test_no_bar_among_the_lines_of_a_list():
    shown = watch([*LONG_RUN, "--list"], 2, results_too=True)
    assert b"100 3773" in shown and b"tiles" not in shown


def test_no_bar_in_the_first_second(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now = 0
    with ProgressBar(Day24(b"e\ne"), shown=True) as progress:
        now = 0.9
        progress(10, 100)
        assert capsys.readouterr().err == ""
        now = 1.1
        progress(50, 100)
        assert "day 50" in capsys.readouterr().err


def test_late_days_weigh_more():
    puzzle = Day24(MOVEMENTS.read_bytes())
    assert puzzle.work(0)[0] == 0
    assert puzzle.work(5000)[0] / puzzle.work(10_000)[0] == pytest.approx(1 / 8, rel=0.05)


def test_a_second_pass_starts_a_new_bar(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now = 0
    with ProgressBar(Day24(b"e\ne"), shown=True) as progress:
        now = 2
        progress(100, 100)
        assert "100%" in capsys.readouterr().err
        progress(50, 100)
        assert "day 50:  12%" in capsys.readouterr().err
