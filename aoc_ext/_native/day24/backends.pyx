"""rule.pxd's `evolve`, compiled once for each instruction set, and the choice among them."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport getenv
from libc.string cimport strcmp

from ..machine cimport avx2_void, avx512_void, has_avx2, has_avx512
from .blocks cimport HEIGHT, MARGIN, WIDTH, WORDS, Block, word_of
from .rule cimport AVX2, AVX512, PORTABLE, evolve

cdef uint64_t[WORDS] INSIDE  # the bits of a block that are not margin
for _row in range(HEIGHT):
    INSIDE[word_of(_row)] = ((1ULL << WIDTH) - 1) << MARGIN


cdef void evolve_portable(Block *out, const Block **nine, Py_ssize_t days) noexcept nogil:
    evolve(out, nine, days, INSIDE, PORTABLE)


cdef avx2_void evolve_avx2(Block *out, const Block **nine, Py_ssize_t days) noexcept nogil:
    evolve(out, nine, days, INSIDE, AVX2)


cdef avx512_void evolve_avx512(Block *out, const Block **nine, Py_ssize_t days) noexcept nogil:
    evolve(out, nine, days, INSIDE, AVX512)


cdef Evolve[3] EVOLVERS = [evolve_portable, <Evolve>evolve_avx2, <Evolve>evolve_avx512]
BACKENDS = ("portable", "avx2", "avx512")[:1 + has_avx2() + (has_avx2() and has_avx512())]

cdef const char *switch = getenv("AOC_EXT_SIMD")
cdef Py_ssize_t chosen = <Py_ssize_t>PORTABLE if switch != NULL and strcmp(switch, "off") == 0 else len(BACKENDS) - 1


cdef Evolve evolver() noexcept nogil:
    return EVOLVERS[chosen]


cdef bint use_avx2() noexcept nogil:
    return chosen >= AVX2


def use_backend(name):
    """Switch every floor to one of BACKENDS, and return the name of the one that was in use."""
    global chosen
    previous, chosen = BACKENDS[chosen], BACKENDS.index(name)
    return previous
