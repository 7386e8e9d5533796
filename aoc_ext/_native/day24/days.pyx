"""Up to MARGIN days for a whole floor: visit every block, on several threads if there are many, and grow the edge.

A visit reads today's blocks and writes only its own block of tomorrow, so threads need no locks, and their number
cannot change the result. They are joined before anything can fail or call Python, which keeps `fork` safe.
"""

import os

from libc.stdint cimport int64_t

from ..guard cimport poll
from ..machine cimport prefetch
from ..threads cimport Thread, fetch_add, join, start
from .backends cimport WHITE, Visit, visitor
from .blocks cimport BAND, LANES, Block, Place, Table, add_block, find, key_beside, link, reserve_store, tidy

cdef enum:
    MAX_THREADS = 64
    BLOCKS_A_THREAD = 512  # with fewer, starting a thread costs more than it saves
    AHEAD = 2  # blocks
    STACK = 1 << 18
    ROUND = 1 << 14  # blocks for each thread between two looks at the clock
    CACHED = 512  # so few blocks stay in the cache in any order

cdef size_t thread_blocks = BLOCKS_A_THREAD, thread_stack = STACK
cdef int64_t threads_started = 0

cdef struct Job:
    Visit visit
    const Block *today
    Block *tomorrow
    Place *places
    Py_ssize_t days
    int64_t next, end  # the blocks that no thread has taken yet
    int64_t threads


def allowed_threads():
    """AOC_EXT_THREADS, or else the number of cores that this process may run on."""
    setting = os.environ.get("AOC_EXT_THREADS", "").strip()
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not (setting.isascii() and setting.isdigit() and int(setting)):
        raise ValueError(f"AOC_EXT_THREADS must be a whole number from 1 up, not {setting[:20]!a}")
    return int(setting)


def tune(size_t blocks_a_thread=BLOCKS_A_THREAD, size_t stack=STACK):
    """For tests: use threads on small floors, or make them fail to start. Returns how many have ever started."""
    global thread_blocks, thread_stack
    thread_blocks, thread_stack = blocks_a_thread, stack
    return threads_started


cdef inline void fetch(const Block *block) noexcept nogil:
    cdef int line
    for line in range(BAND):
        prefetch(&block.words[line * LANES])


cdef void work(void *shared) noexcept nogil:
    """Visit blocks until none is left. Long stretches keep neighbours in the cache; short last ones even out the end."""
    cdef Job *job = <Job *>shared
    cdef int64_t first = fetch_add(&job.next, 0), size, i
    while first < job.end:
        size = (job.end - first) // (2 * job.threads - 1) + <int64_t>thread_blocks // 32 + 1
        first = fetch_add(&job.next, size)
        for i in range(first, min(first + size, job.end)):
            if i + AHEAD < job.end:  # in reading order, only the block below and right is new to the cache
                fetch(&job.today[job.places[i + AHEAD].around[8]])
                fetch(&job.tomorrow[i + AHEAD])
            job.visit(&job.tomorrow[i], job.today, &job.places[i], job.days)
        first = fetch_add(&job.next, 0)


cdef void share(Job *job) noexcept nogil:
    """This thread works too, and takes the part of any that fails to start."""
    cdef Thread[MAX_THREADS] helpers
    cdef int64_t count, started = 0
    for count in range(job.threads - 1):
        helpers[started].work, helpers[started].job = work, job
        started += start(&helpers[started], thread_stack)
    work(job)
    for count in range(started):
        join(&helpers[count])
    if started:
        fetch_add(&threads_started, started)


cdef int visit_all(Run *run, Py_ssize_t days) except -1 nogil:
    cdef Table *table = run.table
    cdef Job job = Job(visitor(), table.store.blocks, run.spare.blocks, table.places, days, 1, 1, 1)
    if table.count >= 2 * thread_blocks:
        if run.threads == 0:
            with gil:
                run.threads = min(allowed_threads(), <object>MAX_THREADS)
        job.threads = min(run.threads, table.count // thread_blocks)
    while job.end < <int64_t>table.count:
        job.next, job.end = job.end, min(job.end + ROUND * job.threads, <int64_t>table.count)
        share(&job)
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
