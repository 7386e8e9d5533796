"""Read the body of an RLE file: items such as `3o` (black tiles), `2b` (white tiles) and `$` (end of row), then `!`."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ...common.bits cimport bit_count
from ...common.guard cimport check_memory
from ..blocks cimport WIDTH, Block, first_u, flip_run, key_of, reserve_table
from ..floor cimport Floor

cdef struct Layout:  # Cython fills a struct from a dict with the same names
    int64_t min_u, min_v  # the pattern's top left corner
    int64_t max_x, max_y  # the limits on doubled coordinates
    int64_t max_run  # the limit on black tiles in one item

cdef struct Group:  # 32 neighbouring columns of blocks
    uint32_t row  # the latest row of blocks in which a run touched any of them
    uint32_t touched  # a bit for each that was touched in that row


@cython.internal
cdef class Census:
    """Counts the blocks that runs touch. Runs come from the top down, so it remembers only one row of blocks."""

    cdef bytearray groups  # from the pattern's left edge, as far east as any run has reached
    cdef uint64_t left, blocks, check_at

    def __cinit__(self, int64_t min_u):
        self.groups, self.left = bytearray(), <uint32_t>key_of(min_u, 0)
        self.check_at = 1 << 26  # blocks

    cdef int add(self, uint64_t first_key, uint64_t last_key) except -1:
        cdef uint64_t column = <uint32_t>first_key - self.left, end = <uint32_t>last_key - self.left + 1, count, bits
        cdef Py_ssize_t missing = (end // 32 + 1) * sizeof(Group) - len(self.groups)
        cdef Group *group
        if missing > 0:
            self.groups.extend(bytes(missing))
        while column < end:
            group = <Group *><char *>self.groups + column // 32
            if group.row != first_key >> 32:
                group[0] = Group(first_key >> 32, 0)
            count = min(end - column, 32 - column % 32)
            bits = ((1ULL << count) - 1) << (column % 32)
            self.blocks += bit_count(bits & ~group.touched)
            group.touched |= bits
            column += count
        if self.blocks > self.check_at:  # counting all of a far larger floor would take minutes
            check_memory(self.blocks * sizeof(Block))
            self.check_at *= 2
        return 0


def read_rle_body(Floor floor not None, bytes text not None, Py_ssize_t at, Layout layout):
    """Check the items from offset `at`, then flip their black tiles on a floor that nothing else can reach yet.

    Returns None, or the offset of a bad item and a code for what is wrong with it. reading/rle.py has the messages.
    """
    cdef Census census = Census(layout.min_u)
    problem = scan(census, None, text, at, layout)
    if problem is None:
        # Reserving every block now means that too large a floor is refused before any of it is built.
        reserve_table(&floor.table, census.blocks + 1)
        floor.changed()
        scan(None, floor, text, at, layout)
    return problem


cdef scan(Census census, Floor floor, bytes text, Py_ssize_t at, Layout layout):
    """Give each black run to the census or the floor, whichever is not None."""
    cdef const unsigned char *data = text
    cdef Py_ssize_t size = len(text), start
    cdef int64_t column = 0, row = 0, count, u, v, unpolled = 0
    cdef int64_t uncounted_u = layout.min_u  # just past the last block that the census was given in this row
    cdef uint64_t last_key
    cdef unsigned char tag, digit
    cdef bint has_count
    while True:
        while at < size and data[at] in b" \n#":
            at = (text.find(b"\n", at) + 1 or size) if data[at] == b"#" else at + 1
        # Whether an item has a count is unpredictable, so its first digit is read with no branch.
        start, digit = at, data[at] - ord("0")  # the text ends with a zero byte, and any byte below "0" wraps round
        has_count = digit <= 9
        count, at = has_count * digit, at + has_count
        while at < size and data[at] in b"0123456789\n":  # some programs break a line inside an item
            if data[at] != b"\n":
                count = min(10 * count + (data[at] - ord("0")), 1LL << 40)
            at += 1
        if at == size:
            return start, "truncated"
        tag, count = data[at], count + (not has_count)  # an item with no count has a count of 1
        if tag == b"!" and not has_count:
            return None
        # Golly takes p to y for a live cell too, unless a capital follows to make it one of many states.
        if b"p" <= tag <= b"y" and not b"A" <= data[at + 1] <= b"X":
            tag = b"o"
        if tag not in b"b.oA$":
            return start, "unknown_tag"
        at += 1

        u, v = layout.min_u + column, layout.min_v + row
        if tag == b"$":
            column, row, uncounted_u = 0, row + count, layout.min_u
        else:
            column += count
        if count == 0 or max(column, row) > 10_000_000_000LL:  # without LL, it would be a Python int
            return start, "bad_count"
        if tag in b"oA":
            if count > layout.max_run:
                return start, "long_run"
            if max(v, -v) > layout.max_y or not -layout.max_x <= 2 * u - v <= layout.max_x - 2 * (count - 1):
                return start, "far_run"
            if floor is not None:
                flip_run(&floor.table, u, v, count)
            elif u + count > uncounted_u:  # most runs lie in the block where the one before ended, which is counted
                last_key = key_of(u + count - 1, v)
                census.add(key_of(u, v), last_key)
                uncounted_u = first_u(last_key) + WIDTH
        unpolled += count
        if unpolled > 1 << 16:  # asking after every item would take a quarter of the time
            unpolled = 0
            PyErr_CheckSignals()
