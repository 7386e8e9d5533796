"""How the hash of blocks grows, shrinks and is sorted. blocks.pxd declares it, and has the look-ups.

Whatever fails or is interrupted here leaves the table holding the same tiles.
"""

from libc.stdint cimport SIZE_MAX, UINT32_MAX, UINT64_MAX, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove, memset

from ..common.guard cimport UNCHECKED_BYTES, Guard, check_memory, check_unchanged, out_of_memory, poll

cdef enum:
    CACHE_LINE = 64  # blocks are aligned to this many bytes
    # A large store grows by at least this many blocks. Smaller steps would never be checked against free memory.
    STEP = UNCHECKED_BYTES // (8 * WORDS) + 1
    POLL_EVERY = 4096  # how many blocks are copied, linked or compared between two checks for Ctrl-C

assert 1 <= MARGIN <= 21, "MARGIN must be from 1 to 21, since a margin is filled from one block's WIDTH"
assert WIDTH == 64 - 2 * MARGIN, "WIDTH must be 64 - 2 * MARGIN, since a row and its margins fill one word"
assert LANES == 8, "LANES must be 8, since the C day loops are written for the eight words of an AVX-512 vector"
assert 4 <= BAND <= 12 and BAND % 4 == 0, "BAND must be 4, 8 or 12, since count_inside adds rows in fours, up to 15"
assert WORDS == LANES * BAND, "WORDS must be LANES * BAND"
assert HEIGHT == WORDS - 2 * MARGIN, "HEIGHT must be WORDS - 2 * MARGIN"
assert MARGIN <= HEIGHT, "MARGIN must be at most HEIGHT, since a margin is filled from one block"
assert 8 <= CACHE_LINE <= 4096 and CACHE_LINE % 8 == 0, "CACHE_LINE must be a multiple of 8, from 8 to 4096"
assert POLL_EVERY >= 1, "POLL_EVERY must be at least 1"


cdef void *resized(void *memory, uint64_t old_size, uint64_t size) except NULL nogil:
    """realloc moves a large allocation's pages without copying them, so only the increase has to be free."""
    check_memory(size - old_size)
    memory = realloc(memory, size) if size <= SIZE_MAX else NULL
    if memory == NULL:
        out_of_memory(size - old_size)
    return memory


cdef int resize_store(Store *store, uint64_t capacity) except -1 nogil:
    cdef size_t offset = <char *>store.blocks - store.memory, old_size = store.capacity * sizeof(Block)
    store.memory = <char *>resized(store.memory, old_size, capacity * sizeof(Block) + CACHE_LINE)
    store.blocks = <Block *>(store.memory + -<size_t>store.memory % CACHE_LINE)
    if <char *>store.blocks != store.memory + offset:  # realloc keeps the contents, but not their alignment
        memmove(store.blocks, store.memory + offset, old_size)
    if store.capacity == 0:
        memset(store.blocks, 0, sizeof(Block))
    store.capacity = capacity
    return 0


