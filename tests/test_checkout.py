"""Which compiled modules an import uses."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from support import ENVIRONMENT, IN_USE, MOVEMENTS, ROOT, assert_refused, run

from aoc_ext._native.record import RECORD, record_of_sources

COMMAND = "python setup.py build_ext --inplace"


def test_the_kernels_were_built_from_these_sources():
    assert (IN_USE / "_native" / RECORD).read_bytes() == record_of_sources(str(ROOT)), f"run {COMMAND}"


def test_a_root_that_ends_in_a_separator_has_the_same_record():
    """A checkout at `/` has such a root."""
    assert record_of_sources(f"{ROOT}{os.sep}") == record_of_sources(str(ROOT))


@pytest.fixture
def clone(tmp_path):
    """A checkout that has not been built."""
    built = shutil.ignore_patterns("*.so", "*.pyd", RECORD)
    shutil.copytree(ROOT / "aoc_ext", tmp_path / "clone/aoc_ext", ignore=built)
    shutil.copy(ROOT / "setup.py", tmp_path / "clone")
    return tmp_path / "clone"


def build(clone, place):
    """Leave what a build of the clone as it is now would leave, in "clone" or in a folder that it is installed to."""
    package = clone.parent / place / "aoc_ext"
    sources = ["*.pyx", "*.pxd", "*.h"]
    if place != "clone":
        shutil.copytree(clone / "aoc_ext", package, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*sources))
    shutil.copytree(IN_USE, package, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py", *sources))
    (package / "_native" / RECORD).write_bytes(record_of_sources(str(clone)))


def edit(clone, name="aoc_ext/_native/day24/rule/plain.pxd"):
    """Change a file, and give it a time before every build. Returns a function that undoes the change."""
    path = clone / name
    original = path.read_bytes() if path.exists() else b""
    path.write_bytes(original + b"\n")
    os.utime(path, (1e9, 1e9))
    return lambda: path.write_bytes(original)


def in_clone(clone, *arguments):
    environment = ENVIRONMENT | {"PYTHONPATH": str(clone.parent / "site-packages")}
    return run([sys.executable, "-S", *arguments], cwd=clone, env=environment)


def chosen(clone):
    """Where the kernels come from, and how many lines of warning there are."""
    result = in_clone(clone, "-c", "from aoc_ext._native.day15 import game; print(game.__file__)")
    return Path(result.stdout).parents[3].name, len(result.stderr.splitlines())


def test_an_unbuilt_checkout_says_how_to_build(clone):
    assert_refused(in_clone(clone, "-m", "aoc_ext", "--version"), "run `pip install .`")
    assert "ImportError: aoc_ext is not built" in in_clone(clone, "-c", "import aoc_ext").stderr


def test_a_missing_module_is_named(tmp_path):
    """A tool that freezes a program cannot see a cimport, and so leaves out such a module as this."""
    shutil.copytree(IN_USE, tmp_path / "aoc_ext", ignore=shutil.ignore_patterns("history.*"))
    result = run([sys.executable, "-E", "-S", "-c", "import aoc_ext"], cwd=tmp_path)
    assert "no module named aoc_ext._native.day15.history." in result.stderr


@pytest.mark.parametrize(("first", "second"), [("site-packages", "clone"), ("clone", "site-packages")])
def test_the_build_that_was_made_from_the_sources_is_used(clone, first, second):
    build(clone, first)
    undo = edit(clone)
    build(clone, second)
    assert chosen(clone) == (second, 0)
    undo()
    assert chosen(clone) == (first, 0)
    edit(clone)
    edit(clone, "setup.py")
    assert chosen(clone) == (second, 1)  # neither was, and this one differs less


@pytest.mark.parametrize("name", ["day15/game.pyx", "day24/blocks.pxd", "common/machine.h", "day24/new.pyx"])
def test_a_forgotten_build_still_runs_with_one_warning(clone, name):
    build(clone, "site-packages")
    edit(clone, f"aoc_ext/_native/{name}")
    result = in_clone(clone, "-m", "aoc_ext", 24, MOVEMENTS, "--part", 2)
    assert (result.returncode, result.stdout) == (0, "3773\n")
    assert len(result.stderr.splitlines()) == 1 and COMMAND in result.stderr


def test_a_build_with_an_empty_record_is_the_last_choice(clone):
    build(clone, "clone")
    (clone / "aoc_ext/_native" / RECORD).write_bytes(b"")
    assert chosen(clone) == ("clone", 1)
    build(clone, "site-packages")
    assert chosen(clone) == ("site-packages", 0)


def test_a_hidden_file_is_not_a_source(clone):
    build(clone, "clone")
    edit(clone, "aoc_ext/_native/day15/.#game.pyx")
    assert chosen(clone) == ("clone", 0)


def assert_nothing_is_checked(folder):
    code = "import aoc_ext, sys; print('aoc_ext._native.record' in sys.modules)"
    result = run([sys.executable, "-E", "-S", "-c", code], cwd=folder)
    assert (result.stdout, result.stderr) == ("False\n", "")


@pytest.mark.parametrize("place", ["site-packages", "project"])
def test_an_installed_package_checks_nothing_even_beside_another_setup_py(clone, place):
    build(clone, place)
    (clone.parent / place / "setup.py").write_text('setup(packages=["aoc_ext", "aoc_ext._native"])')
    assert_nothing_is_checked(clone.parent / place)


def test_sources_with_no_setup_py_are_not_a_checkout(clone):
    build(clone, "clone")
    (clone / "setup.py").unlink()
    assert_nothing_is_checked(clone)
