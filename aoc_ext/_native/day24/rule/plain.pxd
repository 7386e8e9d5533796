# Day 24's rule in plain Cython: one day for a row of 64 tiles, and for a block of such rows.
#
# day_loop.h and vectors.h hold copies of this rule in vector instructions, and those run in its place. So a change here
# changes an answer only under AOC_EXT_SIMD=plain.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ..blocks cimport LANES, WORDS


cdef inline uint64_t majority(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    """The bits that are set in two or three of these: the carry of a + b + c."""
    return (a & b) | ((a ^ b) & c)


cdef inline uint64_t next_row(uint64_t above, uint64_t row, uint64_t below) noexcept nogil:
    """Tomorrow's colour of 64 tiles: black with two black neighbours, or with one if black today.

    Each word below holds one bit about each tile. The neighbours are added three at a time, which makes

        count = upper_one + lower_one + 2 * (upper_two + lower_two)

    and leaves these cases, in which `third_two` is chosen so that black means exactly one of the three twos:

        twos  ones  count  tomorrow   third_two
         0     0     0     white      0
         0     1     1     as today   `row`
         0     2     2     black      1
         1     0     2     black      0
         1    1, 2  3, 4   white      1
         2    any   4 to 6 white      either
    """
    cdef:
        uint64_t north_west = above << 1, north_east = above, west = row << 1
        uint64_t south_west = below, south_east = below >> 1, east = row >> 1
        uint64_t upper_one = north_west ^ north_east ^ west, upper_two = majority(north_west, north_east, west)
        uint64_t lower_one = south_west ^ south_east ^ east, lower_two = majority(south_west, south_east, east)
        uint64_t third_two = majority(upper_one, lower_one, upper_two | lower_two | row)
    return ((upper_two | lower_two) ^ third_two) & ~(upper_two & lower_two)


cdef inline void next_day(uint64_t *out, uint64_t *words) noexcept nogil:
    """Write tomorrow's block to `out`. The compiler turns these loops into vector code.

    The row above a band's first is the last of the band before. So `words` needs LANES spare words before its start,
    where those rows are put, and as many after its end for the rows below.
    """
    cdef Py_ssize_t i
    for i in range(LANES):
        words[i - LANES] = words[WORDS - LANES - 1 + i]
    for i in range(LANES):
        words[WORDS + i] = words[1 + i]
    for i in range(WORDS):
        out[i] = next_row(words[i - LANES], words[i], words[i + LANES])


cdef inline void evolve_block_plain(uint64_t *words, Py_ssize_t days) noexcept nogil:
    """Run a block for some days, in place. The days are written to `words` and to a second block in turn."""
    cdef uint64_t[WORDS + 2 * LANES] space
    cdef uint64_t *other = space + LANES
    for _ in range(days // 2):
        next_day(other, words)
        next_day(words, other)
    if days % 2:
        next_day(other, words)
        memcpy(words, other, WORDS * sizeof(uint64_t))
