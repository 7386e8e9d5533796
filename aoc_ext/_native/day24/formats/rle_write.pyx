"""Write the body of an RLE file, a chunk at a time, straight from a floor's blocks. rle_read.pyx reads it."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ...common.bits cimport highest_bit, lowest_bit
from ...common.digits cimport put_number
from ...common.guard cimport Guard, begin_read, check_memory, check_unchanged, poll
from ..blocks cimport HEIGHT, MARGIN, Block, Slot, columns_of, first_u, first_v, sorted_slots, word_of
from ..floor cimport Floor


cdef extern from "Python.h":  # with plain pointers, because a string can be resized only while it has one reference
    PyObject *PyUnicode_New(Py_ssize_t size, Py_UCS4 largest) except NULL
    int PyUnicode_Resize(PyObject **text, Py_ssize_t size) except -1
    void *PyUnicode_DATA(PyObject *text)

cdef enum:
    LINE = 70  # the most characters in a line
    CHUNK = 1 << 16  # a chunk ends at about this many bytes written, or words read
    WORD_BYTES = 512  # the items for one word never take more bytes than this

assert 1 <= CHUNK <= 1 << 24, "CHUNK must be from 1 to 1 << 24"
assert 256 <= WORD_BYTES <= 1 << 24, "WORD_BYTES must be from 256 to 1 << 24"

cdef struct Output:
    char *at
    Py_ssize_t used  # how many characters the present line has
    int64_t min_u, u, v  # (u, v) is just past the latest black tile
    int64_t pending  # black tiles before (u, v) that are not written yet
    int64_t max_run  # a longer run is written as several


cdef inline void put_item(Output *output, int64_t count, char tag) noexcept nogil:
    """Write an item such as `3o`. A count of 1 is left out, and a line never ends inside an item."""
    cdef Py_ssize_t i, length = min(count, 2)  # GCC would turn `1 + (count > 1)` into a branch, often guessed wrongly
    output.at[0] = <char>(48 + count)
    if count > 9:
        length = put_number(output.at, count) - output.at + 1
    output.at[length - 1] = tag
    if output.used + length > LINE:
        for i in reversed(range(length)):
            output.at[i + 1] = output.at[i]
        output.at[0], output.at, output.used = b"\n", output.at + 1, 0
    output.at, output.used = output.at + length, output.used + length


cdef inline void add_run(Output *output, int64_t u, int64_t v, int64_t length) noexcept nogil:
    """Add black tiles from (u, v) eastwards. They are held back, so that a run that touches them can join them."""
    if u != output.u or v != output.v or output.pending + length > output.max_run:
        if output.pending:
            put_item(output, output.pending, b"o")
        if v != output.v:
            put_item(output, v - output.v, b"$")
            output.u = output.min_u
        if u != output.u:
            put_item(output, u - output.u, b"b")
        output.pending = 0
    output.u, output.v, output.pending = u + length, v, output.pending + length


cdef inline void add_word(Output *output, int64_t u, int64_t v, uint64_t bits) noexcept nogil:
    cdef int64_t first
    while bits:
        first = lowest_bit(bits)
        bits += bits & -bits  # the carry clears the lowest run, and sets the bit just past it
        add_run(output, u + first, v, lowest_bit(bits) - first)
        bits &= bits - 1


cdef class RleBody:
    """An iterator over chunks of bytes. The black tiles have min_u <= u < end_u and min_v <= v < end_v."""

    cdef readonly int64_t min_u, min_v, end_u, end_v
    cdef Floor floor
    cdef Guard reader
    cdef Slot *slots
    cdef Slot *row_start  # the first of the blocks side by side that are being read, or NULL when all is written
    cdef Slot *slot
    cdef int row
    cdef Output output
    cdef char[CHUNK + WORD_BYTES] chunk

    def __cinit__(self, Floor floor not None, int64_t max_run):
        with cython.critical_section(floor):
            begin_read(&self.reader, &floor.guard)
            self.floor = floor
            self.slots = self.row_start = self.slot = sorted_slots(&floor.table, &self.reader)
            if self.slots.key:
                self.measure()
        self.output = Output(NULL, 0, self.min_u, self.min_u, self.min_v, 0, max_run)

    def __dealloc__(self):
        free(self.slots)

    cdef int measure(self) except -1:
        cdef const Slot *slot = self.slots
        cdef const Block *block
        cdef int64_t u, v, row
        self.min_u, self.min_v, self.end_u, self.end_v = INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN
        while slot.key:
            block, u, v = &self.floor.table.store.blocks[slot.index], first_u(slot.key) - MARGIN, first_v(slot.key)
            self.min_u = min(self.min_u, u + lowest_bit(columns_of(block)))
            self.end_u = max(self.end_u, u + highest_bit(columns_of(block)) + 1)
            for row in range(HEIGHT):
                if not self.min_v <= v + row < self.end_v and block.words[word_of(row)]:
                    self.min_v, self.end_v = min(self.min_v, v + row), max(self.end_v, v + row + 1)
            slot += 1
            if (slot - self.slots) % 1024 == 0:
                poll(&self.reader)
        return 0

    def __iter__(self):
        return self

    def __next__(self):
        with cython.critical_section(self.floor):
            return self.next_chunk()

    cdef bytes next_chunk(self):
        cdef Output output = self.output  # a local, which the compiler can keep in registers
        cdef const Slot *slot
        cdef uint64_t bits
        if self.row_start == NULL:
            raise StopIteration
        check_unchanged(&self.reader)
        poll(&self.reader)
        output.at = self.chunk
        for _ in range(CHUNK):
            slot = self.slot
            if slot.key == 0 or output.at >= self.chunk + CHUNK:
                break
            bits = self.floor.table.store.blocks[slot.index].words[word_of(self.row)]
            add_word(&output, first_u(slot.key) - MARGIN, first_v(slot.key) + <int64_t>self.row, bits)
            self.slot += 1
            if self.slot.key >> 32 != slot.key >> 32:  # the end of a row
                self.row = (self.row + 1) % HEIGHT
                self.slot = self.row_start = self.row_start if self.row else self.slot
        if self.slot.key == 0:
            if output.pending:
                put_item(&output, output.pending, b"o")
            put_item(&output, 1, b"!")
            output.at[0], output.at, self.row_start = b"\n", output.at + 1, NULL
        self.output = output
        return self.chunk[:output.at - self.chunk]


def concatenate(chunks):
    """ASCII chunks as one str. It grows in place, whereas `join` would hold all of the text in memory twice."""
    cdef Py_ssize_t size = 0, room = 1
    cdef PyObject *text = PyUnicode_New(room, 127)
    cdef bytes chunk
    try:
        for chunk in chunks:
            if size + len(chunk) > room:
                check_memory(len(chunk) + room // 8)
                room += len(chunk) + room // 8
                PyUnicode_Resize(&text, room)
            memcpy(<char *>PyUnicode_DATA(text) + size, <const char *>chunk, len(chunk))
            size += len(chunk)
        PyUnicode_Resize(&text, size)
        return <object>text
    finally:
        Py_XDECREF(text)


def check_room(uint64_t size):
    """`check_memory` for Python code, which cannot read a .pxd file."""
    check_memory(size)
