# The fields of a Floor, and how a tile is added to it, for the modules that read and fill one.

from libc.stdint cimport int64_t, uint64_t

from ..common.guard cimport Guard
from .blocks cimport Store, Table, flip_row, is_black
from .sweep cimport Sweep


cdef class Floor:
    cdef Table table
    cdef Store spare
    cdef Guard guard
    cdef readonly uint64_t day
    cdef int64_t black  # how many tiles are black, or -1 until they are next counted
    cdef public bint mixin_takes_state  # used only in loading a pickle: see `with_kernels` in copying.py

    cdef int64_t run_to(self, uint64_t target, progress) except -1
    cdef int begin_run(self, Sweep *sweep) except -1
    cdef void end_run(self, Sweep *sweep) noexcept
    cdef int64_t sweep_towards(self, uint64_t target, Sweep *sweep, Py_ssize_t counted, int64_t *counts) except -1 nogil
    cdef int64_t black_count(self) except -1
    cdef void changed(self) noexcept nogil


cdef inline bint is_tile(int64_t x, int64_t y, int64_t limit) noexcept:
    return -limit <= x <= limit and -limit <= y <= limit and (x + y) % 2 == 0


cdef inline bint add_tile(Floor floor, int64_t x, int64_t y, int64_t limit) except -1:
    """Turn (x, y) black, on a floor that nothing else can reach yet. Returns whether it is a tile within `limit`."""
    if not is_tile(x, y, limit):
        return False
    floor.black = -1  # there is no reader to tell, and a call of `changed` for each tile would be slower
    if not is_black(&floor.table, (x + y) // 2, y):
        flip_row(&floor.table, (x + y) // 2, y, 1)
    return True
