# distutils: depends = aoc_ext/_native/common/machine.h
# The declarations of match.h. The line above names the header that it includes, so that editing it rebuilds.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "day24/formats/match.h" nogil:
    uint64_t match_avx2 "aoc_match_avx2" (const uint8_t *text, uint8_t byte)
    bint HAS_MATCH_128 "AOC_HAS_MATCH_128"
    uint64_t match_128 "aoc_match_128" (const uint8_t *text, uint8_t byte)
