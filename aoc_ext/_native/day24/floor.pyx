"""Day 24: the floor. Its tiles are stored by blocks.pxd and evolved by sweep.pyx."""

cimport cython
from cpython.array cimport array, clone
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.time cimport monotonic_ns
from libc.stdint cimport INT64_MAX, UINT64_MAX, int64_t, uint64_t
from libc.stdlib cimport free

from ..common.bits cimport highest_bit, lowest_bit, quickest_bit_count
from ..common.guard cimport IDLE, POLL_NS, Guard, begin_read, begin_work, check_readable, check_unchanged, report
from ..common.machine cimport avx2_void
from ..common.pool cimport init_pool, stop_pool
from .blocks cimport (
    BAND, HEIGHT, LANES, MARGIN, WIDTH, Block, Table, copy_table, covers, find_slot, first_u, first_v, flip_row,
    free_table, is_black, overlap, reserve_table, word_of,
)
from .repeats cimport find_period, new_check
from .rule.backends cimport use_avx2
from .sweep cimport Sweep, sweep_days


cdef inline uint64_t count_black(const Table *table, bint avx2) noexcept nogil:
    cdef uint64_t black = 0
    cdef size_t i
    cdef int lane, line
    for i in range(1, table.count):
        for lane in range(LANES):
            for line in range(BAND):  # this is unrolled; a shorter loop's speed depends on its address in memory
                black += quickest_bit_count(table.store.blocks[i].words[line * LANES + lane], avx2)
    return black


cdef avx2_void count_black_avx2(const Table *table, uint64_t *out) noexcept nogil:
    """Every CPU with AVX2 can count a word's bits in one instruction."""
    out[0] = count_black(table, True)


cdef inline bint read_pair(tile, int64_t *x_out, int64_t *y_out) except -1:
    """Whether `tile` is a tuple of two ints that fit in 64 bits. In Python, this check would take most of the time."""
    cdef int x_overflow, y_overflow
    if type(tile) is not tuple or len(<tuple>tile) != 2:
        return False
    x, y = <tuple>tile
    if type(x) is not int or type(y) is not int:
        return False
    x_out[0], y_out[0] = PyLong_AsLongLongAndOverflow(x, &x_overflow), PyLong_AsLongLongAndOverflow(y, &y_overflow)
    return not (x_overflow or y_overflow)


