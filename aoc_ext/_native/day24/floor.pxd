# The fields of a Floor, for the modules that read and fill one.

from libc.stdint cimport int64_t, uint64_t

from ..common.guard cimport Guard
from .blocks cimport Store, Table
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
    cdef int64_t sweep_towards(self, uint64_t target, Sweep *sweep) except -1 nogil
    cdef int64_t black_count(self) except -1
    cdef void changed(self) noexcept nogil
