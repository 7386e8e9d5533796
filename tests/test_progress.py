import os
import re
import select
import struct
import subprocess
import sys
import time
from contextlib import redirect_stderr

import pytest
from support import ENVIRONMENT, MOVEMENTS, NUMBERS, linux_only

from aoc_ext.cli import progress as progress_module
from aoc_ext.cli.days import Day24
from aoc_ext.cli.options import Options
from aoc_ext.cli.progress import ProgressBar

LONG_RUN = [24, MOVEMENTS, "--days", "1e5"]
SHORT_RUN = [24, MOVEMENTS, "--days", 200]
WITHOUT_DELAY = "from aoc_ext.cli import main, progress; progress._DELAY = 0; raise SystemExit(main())"


def resize(terminal, columns):
    import fcntl
    import termios

    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))


def watch(arguments, until=None, terminal=True, results_too=False, settings=None):
    """What a run writes on standard error before it ends or shows `until`. Its bar is due from the start."""
    reader, writer = os.openpty() if terminal else os.pipe()
    if terminal:
        resize(writer, 100)
    child = subprocess.Popen(
        [sys.executable, "-c", WITHOUT_DELAY, *map(str, arguments)],
        stdout=writer if results_too else subprocess.DEVNULL,
        stderr=writer,
        env=ENVIRONMENT | (settings or {}),
    )
    shown, deadline = b"", time.monotonic() + 60
    while time.monotonic() < deadline and not (until and re.search(until, shown)):
        ended = child.poll() is not None
        if select.select([reader], [], [], 0.01)[0]:
            shown += os.read(reader, 4096)
        elif ended:
            break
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
    assert re.search(pattern, watch(arguments, until=pattern))


@linux_only
def test_no_bar_when_quiet_or_piped():
    assert b"tiles" in watch(SHORT_RUN)
    assert watch([*SHORT_RUN, "--quiet"]) == b""
    assert watch(SHORT_RUN, terminal=False) == b""


@linux_only
def test_no_bar_among_the_lines_of_a_list():
    shown = watch([*SHORT_RUN, "--list"], results_too=True)
    assert b"100 3773" in shown and b"tiles" not in shown


@linux_only
@pytest.mark.parametrize("setting", [{"TQDM_ASCII": "1"}, {"TQDM_NCOLS": "wide"}, {"TQDM_BAR_FORMAT": "{x}"}])
def test_a_bar_that_fails_does_not_end_the_run(setting):
    shown = watch([24, MOVEMENTS], results_too=True, settings=setting)
    assert b"Part 2: 3773" in shown and b"Traceback" not in shown


@linux_only
def test_the_bar_follows_a_resized_terminal(monkeypatch):
    reader, writer = os.openpty()
    monkeypatch.setattr(progress_module, "_DELAY", 0)
    with (
        open(reader),
        open(writer, "w") as terminal,
        redirect_stderr(terminal),
        ProgressBar(Day24(b"e", Options()), True) as progress,
    ):
        resize(writer, 100)
        progress(10, 100)
        resize(writer, 70)
        assert 60 < len(str(progress.bar)) <= 70


def test_no_bar_in_the_first_second(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now = 0
    with ProgressBar(Day24(b"e\ne", Options()), shown=True) as progress:
        now = 0.9
        progress(10, 100)
        assert capsys.readouterr().err == ""
        now = 1.1
        progress(50, 100)
        assert "day 50" in capsys.readouterr().err


def test_late_days_weigh_more():
    puzzle = Day24(MOVEMENTS.read_bytes(), Options())
    assert puzzle.work(0)[0] == 0
    assert puzzle.work(5000)[0] / puzzle.work(10_000)[0] == pytest.approx(1 / 8, rel=0.05)


def test_a_second_pass_starts_a_new_bar(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now = 0
    with ProgressBar(Day24(b"e\ne", Options()), shown=True) as progress:
        now = 2
        progress(100, 100)
        assert "100%" in capsys.readouterr().err
        progress(50, 100)
        assert "day 50:  12%" in capsys.readouterr().err
