# cython: language_level=3, boundscheck=False
"""Day 15 as it is usually written in Cython: one array and one loop."""

from libc.stdlib cimport calloc, free


def play(list start, unsigned turns):
    cdef unsigned *last = <unsigned *>calloc(turns, sizeof(unsigned))
    cdef unsigned turn, previous, number = start[-1]
    if last == NULL:
        raise MemoryError
    for turn in range(1, len(start)):
        last[start[turn - 1]] = turn
    for turn in range(len(start), turns):
        previous, last[number] = last[number], turn
        number = turn - previous if previous else 0
    free(last)
    return number
