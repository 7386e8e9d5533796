"""Helper threads that share a range of blocks with the calling thread, and live no longer than its call.

Eight days take under a millisecond, which is too short to start a thread for, or even to wake one. So an idle helper
keeps looking for a ticket. The caller takes tickets too, and waits only for work that has begun: it finishes by itself
if a helper fails to start, is slow to, or is left behind by `fork`.
"""

import os

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from .guard cimport out_of_memory
from .threads cimport exchange, fetch_add, give_way, join, nap, start

cdef enum:
    BLOCKS_A_THREAD = 512  # with fewer, a thread costs more than it saves
    STRETCHES_A_THREAD = 6
    STACK = 1 << 18
    PATIENCE = 4000  # how often a thread looks in vain before it starts to nap between looks

cdef size_t thread_blocks = BLOCKS_A_THREAD, thread_stack = STACK
cdef int64_t threads_started = 0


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
    return fetch_add(&threads_started, 0)


cdef inline size_t stretch_start(const Crew *crew, uint64_t ticket) noexcept nogil:
    """Tickets count down. Long first stretches keep neighbours in the cache; short last ones even out the end."""
    return crew.first + crew.count - crew.count * ticket * ticket // (crew.stretches * crew.stretches)


cdef bint take_ticket(Crew *crew) noexcept nogil:
    """Do one stretch, if any is left."""
    cdef int64_t ticket = fetch_add(&crew.tickets, -1)
    if ticket > 0:
        crew.work(crew.job, stretch_start(crew, ticket), stretch_start(crew, ticket - 1))
        fetch_add(&crew.pending, -1)
    return ticket > 0


cdef inline size_t wait(size_t looks) noexcept nogil:
    if looks < PATIENCE:
        give_way()
    else:
        nap()
    return looks + 1


cdef void help_out(void *shared) noexcept nogil:
    cdef Crew *crew = <Crew *>shared
    cdef size_t looks = 0
    while not fetch_add(&crew.dismissed, 0):
        looks = 0 if take_ticket(crew) else wait(looks)


cdef Crew *new_crew() except NULL with gil:
    cdef size_t allowed = min(allowed_threads(), <object>MAX_THREADS)
    cdef Crew *crew = <Crew *>calloc(1, sizeof(Crew))
    if crew == NULL:
        out_of_memory(sizeof(Crew))
    crew.allowed = allowed
    return crew


cdef void hire(Crew *crew, size_t threads) noexcept nogil:
    while crew.started + 1 < min(threads, crew.allowed):
        crew.helpers[crew.started].work, crew.helpers[crew.started].job = help_out, crew
        if start(&crew.helpers[crew.started], thread_stack):
            crew.started += 1
            fetch_add(&threads_started, 1)
        else:
            crew.allowed = crew.started + 1


cdef int share(Crew **place, Work work, const void *job, size_t first, size_t end) except -1 nogil:
    """Call `work` on stretches that make up the range. `place` starts as NULL, and gets a crew once one is worth it."""
    cdef size_t threads = (end - first) // thread_blocks, looks = 0
    if threads < 2:
        work(job, first, end)
        return 0
    if place[0] == NULL:
        place[0] = new_crew()
    cdef Crew *crew = place[0]
    hire(crew, threads)
    crew.work, crew.job, crew.first, crew.count = work, job, first, end - first
    crew.stretches = STRETCHES_A_THREAD * (crew.started + 1) if crew.started else 1
    exchange(&crew.pending, crew.stretches)
    exchange(&crew.tickets, crew.stretches)
    while take_ticket(crew):
        pass
    while fetch_add(&crew.pending, 0):
        looks = wait(looks)
    return 0


cdef void dismiss(Crew *crew) noexcept nogil:
    """Wait for the helpers to end, and free the crew, if there is one."""
    cdef size_t i
    if crew != NULL:
        exchange(&crew.dismissed, 1)
        for i in range(crew.started):
            join(&crew.helpers[i])
        free(crew)
