"""The body of an RLE file: items such as `3o` (black tiles), `2b` (white tiles) and `$` (end of row), then `!`."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

from ..bits cimport lowest_bit
from .blocks cimport flip_run
from .floor cimport Floor

RULE = "B2/S12H"  # in Golly's notation: born with 2 neighbours, survives with 1 or 2, hexagonal

cdef enum:
    MAX_RUN = 1_000_000  # black tiles in one item, so that a few bytes cannot ask for gigabytes; longer runs are split
    LINE = 70

cdef struct Frame:
    int64_t left, top, width, height  # what the header says of the pattern
    int64_t max_x, max_y  # the limits on doubled coordinates


def read_runs(Floor floor, bytes text not None, Py_ssize_t at, Frame frame):
    """Read items from offset `at`, and flip their black tiles on a floor that nothing else can reach yet.

    With None for a floor it only checks them. Returns None, or the offset of a bad item and what is wrong with it.
    """
    cdef const unsigned char *data = text
    cdef Py_ssize_t size = len(text), start
    cdef int64_t column = 0, row = 0, count, u, v
    cdef unsigned char tag
    if floor is not None:
        floor.changed()
    while True:
        while at < size and data[at] in b" \n#":
            at = (text.find(b"\n", at) + 1 or size) if data[at] == b"#" else at + 1
        start, count = at, 0
        while at < size and data[at] in b"0123456789\n":  # some programs break a line inside an item
            if data[at] != b"\n":
                count = min(10 * count + (data[at] - 48), 1LL << 40)
            at += 1
        if at == size:
            return start, "the RLE file is truncated: expected a final !"
        tag, count = data[at], count if at > start else 1
        if tag == b"!" and at == start:
            return None
        if tag not in b"b.oA$":
            return start, "unexpected {} in the RLE file: expected b, o, $ or a final !"
        at += 1

        u, v = frame.left + column, frame.top + row
        if tag == b"$":
            column, row = 0, row + count
        else:
            column += count
        if count == 0 or column > frame.width or row > frame.height - (tag != b"$"):
            return start, "the run count in {} does not fit the size in the RLE header"
        if tag in b"oA":
            if count > MAX_RUN:
                return start, f"the run {{}} is past the limit of {<int>MAX_RUN:,} black tiles"
            if not (-frame.max_y <= v <= frame.max_y and -frame.max_x <= 2 * u - v <= frame.max_x - 2 * (count - 1)):
                return start, f"the run {{}} is past the limit of {frame.max_x:,} for a coordinate"
            if floor is not None:
                flip_run(&floor.table, u, v, count, floor.require)
        PyErr_CheckSignals()


cdef class Writer:
    """Joins black runs that touch, and writes them as items in lines of at most LINE characters."""

    cdef list lines
    cdef char[LINE] line
    cdef Py_ssize_t used
    cdef int64_t left, u, v  # (u, v) is just past the latest black tile
    cdef int64_t pending  # black tiles before (u, v) that are not written yet

    cdef add_run(self, int64_t u, int64_t v, int64_t length):
        if u != self.u or v != self.v or self.pending + length > MAX_RUN:
            self.item(self.pending, b"o")
            self.item(v - self.v, b"$")
            self.item(u - (self.u if v == self.v else self.left), b"b")
            self.pending = 0
        self.u, self.v, self.pending = u + length, v, self.pending + length

    cdef item(self, int64_t count, char tag):
        cdef char[20] backwards
        cdef Py_ssize_t length = 1, i
        if count == 0:
            return
        backwards[0] = tag
        while count > (1 if length == 1 else 0):  # a count of 1 is left out
            backwards[length], length, count = 48 + count % 10, length + 1, count // 10
        if self.used + length > LINE:
            self.end_line()
        for i in range(length):
            self.line[self.used + i] = backwards[length - 1 - i]
        self.used += length

    cdef end_line(self):
        self.lines.append(self.line[:self.used].decode("ascii"))
        self.used = 0
        PyErr_CheckSignals()


def write_runs(list pieces not None, int64_t left, int64_t top):
    """The lines for sorted (v, u, bits) pieces of rows, in a pattern whose corner is (left, top)."""
    cdef Writer writer = Writer()
    cdef int64_t u, v, first
    cdef uint64_t bits
    writer.lines, writer.left, writer.u, writer.v = [], left, left, top
    for v, u, bits in pieces:
        while bits:
            first = lowest_bit(bits)
            bits += bits & -bits  # the carry clears the lowest run, and sets the bit just past it
            writer.add_run(u + first, v, lowest_bit(bits) - first)
            bits &= bits - 1
    writer.item(writer.pending, b"o")
    writer.item(1, b"!")
    writer.end_line()
    return writer.lines
