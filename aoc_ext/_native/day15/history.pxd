# Day 15's memory: the latest turn on which each number was spoken.
#
# Small numbers are all spoken, again and again, so they index a plain array. Large ones are sparse, and a hash holds
# them in a fraction of the space. One bit a number says whether it was ever spoken: most large numbers were not, and
# the bits take a 32nd of the space that an array would, so they are far likelier to be in the cache.

from libc.stdint cimport uint32_t, uint64_t

from ..common.guard cimport Guard

cdef struct Entry:
    uint32_t number  # 0 marks a free slot; 0 itself always lives in the array
    uint32_t turn

cdef struct History:
    uint64_t turns  # the last turn there is room for; the game only produces numbers below it
    uint64_t *seen  # a bit for each number below `turns`
    uint32_t *array  # a turn, or 0, for each number below `array_size`
    uint64_t array_size
    Entry *hash  # the other numbers, with linear probing
    uint64_t hash_size
    uint64_t hash_used

cdef struct Sizing:
    uint64_t start_count  # how many starting numbers there are
    uint64_t min_array  # the array has at least this many elements, if the game has that many turns
    double hash_share  # the hash has this / log2(turns) slots for each number past the array


cdef int grow_history(History *history, uint64_t turns, const Sizing *sizing, Guard *guard) except -1 nogil
cdef int duplicate_history(History *out, const History *source, Guard *reader) except -1 nogil
cdef void free_history(History *history) noexcept nogil


cdef inline uint64_t hash_room(const History *history) noexcept nogil:
    """How many more numbers the hash takes before it is nine tenths full."""
    return history.hash_size * 9 // 10 - history.hash_used


cdef inline Entry *first_entry(const History *history, uint64_t number) noexcept nogil:
    """Where probing starts. Scaling by a multiplication lets the hash be any size, not just a power of two."""
    # Two rounds of mixing. One is linear, so starting numbers such as a * 2178309 + b * 1346269 would crowd together.
    cdef uint64_t mixed = number * 0x9E3779B97F4A7C15ULL
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ULL >> 32
    return history.hash + (mixed * history.hash_size >> 32)


cdef inline Entry *find_entry(const History *history, uint64_t number) noexcept nogil:
    """The slot that holds `number`, or the free one where it belongs."""
    cdef Entry *entry = first_entry(history, number)
    while entry.number != number and entry.number != 0:
        entry += 1
        if entry == history.hash + history.hash_size:
            entry = history.hash
    return entry


cdef inline bint is_seen(const uint64_t *seen, uint64_t number) noexcept nogil:
    return seen[number >> 6] >> (number & 63) & 1


cdef inline void mark_seen(uint64_t *seen, uint64_t number) noexcept nogil:
    seen[number >> 6] |= 1ULL << (number & 63)


cdef inline uint32_t recall(const History *history, uint64_t number) noexcept nogil:
    """The latest turn on which `number` was spoken, or 0."""
    return history.array[number] if number < history.array_size else find_entry(history, number).turn


cdef inline uint32_t record(History *history, uint64_t number, uint32_t turn) noexcept nogil:
    """Note that `number` was spoken on `turn`; return its previous turn, or 0. The hash must have room."""
    cdef Entry *entry
    cdef uint32_t previous
    if number < history.array_size:
        previous, history.array[number] = history.array[number], turn
    else:
        entry = find_entry(history, number)
        previous, entry.number, entry.turn = entry.turn, <uint32_t>number, turn
        history.hash_used += previous == 0
    if previous == 0 and number < history.turns:  # a starting number may be larger
        mark_seen(history.seen, number)
    return previous
