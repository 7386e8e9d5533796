"""Day 24: the floor. Its tiles are stored by blocks.pxd and evolved by rule.pxd."""

from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t, uint64_t
from libc.string cimport memcpy

from ..bits cimport bit_count, highest_bit, lowest_bit
from ..guard cimport IDLE, begin_work, check_readable, poll, report
from .backends cimport evolver
from .blocks cimport (
    HEIGHT, MARGIN, WIDTH, WORDS, Block, Blocks, Slot, block_at, claim, find, first_u, first_v, flip_row, is_black,
    keep, key_beside, release, reset, word_of,
)


cdef inline void look_around(const Block **nine, const Blocks *tiles, uint64_t key) noexcept nogil:
    cdef int right, down
    for down in range(-1, 2):
        for right in range(-1, 2):
            nine[4 + 3 * down + right] = block_at(tiles, key_beside(key, right, down))


cdef inline unsigned sides_reached(const Block *block, Py_ssize_t days) noexcept nogil:
    """A bit for each of the 3 x 3 blocks around this one that its black tiles might spread to in `days`.

        0 1 2    Take one black tile, in row 2 and column 45, and 8 days. Row 2 is within MARGIN of the top, so its
        3 4 5    bit is in columns[0] as well as columns[1]. Column 45 is within 8 of the right edge, so `>> far` keeps
        6 7 8    that bit, and `<< far` loses it. The top and middle lines each get 0b110: sides 1, 2, 4 and 5.
    """
    cdef uint64_t[3] columns = [0, block.columns, 0]  # for the blocks above, beside and below
    cdef unsigned sides = 0
    cdef Py_ssize_t i, far = MARGIN + WIDTH - days
    for i in range(MARGIN):
        columns[0] |= block.words[word_of(i)]
        columns[2] |= block.words[word_of(HEIGHT - 1 - i)]
    for i in range(3):
        sides |= ((columns[i] << far != 0) + 2 * (columns[i] != 0) + 4 * (columns[i] >> far != 0)) << 3 * i
    return sides


