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
    Py_ssize_t counted  # the visits count the black tiles on up to this many of the next sweep's last days
    int64_t *counts  # a zero for each of those days, to which its black tiles are added
    RepeatCheck repeats

cdef int sweep_days(Sweep *sweep, Py_ssize_t days) except -1 nogil
