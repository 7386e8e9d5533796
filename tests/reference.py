"""Both rules in plain Python: what the kernels are tested against."""

import re
from collections import Counter

DIRECTIONS = {"e": (2, 0), "se": (1, 1), "sw": (-1, 1), "w": (-2, 0), "nw": (-1, -1), "ne": (1, -1)}


def spoken(start, turns):
    """The numbers spoken on turns 1 to `turns`."""
    numbers, last_turn, age = [], {}, 0
    for turn in range(1, turns + 1):
        number = start[turn - 1] if turn <= len(start) else age
        numbers.append(number)
        age, last_turn[number] = turn - last_turn.get(number, turn), turn
    return numbers


def destination(walk):
    """The tile where a walk from the centre ends."""
    steps = re.findall("[ns]?[ew]", walk)
    assert "".join(steps) == walk
    return sum(DIRECTIONS[step][0] for step in steps), sum(DIRECTIONS[step][1] for step in steps)


def flipped(walks):
    """The tiles that an odd number of walks end on."""
    return {tile for tile, flips in Counter(map(destination, walks)).items() if flips % 2}


def neighbours(tile):
    """The six tiles around one."""
    return [(tile[0] + dx, tile[1] + dy) for dx, dy in DIRECTIONS.values()]


def after(black, days):
    """The black tiles some days later."""
    for _ in range(days):
        counts = Counter(neighbour for tile in black for neighbour in neighbours(tile))
        black = {tile for tile, count in counts.items() if count == 2 or (count == 1 and tile in black)}
    return black
