# distutils: depends = aoc_ext/_native/day24/day_loop.h aoc_ext/_native/machine.h
# The declarations of vectors.h. The line above names the headers that it includes, so that editing one rebuilds.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "day24/vectors.h" nogil:
    bint HAS_128 "AOC_HAS_128"
    void run_days_128 "aoc_run_days_128" (uint64_t *words, Py_ssize_t days, int first, int last)
    void run_days_avx2 "aoc_run_days_avx2" (uint64_t *words, Py_ssize_t days, int first, int last)
    void run_days_avx512 "aoc_run_days_avx512" (uint64_t *words, Py_ssize_t days)
    uint64_t match_avx2 "aoc_match_avx2" (const uint8_t *text, uint8_t byte)
    bint HAS_MATCH_128 "AOC_HAS_MATCH_128"
    uint64_t match_128 "aoc_match_128" (const uint8_t *text, uint8_t byte)
