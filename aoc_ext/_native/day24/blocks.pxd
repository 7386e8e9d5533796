# Day 24's set of black tiles: an open-addressing hash from packed 64-bit coordinates to blocks of bits.
#
# Tiles are addressed by (u, v) = ((x + y) / 2, y). That skews the hexagons into a square grid, in which a tile has six
# of the usual eight neighbours:
#
#        u-1  u  u+1
#   v-1   nw  ne
#   v     w   .   e
#   v+1       sw  se
#
# A block is HEIGHT rows of WIDTH tiles. Around them is a white MARGIN, where rule.pxd puts the edges of the blocks next
# to it. A row with its margins is one 64-bit word, with u rising from bit MARGIN:
#
#            bit 0    8              56   64
#     row -8     +----+--------------+----+
#                |         margin         |      The 96 rows are cut into LANES bands of BAND rows,
#          0     +    +--------------+    +      and stored one from each band in turn:
#                |    |              |    |
#                |    |   48 x 80    |    |                    lane 0   1   2  ...   7
#                |    |    tiles     |    |      words  0 to  7:   -8   4  16  ...  76
#                |    |              |    |      words  8 to 15:   -7   5  17  ...  77
#         80     +    +--------------+    +            ...
#                |                        |      words 88 to 95:    3  15  27  ...  87
#         88     +----+--------------+----+
#
# So when a vector register holds one line of that table, the rows above and below are simply the lines around it.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

cdef enum:
    MARGIN = 8
    WIDTH = 64 - 2 * MARGIN
    LANES = 8
    BAND = 12  # vectors.h has the same number
    WORDS = LANES * BAND
    HEIGHT = WORDS - 2 * MARGIN

cdef struct Block:
    uint64_t[WORDS] words
    uint64_t columns  # at least the union of the words
    uint64_t key

cdef struct Slot:
    uint64_t key  # 0 marks a free slot; no reachable block has that key
    size_t block  # an index into `Blocks.blocks`

cdef struct Blocks:
    Block *blocks  # blocks[0] is all white, and stands in for every block that is not stored
    size_t count, capacity
    Slot *slots
    size_t slots_used, slot_count  # `slot_count` is a power of two


cdef void release(Blocks *table) noexcept nogil
cdef int reset(Blocks *table, size_t expected, object require) except -1 nogil
cdef Slot *claim(Blocks *table, uint64_t key, object require) except NULL nogil


cdef inline size_t word_of(Py_ssize_t row) noexcept nogil:
    """Where a block keeps a row, from -MARGIN to HEIGHT + MARGIN - 1."""
    return (row + MARGIN) % BAND * LANES + (row + MARGIN) // BAND


# Coordinates are shifted to be positive, so that C's division rounds down. The limits on coordinates and days keep each
# half of a key within 2**27 of 2**31: neither can wrap.

cdef inline uint64_t shifted_u(int64_t u) noexcept nogil:
    return u + (<int64_t>WIDTH << 31)


cdef inline uint64_t shifted_v(int64_t v) noexcept nogil:
    return v + (<int64_t>HEIGHT << 31)


cdef inline uint64_t key_of(int64_t u, int64_t v) noexcept nogil:
    return shifted_v(v) // HEIGHT << 32 | shifted_u(u) // WIDTH


cdef inline uint64_t key_beside(uint64_t key, int64_t right, int64_t down) noexcept nogil:
    return key + (<uint64_t>down << 32) + <uint64_t>right


cdef inline int64_t first_u(uint64_t key) noexcept nogil:
    return <int64_t>(key & 0xFFFFFFFFULL) * WIDTH - <int64_t>shifted_u(0)


cdef inline int64_t first_v(uint64_t key) noexcept nogil:
    return <int64_t>(key >> 32) * HEIGHT - <int64_t>shifted_v(0)


cdef inline Slot *find(const Blocks *table, uint64_t key) noexcept nogil:
    """The slot that holds `key`, or the free one where it belongs."""
    # Two rounds of mixing: after one, keys on a line or at a regular stride would still share their low bits.
    cdef uint64_t i = key * 0x9E3779B97F4A7C15ULL
    i = (i ^ i >> 32) * 0xD6E8FEB86659FD93ULL >> 32
    cdef Slot *slot = &table.slots[i & (table.slot_count - 1)]
    while slot.key != key and slot.key != 0:
        i += 1
        slot = &table.slots[i & (table.slot_count - 1)]
    return slot


cdef inline Block *block_at(const Blocks *table, uint64_t key) noexcept nogil:
    return &table.blocks[find(table, key).block]


cdef inline void keep(Blocks *table, Slot *slot) noexcept nogil:
    """Make blocks[count] the block of a slot just claimed."""
    slot.block, table.blocks[table.count].key = table.count, slot.key
    table.count += 1


cdef inline int flip_row(Blocks *table, int64_t u, int64_t v, uint64_t tiles, object require) except -1 nogil:
    """Flip (u + i, v) for each bit i of `tiles`. They must all lie in one block."""
    cdef uint64_t key = key_of(u, v)
    cdef Slot *slot = find(table, key)
    if slot.block == 0:
        slot = claim(table, key, require)
        memset(&table.blocks[table.count], 0, sizeof(Block))
        keep(table, slot)
    tiles <<= shifted_u(u) % WIDTH + MARGIN
    table.blocks[slot.block].words[word_of(shifted_v(v) % HEIGHT)] ^= tiles
    table.blocks[slot.block].columns |= tiles
    return 0


cdef inline int flip_run(Blocks *table, int64_t u, int64_t v, uint64_t length, object require) except -1 nogil:
    """Flip `length` tiles, from (u, v) eastwards."""
    cdef uint64_t piece
    while length:
        piece = min(length, WIDTH - shifted_u(u) % WIDTH)
        flip_row(table, u, v, (1ULL << piece) - 1, require)
        u, length = u + <int64_t>piece, length - piece
    return 0


cdef inline bint is_black(const Blocks *table, int64_t u, int64_t v) noexcept nogil:
    cdef uint64_t row = block_at(table, key_of(u, v)).words[word_of(shifted_v(v) % HEIGHT)]
    return row >> (shifted_u(u) % WIDTH + MARGIN) & 1
