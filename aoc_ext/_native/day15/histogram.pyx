"""Count a game's turns into the cells of its plot while it is played, so that it need not be played twice."""

from cpython cimport array as arrays
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint32_t, uint64_t

cdef enum:
    COLUMNS = 600  # each column covers an equal range of turns
    ROWS = 400  # each row covers an equal range of numbers

assert 1 <= COLUMNS <= 4096, "COLUMNS must be from 1 to 4096"
assert 1 <= ROWS <= 4096, "ROWS must be from 1 to 4096"


cdef void count_rows(uint32_t *column_out, const uint32_t *numbers, size_t count, uint64_t ceiling) noexcept nogil:
    """Add one to row `number * ROWS // ceiling` for each number, or to the top row if there is no such row.

    A multiplication by the reciprocal is quicker than that division. It is exact, because the added half keeps every
    quotient farther from a whole number than rounding can move it.
    """
    cdef double reciprocal = 1.0 / ceiling
    cdef int64_t row
    cdef size_t i
    for i in range(count):
        row = <int64_t>((<double>numbers[i] * <int>ROWS + 0.5) * reciprocal)
        column_out[min(row, ROWS - 1)] += 1


cdef class Histogram:
    """Turns 1 to `turns` of `game`, which is at turn 0. Until then, only these methods may play it, on one thread."""

    cdef readonly object game
    cdef readonly uint64_t turns
    cdef readonly uint64_t ceiling  # the top of the plot; only a changed rule speaks a number this large
    cdef arrays.array cells

    def __cinit__(self, game, turns):
        self.game, self.turns = game, turns
        self.ceiling = max(turns, max(memoryview(game.start).cast("I")[:turns]) + 1)  # the rule stays below the turn
        self.cells = arrays.clone(arrays.array("I"), COLUMNS * ROWS, True)

    def batch(self):
        """Play and count the next batch of turns, and return its numbers. It is empty once all have been played."""
        cdef uint64_t first = self.game.turn, turn = first, column, end
        cdef arrays.array numbers = self.game.batch(self.turns)
        cdef uint64_t last = first + len(numbers)
        cdef uint32_t *cells = <uint32_t *>self.cells.data.as_voidptr
        cdef const uint32_t *spoken = <const uint32_t *>numbers.data.as_voidptr
        while turn < last:
            column = turn * COLUMNS // self.turns
            end = min(last, ((column + 1) * self.turns + COLUMNS - 1) // COLUMNS)
            count_rows(cells + column * ROWS, spoken + (turn - first), end - turn, self.ceiling)
            turn = end
        return numbers

    def finish(self, progress):
        """Play and count the turns that are left. Returns all the counts, indexed by column and then by row."""
        while self.batch():
            PyErr_CheckSignals()
            if progress is not None:
                progress(self.game.turn, self.turns)
        return memoryview(self.cells).cast("B").cast("I", (COLUMNS, ROWS))
