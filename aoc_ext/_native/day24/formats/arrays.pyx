"""A floor's black tiles to and from an array of int64 pairs (x, y), such as NumPy's.

Typed memoryviews would do the same, but the code that Cython adds for them takes seconds to compile.
"""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint64_t

from ...common.bits cimport lowest_bit
from ...common.guard cimport Guard, begin_read, check_memory, check_unchanged, poll
from ..blocks cimport HEIGHT, MARGIN, Table, first_u, first_v, word_of
from ..floor cimport Floor, add_tile

cdef struct Tile:
    int64_t x, y


def add_tiles(Floor floor not None, array, int64_t limit):
    """Turn the tiles of an aligned int64 array black, on a floor that nothing else can reach yet.

    Returns None, or the index of the first pair that is past `limit` or is not a tile.
    """
    cdef Py_buffer view
    cdef const Tile *tiles
    cdef size_t i
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    try:
        tiles = <const Tile *>view.buf
        for i in range(view.len // sizeof(Tile)):
            if not add_tile(floor, tiles[i].x, tiles[i].y, limit):
                return i
    finally:
        PyBuffer_Release(&view)
    return None


cdef int write_tiles(Tile *out, const Table *table, Guard *reader) except -1:
    cdef int64_t left, top, row
    cdef uint64_t bits
    cdef size_t i
    for i in range(1, table.count):
        top = first_v(table.places[i].key)
        left = 2 * first_u(table.places[i].key) - top
        for row in range(HEIGHT):
            bits = table.store.blocks[i].words[word_of(row)] >> MARGIN
            while bits:
                out.x, out.y = left - row + 2 * lowest_bit(bits), top + row
                bits, out = bits & (bits - 1), out + 1
        if i % 64 == 0:
            poll(reader)
    return 0


def to_array(Floor floor not None, allocate):
    """The tiles in the order of iteration. `allocate(count)` must return an int64 array of shape (count, 2)."""
    cdef Guard reader
    cdef Py_buffer view
    with cython.critical_section(floor):
        begin_read(&reader, &floor.guard)
        count = floor.black_count()
        check_memory(count * sizeof(Tile))
        array = allocate(count)
        PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        try:
            check_unchanged(&reader)
            write_tiles(<Tile *>view.buf, &floor.table, &reader)
        finally:
            PyBuffer_Release(&view)
    return array
