"""Imports and cimports follow the tables in docs/architecture.md."""

import ast
import graphlib
import re

from support import ROOT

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
