"""Build the Cython kernels, on every core, and only those that have changed. All else is in pyproject.toml."""

import os
import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {  # docs/tour.md explains these
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
}
# -O3 turns on the vectoriser that day 24 relies on. No flag may name a CPU: wide vectors are chosen at run time.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0"]
GENERATED = Path("build/cython")  # the C that Cython writes, which is kept out of the package
CORES = min(os.cpu_count() or 1, 16)


def start_again_if_settings_changed() -> None:
    """Cython and setuptools compare only the times of files, so they would not notice a new directive or flag."""
    settings = ascii([DIRECTIVES, FLAGS, *map(os.environ.get, ["CC", "CFLAGS", "LDFLAGS"])])
    record = GENERATED / "settings.txt"
    if not record.exists() or record.read_text() != settings:
        shutil.rmtree(GENERATED, ignore_errors=True)
        GENERATED.mkdir(parents=True, exist_ok=True)
        record.write_text(settings)


# Where multiprocessing does not fork, each of Cython's workers imports this file again, and must not start a build.
if __name__ == "__main__":
    start_again_if_settings_changed()
    kernels = Extension(
        "*",  # a module for each file
        ["aoc_ext/_native/**/*.pyx"],
        include_dirs=["aoc_ext/_native"],
        extra_compile_args=FLAGS,
    )
    setup(
        ext_modules=cythonize([kernels], build_dir=str(GENERATED), nthreads=CORES, compiler_directives=DIRECTIVES),
        options={"build_ext": {"parallel": CORES}},
    )
