from ..guard cimport Guard
from .blocks cimport Store, Table

cdef struct Run:  # what one call to `advance_to` works with
    Table *table
    Store *spare  # where the next days are built, so that a failure leaves `table` whole
    Guard *guard
    size_t threads  # how many it may use, or 0 until a floor is large enough to ask

cdef int run_days(Run *run, Py_ssize_t days, object require) except -1 nogil
