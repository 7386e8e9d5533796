"""Up to MARGIN days for a whole floor: visit every block, and grow the edge.

A visit reads today's blocks and writes only its own block of tomorrow. So threads can share the visits with no locks,
and their number cannot change the result.
"""

from ..common.guard cimport poll
from ..common.machine cimport prefetch
from .rule.backends cimport WHITE, Visit, visitor
from .blocks cimport BAND, LANES, Block, Place, Table, add_block, find, key_beside, link, reserve_store, tidy
from ..common.pool cimport share

cdef enum:
    AHEAD = 2  # how many visits early a block is prefetched
    ROUND = 1 << 15  # blocks between two looks at the clock
    CACHED = 512  # so few blocks stay in the cache in any order

cdef struct Job:
    Visit visit
    const Block *today
    Block *tomorrow
    Place *places
    Py_ssize_t days


cdef inline void fetch(const Block *block) noexcept nogil:
    cdef int line
    for line in range(BAND):
        prefetch(&block.words[line * LANES])


cdef void visit_stretch(const void *shared, size_t first, size_t end) noexcept nogil:
    cdef Job job = (<const Job *>shared)[0]
    cdef size_t i
    for i in range(first, end):
        if i + AHEAD < end:  # in reading order, only the block below and right is new to the cache
            fetch(&job.today[job.places[i + AHEAD].around[8]])
            fetch(&job.tomorrow[i + AHEAD])
        job.visit(&job.tomorrow[i], job.today, &job.places[i], job.days)


cdef int visit_all(Run *run, Py_ssize_t days) except -1 nogil:
    cdef Job job = Job(visitor(), run.table.store.blocks, run.spare.blocks, run.table.places, days)
    cdef size_t first = 1
    while first < run.table.count:
        share(&run.crew, visit_stretch, &job, first, min(first + ROUND, run.table.count))
        first += ROUND
        poll(run.guard)
    return 0


cdef int try_block(Run *run, size_t beside, int side, Py_ssize_t days, object require) except -1 nogil:
    """Visit the absent block on one side of another, and add it only if it will have black tiles."""
    cdef Table *table = run.table
    cdef Place place
    place.key, place.absent, place.news = key_beside(table.places[beside].key, side), 0, 0
    if find(table, place.key).index:  # added for another neighbour
        return 0
    for side in range(9):
        place.around[side] = find(table, key_beside(place.key, side)).index
    reserve_store(run.spare, table.count + 1, require)
    visitor()(&run.spare.blocks[table.count], table.store.blocks, &place, days)
    if place.news != WHITE:
        add_block(table, place.key, require)
    return 0


cdef int run_days(Run *run, Py_ssize_t days, object require) except -1 nogil:
    """Either the table moves on by `days` and this returns 0, or it keeps its tiles."""
    cdef Table *table = run.table
    cdef size_t i, white = 0, unordered = table.count - table.ordered if table.count > CACHED else 0
    cdef int side
    if 4 * (table.white + unordered) > table.count:
        tidy(table, run.spare, run.guard, require)
    cdef size_t count = table.count
    link(table, run.guard)
    reserve_store(run.spare, count, require)
    visit_all(run, days)
    for i in range(1, count):
        if table.places[i].news:
            white += table.places[i].news & WHITE != 0
            for side in range(9):
                if (table.places[i].news & ~WHITE) >> side & 1:
                    try_block(run, i, side, days, require)
        if i % 1024 == 0:
            poll(run.guard)
    table.store, run.spare[0] = run.spare[0], table.store
    table.white = white
    return 0