cdef int reserve_store(Store *store, size_t count) except -1 nogil:
    """Make room for `count` blocks. A large store grows by a quarter or, if memory is short, by one STEP.

    Growing by a fixed share keeps the average cost of adding a block constant.
    """
    if count <= store.capacity:
        return 0
    if store.capacity < 4 * STEP:
        return resize_store(store, max(count, store.capacity + min(store.capacity + 16, <size_t>STEP)))
    with gil:
        try:
            return resize_store(store, max(count, store.capacity + store.capacity // 4))
        except MemoryError:
            return resize_store(store, max(count, store.capacity + STEP))


cdef void rehash(Table *table) noexcept nogil:
    cdef size_t i
    memset(table.slots, 0, table.slot_count * sizeof(Slot))
    for i in range(1, table.count):
        find_slot(table, table.places[i].key)[0] = Slot(table.places[i].key, i)


cdef size_t slots_for(size_t count) noexcept nogil:
    """The hash stays at most a quarter full, so that its first probe nearly always decides."""
    cdef size_t slot_count = 64
    while slot_count < 4 * count:
        slot_count *= 2
    return slot_count


cdef int reserve_table(Table *table, size_t count) except -1 nogil:
    """Make room for `count` blocks."""
    cdef size_t new, old = table.slot_count
    if count > UINT32_MAX:
        out_of_memory(count * sizeof(Block))
    reserve_store(&table.store, count)
    if 4 * count > old:
        new = slots_for(count)
        table.places = <Place *>resized(table.places, old * sizeof(Place) // 4, new * sizeof(Place) // 4)
        table.slots = <Slot *>resized(table.slots, old * sizeof(Slot), new * sizeof(Slot))
        table.slot_count = new
        rehash(table)
    if table.count == 0:
        table.count = table.linked = table.ordered = 1
    return 0


cdef void free_table(Table *table) noexcept nogil:
    free(table.store.memory)
    free(table.places)
    free(table.slots)
    memset(table, 0, sizeof(Table))


cdef size_t add_block(Table *table, uint64_t key) except 0 nogil:
    """Add a white block for a key that has none, and return its index."""
    cdef size_t index = table.count
    reserve_table(table, index + 1)
    memset(&table.store.blocks[index], 0, sizeof(Block))
    table.places[index].key, table.places[index].flags = key, 0
    find_slot(table, key)[0] = Slot(key, index)
    table.count += 1
    return index


cdef int copy_table(Table *out, const Table *source, Guard *guard) except -1 nogil:
    """`out` must be empty, with room for all the blocks of `source`. If this is interrupted, the caller frees it."""
    cdef size_t i, count, first = 1
    while first < source.count:
        count = min(source.count - first, <size_t>POLL_EVERY)
        memcpy(&out.store.blocks[first], &source.store.blocks[first], count * sizeof(Block))
        memcpy(&out.places[first], &source.places[first], count * sizeof(Place))
        for i in range(first, first + count):
            find_slot(out, source.places[i].key)[0] = Slot(source.places[i].key, i)
        first += count
        poll(guard)
    out.count, out.linked, out.ordered = source.count, source.linked, source.ordered
    return 0


cdef int link_neighbours(Table *table, Guard *guard) except -1 nogil:
    """Fill in `around` and `absent` for each block added since the last call, and update those of its neighbours."""
    cdef Place *place
    cdef size_t other
    cdef int side
    while table.linked < table.count:
        place = &table.places[table.linked]
        place.absent = 0
        for side in range(9):
            place.around[side] = other = find_slot(table, key_beside(place.key, side)).index
            if other == 0:
                place.absent |= 1 << side
            elif other < table.linked:
                table.places[other].around[8 - side] = table.linked
                table.places[other].absent &= ~(1 << 8 - side)
        table.linked += 1
        if table.linked % POLL_EVERY == 0:
            poll(guard)
    return 0


cdef void sort_by_byte(Slot *out, const Slot *source, size_t count, int shift) noexcept nogil:
    """One round of a radix sort."""
    cdef size_t[257] starts
    cdef size_t i, byte
    memset(starts, 0, sizeof(starts))
    for i in range(count):
        starts[(source[i].key >> shift & 255) + 1] += 1
    for byte in range(255):
        starts[byte + 1] += starts[byte]
    for i in range(count):
        byte = source[i].key >> shift & 255
        out[starts[byte]] = source[i]
        starts[byte] += 1


cdef Slot *sorted_slots(const Table *table, Guard *guard) except NULL nogil:
    """The blocks that have black tiles, in reading order and followed by a key of 0. The caller frees them."""
    cdef Slot *slots = <Slot *>resized(NULL, 0, 2 * table.count * sizeof(Slot))
    cdef size_t i, count = 0
    cdef Slot *result
    cdef int shift
    try:
        if guard.source != NULL:
            with gil:
                check_unchanged(guard)
        for i in range(1, table.count):
            slots[count] = Slot(table.places[i].key, i)
            count += columns_of(&table.store.blocks[i]) != 0
            if i % POLL_EVERY == 0:
                poll(guard)
        for shift in range(0, 64, 16):  # each pass sorts into the second half of `slots`, and back into the first
            sort_by_byte(slots + count, slots, count, shift)
            sort_by_byte(slots, slots + count, count, shift + 8)
            poll(guard)
        slots[count].key = 0
        result, slots = slots, NULL
    finally:
        free(slots)
    return result


cdef void drop_if_oversized(Store *store, size_t count) noexcept nogil:
    if store.capacity > 4 * count + 1024:
        free(store.memory)
        memset(store, 0, sizeof(Store))


cdef int sort_and_prune(Table *table, Store *spare, Guard *guard) except -1 nogil:
    """Drop the white blocks and put the rest in reading order, so that a block's neighbours are in the cache."""
    cdef Slot *slots = sorted_slots(table, guard)
    cdef size_t i, count = 1
    try:
        while slots[count - 1].key:
            count += 1
        drop_if_oversized(spare, count)
        reserve_store(spare, count)
        for i in range(1, count):
            spare.blocks[i] = table.store.blocks[slots[i - 1].index]
            if i % POLL_EVERY == 0:
                poll(guard)
        for i in range(1, count):
            table.places[i].key = slots[i - 1].key
    finally:
        free(slots)
    table.store, spare[0] = spare[0], table.store
    drop_if_oversized(spare, count)
    table.count, table.ordered, table.linked, table.white = count, count, 1, 0
    table.slot_count = min(table.slot_count, slots_for(2 * count))
    rehash(table)
    return 0


cdef bint covers(const Table *table, const Table *other, Guard *guard) except -1 nogil:
    """Whether every black tile of `other` is black in `table`. If `guard` is NULL, no signal handler is run."""
    cdef size_t i
    for i in range(1, other.count):
        if overlap(&other.store.blocks[i], block_at(table, other.places[i].key), UINT64_MAX):
            return False
        if i % POLL_EVERY == 0 and guard != NULL:
            poll(guard)
    return True
