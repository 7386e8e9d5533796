# The declarations of machine.h.

cdef extern from "machine.h" nogil:
    ctypedef void avx2_void "aoc_avx2_void"
    ctypedef void avx512_void "aoc_avx512_void"
    bint has_avx2 "aoc_has_avx2" ()
    bint has_avx512 "aoc_has_avx512" ()
    void prefetch "aoc_prefetch" (const void *address)
    bint rarely "aoc_rarely" (bint condition)
    void *allocate_table "aoc_allocate_table" (size_t size)
    void free_table "aoc_free_table" (void *table, size_t size)