cdef class Floor:
    """An all-white floor on `day`.

    The methods take and give doubled coordinates (x, y), as HexFloor's do; only the table is addressed by (u, v).
    The caller keeps days and the coordinates that it flips within 2**32, so that no key can overflow.
    """

    def __cinit__(self, uint64_t day=0):
        self.day = day
        reserve_table(&self.table, 1)

    def __dealloc__(self):
        free_table(&self.table)
        free(self.spare.memory)

    def __reduce__(self):  # a Pickler with a table of its own does not look in the one that hex_floor.py fills
        import copyreg
        return copyreg.dispatch_table[Floor](self)

    def __deepcopy__(self, memo):
        return self.copy()

    @cython.critical_section
    def copy(self, bint from_day_0=False):
        cdef Guard reader
        begin_read(&reader, &self.guard)
        cdef Floor twin = Floor(0 if from_day_0 else self.day)
        reserve_table(&twin.table, self.table.count)
        check_unchanged(&reader)
        copy_table(&twin.table, &self.table, &reader)
        twin.black = self.black
        return twin

    @cython.critical_section
    def count(self):
        """How many tiles are black."""
        return self.black_count()

    def covers(self, Floor other not None):
        """Whether every black tile of `other` is black here."""
        with cython.critical_section(self, other):
            check_readable(&self.guard)
            check_readable(&other.guard)
            return covers(&self.table, &other.table, NULL)  # a reader's guard can watch only one of the two

    @cython.critical_section
    def is_black(self, tile, /):
        """Whether `tile` is black, or None if `read_pair` cannot read it."""
        cdef int64_t x = 0, y = 0
        if not read_pair(tile, &x, &y):
            return None
        if not is_tile(x, y, 1LL << 32):
            return False
        check_readable(&self.guard)
        return is_black(&self.table, (x + y) // 2, y)

    @cython.critical_section
    def black_neighbours(self, tile, int64_t limit):
        """How many tiles around `tile` are black, or None unless `read_pair` finds a tile within `limit`."""
        cdef const Table *table = &self.table
        cdef int64_t x = 0, v = 0, u
        if not (read_pair(tile, &x, &v) and is_tile(x, v, limit)):
            return None
        check_readable(&self.guard)
        u = (x + v) // 2
        return (
            <int>is_black(table, u - 1, v - 1) + is_black(table, u, v - 1)
            + is_black(table, u - 1, v) + is_black(table, u + 1, v)
            + is_black(table, u, v + 1) + is_black(table, u + 1, v + 1)
        )

    @cython.critical_section
    def bounds(self, int64_t at_least=-INT64_MAX):
        """(min_x, min_y, max_x, max_y) of the black tiles, or None.

        If `at_least` is given, the box is widened to reach that far from the centre on every side.

        A block that lies inside the box found so far is not read. That saves most if the outer blocks come first.
        Sorted blocks run from top to bottom, and new ones follow them, so the two ends of the table take turns.
        """
        cdef int64_t min_x = -at_least, min_y = -at_least, max_x = at_least, max_y = at_least
        cdef int64_t u, left, top, right, bottom, x, y
        cdef uint64_t bits
        cdef const Block *block
        cdef size_t taken, i
        cdef int row
        check_readable(&self.guard)
        for taken in range(self.table.count - 1):
            i = 1 + taken // 2 if taken % 2 else self.table.count - 1 - taken // 2
            block, top = &self.table.store.blocks[i], first_v(self.table.places[i].key)
            u, bottom = first_u(self.table.places[i].key), top + HEIGHT - 1
            left, right = 2 * u - bottom, 2 * (u + WIDTH - 1) - top  # each row starts further west than the one above
            if min_x <= left and min_y <= top and right <= max_x and bottom <= max_y:
                continue
            for row in range(HEIGHT):
                bits = block.words[word_of(row)] >> MARGIN
                if bits:
                    x, y = 2 * u - top - row, top + row
                    min_x = min(min_x, x + 2 * lowest_bit(bits))
                    max_x = max(max_x, x + 2 * highest_bit(bits))
                    min_y, max_y = min(min_y, y), max(max_y, y)
        return (min_x, min_y, max_x, max_y) if min_y <= max_y else None

    def tiles(self):
        """An iterator over (x, y) for each black tile."""
        return Tiles(self, self, True)

    def tiles_where(self, Floor other not None, bint black):
        """An iterator over those black tiles that are also black in `other`, or else over those that are white."""
        return Tiles(self, other, black)

    def add(self, tile, int64_t limit, /):
        """`add_tile` for a Python object. It also returns False if `read_pair` cannot read that.

        This takes no lock and asks no guard. That is safe only because HexFloor calls it on a new floor, which no other
        thread or signal handler can reach yet. A method for a floor that is in use needs both, as `flip` has.
        """
        cdef int64_t x = 0, y = 0
        return read_pair(tile, &x, &y) and add_tile(self, x, y, limit)

    @cython.critical_section
    def flip(self, int64_t x, int64_t y):
        cdef int64_t u = (x + y) // 2, v = y, black = self.black
        begin_work(&self.guard)
        try:
            flip_row(&self.table, u, v, 1)
            self.changed()
            if black >= 0:  # keep the count, so that flipping and counting in turn stays cheap
                self.black = black + (1 if is_black(&self.table, u, v) else -1)
        finally:
            self.guard.state = IDLE

    @cython.critical_section
    def step(self):
        return self.run_to(self.day + 1, None)

    @cython.critical_section
    def advance_to(self, uint64_t target, progress):
        """Run on to day `target` and return the count."""
        return self.run_to(target, progress)

    @cython.critical_section
    def count_days(self, uint64_t target, uint64_t batch, receive):
        """Run on to day `target`, and call `receive` with every day's count, in arrays of up to `batch`.

        If the floor is found to repeat within `batch` days, this stops early and returns the period, and otherwise 0.
        """
        cdef Sweep sweep
        cdef array counts
        cdef uint64_t first, end, period = 0
        cdef int64_t due
        cdef int64_t *next_counts
        self.begin_run(&sweep)
        try:
            while self.day < target:
                first, end, due = self.day, min(target, self.day + batch), monotonic_ns() + POLL_NS
                counts = clone(array("Q"), end - first, True)
                with nogil:
                    while True:
                        next_counts = <int64_t *>counts.data.as_voidptr + (self.day - first)
                        period = self.sweep_towards(end, &sweep, MARGIN, next_counts)
                        if period or self.day == end or monotonic_ns() > due:  # slow days appear as they come
                            break
                receive(counts[:self.day - first])
                if 0 < period <= batch:
                    return period
        finally:
            self.end_run(&sweep)
        return 0

    cdef int64_t run_to(self, uint64_t target, progress) except -1:
        cdef Sweep sweep
        cdef uint64_t period
        cdef int64_t black = 0
        cdef Py_ssize_t counted
        self.begin_run(&sweep)
        try:
            if target < self.day:
                raise ValueError(f"cannot go back to day {target:,}: the floor is at day {self.day:,}")
            with nogil:
                while self.day < target:
                    # The last sweep counts its last day in the visits. Counting afterwards would read the floor again,
                    # on one thread, and bring every block to that thread's core.
                    counted = 1 if target - self.day <= MARGIN else 0
                    period = self.sweep_towards(target, &sweep, counted, &black)
                    if counted:
                        self.black = black
                    if period:
                        self.day = target - (target - self.day) % period
                    report(&self.guard, progress, self.day, target)
        finally:
            self.end_run(&sweep)
        return self.black_count()

    cdef int begin_run(self, Sweep *sweep) except -1:
        """Claim the floor. The caller calls `end_run` in a `finally` block."""
        begin_work(&self.guard)
        sweep.table, sweep.spare, sweep.guard = &self.table, &self.spare, &self.guard
        sweep.expected, sweep.repeats = 0, new_check(&self.table, self.day)
        init_pool(&sweep.pool)
        return 0

    cdef void end_run(self, Sweep *sweep) noexcept:
        stop_pool(&sweep.pool)
        free_table(&sweep.repeats.copy)
        self.guard.state = IDLE

    cdef int64_t sweep_towards(
        self, uint64_t target, Sweep *sweep, Py_ssize_t counted, int64_t *counts
    ) except -1 nogil:
        """Run up to MARGIN days. Returns a number of days after which the floor repeats, or 0 if none is known.

        The last two arguments are those of `sweep_days`.
        """
        cdef uint64_t days = min(target - self.day, <uint64_t>MARGIN)
        # A long run gains from threads on a smaller floor than one sweep does. But a floor may die out at any time, so
        # no more sweeps are expected than have begun. The limit of eight sweeps has nothing to do with MARGIN. It
        # leaves each thread at least 128 blocks of a sweep, which is pool.pyx's VISITS_A_THREAD divided by that eight.
        sweep.expected = min(sweep.expected + 1, (target - self.day) // days, 8ULL)
        self.changed()  # before the sweep, because even one that fails may move the blocks
        sweep_days(sweep, days, counted, counts)
        self.day += days
        return find_period(&sweep.repeats, &self.table, self.day, &self.guard)

    cdef int64_t black_count(self) except -1:
        cdef uint64_t black
        check_readable(&self.guard)
        if self.black < 0:
            if use_avx2():
                count_black_avx2(&self.table, &black)
            else:
                black = count_black(&self.table, False)
            self.black = black
        return self.black

    cdef void changed(self) noexcept nogil:
        """Forget the count, and let any reader notice the change."""
        self.guard.changes += 1
        self.black = -1


@cython.internal
cdef class Tiles:
    """An iterator over those of a floor's black tiles that have one colour in another floor, or in the same one.

    It compares a whole block before it looks for tiles in it, so most of its time goes on the tiles that it gives.
    Its methods lock both floors, and those locks guard the iterator too.
    """

    cdef Floor floor, other
    cdef Guard reader, other_reader
    cdef uint64_t invert  # all ones if the other floor's white tiles are wanted, and otherwise 0
    cdef bint finished
    cdef size_t block, other_block  # these are not pointers, since a flip that fails may still move the blocks
    cdef int next_row  # in that block
    cdef uint64_t bits  # what is left of the latest row read, whose bit 0 is the tile (x, y)
    cdef int64_t x, y

    def __cinit__(self, Floor floor not None, Floor other not None, bint black):
        with cython.critical_section(floor, other):
            if black and other.table.count < floor.table.count:  # the tiles are the same, and fewer blocks are read
                floor, other = other, floor
            begin_read(&self.reader, &floor.guard)
            begin_read(&self.other_reader, &other.guard)
        self.floor, self.other, self.invert = floor, other, 0 if black else UINT64_MAX
        self.next_row = HEIGHT  # block 0 is white, so it counts as read

    def __iter__(self):
        return self

    def __next__(self):
        cdef int64_t x
        with cython.critical_section(self.floor, self.other):
            if self.finished:
                raise StopIteration
            check_unchanged(&self.reader)
            check_unchanged(&self.other_reader)
            while self.bits == 0:
                if self.next_row == HEIGHT:
                    self.find_block()
                self.find_row()
            x = self.x + 2 * lowest_bit(self.bits)
            self.bits &= self.bits - 1
            return x, self.y

    cdef int find_block(self) except -1:
        """Move on to the next block that has a tile to give."""
        cdef const Table *table = &self.floor.table
        cdef const Table *other = &self.other.table
        cdef size_t block, other_block
        for block in range(self.block + 1, table.count):
            other_block = find_slot(other, table.places[block].key).index
            if overlap(&table.store.blocks[block], &other.store.blocks[other_block], self.invert):
                self.block, self.other_block, self.next_row = block, other_block, 0
                return 0
        self.finished = True
        raise StopIteration

    cdef void find_row(self) noexcept:
        """Move on to this block's next row that has a tile to give, or else to its last row."""
        cdef const uint64_t *words = self.floor.table.store.blocks[self.block].words
        cdef const uint64_t *other_words = self.other.table.store.blocks[self.other_block].words
        cdef uint64_t key = self.floor.table.places[self.block].key, bits = 0
        cdef int row = 0
        for row in range(self.next_row, HEIGHT):
            bits = words[word_of(row)] & (other_words[word_of(row)] ^ self.invert)
            if bits:
                break
        self.bits, self.next_row, self.y = bits >> MARGIN, row + 1, first_v(key) + row
        self.x = 2 * first_u(key) - self.y
