/* Lets any x86-64 CPU with AVX2 test the AVX-512 day loop. Build with CFLAGS="-include tests/emulated_avx512.h". */
#include <Python.h>
#include <immintrin.h>

#include "common/machine.h"

#undef AOC_AVX512
#define AOC_AVX512
#undef aoc_has_avx512
#define aoc_has_avx512() 1

typedef struct {
    uint64_t lanes[8];
} emulated;

#define EACH_LANE(value) \
    emulated result; \
    for (int i = 0; i < 8; i++) result.lanes[i] = (value); \
    return result

static inline emulated emulated_add(emulated a, emulated b) { EACH_LANE(a.lanes[i] + b.lanes[i]); }

static inline emulated emulated_shift(emulated a, int bits) { EACH_LANE(a.lanes[i] >> bits); }

static inline emulated emulated_align(emulated high, emulated low, int lanes) {
    EACH_LANE(i + lanes < 8 ? low.lanes[i + lanes] : high.lanes[i + lanes - 8]);
}

static inline uint64_t emulated_table(uint64_t a, uint64_t b, uint64_t c, int table) {
    uint64_t bits = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1) bits |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return bits;
}

__attribute__((used)) static emulated emulated_logic(emulated a, emulated b, emulated c, int table) {
    EACH_LANE(emulated_table(a.lanes[i], b.lanes[i], c.lanes[i], table));
}

static inline emulated *emulated_at(void *address) {
    if ((uintptr_t)address % 64) abort(); /* as the real loads and stores would */
    return address;
}

#define __m512i emulated
#define _mm512_load_si512(address) (*emulated_at(address))
#define _mm512_store_si512(address, a) (*emulated_at(address) = (a))
#define _mm512_add_epi64 emulated_add
#define _mm512_srli_epi64 emulated_shift
#define _mm512_alignr_epi64 emulated_align
#define _mm512_ternarylogic_epi64 emulated_logic
