"""The visit of visit.pxd, compiled once for each instruction set, and the choice among them."""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport getenv

from ...common.machine cimport avx2_void, avx512_void, has_avx2, has_avx512
from ..blocks cimport HEIGHT, MARGIN, WIDTH, WORDS, Block, Place, word_of
from .visit cimport AVX2, AVX512, PLAIN, PORTABLE, Backend, next_block, sides_reached

assert WHITE == 1 << 4, "WHITE must be 1 << 4, since every other side needs its bit"

cdef uint64_t[WORDS] INSIDE  # the bits of a block that are not margin
for _row in range(HEIGHT):
    INSIDE[word_of(_row)] = ((1ULL << WIDTH) - 1) << MARGIN


cdef inline void visit_with(
    Block *out, const Block *blocks, Place *place, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts,
    Backend backend
) noexcept nogil:
    cdef uint16_t flags = 0 if next_block(out, blocks, place.around, days, counted, counts, INSIDE, backend) else WHITE
    if place.absent:
        flags |= sides_reached(&blocks[place.around[4]], days) & place.absent
    if place.flags != flags:  # a needless store would take the cache line from the other cores
        place.flags = flags


cdef avx2_void visit_avx2(
    Block *out, const Block *blocks, Place *place, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts
) noexcept nogil:
    visit_with(out, blocks, place, days, counted, counts, AVX2)


cdef avx512_void visit_avx512(
    Block *out, const Block *blocks, Place *place, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts
) noexcept nogil:
    visit_with(out, blocks, place, days, counted, counts, AVX512)


BACKENDS = ("plain", "portable", "avx2", "avx512")[:2 + has_avx2() + (has_avx2() and has_avx512())]

cdef const char *setting = getenv("AOC_EXT_SIMD")
cdef str wanted = "" if setting == NULL else setting.decode("latin-1").strip().lower()
if wanted == "off":
    wanted = "portable"
cdef Py_ssize_t chosen = BACKENDS.index(wanted) if wanted in BACKENDS else len(BACKENDS) - 1


cdef void visit(
    Block *out, const Block *blocks, Place *place, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts
) noexcept nogil:
    if chosen == AVX512:
        visit_avx512(out, blocks, place, days, counted, counts)
    elif chosen == AVX2:
        visit_avx2(out, blocks, place, days, counted, counts)
    elif chosen == PORTABLE:
        visit_with(out, blocks, place, days, counted, counts, PORTABLE)
    else:
        visit_with(out, blocks, place, days, counted, counts, PLAIN)


cdef bint use_avx2() noexcept nogil:
    return chosen >= AVX2


def use_backend(name):
    """Switch every floor to one of BACKENDS, and return the name of the one that was in use."""
    global chosen
    previous, chosen = BACKENDS[chosen], BACKENDS.index(name)
    return previous
