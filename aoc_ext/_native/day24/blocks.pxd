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
# A block is HEIGHT rows of WIDTH tiles. Around them is a white MARGIN, where a visit puts the edges of the blocks next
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

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from ..common.guard cimport Guard

cdef enum:  # blocks.pyx asserts the bounds on these
    MARGIN = 8  # how many of its neighbours' tiles a block has on each side, and so the most days that a visit runs
    WIDTH = 64 - 2 * MARGIN  # how many tiles of its own a block has in a row
    LANES = 8  # how many bands a block has, which is how many words the widest vector holds
    BAND = 12  # how many rows a band has
    WORDS = LANES * BAND  # how many rows a block has, with its margins
    HEIGHT = WORDS - 2 * MARGIN  # how many rows of its own a block has

cdef struct Block:
    uint64_t[WORDS] words

# A block's 3 x 3 sides are numbered 0 to 8 in reading order, with itself as 4. So `8 - side` is the opposite side.
cdef struct Place:  # where a block lies
    uint64_t key
    uint32_t[9] around  # the index of the block on each side, so that a visit need not ask the hash
    uint16_t absent  # a bit for each side that has no block
    uint16_t flags  # what its latest visit found: see rule/backends.pxd

cdef struct Slot:
    uint64_t key  # 0 marks a free slot; no reachable block has that key
    size_t index

cdef struct Store:  # an array of blocks
    Block *blocks  # the first address in `memory` that starts a cache line
    size_t capacity
    char *memory

cdef struct Table:
    Store store  # block 0 is all white, and stands in for every block that is not stored
    Place *places  # one for each block
    size_t count  # how many blocks are in use, with block 0
    size_t linked  # the places before this have `around` and `absent` filled in
    size_t ordered  # the places before this are in order of their keys
    size_t white  # how many blocks the latest days left white
    Slot *slots
    size_t slot_count  # a power of two


cdef int reserve_store(Store *store, size_t count) except -1 nogil
cdef int reserve_table(Table *table, size_t count) except -1 nogil
cdef void free_table(Table *table) noexcept nogil
cdef size_t add_block(Table *table, uint64_t key) except 0 nogil
cdef int copy_table(Table *out, const Table *source, Guard *guard) except -1 nogil
cdef int link_neighbours(Table *table, Guard *guard) except -1 nogil
cdef Slot *sorted_slots(const Table *table, Guard *guard) except NULL nogil
cdef int sort_and_prune(Table *table, Store *spare, Guard *guard) except -1 nogil
cdef bint covers(const Table *table, const Table *other, Guard *guard) except -1 nogil


cdef inline size_t word_of(Py_ssize_t row) noexcept nogil:
    """Where a block keeps a row, from -MARGIN to HEIGHT + MARGIN - 1."""
    return (row + MARGIN) % BAND * LANES + (row + MARGIN) // BAND


# A key holds a block's row in its high 32 bits and its column in the low 32. Coordinates are first shifted to be
# positive, so that C's division rounds down. The limits on coordinates and days keep each half of a key within 2**27 of
# 2**31, so neither can overflow.

cdef inline uint64_t shifted_u(int64_t u) noexcept nogil:
    return u + (<int64_t>WIDTH << 31)


cdef inline uint64_t shifted_v(int64_t v) noexcept nogil:
    return v + (<int64_t>HEIGHT << 31)


cdef inline uint64_t key_of(int64_t u, int64_t v) noexcept nogil:
    return shifted_v(v) // HEIGHT << 32 | shifted_u(u) // WIDTH


cdef inline uint64_t key_beside(uint64_t key, int side) noexcept nogil:
    return key + (<uint64_t>(side // 3 - 1) << 32) + <uint64_t>(side % 3 - 1)


cdef inline int64_t first_u(uint64_t key) noexcept nogil:
    return <int64_t>(key & 0xFFFFFFFFULL) * WIDTH - <int64_t>shifted_u(0)


cdef inline int64_t first_v(uint64_t key) noexcept nogil:
    return <int64_t>(key >> 32) * HEIGHT - <int64_t>shifted_v(0)


cdef inline Slot *find_slot(const Table *table, uint64_t key) noexcept nogil:
    """The slot that holds `key`, or the free one where it belongs."""
    # Two rounds of mixing: after one, keys on a line or at a regular stride would still share their low bits.
    cdef uint64_t i = key * 0x9E3779B97F4A7C15ULL
    i = (i ^ i >> 32) * 0xD6E8FEB86659FD93ULL >> 32
    cdef Slot *slot = &table.slots[i & (table.slot_count - 1)]
    while slot.key != key and slot.key != 0:
        i += 1
        slot = &table.slots[i & (table.slot_count - 1)]
    return slot


cdef inline Block *block_at(const Table *table, uint64_t key) noexcept nogil:
    return &table.store.blocks[find_slot(table, key).index]


cdef inline uint64_t columns_of(const Block *block) noexcept nogil:
    """The bits that are set in any row."""
    cdef uint64_t columns = 0
    cdef int i
    for i in range(WORDS):
        columns |= block.words[i]
    return columns


cdef inline bint overlap(const Block *block, const Block *other, uint64_t invert) noexcept nogil:
    """Whether a black tile of `block` is black in `other` or, if `invert` is all ones and not 0, white there."""
    cdef uint64_t shared = 0
    cdef int i
    for i in range(WORDS):
        shared |= block.words[i] & (other.words[i] ^ invert)
    return shared != 0


cdef inline int flip_row(Table *table, int64_t u, int64_t v, uint64_t tiles) except -1 nogil:
    """Flip (u + i, v) for each bit i of `tiles`. They must all lie in one block."""
    cdef uint64_t key = key_of(u, v)
    cdef size_t index = find_slot(table, key).index
    if index == 0:
        index = add_block(table, key)
    table.store.blocks[index].words[word_of(shifted_v(v) % HEIGHT)] ^= tiles << (shifted_u(u) % WIDTH + MARGIN)
    return 0


cdef inline int flip_run(Table *table, int64_t u, int64_t v, uint64_t length) except -1 nogil:
    """Flip `length` tiles, from (u, v) eastwards."""
    cdef uint64_t piece, room = WIDTH - shifted_u(u) % WIDTH  # every later piece starts a block, and needs no division
    while length:
        piece, room = min(length, room), WIDTH
        flip_row(table, u, v, (1ULL << piece) - 1)
        u, length = u + <int64_t>piece, length - piece
    return 0


cdef inline bint is_black(const Table *table, int64_t u, int64_t v) noexcept nogil:
    cdef uint64_t row = block_at(table, key_of(u, v)).words[word_of(shifted_v(v) % HEIGHT)]
    return row >> (shifted_u(u) % WIDTH + MARGIN) & 1
