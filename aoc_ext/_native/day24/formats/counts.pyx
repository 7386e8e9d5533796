"""A floor's number of black tiles on every day, for a list. Visits count each of their days while they run them."""

from cpython cimport array as arrays
from cpython.time cimport monotonic_ns
from libc.stdint cimport int64_t, uint64_t

from ...common.guard cimport start_clock
from ...common.pool cimport stop_pool
from ..blocks cimport free_table
from ..floor cimport Floor
from ..repeats cimport RepeatCheck, new_check
from ..sweep cimport Sweep

cdef enum:
    BATCH_NS = 50_000_000  # so that slow days still appear as they come


def count_days(Floor floor not None, uint64_t target, uint64_t batch, receive):
    """Run a floor that nothing else can reach to day `target`, and call `receive` with arrays of up to `batch` counts.

    If the floor is found to repeat within `batch` days, this stops early and returns the period, and otherwise 0.
    """
    cdef Sweep sweep = Sweep(&floor.table, &floor.spare, &floor.guard, NULL, NULL)
    cdef RepeatCheck check = new_check(&floor.table, floor.day)
    cdef arrays.array counts
    cdef uint64_t first, end, period = 0
    cdef int64_t due
    start_clock(&floor.guard)
    try:
        while floor.day < target:
            first, end, due = floor.day, min(target, floor.day + batch), monotonic_ns() + BATCH_NS
            counts = arrays.clone(arrays.array("Q"), end - first, True)
            with nogil:
                while True:
                    sweep.counts = <int64_t *>counts.data.as_voidptr + (floor.day - first)
                    period = floor.sweep_towards(end, &sweep, &check)
                    if period or floor.day == end or monotonic_ns() > due:
                        break
            receive(counts[:floor.day - first])
            if 0 < period <= batch:
                return period
    finally:
        stop_pool(sweep.pool)
        free_table(&check.copy)
    return 0
