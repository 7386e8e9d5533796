# What both kernels need to run without the GIL: one user at a time, Ctrl-C, progress reports and a memory check.
#
# A guard is touched only with the GIL held. Free-threaded Python has none, so whatever touches the guard of a game or
# floor that threads may share takes `cython.critical_section`. That lock is let go wherever the GIL would be: in a
# `nogil` block, and perhaps in any Python code. The same reasoning then holds for both kinds of Python.

from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport PyThread_get_thread_ident
from cpython.time cimport monotonic_ns
from libc.stdint cimport int64_t, uint64_t

cdef enum:
    # Taking the GIL can cost 5 ms beside a busy thread, so signals are polled no more often than Ctrl-C needs.
    POLL_NS = 50_000_000
    REPORT_NS = 200_000_000
    # Asking the system how much memory is free costs more than a small allocation does, so those go unchecked.
    UNCHECKED_BYTES = 4 << 20

cdef enum State:
    IDLE
    REPORTING  # inside a progress callback: the object may be read, not changed
    WORKING

cdef struct Guard:
    State state
    unsigned long thread  # the thread that is working on the object
    uint64_t changes  # lets a reader notice that the object has changed
    const Guard *source  # a reader has a guard of its own, in which this points to the guard of the object it reads
    int64_t poll_at  # when to look for signals next, in nanoseconds
    int64_t report_at  # when to call `progress` next


cdef inline int check_readable(const Guard *guard) except -1:
    if guard.state == WORKING:
        if guard.thread == <unsigned long>PyThread_get_thread_ident():
            raise RuntimeError("a signal handler cannot use the object it interrupted; use a progress callback")
        raise RuntimeError("this object is in use by another thread")
    return 0


cdef inline int check_idle(const Guard *guard) except -1:
    if guard.state == REPORTING:
        raise RuntimeError("this object cannot be changed while its progress callback runs")
    return check_readable(guard)


cdef inline void start_clock(Guard *guard) noexcept:
    guard.poll_at, guard.report_at = monotonic_ns() + POLL_NS, 0


cdef inline int begin_work(Guard *guard) except -1:
    """Claim the object. The caller sets the state back to IDLE in a `finally` block."""
    check_idle(guard)
    guard.state, guard.thread = WORKING, PyThread_get_thread_ident()
    start_clock(guard)
    return 0


# A reader keeps the GIL and does not claim the object, so that several may read at once, even from a progress callback.
# But whenever it calls Python code, that code or another thread may change the object. So after each such call, it
# checks that the object is unchanged.

cdef inline int begin_read(Guard *reader, const Guard *source) except -1:
    check_readable(source)
    reader.source, reader.changes = source, source.changes
    start_clock(reader)
    return 0


cdef inline int check_unchanged(const Guard *reader) except -1:
    if reader.source != NULL:
        check_readable(reader.source)
        if reader.changes != reader.source.changes:
            raise RuntimeError("this object changed while it was being read")
    return 0


cdef inline int poll(Guard *guard) except -1 nogil:
    """Run Python's signal handlers when they are due, and pass on what they raise."""
    if monotonic_ns() >= guard.poll_at:
        with gil:
            PyErr_CheckSignals()
            check_unchanged(guard)
        guard.poll_at = monotonic_ns() + POLL_NS
    return 0


cdef inline int report(Guard *guard, object progress, uint64_t done, uint64_t total) except -1 nogil:
    """Call `progress` the first time, the last time, and when due between. The object must be consistent."""
    if progress is not None and (done == total or monotonic_ns() >= guard.report_at):
        with gil:
            guard.state = REPORTING
            progress(done, total)
            guard.state = WORKING
        guard.report_at = monotonic_ns() + REPORT_NS
    return 0


cdef inline int ask_for_memory(uint64_t size) except -1 with gil:
    """This is apart from `check_memory`, since a `nogil` function with a Python local takes the GIL on every exit."""
    from aoc_ext._native.system_memory import require_memory  # a .pxd file can import only inside a function
    require_memory(size)
    return 0


cdef inline int check_memory(uint64_t size) except -1 nogil:
    """Refuse a large allocation that would not fit. Call this just before making it. It may run Python code."""
    if size > UNCHECKED_BYTES:
        ask_for_memory(size)
    return 0


cdef inline int out_of_memory(uint64_t size) except -1 with gil:
    raise MemoryError(f"not enough memory: the system refused {size / 1048576.0:,.1f} MiB")
