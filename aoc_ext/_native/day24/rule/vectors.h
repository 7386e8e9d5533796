/* Copies of plain.pxd's rule, in vector code that compilers do not find by themselves. Declared in visit.pxd.
 * Their `band` is always BAND, which the compiler treats as a constant once it has inlined them. */
#ifndef AOC_EXT_VECTORS_H
#define AOC_EXT_VECTORS_H

#include "common/machine.h"

/* GCC's and Clang's own vector type becomes SSE2 on x86-64 and NEON on Arm. */
#ifdef AOC_GNU
#define AOC_HAS_128 1
typedef uint64_t aoc_pair __attribute__((vector_size(16), aligned(8), may_alias));
#define EVOLVE_BLOCK static inline void aoc_evolve_block_128
#define VECTOR aoc_pair
#define LOAD(words) (*(const aoc_pair *)(words))
#define STORE(words, a) (*(aoc_pair *)(words) = (a))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))
#define NOT_AND(a, b) (~(a) & (b))
#define LEFT(a) ((a) + (a))
#define RIGHT(a) ((a) >> 1)
#include "day_loop.h"
#else /* Each abort() in this file stands for code that this system lacks, and so never chooses. */
#define AOC_HAS_128 0
#define aoc_evolve_block_128(words, band, days, first, last) abort()
#endif

#ifdef AOC_X86_64
#include <immintrin.h>

#define EVOLVE_BLOCK AOC_AVX2 static inline void aoc_evolve_block_avx2
#define VECTOR __m256i
#define LOAD(words) _mm256_loadu_si256((const __m256i *)(words))
#define STORE(words, a) _mm256_storeu_si256((__m256i *)(words), a)
#define AND _mm256_and_si256
#define OR _mm256_or_si256
#define XOR _mm256_xor_si256
#define NOT_AND _mm256_andnot_si256
#define LEFT(a) _mm256_add_epi64(a, a)
#define RIGHT(a) _mm256_srli_epi64(a, 1)
#include "day_loop.h"
#else
#define aoc_evolve_block_avx2(words, band, days, first, last) abort()
#endif

#ifdef AOC_AVX512
/* The day loop for AVX-512. A whole block stays in registers from the first day to the last, and each step of
 * `next_row` is one instruction: any function of three bits, named by its truth table. */
enum { AOC_ODD = 0x96, AOC_MAJORITY = 0xE8, AOC_ANY = 0xFE, AOC_EXACTLY_ONE = 0x16 };

AOC_AVX512 static inline void aoc_evolve_block_avx512(uint64_t *words, int band, ptrdiff_t days) {
    __m512i rows[32]; /* one for each register; an array of variable length `band` makes a visit slower */
    /* Unless this loop and the last are unrolled, GCC turns each into a copy of the block through the stack. */
#pragma GCC unroll 12
    for (int i = 0; i < band; i++) rows[i] = _mm512_load_si512(words + 8 * i);
#pragma GCC unroll 1 /* eight copies would overflow the cache of decoded instructions */
    for (; days > 0; days--) {
        __m512i above = _mm512_alignr_epi64(rows[band - 1], rows[band - 1], 7);
        __m512i under_band = _mm512_alignr_epi64(rows[0], rows[0], 1);
#pragma GCC unroll 12
        for (int i = 0; i < band; i++) {
            __m512i row = rows[i], below = i + 1 < band ? rows[i + 1] : under_band;
            __m512i north_west = _mm512_add_epi64(above, above), west = _mm512_add_epi64(row, row);
            __m512i south_east = _mm512_srli_epi64(below, 1), east = _mm512_srli_epi64(row, 1);
            __m512i upper_one = _mm512_ternarylogic_epi64(above, north_west, west, AOC_ODD);
            __m512i upper_two = _mm512_ternarylogic_epi64(north_west, above, west, AOC_MAJORITY);
            __m512i lower_one = _mm512_ternarylogic_epi64(east, below, south_east, AOC_ODD);
            __m512i lower_two = _mm512_ternarylogic_epi64(east, below, south_east, AOC_MAJORITY);
            __m512i any = _mm512_ternarylogic_epi64(upper_two, lower_two, row, AOC_ANY);
            __m512i third_two = _mm512_ternarylogic_epi64(any, upper_one, lower_one, AOC_MAJORITY);
            rows[i] = _mm512_ternarylogic_epi64(third_two, upper_two, lower_two, AOC_EXACTLY_ONE);
            above = row;
        }
    }
#pragma GCC unroll 12
    for (int i = 0; i < band; i++) _mm512_store_si512(words + 8 * i, rows[i]);
}
#else
#define aoc_evolve_block_avx512(words, band, days) abort()
#endif

#endif