cdef class Floor:
    """An all-white floor on `day`, addressed by (u, v). `require(size)` may refuse an allocation.

    The caller keeps days and the coordinates it flips within 2**32, so that no key can wrap.
    """

    def __cinit__(self, require, uint64_t day=0):
        self.require = require
        self.day = day
        reset(&self.table, 1, require)

    def __dealloc__(self):
        release(&self.table)
        release(&self.spare)

    def copy(self):
        check_readable(&self.guard)
        cdef uint64_t changes = self.changes
        cdef Floor twin = Floor(self.require, self.day)
        cdef size_t i
        cdef Slot *slot
        reset(&twin.table, self.table.count + 1, self.require)  # may run Python code, and so another thread
        self.check_unchanged(changes)
        for i in range(1, self.table.count):
            slot = claim(&twin.table, self.table.blocks[i].key, self.require)
            memcpy(&twin.table.blocks[i], &self.table.blocks[i], sizeof(Block))
            keep(&twin.table, slot)
        twin.black = self.black
        return twin

    def count(self):
        """How many tiles are black."""
        cdef size_t i
        cdef int row
        cdef uint64_t black = 0
        check_readable(&self.guard)
        if self.black < 0:
            for i in range(1, self.table.count):
                for row in range(WORDS):
                    black += bit_count(self.table.blocks[i].words[row])
            self.black = black
        return self.black

    def is_black(self, int64_t u, int64_t v):
        check_readable(&self.guard)
        return is_black(&self.table, u, v)

    def bounds(self):
        """(min_x, min_y, max_x, max_y) of the black tiles in doubled coordinates, or None."""
        cdef int64_t min_x = INT64_MAX, min_y = INT64_MAX, max_x = INT64_MIN, max_y = INT64_MIN, x, y
        cdef uint64_t bits
        cdef const Block *block
        cdef size_t i
        cdef int row
        check_readable(&self.guard)
        for i in range(1, self.table.count):
            block = &self.table.blocks[i]
            for row in range(HEIGHT):
                bits = block.words[word_of(row)]
                if bits:
                    y = first_v(block.key) + <int64_t>row
                    x = 2 * (first_u(block.key) - MARGIN) - y
                    min_x = min(min_x, x + 2 * lowest_bit(bits))
                    max_x = max(max_x, x + 2 * highest_bit(bits))
                    min_y, max_y = min(min_y, y), max(max_y, y)
        return (min_x, min_y, max_x, max_y) if min_y <= max_y else None

    def tiles(self):
        """An iterator over (x, y) for each black tile."""
        return Tiles(self)

    def pieces(self):
        """An iterator over (v, u, bits) for each piece of a row that has black tiles. Bit i is the tile (u + i, v)."""
        return Pieces(self)

    def flip(self, int64_t u, int64_t v):
        cdef int64_t black = self.black
        begin_work(&self.guard)
        try:
            flip_row(&self.table, u, v, 1, self.require)
            self.changed()
            if black >= 0:  # keep the count, so that flipping and counting in turn stays cheap
                self.black = black + (1 if is_black(&self.table, u, v) else -1)
        finally:
            self.guard.state = IDLE

    def step(self):
        return self.advance_to(self.day + 1, None)

    def advance_to(self, uint64_t target, progress):
        """Run on to day `target` and return the count."""
        begin_work(&self.guard)
        try:
            if target < self.day:
                raise ValueError(f"cannot go back to day {target:,}: the floor is at day {self.day:,}")
            with nogil:
                while self.day < target:
                    self.run_days(min(target - self.day, <uint64_t>MARGIN))
                    if self.table.count == 1:  # died out
                        self.day = target
                    report(&self.guard, progress, self.day, target)
        finally:
            self.guard.state = IDLE
        return self.count()

    cdef void changed(self) noexcept nogil:
        self.changes += 1
        self.black = -1

    cdef int check_unchanged(self, uint64_t changes) except -1:
        check_readable(&self.guard)
        if changes != self.changes:
            raise RuntimeError("the floor changed during iteration")
        return 0

    cdef int run_days(self, Py_ssize_t days) except -1 nogil:
        """Build each stored block as it will be in `days`, and each white one that black tiles may spread to."""
        cdef const Block *block
        cdef const Block *nine[9]
        cdef const Block *fringe[9]
        cdef uint64_t key
        cdef size_t i
        cdef int side
        cdef unsigned sides
        reset(&self.spare, self.table.count, self.require)
        for i in range(1, self.table.count):
            block = &self.table.blocks[i]
            look_around(nine, &self.table, block.key)
            self.build(block.key, nine, days)
            sides = sides_reached(block, days)
            for side in range(9):
                if sides >> side & 1 and nine[side] == self.table.blocks:
                    key = key_beside(block.key, side % 3 - 1, side // 3 - 1)
                    if find(&self.spare, key).key != key:
                        look_around(fringe, &self.table, key)
                        self.build(key, fringe, days)
            if i % 64 == 1:
                poll(&self.guard)
        self.table, self.spare = self.spare, self.table
        self.day += days
        self.changed()
        return 0

    cdef int build(self, uint64_t key, const Block **nine, Py_ssize_t days) except -1 nogil:
        """Add one future block to `spare`. A white one keeps only its slot, to show that it has been dealt with."""
        cdef Slot *slot = claim(&self.spare, key, self.require)
        cdef Block *block = &self.spare.blocks[self.spare.count]
        evolver()(block, nine, days)
        if block.columns:
            keep(&self.spare, slot)
        return 0


cdef class Cursor:
    """A place in a floor's rows."""

    cdef Floor floor
    cdef uint64_t changes
    cdef size_t rows_read  # counted across blocks
    cdef uint64_t bits  # what is left of the latest row read, which starts at (u, v)
    cdef int64_t u, v

    def __cinit__(self, Floor floor not None):
        check_readable(&floor.guard)
        self.floor, self.changes = floor, floor.changes

    def __iter__(self):
        return self

    cdef int find_bits(self) except -1:
        """Move on until `bits` has a black tile."""
        cdef const Block *block
        if self.floor is None:
            raise StopIteration
        self.floor.check_unchanged(self.changes)
        while self.bits == 0:
            if self.rows_read == self.floor.table.count * HEIGHT:
                self.floor = None
                raise StopIteration
            block = &self.floor.table.blocks[self.rows_read // HEIGHT]
            self.bits = block.words[word_of(self.rows_read % HEIGHT)] >> MARGIN
            self.u, self.v = first_u(block.key), first_v(block.key) + <int64_t>(self.rows_read % HEIGHT)
            self.rows_read += 1
        return 0


cdef class Tiles(Cursor):
    def __next__(self):
        self.find_bits()
        cdef int64_t u = self.u + lowest_bit(self.bits)
        self.bits &= self.bits - 1
        return 2 * u - self.v, self.v


cdef class Pieces(Cursor):
    def __next__(self):
        self.find_bits()
        bits, self.bits = self.bits, 0
        return self.v, self.u, bits
