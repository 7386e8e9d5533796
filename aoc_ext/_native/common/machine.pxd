# The declarations of machine.h.

from libc.stdint cimport uint64_t


cdef extern from "common/machine.h" nogil:
    ctypedef void avx2_void "aoc_avx2_void"
    ctypedef void avx512_void "aoc_avx512_void"
    bint has_avx2 "aoc_has_avx2" ()
    bint has_avx512 "aoc_has_avx512" ()
    void prefetch "aoc_prefetch" (const void *address)
    bint rarely "aoc_rarely" (bint condition)
    uint64_t hidden "aoc_hidden" (uint64_t number)
    bint HAS_BUILTINS "AOC_HAS_BUILTINS"
    bint ALWAYS_COUNTS_BITS "AOC_ALWAYS_COUNTS_BITS"
    int builtin_lowest_bit "aoc_lowest_bit" (uint64_t bits)
    int builtin_bit_count "aoc_bit_count" (uint64_t bits)
    void prefer_huge_pages "aoc_prefer_huge_pages" (void *memory, size_t size)
    void *allocate_zeroed "aoc_allocate_zeroed" (size_t size)
    void free_zeroed "aoc_free_zeroed" (void *table, size_t size)
