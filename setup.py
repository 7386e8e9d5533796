"""Build the Cython kernels. Everything else is declared in pyproject.toml."""

import sys

from Cython.Build import cythonize
from setuptools import Extension, setup

# -O3 turns on the vectoriser that day 24 relies on. No flag may name a CPU: wide vectors are chosen at run time.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0"]

kernels = Extension(
    "*",  # a module for each file
    ["aoc_ext/_native/**/*.pyx"],
    include_dirs=["aoc_ext/_native"],
    extra_compile_args=FLAGS,
)

setup(
    ext_modules=cythonize(
        [kernels],
        build_dir="build",  # keeps generated C out of the package
        force=True,
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
            "freethreading_compatible": True,  # see guard.pxd
        },
    ),
    options={"build_ext": {"force": True}},  # changed flags alone would not trigger a rebuild
)
