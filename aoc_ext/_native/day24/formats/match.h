/* Compare 64 bytes with one letter at once. Declared in walks.pyx. */
#ifndef AOC_EXT_MATCH_H
#define AOC_EXT_MATCH_H

#include "common/machine.h"

#ifdef AOC_X86_64
#include <immintrin.h>

/* A bit for each of 64 bytes that equals `byte`. */
AOC_AVX2 static inline uint64_t aoc_match_avx2(const uint8_t *text, uint8_t byte) {
    __m256i wanted = _mm256_set1_epi8((char)byte);
    uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text), wanted));
    uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text + 1), wanted));
    return (uint64_t)high << 32 | low;
}
#else /* Each abort() in this file stands for code that this system lacks, and so never chooses. */
#define aoc_match_avx2(text, byte) (abort(), 0)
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
