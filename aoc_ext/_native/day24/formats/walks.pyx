"""Day 24: read walks and flip the tile where each ends."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ...common.bits cimport lowest_bit, quickest_bit_count
from ...common.guard cimport poll, start_clock
from ...common.machine cimport avx2_void
from ..blocks cimport flip_row
from ..floor cimport Floor
from ..rule.backends cimport use_avx2


cdef extern from "day24/formats/match.h" nogil:
    uint64_t match_avx2 "aoc_match_avx2" (const uint8_t *text, uint8_t byte)
    bint HAS_MATCH_128 "AOC_HAS_MATCH_128"
    uint64_t match_128 "aoc_match_128" (const uint8_t *text, uint8_t byte)

cdef enum:
    BATCH = 256  # how many lines are read before their tiles are flipped

cdef enum:  # the kinds of byte
    OTHER
    NORTH
    SOUTH
    EAST
    WEST
    GAP
    BREAK
    KINDS = 8  # a table has room for this many kinds

cdef uint8_t[256] KIND
cdef int64_t[KINDS][KINDS] MOVE  # [the kind before][this kind]: what a byte adds to u + (v << 32), or STOP
cdef int64_t STOP = 1LL << 62  # no move is this large

assert 1 <= BATCH <= 1 << 16, "BATCH must be from 1 to 1 << 16, since the ends of its walks are on the stack"
assert BREAK < KINDS <= 256, "KINDS must be from 7 to 256"
assert STOP >= 1LL << 33, "STOP must be at least 1LL << 33, and fit in an int64_t"


cdef void fill_tables():
    cdef int previous, kind
    for kind, letters in enumerate([b"nN", b"sS", b"eE", b"wW", b' \t,;"', b"\r\n"], NORTH):
        for letter in letters:
            KIND[letter] = kind
    for previous in range(KINDS):
        for kind in range(KINDS):
            MOVE[previous][kind] = STOP
        if previous != NORTH and previous != SOUTH:
            MOVE[previous][NORTH], MOVE[previous][SOUTH] = -(1LL << 32), 1LL << 32
            MOVE[previous][EAST], MOVE[previous][WEST] = 1, -1
    MOVE[NORTH][EAST], MOVE[NORTH][WEST], MOVE[SOUTH][EAST], MOVE[SOUTH][WEST] = 0, -1, 1, 0


fill_tables()


cdef struct Reader:
    const uint8_t *text  # followed by a zero byte, as every bytes object is, so loops need no bounds check
    Py_ssize_t size, at
    size_t count
    int64_t[BATCH] ends  # where the walks just read end, as u + (v << 32)


cdef inline uint64_t match(const uint8_t *line, uint8_t letter, bint avx2) noexcept nogil:
    return match_avx2(line, letter) if avx2 else match_128(line, letter)


cdef inline int64_t surplus(uint64_t more, uint64_t less, bint avx2) noexcept nogil:
    """How many more bits are set in one word than in the other."""
    return <int64_t>(quickest_bit_count(more, avx2) - quickest_bit_count(less, avx2))


cdef inline void read_plain_lines(Reader *reader, bint avx2) noexcept nogil:
    """Read lines for as long as they are plain: under 64 lower-case letters, all in whole steps.

    This leaves room in `ends` for one more line, which `read_any_line` reads.

    A bit mask for each letter checks the line and counts its steps, with no loop over its bytes:

        line            e s e n w n e w
        n               . . . 1 . 1 . .     v is the count of s less the count of n: 1 - 2
        s               . 1 . . . . . .
        e & ~(n << 1)   1 . 1 . . . . .     e and se add 1 to u; ne adds nothing
        w & ~(s << 1)   . . . . 1 . . 1     w and nw take 1 from u; sw takes nothing

    This walk ends at u = 2 - 2 and v = -1. It is valid because each n or s, shifted, lands on an e or a w.
    """
    cdef Py_ssize_t at = reader.at, length
    cdef size_t count = reader.count
    cdef const uint8_t *line
    cdef uint64_t n, s, e, w, letters, within
    while count < BATCH - 1 and at + 65 <= reader.size:
        line = reader.text + at
        n, s = match(line, b"n", avx2), match(line, b"s", avx2)
        e, w = match(line, b"e", avx2), match(line, b"w", avx2)
        letters = (n | s | e | w) & ~(1ULL << 63)
        within = letters & ~(letters + 1)  # the letters before the first other byte
        length = lowest_bit(~letters)
        n, s, e, w = n & within, s & within, e & within, w & within
        if length == 0 or KIND[line[length]] != BREAK or (n | s) << 1 & ~(e | w):
            break
        reader.ends[count] = surplus(e & ~(n << 1), w & ~(s << 1), avx2) + surplus(s, n, avx2) * (1LL << 32)
        count += 1
        at += length + 1
        if line[length] == b"\r" and line[length + 1] == b"\n":
            at += 1
    reader.at, reader.count = at, count


cdef avx2_void read_plain_lines_avx2(Reader *reader) noexcept nogil:
    read_plain_lines(reader, True)


cdef inline Py_ssize_t read_word(const uint8_t *text, Py_ssize_t at, int64_t *position) noexcept nogil:
    """Add the steps that follow with no gap to `position`, and return the offset just past the last whole one.

    What a letter adds depends only on it and the letter before, so no table look-up has to wait for another.
    """
    cdef size_t previous = GAP, kind
    cdef int64_t move
    while True:
        kind = KIND[text[at]]
        move = MOVE[previous][kind]
        if move == STOP:
            return at - (previous == NORTH or previous == SOUTH)
        position[0], previous, at = position[0] + move, kind, at + 1


cdef bint read_any_line(Reader *reader) noexcept nogil:
    """Read the next line that has a step, if any. On a fault, return False with `at` on the offending byte."""
    cdef const uint8_t *text = reader.text
    cdef Py_ssize_t at = reader.at, start, first_end = 0
    cdef int64_t position = 0
    cdef size_t words = 0
    cdef bint has_long_word = False  # one of more than one step
    while KIND[text[at]] >= GAP:
        at += 1
    reader.at = at
    if at == reader.size:
        return True
    while KIND[text[at]] != BREAK and at != reader.size:
        start, at = at, read_word(text, at, &position)
        if at == start:
            reader.at = at
            return False
        has_long_word |= at - start > (1 if KIND[text[start]] >= EAST else 2)
        words, first_end = words + 1, first_end or at
        while KIND[text[at]] == GAP:
            at += 1
    if words > 1 and has_long_word:  # these may be several walks that were joined
        reader.at = first_end
        return False
    while KIND[text[at]] == BREAK:
        at += 1
    reader.at, reader.ends[reader.count] = at, position
    reader.count += 1
    return True


cdef Py_ssize_t follow(Floor floor, Reader *reader) except -2 nogil:
    cdef bint avx2 = use_avx2()
    cdef int64_t u
    cdef size_t i
    while reader.at < reader.size:
        reader.count = 0
        while reader.count < BATCH and reader.at < reader.size:
            if avx2:
                read_plain_lines_avx2(reader)
            elif HAS_MATCH_128:
                read_plain_lines(reader, False)
            if not read_any_line(reader):
                return reader.at
        for i in range(reader.count):
            u = <int32_t>reader.ends[i]
            flip_row(&floor.table, u, (reader.ends[i] - u) >> 32, 1)
        poll(&floor.guard)
    return -1


def follow_walks(Floor floor not None, bytes text not None):
    """Flip a tile for each line of `text` that has a step, on a floor that nothing else can reach yet.

    A line must have fewer than 2**30 steps.
    Returns -1, or the offset of the first fault. That is a byte that is not part of a step, a gap or a line break, or
    the first gap of a line that has gaps between only some of its steps.
    """
    cdef Reader reader
    cdef Py_ssize_t fault
    reader.text, reader.size, reader.at = text, len(text), 0
    floor.changed()
    start_clock(&floor.guard)
    with nogil:
        fault = follow(floor, &reader)
    return fault
