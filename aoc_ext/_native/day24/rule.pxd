# Day 24's rule, applied to one block for up to MARGIN days at once.
#
# News travels one tile a day, so a block with its neighbours' tiles in its margin can be run on its own, while the
# wrong values that creep in from the rim stay in the margin. No bit is carried between words, the block stays in the
# level 1 cache, and the hash is visited once in MARGIN days. The compiler turns the loops over words into vector code,
# and vectors.h has faster versions of the loop over days.

from libc.stdint cimport uint64_t

from .blocks cimport HEIGHT, LANES, MARGIN, WIDTH, WORDS, Block, word_of
from .vectors cimport run_days_avx2, run_days_avx512

cdef enum Backend:
    PORTABLE
    AVX2
    AVX512


cdef inline uint64_t next_row(uint64_t above, uint64_t row, uint64_t below) noexcept nogil:
    """Tomorrow's colour of 64 tiles. Two bit-sliced adders each count three neighbours as a one and a two."""
    cdef:
        uint64_t a = above, b = above << 1, c = row << 1
        uint64_t d = below, e = below >> 1, f = row >> 1
        uint64_t one1 = a ^ b ^ c, two1 = (a & b) | ((a ^ b) & c)
        uint64_t one2 = d ^ e ^ f, two2 = (d & e) | ((d ^ e) & f)
        # The ones make a third two together, or with `extra`: a black tile needs only one neighbour, and a one beside
        # a two must spoil the count.
        uint64_t extra = two1 | two2 | row
        uint64_t two3 = (one1 & one2) | ((one1 | one2) & extra)
    return ((two1 | two2) ^ two3) & ~(two1 & two2)  # exactly one two


cdef inline uint64_t joined(const Block **three, size_t word) noexcept nogil:
    """A row of the middle one of three blocks side by side, with the edges of the other two in its margins."""
    return three[0].words[word] >> WIDTH | three[1].words[word] | three[2].words[word] << WIDTH


cdef inline void run_day(uint64_t *out, uint64_t *words) noexcept nogil:
    """`words` has a spare vector at each end, for the rows that join one band to the next."""
    cdef Py_ssize_t i
    for i in range(LANES):
        words[i - LANES] = words[WORDS - LANES - 1 + i]
    for i in range(LANES):
        words[WORDS + i] = words[1 + i]
    for i in range(WORDS):
        out[i] = next_row(words[i - LANES], words[i], words[i + LANES])


cdef inline void evolve(
    Block *out, const Block **nine, Py_ssize_t days, const uint64_t *inside, Backend backend
) noexcept nogil:
    """Write the middle one of 3 x 3 blocks as it is after 1 to MARGIN days. `inside` masks off the margin."""
    cdef uint64_t[2 * WORDS + 5 * LANES] space
    cdef uint64_t *today = space + (-<size_t>space % 64) // 8 + LANES  # aligned to a cache line
    cdef uint64_t *tomorrow = today + WORDS + 2 * LANES
    cdef uint64_t columns = 0
    cdef Py_ssize_t i

    for i in range(WORDS):
        today[i] = joined(nine + 3, i)
    for i in range(MARGIN):
        today[word_of(i - MARGIN)] = joined(nine, word_of(i - MARGIN + HEIGHT))
        today[word_of(i + HEIGHT)] = joined(nine + 6, word_of(i))
    if backend == AVX512:
        run_days_avx512(today, days)
    elif backend == AVX2:
        run_days_avx2(today, days)
    else:
        for _ in range(days):
            run_day(tomorrow, today)
            today, tomorrow = tomorrow, today
    for i in range(WORDS):
        out.words[i] = today[i] & inside[i]
        columns |= out.words[i]
    out.columns = columns
