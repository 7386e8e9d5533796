# Counting and finding bits.

from libc.stdint cimport int64_t, uint64_t

from .machine cimport ALWAYS_COUNTS_BITS, HAS_BUILTINS, builtin_bit_count, builtin_lowest_bit


cdef inline uint64_t bit_count(uint64_t bits) noexcept nogil:
    """Add the bits in pairs, then in fours, then in bytes. Unlike the CPU's own instruction, this can be vectorised."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 127


cdef inline uint64_t quickest_bit_count(uint64_t bits, bint avx2) noexcept nogil:
    """Use the CPU's own instruction where it is sure to have one. `avx2` says that the caller is built for AVX2."""
    return <uint64_t>builtin_bit_count(bits) if HAS_BUILTINS and (avx2 or ALWAYS_COUNTS_BITS) else bit_count(bits)


cdef inline int64_t lowest_bit(uint64_t bits) noexcept nogil:
    """The position of the lowest set bit. `bits` must not be 0."""
    return builtin_lowest_bit(bits) if HAS_BUILTINS else <int64_t>bit_count(~bits & (bits - 1))


cdef inline int64_t highest_bit(uint64_t bits) noexcept nogil:
    """Set every bit below the highest, and count them."""
    cdef int i
    for i in range(6):
        bits |= bits >> (1 << i)
    return bit_count(bits) - 1
