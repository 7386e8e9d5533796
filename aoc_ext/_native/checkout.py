"""In a checkout, choose the build that was made from its sources. setup.py uses this file too, to record a build."""

import os
import sys
import zlib
from importlib.machinery import EXTENSION_SUFFIXES

# A record lies beside the compiled modules. Several Pythons may build in one folder, so each has a record of its own.
RECORD = f"made_from{EXTENSION_SUFFIXES[0]}.txt"


def checksum(path: str) -> int:
    with open(path, "rb") as file:
        return zlib.crc32(file.read())


def record_of_sources(root: str) -> bytes:
    """What a build of the checkout at `root` records: a checksum of setup.py and of each of the kernels' sources."""
    checksums = {"setup.py": checksum(os.path.join(root, "setup.py"))}
    for parent, _, names in os.walk(os.path.join(root, "aoc_ext", "_native")):
        folder = os.path.relpath(parent, root)
        for name in names:
            if name.endswith((".pyx", ".pxd", ".h")) and not name.startswith("."):  # editors leave hidden files
                checksums[os.path.join(folder, name)] = checksum(os.path.join(parent, name))
    return b"".join(b"%08x %b\n" % (checksums[path], os.fsencode(path)) for path in sorted(checksums))


def choose_build(root: str) -> str:
    """The folder of the build, in place or installed, that differs least from the sources. Warns if it differs."""
    sources = set(record_of_sources(root).splitlines())
    differences = {}
    folders = [os.path.abspath(os.path.join(entry, "aoc_ext", "_native")) for entry in [root, *sys.path]]
    for folder in dict.fromkeys(folders):  # the checkout is usually on sys.path too
        if os.path.exists(os.path.join(folder, "day15", "game" + EXTENSION_SUFFIXES[0])):
            try:
                with open(os.path.join(folder, RECORD), "rb") as file:
                    differences[folder] = len(sources.symmetric_difference(file.read().splitlines()))
            except OSError:  # the build was cut short, or a source was edited during it
                differences[folder] = sys.maxsize
    if differences and min(differences.values()):
        import warnings

        advice = "run `python setup.py build_ext --inplace` or `pip install .`"
        message = f"the kernels in use were not built from the sources in {root}. In that folder, {advice}"
        warnings.warn_explicit(message, RuntimeWarning, "aoc_ext", 0)
    return min(differences, key=differences.__getitem__, default=folders[0])
