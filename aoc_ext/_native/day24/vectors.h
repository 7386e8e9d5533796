/* The vector code that compilers do not find by themselves. Declared in vectors.pxd. */
#ifndef AOC_EXT_VECTORS_H
#define AOC_EXT_VECTORS_H

#include "../machine.h"

enum { AOC_BAND = 12 };

/* GCC's and Clang's own vector type becomes SSE2 on x86-64 and NEON on Arm. */
#ifdef AOC_GNU
#define AOC_HAS_128 1
typedef uint64_t aoc_pair __attribute__((vector_size(16), aligned(8), may_alias));
#define RUN_DAYS static inline void aoc_run_days_128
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
#else
#define AOC_HAS_128 0
#define aoc_run_days_128(words, days, first, last) abort()
#endif

#ifdef AOC_X86_64
#include <immintrin.h>

#define RUN_DAYS AOC_AVX2 static inline void aoc_run_days_avx2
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

/* A bit for each of 64 bytes that equals `byte`. */
AOC_AVX2 static inline uint64_t aoc_match_avx2(const uint8_t *text, uint8_t byte) {
    __m256i wanted = _mm256_set1_epi8((char)byte);
    uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text), wanted));
    uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text + 1), wanted));
    return (uint64_t)high << 32 | low;
}
#else /* here and below, never reached: the CPU checks say no */
#define aoc_run_days_avx2(words, days, first, last) abort()
#define aoc_match_avx2(text, byte) (abort(), 0)
#endif

#ifdef AOC_AVX512
/* The day loop for AVX-512. A whole block stays in registers from the first day to the last, and each step of
 * `next_row` is one instruction: any function of three bits, named by its truth table. */
enum { AOC_ODD = 0x96, AOC_MAJORITY = 0xE8, AOC_ANY = 0xFE, AOC_EXACTLY_ONE = 0x16 };

AOC_AVX512 static inline void aoc_run_days_avx512(uint64_t *words, ptrdiff_t days) {
    __m512i rows[AOC_BAND];
    for (int i = 0; i < AOC_BAND; i++) rows[i] = _mm512_load_si512(words + 8 * i);
#pragma GCC unroll 1 /* eight copies would overflow the cache of decoded instructions */
    for (; days > 0; days--) {
        __m512i above = _mm512_alignr_epi64(rows[AOC_BAND - 1], rows[AOC_BAND - 1], 7);
        __m512i under_band = _mm512_alignr_epi64(rows[0], rows[0], 1);
#pragma GCC unroll 12
        for (int i = 0; i < AOC_BAND; i++) {
            __m512i row = rows[i], below = i + 1 < AOC_BAND ? rows[i + 1] : under_band;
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
    for (int i = 0; i < AOC_BAND; i++) _mm512_store_si512(words + 8 * i, rows[i]);
}
#else
#define aoc_run_days_avx512(words, days) abort()
#endif

/* aoc_match_avx2 at 128 bits. */
#if defined(AOC_X86_64)
#define AOC_HAS_MATCH_128 1
static inline uint64_t aoc_match_128(const uint8_t *text, uint8_t byte) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++) {
        __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)text + i), _mm_set1_epi8((char)byte));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(equal) << 16 * i;
    }
    return bits;
}
#elif defined(__AARCH64EL__)
#include <arm_neon.h>
#define AOC_HAS_MATCH_128 1
/* NEON cannot gather a bit from each byte. So give eight neighbours the weights 1 to 128, and add them in pairs. */
static inline uint64_t aoc_match_128(const uint8_t *text, uint8_t byte) {
    uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)), parts[4];
    for (int i = 0; i < 4; i++) parts[i] = vandq_u8(vceqq_u8(vld1q_u8(text + 16 * i), vdupq_n_u8(byte)), weights);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#else
#define AOC_HAS_MATCH_128 0
#define aoc_match_128(text, byte) (abort(), 0)
#endif

#endif
