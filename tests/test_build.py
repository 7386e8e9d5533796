"""setup.py, on a project of three tiny kernels. A script that joins its inputs stands in for the C compiler."""

import os
import re
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from support import ENVIRONMENT, ROOT, compiles_kernels, run

from aoc_ext._native.record import RECORD, record_of_sources

pytestmark = compiles_kernels

NATIVE = Path("aoc_ext/_native")
SOURCES = {  # with -j1 they are built in this order
    "z_first.pyx": "from .rule cimport ANSWER\nanswer = ANSWER\n",
    "m_second.pyx": 'cdef extern from "vector.h":\n    pass\n',
    "a_third.pyx": "",
    "rule.pxd": "cdef enum:\n    ANSWER = 3773\n",
    "vector.h": '#include "loop.h"',
    "loop.h": "",
    "__init__.py": "",
    "../__init__.py": '__version__ = "1"\n',
}
COMPILER = """#!/bin/sh
for word; do case $word in *.c | *.o) [ "$last" = -o ] || inputs="$inputs $word" ;; esac
[ "$last" = -o ] && output=$word; last=$word; done
{ echo "$@"; cat $inputs; } >"$output"
eval "$AFTER_COMPILING"
"""


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / NATIVE).mkdir(parents=True)
    for name in ["setup.py", "pyproject.toml", "README.md", NATIVE / "record.py"]:
        shutil.copy(ROOT / name, project / name)
    for name, text in SOURCES.items():
        (project / NATIVE / name).write_text(text)
    (project / "compiler").write_text(COMPILER)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        assert rebuilt("build", "build_ext", "--inplace", "-j1") == ["z_first", "m_second", "a_third"]
    return project


@pytest.fixture(autouse=True)
def project(first_build, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_build, tmp_path / "project"))


def build(*arguments, **settings):
    environment = ENVIRONMENT | {"CC": "sh compiler", "LDSHARED": "sh compiler", "CFLAGS": "", "LDFLAGS": ""}
    command = [sys.executable, "setup.py", *(arguments or ["build_ext", "--inplace", "-j1"])]
    return run(command, env=environment | settings)


def started(result):
    return re.findall(r"building '.*\.(\w+)' extension", result.stdout)


def rebuilt(*arguments, **settings):
    result = build(*arguments, **settings)
    assert result.returncode == 0, result.stderr
    assert (NATIVE / RECORD).read_bytes() == record_of_sources(os.getcwd())
    return started(result)


def module(name):
    return (NATIVE / (name + EXTENSION_SUFFIXES[0])).read_text()


def restore_backup(name, text):
    (NATIVE / name).write_text(text)
    os.utime(NATIVE / name, (1e9, 1e9))


def edit_setup(old, new):
    text = Path("setup.py").read_text()
    assert text.count(old) == 1
    Path("setup.py").write_text(text.replace(old, new))


def test_only_what_a_change_reaches_is_rebuilt_whatever_the_times():
    restore_backup("rule.pxd", "cdef enum:\n    ANSWER = 808\n")
    restore_backup("loop.h", "/* changed */")
    (NATIVE / "a_third.pyx").touch()
    assert rebuilt() == ["z_first", "m_second"]
    assert "ANSWER = 0x328" in module("z_first")


@pytest.mark.parametrize("name", ["beside.h", "beside.inc"])
def test_the_compiler_reads_a_header_beside_its_kernel_whatever_the_times(name):
    """Cython copies such a header beside its C, where the compiler looks first."""
    (NATIVE / "day").mkdir()
    (NATIVE / "day/kernel.pyx").write_text(f'cdef extern from "{name}":\n    pass\n')
    (NATIVE / "day" / name).write_text("/* newer */")
    assert rebuilt() == ["kernel"]
    restore_backup(f"day/{name}", "/* older */")
    assert rebuilt(AFTER_COMPILING=f"cat build/cython/{NATIVE}/day/{name} >read || true") == ["kernel"]
    assert Path("read").read_text() == "/* older */"


@pytest.mark.parametrize("line", ['#  include "inner.h"', "#include <inner.h>"])
def test_a_header_is_followed_however_it_is_included_and_into_any_of_the_extensions_folders(line):
    edit_setup("include_dirs=[str(NATIVE)]", 'include_dirs=[str(NATIVE), str(NATIVE / "more")]')
    (NATIVE / "more").mkdir()
    restore_backup("more/inner.h", "")
    restore_backup("vector.h", line)
    assert "m_second" in rebuilt()
    restore_backup("more/inner.h", "/* changed */")
    assert rebuilt() == ["m_second"]


