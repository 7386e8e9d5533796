# A visit runs one block for up to MARGIN days at once.
#
# A tile affects only its six neighbours, so its effect spreads by one tile a day. A block with its neighbours' tiles in
# its margin can therefore be run on its own: the outermost tiles go wrong, since their neighbours are missing, but the
# error needs more than MARGIN days to cross the margin. No bit is carried between words, and the block is fetched from
# memory once in MARGIN days.

from libc.stdint cimport uint32_t, uint64_t

from ...common.bits cimport quickest_bit_count
from ..blocks cimport BAND, HEIGHT, LANES, MARGIN, WIDTH, WORDS, Block, columns_of, word_of
from .plain cimport evolve_block_plain, majority


cdef extern from "day24/rule/vectors.h" nogil:
    bint HAS_128 "AOC_HAS_128"
    void evolve_block_128 "aoc_evolve_block_128" (uint64_t *words, int band, Py_ssize_t days, int first, int last)
    void evolve_block_avx2 "aoc_evolve_block_avx2" (uint64_t *words, int band, Py_ssize_t days, int first, int last)
    void evolve_block_avx512 "aoc_evolve_block_avx512" (uint64_t *words, int band, Py_ssize_t days)

cdef enum Backend:
    PLAIN
    PORTABLE
    AVX2
    AVX512


cdef inline uint64_t row_with_margins(const Block *blocks, const uint32_t *three, size_t word) noexcept nogil:
    """A row of the middle one of three blocks side by side, with the edges of the other two in its margins."""
    cdef uint64_t left = blocks[three[0]].words[word], right = blocks[three[2]].words[word]
    return left >> WIDTH | blocks[three[1]].words[word] | right << WIDTH


# On a small floor, many of a block's bands stay white throughout. A back end whose vectors hold fewer than LANES
# words can skip those. These two find the first and the last lane that black tiles might reach in `days`. They look
# only one lane further, so they skip nothing if a wider MARGIN lets tiles cross a whole band.

cdef inline int first_lane(const uint64_t *words, Py_ssize_t days) noexcept nogil:
    cdef int lane, row
    for lane in range(LANES):
        for row in range(BAND):
            if words[row * LANES + lane]:
                return lane - (lane > 0 and row < days) if MARGIN <= BAND else 0
    return 0


cdef inline int last_lane(const uint64_t *words, Py_ssize_t days) noexcept nogil:
    cdef int lane, row
    for lane in reversed(range(LANES)):
        for row in reversed(range(BAND)):
            if words[row * LANES + lane]:
                return lane + (lane < LANES - 1 and row + days >= BAND) if MARGIN <= BAND else LANES - 1
    return 0


cdef inline void evolve_block(uint64_t *words, Py_ssize_t days, Backend backend) noexcept nogil:
    """Run a block with its margins for some days, in place."""
    if backend == AVX512:
        evolve_block_avx512(words, BAND, days)
    elif backend == AVX2:
        evolve_block_avx2(words, BAND, days, first_lane(words, days), last_lane(words, days))
    elif backend == PORTABLE and HAS_128:
        evolve_block_128(words, BAND, days, first_lane(words, days), last_lane(words, days))
    else:
        evolve_block_plain(words, days)


cdef inline uint64_t count_inside(const uint64_t *words, const uint64_t *inside, Backend backend) noexcept nogil:
    """How many tiles are black, leaving out the margin.

    Counting a word's bits is slow beside vector logic. So the BAND rows of each lane are first added as `next_row` adds
    neighbours, into words of ones, twos, fours and eights. That leaves a third as many words to count.
    """
    cdef uint64_t[4 * LANES] sums
    cdef uint64_t ones, twos, fours, eights, a, b, c, d, first_two, second_two, four, black = 0
    cdef int lane, group, i
    for lane in range(LANES):
        ones = twos = fours = eights = 0
        for group in range(BAND // 4):
            i = 4 * LANES * group + lane
            a, b = words[i] & inside[i], words[i + LANES] & inside[i + LANES]
            c, d = words[i + 2 * LANES] & inside[i + 2 * LANES], words[i + 3 * LANES] & inside[i + 3 * LANES]
            first_two, ones = majority(ones, a, b), ones ^ a ^ b
            second_two, ones = majority(ones, c, d), ones ^ c ^ d
            four, twos = majority(twos, first_two, second_two), twos ^ first_two ^ second_two
            eights, fours = eights | (fours & four), fours ^ four
        sums[lane], sums[lane + LANES], sums[lane + 2 * LANES], sums[lane + 3 * LANES] = ones, twos, fours, eights
    for lane in range(LANES):  # with this loop outside, vector code adds across its lanes once, and not four times
        for i in range(4):
            black += quickest_bit_count(sums[i * LANES + lane], backend >= AVX2) << i
    return black


cdef inline bint next_block(
    Block *out, const Block *blocks, const uint32_t *around, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts,
    const uint64_t *inside, Backend backend
) noexcept nogil:
    """Write the middle one of 3 x 3 blocks as it is after 1 to MARGIN days, and return whether any tile is black.

    The last `counted` of those days each add their number of black tiles to `counts`. `inside` masks off the margin.
    """
    cdef uint64_t[WORDS + 3 * LANES] space  # with spare words at each end, which the back ends need
    cdef uint64_t *today = space + (-<size_t>space % 64) // 8 + LANES  # aligned to a cache line
    cdef uint64_t row, black = 0
    cdef Py_ssize_t i

    for i in range(WORDS):
        today[i] = row_with_margins(blocks, around + 3, i)
    for i in range(MARGIN):
        today[word_of(i - MARGIN)] = row_with_margins(blocks, around, word_of(i - MARGIN + HEIGHT))
        today[word_of(i + HEIGHT)] = row_with_margins(blocks, around + 6, word_of(i))
    if counted < days:
        evolve_block(today, days - counted, backend)
    for i in range(counted):
        evolve_block(today, 1, backend)
        counts[i] += count_inside(today, inside, backend)
    for i in range(WORDS):
        row = today[i] & inside[i]  # kept in a local, or GCC loads both again in case the store has changed them
        out.words[i] = row
        black |= row
    return black != 0


cdef inline unsigned sides_reached(const Block *block, Py_ssize_t days) noexcept nogil:
    """A bit for each of the 3 x 3 blocks around this one that its black tiles might spread to in `days`.

        0 1 2    Take one black tile, in row 2 and column 45, and 8 days. Row 2 is within MARGIN of the top, so its
        3 4 5    bit is in columns[0] as well as columns[1]. Column 45 is within 8 of the right edge, so `>> far` keeps
        6 7 8    that bit, and `<< far` loses it. The top and middle lines each get 0b110: sides 1, 2, 4 and 5.
    """
    cdef uint64_t[3] columns = [0, columns_of(block), 0]  # for the blocks above, beside and below
    cdef unsigned sides = 0
    cdef Py_ssize_t i, far = MARGIN + WIDTH - days
    for i in range(MARGIN):
        columns[0] |= block.words[word_of(i)]
        columns[2] |= block.words[word_of(HEIGHT - 1 - i)]
    for i in range(3):
        sides |= ((columns[i] << far != 0) + 2 * (columns[i] != 0) + 4 * (columns[i] >> far != 0)) << 3 * i
    return sides
