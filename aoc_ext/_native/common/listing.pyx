"""The `n value` lines of a listing."""

from cpython cimport array as arrays
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from .digits cimport put_number

cdef enum:
    MAX_DIGITS = 24  # room enough for any number, and for the spare bytes that are written after it

assert 18 <= MAX_DIGITS <= 1024, "MAX_DIGITS must be from 18 to 1024"


def numbered_lines(uint64_t first, arrays.array values not None):
    """A line for each value in an array of type "I" or "Q", numbered from `first`."""
    cdef Py_ssize_t i, count = len(values), tens_length = 0
    cdef char[MAX_DIGITS] tens  # the line number without its last digit, converted once for ten lines
    cdef int units = 10
    cdef bint wide = values.itemsize == 8
    cdef const void *data = values.data.as_voidptr
    cdef bytes text = PyBytes_FromStringAndSize(NULL, 2 * MAX_DIGITS * count)  # not zeroed
    cdef char *out = text
    for i in range(count):
        if units == 10:
            tens_length = put_number(tens, (first + i) // 10) - tens if first + i >= 10 else 0
            units = (first + i) % 10
        memcpy(out, tens, 16)  # a fixed size makes it one store
        out += tens_length
        out[0], out[1] = <char>(48 + units), b" "
        units += 1
        out = put_number(out + 2, (<const uint64_t *>data)[i] if wide else (<const uint32_t *>data)[i])
        out[0] = b"\n"
        out += 1
    return (<char *>text)[:out - <char *>text].decode("ascii")
