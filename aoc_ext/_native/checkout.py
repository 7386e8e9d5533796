"""`python -m aoc_ext` in a checkout imports the source folder, whose compiled modules may be missing or out of date."""

import os
import sys


def choose_build(own_folder: str) -> str:
    """In a checkout, the folder of the build, in place or installed, that differs least from the sources."""
    root = os.path.dirname(os.path.dirname(own_folder))
    if not (os.path.exists(f"{own_folder}/day15/game.pyx") and os.path.exists(os.path.join(root, "setup.py"))):
        return own_folder  # a wheel has no sources
    from .record import RECORD, SUFFIX, record_of_sources

    sources = set(record_of_sources(root).splitlines())
    differences = {}
    folders = [os.path.abspath(os.path.join(entry, "aoc_ext", "_native")) for entry in [root, *sys.path]]
    for folder in dict.fromkeys(folders):  # the checkout is usually on sys.path too
        record = os.path.join(folder, RECORD)
        if os.path.exists(record) and os.path.exists(os.path.join(folder, "day15", "game" + SUFFIX)):
            with open(record, "rb") as file:
                differences[folder] = len(sources.symmetric_difference(file.read().splitlines()))
    if differences and min(differences.values()):
        import warnings

        advice = "run `python setup.py build_ext --inplace` or `pip install .`"
        message = f"the kernels in use were not built from the sources in {root}. In that folder, {advice}"
        warnings.warn_explicit(message, RuntimeWarning, "aoc_ext", 0)
    return min(differences, key=differences.__getitem__, default=own_folder)
