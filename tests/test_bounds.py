"""A constant outside its bound, typed as a learner might. Each test compiles one kernel in a copy of the package."""

import re
import shutil

import pytest
from support import ENVIRONMENT, IN_USE, MOVEMENTS, ROOT, cli, compiles_kernels, python

pytestmark = compiles_kernels

BUILD = """
from Cython.Build import cythonize
from setuptools import Extension, setup

kernel = Extension("aoc_ext._native.{module}", ["{source}"], ["aoc_ext/_native"], extra_compile_args=["-O0", "-g0"])
kernels = cythonize(kernel, compiler_directives={{"language_level": 3, "cdivision": True}})
setup(ext_modules=kernels, packages=[], script_args=["build_ext", "--inplace"])
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("day24/blocks.pxd", "BAND = 12", "# BAND = 12\n    BAND = 10", "BAND must be 4, 8 or 12"),
        ("day24/blocks.pxd", "MARGIN = 8", "MARGIN = 2 * 11", "MARGIN must be from 1 to 21"),
        ("day15/game.pyx", "WAITING = 3", "WAITING=-1", "WAITING must be from 0 to 1024"),
    ],
    ids=["commented out", "an expression", "no spaces"],
)
def test_a_constant_outside_its_bound_is_named_before_any_answer(tmp_path, name, old, new, message):
    native = tmp_path / "aoc_ext/_native"
    shutil.copytree(ROOT / "aoc_ext", native.parent)
    shutil.copytree(IN_USE / "_native", native, dirs_exist_ok=True)
    (native / name).write_text((native / name).read_text().replace(old, new))
    source = (native / name).with_suffix(".pyx").relative_to(tmp_path)
    python(BUILD.format(module=name[:-4].replace("/", "."), source=source), cwd=tmp_path)
    result = cli(24, MOVEMENTS, cwd=tmp_path, env=ENVIRONMENT | {"PYTHONOPTIMIZE": ""})
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines()[-1].startswith(f"AssertionError: {message}")


def test_no_bound_is_given_as_a_power_since_an_enum_cannot_hold_one():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "aoc_ext").rglob("*.pyx"))
    assertions = re.findall(r"(?m)^assert .*", sources)
    assert assertions and [line for line in assertions if "**" in line] == []
