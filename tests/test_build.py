import shutil
import sys
from pathlib import Path

from support import ROOT, run

from aoc_ext._native import game


def test_the_kernels_were_built_from_these_sources():
    binary = Path(game.__file__)
    sources = [path for path in (ROOT / "aoc_ext/_native").iterdir() if path.suffix in (".pyx", ".pxd", ".h")]
    assert sources
    for source in sources:
        built_from = binary.parent / source.name
        if built_from.exists() and built_from.samefile(source):  # built in place
            assert source.stat().st_mtime <= binary.stat().st_mtime, f"{source.name} is newer: build again"
        else:
            assert built_from.read_bytes() == source.read_bytes(), f"{source.name} has changed: run pip install ."


def test_an_unbuilt_checkout_says_how_to_build(tmp_path):
    shutil.copytree(ROOT / "aoc_ext", tmp_path / "aoc_ext", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    (tmp_path / "setup.py").touch()
    result = run([sys.executable, "-E", "-S", "-m", "aoc_ext", "--version"], cwd=tmp_path)
    assert result.returncode == 1 and "run `pip install .`" in result.stderr
