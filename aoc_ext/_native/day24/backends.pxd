from .blocks cimport Block

ctypedef void (*Evolve)(Block *out, const Block **nine, Py_ssize_t days) noexcept nogil

cdef Evolve evolver() noexcept nogil
cdef bint use_avx2() noexcept nogil
