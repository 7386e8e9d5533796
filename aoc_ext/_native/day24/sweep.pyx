"""A sweep runs a whole floor for up to MARGIN days: it visits every block, and adds the blocks that tiles spread to.

A visit reads today's blocks and writes only its own block of tomorrow. So does a try, which visits an absent block. So
threads can share both with no locks, and their number cannot change the result. Only one thread adds blocks.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from ..common.bits cimport lowest_bit
from ..common.guard cimport poll
from ..common.machine cimport prefetch
from ..common.pool cimport fetch_add, share_range, start_helpers
from .blocks cimport (
    BAND, LANES, MARGIN, Block, Place, Table, add_block, find_slot, key_beside, link_neighbours, reserve_store,
    sort_and_prune,
)
from .rule.backends cimport WHITE, visit

cdef enum:
    AHEAD = 2  # how many visits early a block is prefetched
    ROUND = 1 << 15  # how many blocks are visited between two checks for Ctrl-C
    CACHED = 512  # a floor with no more blocks than this fits in the cache, so their order does not matter
    TRIES = 256  # how many absent blocks are gathered before they are tried

assert 1 <= ROUND <= 1 << 20, "ROUND must be from 1 to 1 << 20"
assert 0 <= TRIES <= 8192, "TRIES must be from 0 to 8192, since the tries are on the stack"

cdef struct Job:
    const Table *today
    Block *tomorrow
    Place *places
    Py_ssize_t days, counted
    int64_t *counts


cdef inline void prefetch_block(const Block *block) noexcept nogil:
    cdef int line
    for line in range(BAND):
        prefetch(&block.words[line * LANES])


cdef void visit_stretch(const void *shared, size_t first, size_t end) noexcept nogil:
    cdef Job job = (<const Job *>shared)[0]
    cdef const Block *blocks = job.today.store.blocks
    cdef uint64_t[MARGIN] counts
    cdef size_t i
    memset(counts, 0, sizeof(counts))
    for i in range(first, end):
        if i + AHEAD < end:  # in reading order, only the block below and right is new to the cache
            prefetch_block(&blocks[job.places[i + AHEAD].around[8]])
            prefetch_block(&job.tomorrow[i + AHEAD])
        visit(&job.tomorrow[i], blocks, &job.places[i], job.days, min(job.counted, job.days), counts)
    for i in range(<size_t>MARGIN):
        if counts[i]:
            fetch_add(&job.counts[i], counts[i])  # other threads may be adding to the same total


cdef int visit_all(Sweep *sweep, Job job) except -1 nogil:
    cdef size_t first = 1
    # Every visit loads and stores its block, so a visit of one day takes about half as long as one of MARGIN days.
    start_helpers(&sweep.pool, (sweep.table.count - 1) * sweep.expected * (MARGIN + job.days) // (2 * MARGIN))
    while first < sweep.table.count:
        share_range(&sweep.pool, visit_stretch, &job, first, min(first + ROUND, sweep.table.count))
        first += ROUND
        poll(sweep.guard)
    return 0


cdef void try_stretch(const void *shared, size_t first, size_t end) noexcept nogil:
    """Visit absent blocks. Each place comes with its key, and with the neighbour that asked for it as `around[4]`."""
    cdef const Job *job = <const Job *>shared
    cdef size_t i, asker, other
    cdef int side
    for i in range(first, end):
        # With no absent side, a try asks for nothing more. If it is skipped, it keeps WHITE and is not added.
        asker, job.places[i].absent, job.places[i].flags = job.places[i].around[4], 0, WHITE
        for side in range(9):
            job.places[i].around[side] = other = find_slot(job.today, key_beside(job.places[i].key, side)).index
            if 0 < other < asker and job.today.places[other].flags >> (8 - side) & 1:
                break  # an earlier neighbour has asked for it too, and it must be counted and added only once
        else:
            visit_stretch(job, i, i + 1)


cdef int try_blocks(Sweep *sweep, Job job, Place *tries, size_t count) except -1 nogil:
    """Visit absent blocks, writing them just past the end of tomorrow's, and add those that will have black tiles."""
    # A later batch of tries finds the blocks that this one adds. They are white today, and their index is above every
    # asker's, so they change no result.
    cdef size_t i, index
    reserve_store(sweep.spare, sweep.table.count + count)
    job.tomorrow, job.places = sweep.spare.blocks + sweep.table.count, tries
    share_range(&sweep.pool, try_stretch, &job, 0, count)
    # Blocks move within one array. That is safe only in rising order, since a block never moves to a higher index.
    for i in range(count):
        if tries[i].flags != WHITE:
            index = add_block(sweep.table, tries[i].key)
            sweep.spare.blocks[index] = job.tomorrow[i]
    return poll(sweep.guard)


cdef Py_ssize_t spread(Sweep *sweep, Job job) except -1 nogil:
    """Try each absent block that the visits found to be within reach. Returns how many visits ended white."""
    cdef const Table *table = sweep.table
    cdef Place[TRIES + 8] tries  # TRIES is checked only between blocks, and one block may ask for all eight sides
    cdef size_t i, count = table.count, gathered = 0, white = 0
    cdef unsigned sides
    for i in range(1, count):
        white += table.places[i].flags & WHITE != 0
        sides = table.places[i].flags & ~WHITE
        while sides:
            tries[gathered].key, tries[gathered].around[4] = key_beside(table.places[i].key, lowest_bit(sides)), i
            gathered, sides = gathered + 1, sides & (sides - 1)
        if gathered >= TRIES or i == count - 1:
            try_blocks(sweep, job, tries, gathered)
            gathered = 0
    return white


cdef int sweep_days(Sweep *sweep, Py_ssize_t days, Py_ssize_t counted, int64_t *counts) except -1 nogil:
    """Run the floor for 1 to MARGIN days. If this raises an exception, the table still holds today's tiles.

    Up to `counted` of the last days each add their number of black tiles to an element of `counts`.
    """
    cdef Table *table = sweep.table
    cdef size_t unordered = table.count - table.ordered if table.count > CACHED else 0
    if 4 * (table.white + unordered) > table.count:
        sort_and_prune(table, sweep.spare, sweep.guard)
    link_neighbours(table, sweep.guard)
    reserve_store(sweep.spare, table.count)
    cdef Job job = Job(table, sweep.spare.blocks, table.places, days, counted, counts)
    visit_all(sweep, job)
    table.white = spread(sweep, job)
    table.store, sweep.spare[0] = sweep.spare[0], table.store
    return 0
