# distutils: depends = aoc_ext/_native/day24/rule/day_loop.h aoc_ext/_native/common/machine.h
# The declarations of vectors.h. The line above names the headers that it includes, so that editing one rebuilds.

from libc.stdint cimport uint64_t


cdef extern from "day24/rule/vectors.h" nogil:
    bint HAS_128 "AOC_HAS_128"
    void evolve_block_128 "aoc_evolve_block_128" (uint64_t *words, Py_ssize_t days, int first, int last)
    void evolve_block_avx2 "aoc_evolve_block_avx2" (uint64_t *words, Py_ssize_t days, int first, int last)
    void evolve_block_avx512 "aoc_evolve_block_avx512" (uint64_t *words, Py_ssize_t days)
