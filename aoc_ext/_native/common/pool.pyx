"""Helper threads that share a range of blocks with the calling thread, and live no longer than its call.

The range is cut into a part for each thread, and each part into stretches. A thread takes one stretch at a time, from
its own part and then from the next ones. So most blocks go to the same thread in every sweep, and stay in its core's
cache. That matters most where cores share no cache, since a block is slow to move from one of those to another.

A range of 32,768 blocks takes several milliseconds, but most take under one, which is too short to start a thread for,
or even to wake one. So an idle helper keeps looking for a stretch. The caller takes stretches too, and waits only for
those that have been taken. So it finishes by itself if a helper fails to start, starts late, or is left behind by
`fork`.
"""

import os

from libc.stdint cimport int64_t, uint64_t

cdef enum:
    VISITS_A_THREAD = 1024  # with fewer, a thread costs more than it saves on cores that share no cache
    BLOCKS_A_STRETCH = 4  # on average at least, since taking a stretch has a cost too
    STRETCHES_A_THREAD = 6  # each thread's part is cut into at most this many stretches
    STACK = 1 << 18  # the size of a helper's stack, in bytes
    LOOKS_BEFORE_SLEEP = 4000  # after looking for work this often in vain, a thread sleeps between looks

assert 1 <= MAX_THREADS <= 1024, "MAX_THREADS must be from 1 to 1024, since a pool is on the stack"
assert VISITS_A_THREAD >= 1, "VISITS_A_THREAD must be at least 1"
assert BLOCKS_A_STRETCH >= 1, "BLOCKS_A_STRETCH must be at least 1"
assert STRETCHES_A_THREAD >= 1, "STRETCHES_A_THREAD must be at least 1"

cdef size_t thread_visits = VISITS_A_THREAD, thread_stack = STACK
cdef int64_t threads_started = 0, stretches_by_helpers = 0


def allowed_threads():
    """AOC_EXT_THREADS, or else the number of cores that this process may run on."""
    setting = os.environ.get("AOC_EXT_THREADS", "").strip()
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not (setting.isascii() and setting.isdigit() and int(setting)):
        raise ValueError(f"AOC_EXT_THREADS must be a whole number from 1 up, not {setting[:20]!a}")
    return int(setting)


def tune(size_t visits_a_thread=VISITS_A_THREAD, size_t stack=STACK):
    """For tests: use threads on small floors, or make them fail to start. Returns how many have ever started."""
    global thread_visits, thread_stack
    thread_visits, thread_stack = visits_a_thread, stack
    return fetch_add(&threads_started, 0)


def stretches_helped():
    """For tests: how many stretches were done by helpers that have ended."""
    return fetch_add(&stretches_by_helpers, 0)


cdef inline size_t stretch_start(const Pool *pool, size_t part, uint64_t left) noexcept nogil:
    """Where a part's next stretch starts when `left` of them are untaken.

    The first stretches are long, so that few are needed. The last are short, so that all threads finish at about the
    same time, and few blocks go to another part's thread. The share of a part that remains is `left * left / whole`.
    """
    cdef uint64_t whole = <uint64_t>pool.stretches_a_part * pool.stretches_a_part
    return pool.first + pool.count * ((part + 1) * whole - left * left) // (pool.parts * whole)


cdef bint take_stretch(Pool *pool, size_t own_part) noexcept nogil:
    """Do one stretch, if any is left."""
    if fetch_add(&pool.untaken, -1) <= 0:
        return False
    # No more threads get this far than there are stretches, so some part still has one for this thread.
    cdef size_t part = own_part % pool.parts
    cdef int64_t left
    while (left := fetch_add(&pool.untaken_in[part], -1)) <= 0:
        part = (part + 1) % pool.parts
    pool.work(pool.job, stretch_start(pool, part, left), stretch_start(pool, part, left - 1))
    fetch_add(&pool.pending, -1)
    return True


cdef inline size_t wait(size_t looks) noexcept nogil:
    if looks < LOOKS_BEFORE_SLEEP:
        yield_core()
    else:
        sleep_briefly()
    return looks + 1


cdef void run_helper(void *shared) noexcept nogil:
    cdef Pool *pool = <Pool *>shared
    cdef size_t looks = 0, done = 0, own_part = fetch_add(&pool.running, 1) + 1  # part 0 is the calling thread's
    while not fetch_add(&pool.stopping, 0):
        if take_stretch(pool, own_part):
            looks, done = 0, done + 1
        else:
            looks = wait(looks)
    fetch_add(&stretches_by_helpers, done)


cdef void init_pool(Pool *pool) noexcept nogil:
    """Make a pool with no helpers. Its other fields are set when they are needed."""
    pool.untaken = pool.stopping = pool.running = pool.allowed = pool.started = 0


cdef int start_helpers(Pool *pool, size_t visits) except -1 nogil:
    """Have as many threads as so many visits are worth, if each runs as many days as a visit can."""
    cdef size_t threads = visits // thread_visits
    if threads > 1 and pool.allowed == 0:
        with gil:
            pool.allowed = min(allowed_threads(), <object>MAX_THREADS)
    while pool.started + 1 < min(threads, pool.allowed):
        pool.helpers[pool.started].work, pool.helpers[pool.started].job = run_helper, pool
        if start_thread(&pool.helpers[pool.started], thread_stack):
            pool.started += 1
            fetch_add(&threads_started, 1)
        else:
            pool.allowed = pool.started + 1
    return 0


cdef void share_range(Pool *pool, Work work, const void *job, size_t first, size_t end) noexcept nogil:
    """Call `work` on stretches that make up the range."""
    cdef size_t part, looks = 0, most = (end - first) // BLOCKS_A_STRETCH
    if pool.started == 0 or most < 2:
        work(job, first, end)
        return
    pool.work, pool.job, pool.first, pool.count = work, job, first, end - first
    pool.parts = min(pool.started + 1, most)
    pool.stretches_a_part = min(<size_t>STRETCHES_A_THREAD, most // pool.parts)
    for part in range(pool.parts):
        pool.untaken_in[part] = pool.stretches_a_part
    exchange(&pool.pending, pool.parts * pool.stretches_a_part)
    exchange(&pool.untaken, pool.parts * pool.stretches_a_part)
    while take_stretch(pool, 0):
        pass
    while fetch_add(&pool.pending, 0):
        looks = wait(looks)


cdef void stop_pool(Pool *pool) noexcept nogil:
    """Wait for the helpers to end."""
    cdef size_t i
    exchange(&pool.stopping, 1)
    for i in range(pool.started):
        join_thread(&pool.helpers[i])
