"""A sweep runs a whole floor for up to MARGIN days: it visits every block, and adds the blocks that tiles spread to.

A visit reads today's blocks and writes only its own block of tomorrow. So threads can share the visits with no locks,
and their number cannot change the result.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from ..common.guard cimport poll
from ..common.machine cimport prefetch
from ..common.pool cimport share_range, start_helpers
from ..common.threads cimport fetch_add
from .blocks cimport (
    BAND, LANES, MARGIN, Block, Place, Table, add_block, find_slot, key_beside, link_neighbours, reserve_store,
    sort_and_prune,
)
from .rule.backends cimport WHITE, Visit, visitor

cdef enum:
    AHEAD = 2  # how many visits early a block is prefetched
    ROUND = 1 << 15  # how many blocks are visited between two checks for Ctrl-C
    CACHED = 512  # a floor with no more blocks than this fits in the cache, so their order does not matter

cdef struct Job:
    Visit visit
    const Block *today
    Block *tomorrow
    Place *places
    Py_ssize_t days
    int64_t *counts


cdef inline void prefetch_block(const Block *block) noexcept nogil:
    cdef int line
    for line in range(BAND):
        prefetch(&block.words[line * LANES])


cdef inline bint add_counts(int64_t *totals, const uint64_t *counts, Py_ssize_t days) noexcept nogil:
    """Add to totals that other threads may be adding to. Returns whether there was anything to add."""
    cdef bint added = False
    cdef Py_ssize_t day
    for day in range(days):
        if counts[day]:
            fetch_add(&totals[day], counts[day])
            added = True
    return added


cdef void visit_stretch(const void *shared, size_t first, size_t end) noexcept nogil:
    cdef Job job = (<const Job *>shared)[0]
    cdef uint64_t[MARGIN] counts
    cdef size_t i
    memset(counts, 0, sizeof(counts))
    for i in range(first, end):
        if i + AHEAD < end:  # in reading order, only the block below and right is new to the cache
            prefetch_block(&job.today[job.places[i + AHEAD].around[8]])
            prefetch_block(&job.tomorrow[i + AHEAD])
        job.visit(&job.tomorrow[i], job.today, &job.places[i], job.days, counts if job.counts else NULL)
    add_counts(job.counts, counts, job.days)


cdef int visit_all(Sweep *sweep, Py_ssize_t days) except -1 nogil:
    cdef Job job = Job(visitor(), sweep.table.store.blocks, sweep.spare.blocks, sweep.table.places, days, sweep.counts)
    cdef size_t first = 1
    start_helpers(&sweep.pool, (sweep.table.count - 1) * sweep.expected)
    while first < sweep.table.count:
        share_range(&sweep.pool, visit_stretch, &job, first, min(first + ROUND, sweep.table.count))
        first += ROUND
        poll(sweep.guard)
    return 0


cdef int try_block(Sweep *sweep, size_t beside, int side, Py_ssize_t days, require_memory) except -1 nogil:
    """Visit the absent block on one side of another, and add it only if it will have black tiles."""
    cdef Table *table = sweep.table
    cdef uint64_t[MARGIN] counts
    cdef Place place
    cdef int i
    place.key, place.absent, place.flags = key_beside(table.places[beside].key, side), 0, 0
    if find_slot(table, place.key).index:  # it has just been added, beside another block
        return 0
    for i in range(9):
        place.around[i] = find_slot(table, key_beside(place.key, i)).index
    reserve_store(sweep.spare, table.count + 1, require_memory)
    memset(counts, 0, sizeof(counts))
    visitor()(&sweep.spare.blocks[table.count], table.store.blocks, &place, days, counts if sweep.counts else NULL)
    # A block whose tiles were counted is added even if it ends white. Otherwise, it could be tried and counted again.
    if add_counts(sweep.counts, counts, days) or place.flags != WHITE:
        add_block(table, place.key, require_memory)
    return 0


cdef int sweep_days(Sweep *sweep, Py_ssize_t days, require_memory) except -1 nogil:
    """Run the floor for 1 to MARGIN days. If this raises an exception, the table still holds today's tiles."""
    cdef Table *table = sweep.table
    cdef size_t i, white = 0, unordered = table.count - table.ordered if table.count > CACHED else 0
    cdef int side
    if 4 * (table.white + unordered) > table.count:
        sort_and_prune(table, sweep.spare, sweep.guard, require_memory)
    cdef size_t count = table.count
    link_neighbours(table, sweep.guard)
    reserve_store(sweep.spare, count, require_memory)
    visit_all(sweep, days)
    for i in range(1, count):
        if table.places[i].flags:
            white += table.places[i].flags & WHITE != 0
            for side in range(9):
                if (table.places[i].flags & ~WHITE) >> side & 1:
                    try_block(sweep, i, side, days, require_memory)
        if i % 1024 == 0:
            poll(sweep.guard)
    table.store, sweep.spare[0] = sweep.spare[0], table.store
    table.white = white
    return 0
