# The declarations of sweep.pyx.

from libc.stdint cimport int64_t

from ..common.guard cimport Guard
from ..common.pool cimport Pool
from .blocks cimport Store, Table
from .repeats cimport RepeatCheck

cdef struct Sweep:  # what one run of a floor works with
    Table *table
    Store *spare  # where the next days are built, so that a failure leaves `table` whole
    Guard *guard
    Pool pool
    size_t expected  # how many sweeps a thread that starts now can expect to serve
    RepeatCheck repeats

cdef int sweep_days(Sweep *sweep, Py_ssize_t days, Py_ssize_t counted, int64_t *counts) except -1 nogil
