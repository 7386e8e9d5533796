# The declarations of threads.h.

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
