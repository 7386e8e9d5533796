from ..common.guard cimport Guard
from .blocks cimport Store, Table
from ..common.pool cimport Crew

cdef struct Run:  # what one call to `advance_to` works with
    Table *table
    Store *spare  # where the next days are built, so that a failure leaves `table` whole
    Guard *guard
    Crew *crew  # NULL until the floor is large

cdef int run_days(Run *run, Py_ssize_t days, object require) except -1 nogil
