"""Advent of Code 2020, day 15 (the memory game) and day 24 (the hexagonal floor), on Cython kernels."""

from .errors import InputError
from .hex_floor import HexFloor
from .memory_game import MemoryGame
from .puzzles import solve

__all__ = ["HexFloor", "InputError", "MemoryGame", "solve"]
__version__ = "4.0.1"
