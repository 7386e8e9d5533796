# Notice that a floor has come back to an earlier state, by Brent's method: keep a copy, compare with it as the days
# pass, and take a new one after twice as long each time. A floor that is still gaining blocks cannot be repeating, so
# it is never copied or compared.

from libc.stdint cimport int64_t, uint64_t

from .blocks cimport Table, copy_table, covers, release, reserve

cdef enum:
    FIRST_WAIT = 128  # days

cdef struct Watch:
    Table copy  # empty when there is none
    uint64_t since, wait  # the day when the latest wait began, and its length
    size_t most, most_before  # the most blocks during this wait, and during the one before


cdef inline int take_copy(Table *copy, const Table *table, object require) except -1 with gil:
    try:
        reserve(copy, table.count, require)
        copy_table(copy, table)
    except MemoryError:  # the floor can still be run the long way
        release(copy)
    return 0


cdef inline int64_t find_period(Watch *watch, const Table *table, uint64_t day, object require) except -1 nogil:
    """A number of days after which the floor repeats itself, or 0 if none is known yet."""
    if watch.copy.count and covers(table, &watch.copy) and covers(&watch.copy, table):
        return day - watch.since
    watch.most = max(watch.most, table.count)
    if day - watch.since >= watch.wait:
        release(&watch.copy)
        if watch.most <= watch.most_before:
            take_copy(&watch.copy, table, require)
        watch.since, watch.wait, watch.most_before, watch.most = day, 2 * watch.wait, watch.most, 0
    return 0
