import ast
import graphlib
import shutil
import sys
from pathlib import Path

import pytest
from support import ENVIRONMENT, MOVEMENTS, ROOT, assert_refused, run

from aoc_ext._native.day15 import game


def test_the_kernels_were_built_from_these_sources():
    binary = Path(game.__file__)
    folder = ROOT / "aoc_ext/_native"
    sources = [path for path in folder.rglob("*") if path.suffix in (".pyx", ".pxd", ".h")]
    assert sources
    for source in sources:
        built_from = binary.parent.parent / source.relative_to(folder)
        if built_from.exists() and built_from.samefile(source):  # built in place
            assert source.stat().st_mtime <= binary.stat().st_mtime, f"{source.name} is newer: build again"
        else:
            assert built_from.read_bytes() == source.read_bytes(), f"{source.name} has changed: run pip install ."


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


def test_a_stray_setup_py_does_not_hide_the_installed_kernels(unbuilt, tmp_path):
    site = tmp_path / "site-packages"
    shutil.copytree(Path(game.__file__).parents[2], site / "aoc_ext")
    (site / "setup.py").touch()
    options = {"cwd": unbuilt, "env": ENVIRONMENT | {"PYTHONPATH": str(site)}}
    assert run([sys.executable, "-S", "-m", "aoc_ext", 24, MOVEMENTS, "--part", 2], **options).stdout == "3773\n"


LAYERS = [
    "__main__ plugin",
    "cli",
    "__init__",
    "puzzles",
    "memory_game hex_floor",
    "writing",
    "reading",
    "checks",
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
