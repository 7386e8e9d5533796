/* What Cython cannot say: hints to the compiler and the cache, CPU detection and huge pages. Declared in machine.pxd. */
#ifndef AOC_EXT_MACHINE_H
#define AOC_EXT_MACHINE_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* AOC_AS_MSVC lets the tests run MSVC's branch through MinGW. */
#if defined(__GNUC__) && !defined(AOC_AS_MSVC)
#define AOC_GNU
#define AOC_HAS_BUILTINS 1
#define aoc_prefetch(address) __builtin_prefetch(address)
#define aoc_rarely(condition) __builtin_expect(!!(condition), 0)
#define aoc_lowest_bit __builtin_ctzll
#define aoc_bit_count __builtin_popcountll
#ifdef __x86_64__
#define AOC_X86_64
#define AOC_AVX2 __attribute__((target("avx2"), flatten))
#define AOC_AVX512 __attribute__((target("avx512f"), flatten))
#define aoc_has_avx2() (__builtin_cpu_supports("avx2") != 0)
#define aoc_has_avx512() (__builtin_cpu_supports("avx512f") != 0)
#endif

#elif defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__) /* MSVC, which takes AVX2 with no flag */
#include <immintrin.h>
#include <intrin.h>
#define AOC_X86_64
#define AOC_HAS_BUILTINS 1
#define aoc_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define aoc_bit_count(bits) ((int)__popcnt64(bits))

static inline int aoc_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}

static inline int aoc_has_avx2(void) {
#if _MSC_VER == 1938 /* MSVC 19.38 can turn AVX2 intrinsics into AVX-512 instructions, which the CPU may lack. */
    return 0;
#else
    int basic[4], features[4], extended[4];
    __cpuidex(basic, 0, 0);
    __cpuidex(features, 1, 0);
    __cpuidex(extended, 7, 0);
    /* Leaf 7 exists; the CPU has OSXSAVE and AVX; Windows saves the wide registers; the CPU has AVX2. */
    return basic[0] >= 7 && (features[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6 && (extended[1] >> 5 & 1);
#endif
}

#else
#define AOC_HAS_BUILTINS 0
#define aoc_prefetch(address) ((void)(address))
#define aoc_lowest_bit(bits) 0
#define aoc_bit_count(bits) 0
#endif

/* The same number, which the optimiser cannot see to be the same. If a load and a store use one element of an array,
 * GCC 11 to 14 work out its address with an instruction of its own, and the load has to wait for that. With the store's
 * index hidden, the load adds its own index. Clang does that without help. */
static inline uint64_t aoc_hidden(uint64_t number) {
#if defined(AOC_GNU) && !defined(__clang__)
    __asm__("" : "+r"(number));
#endif
    return number;
}

#ifndef AOC_GNU
#define aoc_rarely(condition) (condition)
#endif
#ifndef AOC_X86_64
#define aoc_has_avx2() 0
#endif
#ifndef AOC_AVX512
#define AOC_AVX2
#define aoc_has_avx512() 0
#define aoc_avx512_void void
#else
#define aoc_avx512_void AOC_AVX512 void
#endif
/* Cython cannot give a function an attribute, but it can give it this return type, or aoc_avx512_void. The compiler
 * then builds that function for the wider instruction set. What it calls gains only if it is inlined there. */
#define aoc_avx2_void AOC_AVX2 void

/* GCC's `flatten` inlines every level of calls, but Clang's only the first. So Clang must always inline the functions
 * that are `cdef inline`, which Cython declares with this macro. */
#if defined(AOC_GNU) && defined(__clang__)
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
#endif

#ifdef __aarch64__ /* Every arm64 CPU can count bits in hardware. On x86-64 we rely on that only beside AVX2. */
#define AOC_ALWAYS_COUNTS_BITS 1
#else
#define AOC_ALWAYS_COUNTS_BITS 0
#endif

/* Zeroed memory, or NULL. A large table goes on huge pages, which spare random accesses a page-table walk. A small
 * one does not, since one touched byte would cost 2 MiB. AddressSanitizer can only watch memory from calloc.
 * Huge pages make day 24 no faster, because it reads its blocks in order. */
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>

#define AOC_HUGE_PAGE ((size_t)2 << 20)
_Static_assert(AOC_HUGE_PAGE >= 65536 && (AOC_HUGE_PAGE & (AOC_HUGE_PAGE - 1)) == 0,
               "AOC_HUGE_PAGE must be a power of two, from 65536 up");

static inline size_t aoc_whole_pages(size_t size) { return (size + AOC_HUGE_PAGE - 1) & ~(AOC_HUGE_PAGE - 1); }

/* Ask for huge pages, for as many as fit wholly inside this memory. A refusal only costs speed. */
static inline void aoc_prefer_huge_pages(void *memory, size_t size) {
    size_t slack = -(uintptr_t)memory % AOC_HUGE_PAGE;
    if (size >= slack + AOC_HUGE_PAGE) madvise((char *)memory + slack, (size - slack) & -AOC_HUGE_PAGE, MADV_HUGEPAGE);
}

static inline void *aoc_allocate_zeroed(size_t size) {
    if (size < AOC_HUGE_PAGE) return calloc(size, 1);
    size = aoc_whole_pages(size);
    char *mapped = mmap(NULL, size + AOC_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t slack = -(uintptr_t)mapped % AOC_HUGE_PAGE; /* trimmed, to leave a span that starts on a huge page */
    if (slack) munmap(mapped, slack);
    munmap(mapped + slack + size, AOC_HUGE_PAGE - slack);
    aoc_prefer_huge_pages(mapped + slack, size);
    return mapped + slack;
}

static inline void aoc_free_zeroed(void *table, size_t size) {
    if (size < AOC_HUGE_PAGE) free(table);
    else if (table) munmap(table, aoc_whole_pages(size));
}
#else
#define aoc_prefer_huge_pages(memory, size) ((void)0)
#define aoc_allocate_zeroed(size) calloc(size, 1)
#define aoc_free_zeroed(table, size) free(table)
#endif

#endif
