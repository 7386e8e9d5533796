# A pool of helper threads. pool.pyx explains it.

from libc.stdint cimport int64_t


cdef extern from "common/threads.h" nogil:
    ctypedef struct Thread "aoc_thread":
        void (*work)(void *job) noexcept nogil
        void *job

    bint start_thread "aoc_start" (Thread *thread, size_t stack)
    void join_thread "aoc_join" (Thread *thread)
    int64_t fetch_add "aoc_fetch_add" (int64_t *counter, int64_t amount)
    int64_t exchange "aoc_exchange" (int64_t *counter, int64_t value)
    void yield_core "aoc_yield_core" ()
    void sleep_briefly "aoc_sleep_briefly" ()

cdef enum:
    MAX_THREADS = 64  # the most threads that share a range, with the calling one

ctypedef void (*Work)(const void *job, size_t first, size_t end) noexcept nogil

cdef struct Pool:
    int64_t untaken  # stretches that no thread has taken yet
    int64_t pending  # stretches that are not finished
    int64_t stopping  # set to make the helpers end
    int64_t running  # helpers that have begun to run, each of which takes the next part as its own
    int64_t[MAX_THREADS] untaken_in  # each part's untaken stretches
    # What is being shared. A thread reads these only after taking a stretch, and they do not change until it is done.
    Work work
    const void *job
    size_t first, count, parts, stretches_a_part
    # Only the calling thread uses the rest.
    size_t allowed, started  # `allowed` is looked up when a helper is first wanted
    Thread[MAX_THREADS] helpers

cdef void init_pool(Pool *pool) noexcept nogil
cdef int start_helpers(Pool *pool, size_t visits) except -1 nogil
cdef void share_range(Pool *pool, Work work, const void *job, size_t first, size_t end) noexcept nogil
cdef void stop_pool(Pool *pool) noexcept nogil
