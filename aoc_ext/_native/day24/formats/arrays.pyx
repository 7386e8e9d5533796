"""A floor's black tiles to and from a buffer of int64 pairs (x, y), such as a NumPy array."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from ...common.bits cimport lowest_bit
from ...common.guard cimport Guard, begin_read, check_unchanged, poll
from ..blocks cimport HEIGHT, MARGIN, first_u, first_v, flip_row, is_black, word_of
from ..floor cimport Floor


def add_tiles(Floor floor not None, const int64_t[:, ::1] pairs not None, int64_t limit):
    """Turn these tiles black, on a floor that nothing else can reach yet.

    Returns None, or the index of the first pair that is past `limit` or is not a tile.
    """
    cdef int64_t x, y
    cdef Py_ssize_t i
    floor.changed()
    for i in range(pairs.shape[0]):
        x, y = pairs[i, 0], pairs[i, 1]
        if not (-limit <= x <= limit and -limit <= y <= limit) or (x + y) & 1:
            return i
        if not is_black(&floor.table, (x + y) // 2, y):
            flip_row(&floor.table, (x + y) // 2, y, 1, floor.require_memory)
    return None


def to_array(Floor floor not None, allocate):
    """The tiles in the order of iteration, in the buffer that `allocate(count)` returns."""
    cdef Guard reader
    cdef int64_t left, top, row
    cdef uint64_t bits
    cdef Py_ssize_t count = 0
    cdef size_t i
    cdef int64_t[:, ::1] pairs
    with cython.critical_section(floor):
        begin_read(&reader, &floor.guard)
        pairs = result = allocate(floor.counted())
        check_unchanged(&reader)
        for i in range(1, floor.table.count):
            top = first_v(floor.table.places[i].key)
            left = 2 * first_u(floor.table.places[i].key) - top
            for row in range(HEIGHT):
                bits = floor.table.store.blocks[i].words[word_of(row)] >> MARGIN
                while bits:
                    pairs[count, 0], pairs[count, 1] = left - row + 2 * lowest_bit(bits), top + row
                    bits, count = bits & (bits - 1), count + 1
            if i % 64 == 0:
                poll(&reader)
    return result
