/* Threads that can be joined, and counters that they share. Declared in pool.pxd. */
#ifndef AOC_EXT_THREADS_H
#define AOC_EXT_THREADS_H

#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>
typedef HANDLE aoc_handle;
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
typedef struct {
    pthread_t thread;
    pid_t process;
} aoc_handle;
#endif

typedef struct {
    void (*work)(void *);
    void *job;
    aoc_handle handle;
} aoc_thread;

#ifdef _WIN32
static unsigned __stdcall aoc_thread_main(void *thread) {
    ((aoc_thread *)thread)->work(((aoc_thread *)thread)->job);
    return 0;
}

static inline int aoc_start(aoc_thread *thread, size_t stack) {
    thread->handle = stack >> 31 ? NULL : (HANDLE)_beginthreadex(NULL, (unsigned)stack, aoc_thread_main, thread, 0, NULL);
    return thread->handle != NULL;
}

static inline void aoc_join(aoc_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

#define aoc_yield_core() SwitchToThread()
#define aoc_sleep_briefly() Sleep(1)
#define aoc_fetch_add(counter, amount) InterlockedExchangeAdd64(counter, amount)
#define aoc_exchange(counter, value) InterlockedExchange64(counter, value)
#else
static void *aoc_thread_main(void *thread) {
    ((aoc_thread *)thread)->work(((aoc_thread *)thread)->job);
    return NULL;
}

static inline int aoc_start(aoc_thread *thread, size_t stack) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return 0;
    int failed = pthread_attr_setstacksize(&attributes, stack) ||
                 pthread_create(&thread->handle.thread, &attributes, aoc_thread_main, thread);
    pthread_attr_destroy(&attributes);
    thread->handle.process = getpid();
    return !failed;
}

static inline void aoc_join(aoc_thread *thread) {
    /* After a fork, the child process does not have the thread, and would wait for it for ever. */
    if (thread->handle.process == getpid()) pthread_join(thread->handle.thread, NULL);
}

#define aoc_yield_core() sched_yield()
#define aoc_sleep_briefly() usleep(500)
#define aoc_fetch_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL)
#define aoc_exchange(counter, value) __atomic_exchange_n(counter, value, __ATOMIC_ACQ_REL)
#endif

#endif
