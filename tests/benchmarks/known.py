"""The inputs of the benchmarks, and their answers."""

from support import MOVEMENTS

START = [0, 3, 6]
SPOKEN = {2020: 436, 300_000: 5, 3_000_000: 3240, 30_000_000: 175594, 300_000_000: 1176}

TEXT = MOVEMENTS.read_text()
BLACK = {10: 521, 100: 3773, 1000: 233_981, 5000: 5_652_623, 10_000: 22_541_169}  # as bgolly counts them