def test_a_wheel_gets_the_record_an_older_python_file_and_no_module_without_a_source():
    restore_backup("__init__.py", "restored = True")
    (NATIVE / "a_third.pyx").unlink()
    assert started(build("build")) == []
    [folder] = Path("build").glob(f"lib*/{NATIVE}")
    assert (folder / "__init__.py").read_text() == "restored = True"
    assert (folder / RECORD).read_bytes() == record_of_sources(os.getcwd())
    assert rebuilt() == [] and not list(Path().rglob("a_third*.so"))


def test_a_build_does_not_search_the_folders_beside_the_package():
    """Beside a checkout at `/` are folders with links that lead back to them, and a search of those never ends."""
    Path("usr").mkdir()
    for name in ["Debug", "Release"]:
        Path("usr", name).symlink_to(".")
    assert rebuilt("build") == []


def test_a_new_directive_or_flag_rebuilds_everything():
    assert "-O3 -g0" in module("a_third")
    assert len(rebuilt(CFLAGS="-g")) == 3 and "-O3 -g0" not in module("a_third")
    edit_setup('"cdivision": True', '"cdivision": False')
    assert build(CFLAGS="-g").stdout.count("Cythonizing") == 3


@pytest.mark.parametrize(
    ("argument", "word"),
    [
        ('define_macros=[("MINE", "7")]', "-DMINE=7"),
        ('libraries=["mine"]', "-lmine"),
        ('extra_link_args=["-Wl,mine"]', "-Wl,mine"),
    ],
)
def test_an_edit_of_the_extension_reaches_the_compiler_and_the_linker(argument, word):
    edit_setup("extra_compile_args=FLAGS", f"extra_compile_args=FLAGS, {argument}")
    assert len(rebuilt()) == 3 and word in module("a_third")


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="needs a virtual environment")
def test_another_environment_and_an_edit_that_reaches_no_kernel_compile_nothing():
    edit_setup("gc.set_threshold", 'sys.prefix = sys.exec_prefix = "/another/environment"\ngc.set_threshold')
    assert rebuilt() == []


@pytest.mark.parametrize(
    ("options", "flags", "word"),
    [([], "-Wl,mine", "-Wl,mine"), (["-lmine"], "", "-lmine"), (["-Lmine"], "", "-Lmine"), (["-Imine"], "", "-Imine")],
)
def test_a_new_linker_flag_or_build_option_rebuilds_everything(options, flags, word):
    assert len(rebuilt("build_ext", "--inplace", *options, LDFLAGS=flags)) == 3 and word in module("a_third")


def test_a_typo_ends_the_build_with_its_own_message():
    restore_backup("rule.pxd", "cdef enum:\n    ANSWER = = 808\n")
    result = build()
    assert result.returncode and "rule.pxd:2:" in result.stderr and "Traceback" not in result.stderr
    assert result.stdout.count("Cythonizing") == 1


@pytest.mark.parametrize("stop", ["exit 1", "kill -INT $PPID; sleep 0.3"])
def test_no_module_starts_after_a_failure_or_ctrl_c_and_the_next_build_repairs_it(stop):
    result = build(CFLAGS="-DUNFINISHED", AFTER_COMPILING=f'case "$*" in *-shared*|*.so*) {stop};; esac')
    assert result.returncode and started(result) == ["z_first"] and "Traceback" not in result.stderr
    assert rebuilt() == ["z_first"] and "UNFINISHED" not in module("z_first")


def test_a_source_that_changes_during_the_build_is_not_recorded():
    restore_backup("vector.h", "/* before */")
    assert "changed during the build" in build(AFTER_COMPILING=f"echo after >{NATIVE}/vector.h").stderr
    restore_backup("vector.h", "/* before */")
    assert rebuilt() == ["m_second"]


def test_the_record_is_empty_if_a_source_changes_after_its_module_was_built():
    restore_backup("a_third.pyx", "changed = True\n")
    result = build(AFTER_COMPILING=f"echo '# edited' >>{NATIVE}/z_first.pyx")
    assert (result.returncode, started(result)) == (0, ["a_third"])
    assert (NATIVE / RECORD).read_bytes() == b""
    assert "z_first" in rebuilt()
