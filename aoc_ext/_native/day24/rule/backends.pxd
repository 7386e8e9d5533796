# The declarations of backends.pyx.

from libc.stdint cimport uint64_t

from ..blocks cimport Block, Place

cdef enum:
    WHITE = 1 << 4  # side 4 is the block itself, which is never absent, so its bit is free to mean this

# Writes a block to `out` as it will be in `days`, and sets `place.flags`: a bit for each absent side that its tiles
# might reach, and WHITE if it will have no black tile. The block's number of black tiles after each of the last
# `counted` days is added to `counts`.
cdef void visit(
    Block *out, const Block *blocks, Place *place, Py_ssize_t days, Py_ssize_t counted, uint64_t *counts
) noexcept nogil
cdef bint use_avx2() noexcept nogil
