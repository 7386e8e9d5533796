"""Read the body of an RLE file: items such as `3o` (black tiles), `2b` (white tiles) and `$` (end of row), then `!`."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

from ...common.guard cimport check_memory
from ..blocks cimport Block, flip_run, key_of, reserve_table
from ..floor cimport Floor

cdef struct Layout:  # Cython fills a struct from a dict with the same names
    int64_t min_u, min_v  # the pattern's top left corner
    int64_t max_x, max_y  # the limits on doubled coordinates
    int64_t max_run  # the limit on black tiles in one item


@cython.internal
cdef class Census:
    """Counts the blocks that runs touch. A run's blocks have consecutive keys, so each is a span of keys."""

    cdef list spans
    cdef uint64_t first, end  # the latest span, which the next run often extends
    cdef Py_ssize_t merged  # how many spans were left by the latest merge
    cdef object require_memory

    def __cinit__(self, require_memory):
        self.spans, self.require_memory = [], require_memory

    cdef int add(self, uint64_t first, uint64_t end) except -1:
        if self.first <= first <= self.end:
            self.end = max(self.end, end)
            return 0
        self.spans.append((self.first, self.end))
        self.first, self.end = first, end
        if len(self.spans) > 2 * self.merged + 100_000:  # the list must not outgrow memory either
            check_memory(self.require_memory, self.blocks() * sizeof(Block))
        return 0

    cdef int64_t blocks(self) except -1:
        """Merge the spans that overlap, and return their total length."""
        cdef uint64_t first, end, start = 0, reached = 0, total = 0
        spans, self.spans = sorted([*self.spans, (self.first, self.end)]), []
        for first, end in spans:
            if first > reached:
                self.spans.append((start, reached))
                start = reached = first
            total, reached = total + max(end, reached) - reached, max(end, reached)
        self.spans.append((start, reached))
        self.merged = len(self.spans)
        return total


def read_rle_body(Floor floor not None, bytes text not None, Py_ssize_t at, Layout layout):
    """Check the items from offset `at`, then flip their black tiles on a floor that nothing else can reach yet.

    Returns None, or the offset of a bad item and a code for what is wrong with it. reading/rle.py has the messages.
    """
    cdef Census census = Census(floor.require_memory)
    problem = scan(census, None, text, at, layout)
    if problem is None:
        # Reserving every block now means that too large a floor is refused before any of it is built.
        reserve_table(&floor.table, census.blocks() + 1, floor.require_memory)
        floor.changed()
        scan(None, floor, text, at, layout)
    return problem


cdef scan(Census census, Floor floor, bytes text, Py_ssize_t at, Layout layout):
    """Give each black run to the census or the floor, whichever is not None."""
    cdef const unsigned char *data = text
    cdef Py_ssize_t size = len(text), start
    cdef int64_t column = 0, row = 0, count, u, v, unpolled = 0
    cdef unsigned char tag
    while True:
        while at < size and data[at] in b" \n#":
            at = (text.find(b"\n", at) + 1 or size) if data[at] == b"#" else at + 1
        start, count = at, 0
        while at < size and data[at] in b"0123456789\n":  # some programs break a line inside an item
            if data[at] != b"\n":
                count = min(10 * count + (data[at] - 48), 1LL << 40)
            at += 1
        if at == size:
            return start, "truncated"
        tag, count = data[at], count if at > start else 1
        if tag == b"!" and at == start:
            return None
        # Golly takes p to y for a live cell too, unless a capital follows to make it one of many states.
        if b"p" <= tag <= b"y" and not b"A" <= data[at + 1] <= b"X":
            tag = b"o"
        if tag not in b"b.oA$":
            return start, "unknown_tag"
        at += 1

        u, v = layout.min_u + column, layout.min_v + row
        if tag == b"$":
            column, row = 0, row + count
        else:
            column += count
        if count == 0 or max(column, row) > 10_000_000_000LL:  # without LL, it would be a Python int
            return start, "bad_count"
        if tag in b"oA":
            if count > layout.max_run:
                return start, "long_run"
            if max(v, -v) > layout.max_y or not -layout.max_x <= 2 * u - v <= layout.max_x - 2 * (count - 1):
                return start, "far_run"
            if floor is None:
                census.add(key_of(u, v), key_of(u + count - 1, v) + 1)
            else:
                flip_run(&floor.table, u, v, count, floor.require_memory)
        unpolled += count
        if unpolled > 1 << 16:  # asking after every item would take a quarter of the time
            unpolled = 0
            PyErr_CheckSignals()
