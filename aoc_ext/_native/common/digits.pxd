# Numbers as decimal text.

from libc.stdint cimport uint64_t

from .bits cimport lowest_bit


cdef inline uint64_t eight_digits(uint64_t number) noexcept nogil:
    """The eight digits of a number, one in each byte, with the first digit in the lowest byte.

    The number is split into two groups of four digits, then four of two, then eight of one. The groups lie side by
    side in one word, so a single multiplication divides them all.
    """
    cdef uint64_t groups = number // 10000 | number % 10000 << 32
    cdef uint64_t high = groups * 10486 >> 20 & 0x0000007F0000007FULL  # each // 100
    groups = high | (groups - 100 * high) << 16
    high = groups * 103 >> 10 & 0x000F000F000F000FULL  # each // 10
    return high | (groups - 10 * high) << 8


cdef inline char *put_digits(char *out, uint64_t number, bint padded) noexcept nogil:
    """Write a number below 10**8, and return where it ends. No branch depends on its length."""
    cdef uint64_t digits = eight_digits(number)
    cdef int i, zeros = 0 if padded else lowest_bit(digits | 1ULL << 56) >> 3
    digits = (digits | 0x3030303030303030ULL) >> 8 * zeros
    for i in range(8):  # compiles to one store
        out[i] = <char>(digits >> 8 * i)
    return out + 8 - zeros


cdef inline char *put_number(char *out, uint64_t number) noexcept nogil:
    """Write a number below 10**16, and return where it ends."""
    if number < 100_000_000:
        return put_digits(out, number, False)
    return put_digits(put_digits(out, number // 100_000_000, False), number % 100_000_000, True)
