"""Paths, samples and ways to run the package in another process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import aoc_ext
from aoc_ext._native import Floor
from aoc_ext._native.day15 import game

ROOT = Path(__file__).resolve().parent.parent
IN_USE = Path(game.__file__).parents[2]  # the package whose compiled modules were imported
NUMBERS = ROOT / "tests/data/input.txt"
MOVEMENTS = ROOT / "tests/data/movements.txt"
MOVEMENT_ANSWERS = (276, 3773)  # test_hex_floor.py checks these against the reference
PAIRS = 6000

COMMAND = [sys.executable, "-m", "aoc_ext"]
# A child process imports the same copy of the package as the tests do, unless it starts at the top of a clone.
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(aoc_ext.__file__).parent.parent)}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
compiles_kernels = pytest.mark.skipif(
    sys.platform != "linux" or "AOC_EXT_EMULATED" in os.environ, reason="needs Linux, and is slow in an emulator"
)
measures_memory = pytest.mark.skipif(
    sys.platform != "linux" or "AOC_EXT_EMULATED" in os.environ, reason="needs Linux, with no emulator's memory counted"
)


def sample_on(day):
    floor = aoc_ext.HexFloor.parse(MOVEMENTS.read_text())
    floor.advance_to(day)
    return floor


def spreading_pairs():
    """A floor of PAIRS separate pairs, each in a corner of its block, so that its first day needs many more blocks."""
    floor = Floor()
    for x in range(0, 384 * PAIRS, 384):
        floor.flip(x, 0)
        floor.flip(x + 2, 0)
    return floor


def run(command, **options):
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": ENVIRONMENT, "text": True, "timeout": 120}
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    return subprocess.run([str(part) for part in command], **defaults | options)


def cli(*arguments, **options):
    return run([*COMMAND, *arguments], **options)


def python(code, **options):
    """What a script prints. It must succeed."""
    result = run([sys.executable, "-c", code], **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def limited(name, amount):
    """A `preexec_fn` that sets a resource limit."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (amount, amount))


def assert_refused(result, *words, status=1, printed=""):
    """The command failed with only `printed` on standard output, and one line that has these words."""
    assert (result.returncode, result.stdout or "") == (status, printed), result.stderr
    assert "Traceback" not in result.stderr
    if status == 1:
        assert result.stderr.endswith("\n") and result.stderr[:-1].isprintable()
    for word in words:
        assert word.lower() in result.stderr.lower()
