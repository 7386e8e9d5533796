# The declarations of machine.h and vectors.h.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "machine.h" nogil:
    ctypedef void avx2_void "aoc_avx2_void"
    ctypedef void avx512_void "aoc_avx512_void"
    bint has_avx2 "aoc_has_avx2" ()
    bint has_avx512 "aoc_has_avx512" ()
    void prefetch "aoc_prefetch" (const void *address)
    bint rarely "aoc_rarely" (bint condition)
    void *allocate_table "aoc_allocate_table" (size_t size)
    void free_table "aoc_free_table" (void *table, size_t size)

cdef extern from "vectors.h" nogil:
    void run_days_avx2 "aoc_run_days_avx2" (uint64_t *words, Py_ssize_t days)
    void run_days_avx512 "aoc_run_days_avx512" (uint64_t *words, Py_ssize_t days)
    uint64_t match_avx2 "aoc_match_avx2" (const uint8_t *text, uint8_t byte)
    int popcount "aoc_popcount" (uint64_t bits)
