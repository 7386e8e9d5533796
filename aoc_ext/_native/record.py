"""The record of which sources a build was made from. setup.py writes it, and checkout.py reads it."""

import os
import zlib
from importlib.machinery import EXTENSION_SUFFIXES

SUFFIX = EXTENSION_SUFFIXES[0]
# A record lies beside the compiled modules. Several Pythons may build in one folder, so each has a record of its own.
RECORD = f"made_from{SUFFIX}.txt"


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
