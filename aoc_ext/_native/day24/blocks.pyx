"""Allocation and growth for the hash of blocks. blocks.pxd declares it, and has the look-ups."""

from libc.stdint cimport SIZE_MAX, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from ..guard cimport check_memory, out_of_memory


cdef void release(Blocks *table) noexcept nogil:
    free(table.blocks)
    free(table.slots)
    memset(table, 0, sizeof(Blocks))


cdef int reserve_blocks(Blocks *table, size_t count, object require) except -1 nogil:
    if count <= table.capacity:
        return 0
    cdef uint64_t capacity = count + count // 4 + 16, size = capacity * sizeof(Block)
    check_memory(require, size)
    cdef Block *blocks = <Block *>realloc(table.blocks, size) if size <= SIZE_MAX else NULL
    if blocks == NULL:
        out_of_memory(size)
    table.blocks, table.capacity = blocks, capacity
    return 0


cdef int reserve_slots(Blocks *table, size_t keys, object require) except -1 nogil:
    """Keep the hash at most a quarter full with `keys` in it, so that the first probe nearly always decides."""
    cdef Blocks old = table[0]
    cdef size_t i, slot_count = 64
    if 4 * keys <= old.slot_count:
        return 0
    while slot_count < 4 * keys:
        slot_count *= 2
    check_memory(require, slot_count * sizeof(Slot))
    cdef Slot *slots = <Slot *>calloc(slot_count, sizeof(Slot))
    if slots == NULL:
        out_of_memory(slot_count * sizeof(Slot))
    table.slots, table.slot_count = slots, slot_count
    for i in range(old.slot_count):
        if old.slots[i].key:
            find(table, old.slots[i].key)[0] = old.slots[i]
    free(old.slots)
    return 0


cdef int reset(Blocks *table, size_t expected, object require) except -1 nogil:
    """Make the table empty, with room for `expected` blocks. Its memory is reused unless there is far too much."""
    if table.slot_count > 64 * expected + 64:
        release(table)
    if table.slots != NULL:
        memset(table.slots, 0, table.slot_count * sizeof(Slot))
    table.slots_used = 0
    reserve_slots(table, expected, require)
    reserve_blocks(table, expected, require)
    memset(&table.blocks[0], 0, sizeof(Block))
    table.count = 1
    return 0


cdef Slot *claim(Blocks *table, uint64_t key, object require) except NULL nogil:
    """Give `key` a slot that points to the white block, and make sure that blocks[count] is free to be filled."""
    reserve_slots(table, table.slots_used + 1, require)
    reserve_blocks(table, table.count + 1, require)
    cdef Slot *slot = find(table, key)
    table.slots_used += slot.key == 0
    slot.key = key
    return slot
