# The two ways in which a kernel runs out of memory: our check refuses an allocation, or the system does.

from libc.stdint cimport uint64_t

cdef enum:
    # Asking the system how much memory is free costs more than a small allocation does, so those go unchecked.
    UNCHECKED_BYTES = 4 << 20


cdef inline int check_memory(uint64_t size) except -1 nogil:
    """Refuse a large allocation that would not fit. Call this just before making it. It may run Python code."""
    if size > UNCHECKED_BYTES:
        with gil:
            from aoc_ext._native.system_memory import require_memory  # a .pxd file can import only inside a function
            require_memory(size)
    return 0


cdef inline int out_of_memory(uint64_t size) except -1 with gil:
    raise MemoryError(f"not enough memory: the system refused {size / 1048576.0:,.1f} MiB")
