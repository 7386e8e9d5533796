# cython: language_level=3, boundscheck=False
"""Day 24 on one dense grid of bits, in which a row is many 64-bit words. It has the adders of plain.pxd."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free


cdef inline uint64_t majority(uint64_t a, uint64_t b, uint64_t c) noexcept:
    return (a & b) | ((a ^ b) & c)


cdef inline uint64_t next_word(const uint64_t *above, const uint64_t *row, const uint64_t *below) noexcept:
    """A shift brings in one bit from the word beside."""
    cdef:
        uint64_t north_west = above[0] << 1 | above[-1] >> 63, west = row[0] << 1 | row[-1] >> 63
        uint64_t south_east = below[0] >> 1 | below[1] << 63, east = row[0] >> 1 | row[1] << 63
        uint64_t upper_one = north_west ^ above[0] ^ west, upper_two = majority(north_west, above[0], west)
        uint64_t lower_one = below[0] ^ south_east ^ east, lower_two = majority(below[0], south_east, east)
        uint64_t third_two = majority(upper_one, lower_one, upper_two | lower_two | row[0])
    return ((upper_two | lower_two) ^ third_two) & ~(upper_two & lower_two)


cdef inline uint64_t bit_count(uint64_t bits) noexcept:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 127


def run(tiles, size_t radius, size_t days):
    """Each day's count, from tiles (u, v) within `radius` of the centre. The part in use gains a border each day."""
    cdef size_t centre = radius + days + 64, width = 2 * centre // 64 + 2, size = (2 * centre + 1) * width
    cdef uint64_t *memory = <uint64_t *>calloc(2 * size, sizeof(uint64_t))
    cdef uint64_t *today = memory
    cdef uint64_t *tomorrow = memory + size
    cdef uint64_t black
    cdef size_t reach, row, i
    if memory == NULL:
        raise MemoryError
    for u, v in tiles:
        row, i = centre + v, centre + u
        today[row * width + i // 64] |= 1ULL << i % 64
    counts = []
    for reach in range(radius + 1, radius + days + 1):
        black = 0
        for row in range(centre - reach, centre + reach + 1):
            for i in range(row * width + (centre - reach) // 64, row * width + (centre + reach) // 64 + 1):
                tomorrow[i] = next_word(today + i - width, today + i, today + i + width)
                black += bit_count(tomorrow[i])
        counts.append(black)
        today, tomorrow = tomorrow, today
    free(memory)
    return counts
