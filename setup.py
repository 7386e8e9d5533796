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


def translate(**options: object) -> list[Extension]:
    """Have Cython write the C for a module of each .pyx file."""
    kernels = Extension("*", ["aoc_ext/_native/**/*.pyx"], include_dirs=["aoc_ext/_native"], extra_compile_args=FLAGS)
    return cythonize([kernels], nthreads=CORES, compiler_directives=DIRECTIVES, **options)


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
    if sys.argv[1:] == ["annotate"]:
        translate(build_dir="build/annotated", annotate=True, force=True)
        print("There is a page for each .pyx file under build/annotated.")
    else:
        start_again_if_settings_changed()
        setup(ext_modules=translate(build_dir=str(GENERATED)), options={"build_ext": {"parallel": CORES}})
