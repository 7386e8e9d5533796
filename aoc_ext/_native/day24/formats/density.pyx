"""Count a floor's black tiles into the cells of a picture, straight from its blocks."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t

from ...common.bits cimport lowest_bit, quickest_bit_count
from ...common.guard cimport Guard, begin_read, poll
from ...common.machine cimport avx2_void
from ..blocks cimport HEIGHT, MARGIN, Block, first_u, first_v, word_of
from ..floor cimport Floor
from ..rule.backends cimport use_avx2

cdef enum:
    LONE_CELLS = 4  # a small group of tiles may lie where this many cells meet
    REACH = LONE_CELLS  # cells; looking this far finds more than LONE_CELLS even from the end of a line
    LINE_CELLS = 2 * (2 * REACH + 1)  # the most cells within reach that a thin line passes through

cdef double LIGHTEST_SHADE = 0.3  # the share of ink in a cell with any black tile, however few

assert 0 <= LIGHTEST_SHADE <= 1, "LIGHTEST_SHADE must be from 0 to 1"

cdef struct Grid:  # Cython fills a struct from a dict with the same names
    int64_t left, top  # its corner, in doubled coordinates
    int64_t side  # a cell is this many rows of this many tiles
    int64_t rows, columns


cdef inline void count_block(uint64_t *counts, const Block *block, uint64_t key, Grid grid, bint avx2) noexcept nogil:
    """Cut each row of the block where it passes from one cell to the next, and count the bits of each piece."""
    cdef int64_t row, x, y, skipped, length
    cdef uint64_t bits, cell, cells = grid.rows * grid.columns
    for row in range(HEIGHT):
        bits = block.words[word_of(row)] >> MARGIN
        if bits == 0:
            continue
        skipped, y = lowest_bit(bits), first_v(key) + row
        bits, x = bits >> skipped, 2 * (first_u(key) + skipped) - y - grid.left
        cell = (y - grid.top) // grid.side * grid.columns + x // 2 // grid.side
        length = min(grid.side - x // 2 % grid.side, 63)
        while bits and cell < cells:  # a floor that has changed since the grid was chosen may lie outside it
            counts[cell] += quickest_bit_count(bits & ((1ULL << (length & 63)) - 1), avx2)
            bits, cell, length = bits >> (length & 63), cell + 1, min(grid.side, 63)


cdef avx2_void count_block_avx2(uint64_t *counts, const Block *block, uint64_t key, Grid grid) noexcept nogil:
    count_block(counts, block, key, grid, True)


cdef int64_t cells_near(const uint64_t *counts, int64_t row, int64_t column, int64_t reach, Grid grid) noexcept nogil:
    """How many cells within `reach` of this one have black tiles. It stops counting once past LINE_CELLS."""
    cdef int64_t near_row, near_column, found = 0
    for near_row in range(max(row - reach, 0), min(row + reach + 1, grid.rows)):
        for near_column in range(max(column - reach, 0), min(column + reach + 1, grid.columns)):
            found += counts[near_row * grid.columns + near_column] != 0
        if found > LINE_CELLS:
            break
    return found


cdef tuple shade(const uint64_t *counts, Grid grid, int paper, int ink):
    cdef bytes greys = PyBytes_FromStringAndSize(NULL, grid.rows * grid.columns)
    cdef uint8_t *out = greys
    cdef double tiles = <double>grid.side * grid.side
    cdef int64_t row, column, cell, near, crowded_until
    cdef int64_t reach = max(8 // grid.side, <int64_t>REACH)  # and at least eight tiles
    cdef list lone = [], lines = []
    for row in range(grid.rows):
        crowded_until = 0  # cells within reach of a crowded one count as crowded, which saves most searches
        for column in range(grid.columns):
            cell = row * grid.columns + column
            out[cell] = paper
            if counts[cell] == 0:
                continue
            out[cell] = <uint8_t>(paper - max(counts[cell] / tiles, LIGHTEST_SHADE) * (paper - ink))
            if column >= crowded_until:
                near = cells_near(counts, row, column, reach, grid)
                if near > LINE_CELLS:
                    crowded_until = column + reach
                elif near <= LONE_CELLS:
                    lone.append((row, column))
                elif 2 * counts[cell] >= <uint64_t>grid.side:  # a solid line has at least that many tiles in a cell
                    lines.append((row, column))
    return greys, lone, lines


def shade_cells(Floor floor not None, Grid grid, int paper, int ink):
    """A grey from `paper` to `ink` for each cell in reading order, the lone cells, and the cells on thin lines."""
    cdef bytearray memory = bytearray(grid.rows * grid.columns * sizeof(uint64_t))
    cdef uint64_t *counts = <uint64_t *><char *>memory
    cdef Guard reader
    cdef size_t i
    with cython.critical_section(floor):
        begin_read(&reader, &floor.guard)
        for i in range(1, floor.table.count):
            if use_avx2():
                count_block_avx2(counts, &floor.table.store.blocks[i], floor.table.places[i].key, grid)
            else:
                count_block(counts, &floor.table.store.blocks[i], floor.table.places[i].key, grid, False)
            if i % 1024 == 0:
                poll(&reader)
    return shade(counts, grid, paper, ink)
