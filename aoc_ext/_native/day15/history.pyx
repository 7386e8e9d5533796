"""How large a history is made, and how it grows. history.pxd declares it, and has the look-ups."""

from libc.stdint cimport SIZE_MAX, UINT32_MAX, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..common.guard cimport Guard, check_memory, check_unchanged, out_of_memory, poll
from ..common.machine cimport allocate_zeroed, free_zeroed

cdef enum:
    SPARE_PART = 32  # a history has room for a 32nd more turns than were asked for
    HASH_SLACK = 16384  # spare slots, so that a short game's rounds are not cut short by a nearly full hash

assert SPARE_PART >= 1, "SPARE_PART must be at least 1"


cdef uint64_t seen_bytes(const History *history) noexcept nogil:
    return (history.turns // 64 + 1) * sizeof(uint64_t)


cdef uint64_t total_bytes(const History *history) noexcept nogil:
    return seen_bytes(history) + history.array_size * sizeof(uint32_t) + history.hash_size * sizeof(Entry)


cdef int allocate_history(History *history) except -1 nogil:
    """Give a history empty tables of the sizes it states, or none at all."""
    cdef uint64_t size = total_bytes(history)
    history.seen, history.array, history.hash = NULL, NULL, NULL
    check_memory(size)
    if size <= SIZE_MAX // 2:
        history.seen = <uint64_t *>allocate_zeroed(seen_bytes(history))
        history.array = <uint32_t *>allocate_zeroed(history.array_size * sizeof(uint32_t))
        history.hash = <Entry *>allocate_zeroed(history.hash_size * sizeof(Entry))
    if history.seen == NULL or history.array == NULL or history.hash == NULL:
        free_history(history)
        out_of_memory(size)
    return 0


cdef void free_history(History *history) noexcept nogil:
    free_zeroed(history.seen, seen_bytes(history))
    free_zeroed(history.array, history.array_size * sizeof(uint32_t))
    free_zeroed(history.hash, history.hash_size * sizeof(Entry))
    memset(history, 0, sizeof(History))


cdef int copy_polling(void *out, const void *source, size_t size, Guard *guard) except -1 nogil:
    """memcpy, in pieces, so that Ctrl-C can stop it."""
    cdef size_t done = 0, piece
    while done < size:
        piece = min(size - done, <size_t>1 << 20)
        memcpy(<char *>out + done, <const char *>source + done, piece)
        done += piece
        poll(guard)
    return 0


cdef int copy_history(History *out, const History *source, Guard *guard) except -1 nogil:
    """Fill an empty history from one that is no larger in any part."""
    cdef uint64_t i
    copy_polling(out.seen, source.seen, seen_bytes(source), guard)
    copy_polling(out.array, source.array, source.array_size * sizeof(uint32_t), guard)
    for i in range(source.hash_size):
        if source.hash[i].number:
            record(out, source.hash[i].number, source.hash[i].turn)
        if i % 32 == 0:  # this often, because the first store to each huge page waits for 2 MiB to be zeroed
            poll(guard)
    return 0


cdef int duplicate_history(History *out, const History *source, Guard *reader) except -1 nogil:
    """Make an empty history the same as `source`. Call `free_history` whether or not this succeeds."""
    out[0] = source[0]
    allocate_history(out)
    with gil:
        check_unchanged(reader)
    copy_polling(out.seen, source.seen, seen_bytes(source), reader)
    copy_polling(out.array, source.array, source.array_size * sizeof(uint32_t), reader)
    copy_polling(out.hash, source.hash, source.hash_size * sizeof(Entry), reader)
    return 0


cdef History planned_sizes(const History *old, uint64_t turns, const Sizing *sizing, uint64_t part) noexcept nogil:
    """The sizes for a history that covers `turns`, is nowhere smaller than `old`, and has room in its hash.

    A table that has to grow gains at least its old size divided by `part`.
    """
    cdef History new
    cdef uint64_t bits = 1
    memset(&new, 0, sizeof(new))
    new.turns = old.turns
    if turns > old.turns:  # with a little to spare, so that reading on from `turns` needs no second set of tables
        new.turns = min(max(turns + turns // SPARE_PART, old.turns + old.turns // part), <uint64_t>UINT32_MAX)
    new.turns = max(new.turns, 64ULL)
    # Numbers past an eighth of the turns take less memory in the hash than in the array. `min_array` is larger than
    # that at 30,000,000 turns, because a look-up in the array is quicker. docs/performance.md has the figures.
    new.array_size = max(new.turns // 8, min(new.turns, sizing.min_array))
    while new.turns >> bits:
        bits += 1
    # At most about 1.4 / log2(turns) of the numbers past the array get spoken, so the hash ends four fifths full.
    # It is only an estimate: a hash that fills up is doubled.
    new.hash_size = <uint64_t>((new.turns - new.array_size) * sizing.hash_share / bits)
    new.hash_size += 2 * min(sizing.start_count, new.turns) + min(new.array_size, <uint64_t>HASH_SLACK)
    new.hash_size = max(new.hash_size, old.hash_size)
    if hash_room(old) == 0:
        new.hash_size = max(new.hash_size, old.hash_size + 2 * old.hash_size // part + 16)
    new.hash_size = min(new.hash_size, <uint64_t>UINT32_MAX)
    return new


cdef int allocate_larger(History *out, const History *old, uint64_t turns, const Sizing *sizing) except -1:
    """Allocate tables half as large again as the old ones or, if memory is short, ones that are less large.

    Growing by a fixed share keeps the average cost of a turn constant when turns are played one at a time.
    """
    cdef History smallest = planned_sizes(old, turns, sizing, SPARE_PART)
    cdef uint64_t part, size
    for part in (2, 8, SPARE_PART):
        out[0] = planned_sizes(old, turns, sizing, part)
        size = total_bytes(out)
        try:
            return allocate_history(out)
        except MemoryError:
            if size == total_bytes(&smallest):
                raise


cdef int grow_history(History *history, uint64_t turns, const Sizing *sizing, Guard *guard) except -1 nogil:
    """Cover `turns`, and leave room in the hash. The new tables go beside the old, so a failure changes nothing."""
    cdef History new
    if turns > UINT32_MAX:
        raise ValueError(f"turn is past the limit of {UINT32_MAX:,}")
    with gil:
        allocate_larger(&new, history, turns, sizing)
    try:
        if history.turns:
            copy_history(&new, history, guard)
        history[0], new = new, history[0]
        guard.changes += 1
    finally:
        free_history(&new)
    return 0
