from libc.stdint cimport int64_t

from .threads cimport Thread

cdef enum:
    MAX_THREADS = 64

ctypedef void (*Work)(const void *job, size_t first, size_t end) noexcept nogil

cdef struct Pool:
    int64_t untaken  # stretches that no thread has taken yet
    int64_t pending  # stretches that are not finished
    int64_t stopping
    # What is being shared. Only a thread that holds a ticket reads these, and they do not change until it is done.
    Work work
    const void *job
    size_t first, count, stretches
    # The rest is the calling thread's alone.
    size_t allowed, started
    Thread[MAX_THREADS] helpers

cdef int share_range(Pool **place, Work work, const void *job, size_t first, size_t end) except -1 nogil
cdef void stop_pool(Pool *pool) noexcept nogil
