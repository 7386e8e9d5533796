"""The `n value` lines of a listing."""

from cpython cimport array as arrays
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from .digits cimport MAX_DIGITS, put_number


def numbered_lines(uint64_t first, arrays.array values not None):
    """A line for each value in an array of type "I" or "Q", numbered from `first`."""
    cdef Py_ssize_t i, count = len(values)
    cdef bint wide = values.itemsize == 8
    cdef const void *data = values.data.as_voidptr
    cdef char *text = <char *>malloc(2 * MAX_DIGITS * count + 1)
    cdef char *out = text
    if text == NULL:
        raise MemoryError
    try:
        for i in range(count):
            out = put_number(out, first + i)
            out[0] = b" "
            out = put_number(out + 1, (<const uint64_t *>data)[i] if wide else (<const uint32_t *>data)[i])
            out[0] = b"\n"
            out += 1
        return text[:out - text].decode("ascii")
    finally:
        free(text)
