from libc.stdint cimport int64_t, uint64_t

from ..guard cimport Guard
from .blocks cimport Block, Blocks


cdef class Floor:
    cdef Blocks table
    cdef Blocks spare  # where the next days are built, so that a failure leaves `table` whole
    cdef Guard guard
    cdef readonly uint64_t day
    cdef int64_t black  # how many tiles are, or -1 until they are next counted
    cdef uint64_t changes  # lets an iterator notice that the floor has changed
    cdef object require

    cdef void changed(self) noexcept nogil
    cdef int check_unchanged(self, uint64_t changes) except -1
    cdef int run_days(self, Py_ssize_t days) except -1 nogil
    cdef int build(self, uint64_t key, const Block **nine, Py_ssize_t days) except -1 nogil
