import ast
import graphlib
import os
import re
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from support import ENVIRONMENT, MOVEMENTS, ROOT, assert_refused, run

from aoc_ext._native.day15 import game


def compiled_modules(folder):
    return [path for path in folder.rglob("*") if "".join(path.suffixes) in EXTENSION_SUFFIXES]


def test_the_kernels_were_built_from_these_sources():
    folder, in_use = ROOT / "aoc_ext/_native", Path(game.__file__).parent.parent
    sources = [path for path in folder.rglob("*") if path.suffix in (".pyx", ".pxd", ".h")]
    assert sources
    advice = "has changed: run python setup.py build_ext --inplace"
    if in_use.samefile(folder):  # an in-place build copies its modules here only once all of them are up to date
        built = max(path.stat().st_mtime for path in compiled_modules(folder))
        for source in sources:
            assert source.stat().st_mtime <= built, f"{source.name} {advice}"
    else:
        for source in sources:
            assert (in_use / source.relative_to(folder)).read_bytes() == source.read_bytes(), f"{source.name} {advice}"


@pytest.fixture
def unbuilt(tmp_path):
    shutil.copytree(ROOT / "aoc_ext", tmp_path / "clone/aoc_ext", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    (tmp_path / "clone/setup.py").touch()
    return tmp_path / "clone"


def test_an_unbuilt_checkout_says_how_to_build(unbuilt):
    result = run([sys.executable, "-E", "-S", "-m", "aoc_ext", "--version"], cwd=unbuilt)
    assert_refused(result, "run `pip install .`")
    result = run([sys.executable, "-E", "-S", "-c", "import aoc_ext"], cwd=unbuilt)
    assert "ImportError: aoc_ext is not built" in result.stderr


def test_a_missing_module_is_named(tmp_path):
    """A tool that freezes a program cannot see a cimport, and so leaves out such a module as this."""
    shutil.copytree(Path(game.__file__).parents[2], tmp_path / "aoc_ext", ignore=shutil.ignore_patterns("history.*"))
    result = run([sys.executable, "-E", "-S", "-c", "import aoc_ext"], cwd=tmp_path)
    assert "no module named aoc_ext._native.day15.history." in result.stderr


def test_a_stray_setup_py_does_not_hide_the_installed_kernels(unbuilt, tmp_path):
    site = tmp_path / "site-packages"
    shutil.copytree(Path(game.__file__).parents[2], site / "aoc_ext")
    (site / "setup.py").touch()
    options = {"cwd": unbuilt, "env": ENVIRONMENT | {"PYTHONPATH": str(site)}}
    assert run([sys.executable, "-S", "-m", "aoc_ext", 24, MOVEMENTS, "--part", 2], **options).stdout == "3773\n"


@pytest.mark.parametrize("newer", ["clone", "site-packages"])
def test_the_newer_of_two_builds_is_used(newer, unbuilt, tmp_path):
    for name in ("clone", "site-packages"):
        shutil.copytree(Path(game.__file__).parents[2], tmp_path / name / "aoc_ext", dirs_exist_ok=True)
        for path in compiled_modules(tmp_path / name):  # a rebuild renews only the modules that changed
            time = 1e9 + 100 * (name == newer and path.name.startswith("backends"))
            os.utime(path, (time, time))
    code = "from aoc_ext._native.day15 import game; print(game.__file__)"
    options = {"cwd": unbuilt, "env": ENVIRONMENT | {"PYTHONPATH": str(tmp_path / "site-packages")}}
    assert Path(run([sys.executable, "-S", "-c", code], **options).stdout).parents[3].name == newer


LAYERS = [
    "__main__ plugin",
    "cli",
    "__init__",
    "puzzles",
    "memory_game hex_floor",
    "writing",
    "reading",
    "checks copying",
    "errors limits system_memory",
    "_native",
]


def imports_of(path):
    """The package's Python files that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                places = [base / f"{name.name}.py", base.with_suffix(".py"), base / "__init__.py"]
                yield from [place for place in places if place.exists()][:1]


def test_imports_point_down_the_layers_and_form_no_circle():
    package = ROOT / "aoc_ext"
    depths = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
    graph = {path: set(imports_of(path)) for path in package.rglob("*.py")}
    depth = {path: depths[path.relative_to(package).parts[0].removesuffix(".py")] for path in graph}
    assert [(path, used) for path in graph for used in graph[path] if depth[used] < depth[path]] == []
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


KERNEL_LAYERS = ["day15", "formats", "floor", "sweep repeats", "rule", "blocks", "common"]


def test_cimports_point_down_the_layers():
    def depth(path):
        name = path.relative_to(folder).as_posix().removeprefix("day24/")
        return next(depth for depth, layer in enumerate(KERNEL_LAYERS) if name.startswith(tuple(layer.split())))

    folder = ROOT / "aoc_ext/_native"
    cimports = [
        (path, path.parents[len(dots) - 1].joinpath(*module.split(".")))
        for path in folder.rglob("*.p[xy][dx]")
        for dots, module in re.findall(r"(?m)^from (\.+)(\S+) cimport", path.read_text("utf-8"))
    ]
    assert cimports and [(path, used) for path, used in cimports if depth(used) < depth(path)] == []
