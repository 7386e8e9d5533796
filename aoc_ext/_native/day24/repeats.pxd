# Notice that a floor has come back to an earlier state, by Brent's method: keep a copy, compare with it as the days
# pass, and take a new one after twice as long each time. A floor that is still gaining blocks cannot be repeating, so
# it is never copied or compared.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from ..common.guard cimport Guard
from .blocks cimport Table, copy_table, covers, free_table, reserve_table

cdef enum:
    FIRST_WAIT = 128  # how many days pass before the first copy may be taken

cdef struct RepeatCheck:
    Table copy  # empty when there is none
    uint64_t since, wait  # the day when the latest wait began, and its length
    size_t most, most_before  # the most blocks during this wait, and during the one before


cdef inline RepeatCheck new_check(const Table *table, uint64_t day) noexcept nogil:
    """The caller frees its `copy` at the end."""
    cdef RepeatCheck check
    memset(&check, 0, sizeof(check))
    check.since, check.wait, check.most_before = day, FIRST_WAIT, table.count
    return check


cdef inline int take_copy(Table *out, const Table *table, Guard *guard) except -1 with gil:
    try:
        with nogil:
            reserve_table(out, table.count)
            copy_table(out, table, guard)
    except MemoryError:  # without a copy no repeat is found, and the floor is run day after day
        free_table(out)
    return 0


cdef inline int64_t find_period(RepeatCheck *check, const Table *table, uint64_t day, Guard *guard) except -1 nogil:
    """A number of days after which the floor repeats itself, or 0 if none is known yet."""
    if table.count == 1:  # the floor has died out
        return 1
    if check.copy.count and covers(table, &check.copy, guard) and covers(&check.copy, table, guard):
        return day - check.since
    check.most = max(check.most, table.count)
    if day - check.since >= check.wait:
        free_table(&check.copy)
        if check.most <= check.most_before:
            take_copy(&check.copy, table, guard)
        check.since, check.wait, check.most_before, check.most = day, 2 * check.wait, check.most, 0
    return 0
