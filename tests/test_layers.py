"""Imports and cimports follow the tables in docs/architecture.md."""

import ast
import graphlib
import re

import pytest
from support import ROOT

PACKAGE = ROOT / "aoc_ext"
NATIVE = PACKAGE / "_native"
CYTHON_FILES = list(NATIVE.rglob("[!.]*.p[xy][dx]"))
LAYERS = [
    "__main__ cli plugin",
    "__init__",
    "puzzles",
    "memory_game hex_floor",
    "writing",
    "reading",
    "checks copying",
    "errors limits plot_lock",
    "_native",
]
KERNEL_LAYERS = [
    "day15",
    "day24/formats",
    "day24/floor",
    "day24/sweep day24/repeats",
    "day24/rule",
    "day24/blocks",
    "common",
]


def depth(path, folder, layers):
    """The row that names this file, or a folder that holds it."""
    name = path.relative_to(folder).with_suffix("")
    for row, layer in enumerate(layers):
        if any(map(name.is_relative_to, layer.split())):
            return row
    pytest.fail(f"{path.relative_to(ROOT)} fits no layer: give it a row in test_layers.py and in docs/architecture.md")


def upward(graph, folder, layers):
    """Each file that uses one in a row above its own, with that one."""
    depths = {path: depth(path, folder, layers) for path in graph}
    return [(path, used) for path in graph for used in graph[path] if depths[used] < depths[path]]


def files_named(statement, path, suffix):
    """The package's files that a statement in `path` imports, whether by a relative name or an absolute one."""
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            start = path.parents[statement.level - 1] if statement.level else ROOT
            module = start.joinpath(*(statement.module or "").split("."))
            modules = [module / alias.name, module]
        else:
            modules = [ROOT.joinpath(*alias.name.split("."))]
        places = [place for module in modules for place in (module / f"__init__{suffix}", module.with_suffix(suffix))]
        yield from [place for place in places if place.is_relative_to(PACKAGE) and place.exists()][:1]


def imports_of(path, code, suffix):
    """The package's files that this code imports, inside functions too."""
    statements = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Import | ast.ImportFrom)]
    return {used for statement in statements for used in files_named(statement, path, suffix)}


def cython_imports_of(path, code, keyword):
    """The files that Cython code names with "import" or "cimport". Both have one form, which Python's parser reads."""
    statements = re.findall(rf"(?m)^ *((?:from \S+ )?{keyword} (?:\([^)]*\)|.*))", code)
    suffix = ".pxd" if keyword == "cimport" else ".py"
    return imports_of(path, "\n".join(statements).replace("cimport ", "import "), suffix)


def test_imports_point_down_the_layers_and_form_no_circle():
    graph = {path: imports_of(path, path.read_text("utf-8"), ".py") for path in PACKAGE.rglob("*.py")}
    graph |= {path: cython_imports_of(path, path.read_text("utf-8"), "import") for path in CYTHON_FILES}
    assert any(graph.values()) and upward(graph, PACKAGE, LAYERS) == []
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_the_layers_are_the_rows_in_the_docs():
    text = (ROOT / "docs/architecture.md").read_text("utf-8").split("### Back ends")[0]
    rows = [re.sub("[`,]|/(?=`)", "", cell) for cell in re.findall(r"(?m)^\| (`.+?`) \|", text)]
    assert rows == LAYERS + KERNEL_LAYERS


def test_cimports_point_down_the_layers():
    graph = {path: cython_imports_of(path, path.read_text("utf-8"), "cimport") for path in CYTHON_FILES}
    assert any(graph.values()) and upward(graph, NATIVE, KERNEL_LAYERS) == []


@pytest.mark.parametrize(
    "statement",
    [
        "from .cli import main",
        "from . import cli",
        "from aoc_ext.cli import main",
        "from aoc_ext import cli",
        "import os, aoc_ext.cli as command",
    ],
)
def test_every_form_of_import_is_seen(statement):
    assert imports_of(PACKAGE / "checks.py", statement, ".py") == {PACKAGE / "cli/__init__.py"}
    in_a_kernel = f"cdef class Game:\n    def method(self):\n        {statement.replace('from .', 'from ...')}\n"
    assert cython_imports_of(NATIVE / "day15/game.pyx", in_a_kernel, "import") == {PACKAGE / "cli/__init__.py"}


@pytest.mark.parametrize(
    "statement",
    [
        "from .floor cimport (\n    Floor,\n)",
        "from . cimport floor",
        "from aoc_ext._native.day24.floor cimport Floor",
        "cimport aoc_ext._native.day24.floor",
    ],
)
def test_every_form_of_cimport_is_seen(statement):
    assert cython_imports_of(NATIVE / "day24/blocks.pyx", statement, "cimport") == {NATIVE / "day24/floor.pxd"}


def test_a_kernel_that_fits_no_row_is_named():
    with pytest.raises(pytest.fail.Exception, match=r"floor_plan\.pyx fits no layer"):
        upward({NATIVE / "day24/floor_plan.pyx": set()}, NATIVE, KERNEL_LAYERS)
