/* Threads, condition variables and relaxed atomics. C11's own are missing from MSVC or macOS. */
#ifndef WINNOW_BAKE_THREADS_H
#define WINNOW_BAKE_THREADS_H

#include "gpu/lock.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32

typedef HANDLE wn_thread;
#define WN_THREAD_RESULT DWORD WINAPI
#define wn_thread_start(thread, run, argument)                                                     \
    ((*(thread) = CreateThread(NULL, 0, run, argument, 0, NULL)) != NULL)
#define wn_thread_join(thread) (WaitForSingleObject(thread, INFINITE), (void)CloseHandle(thread))

typedef CONDITION_VARIABLE wn_signal;
#define wn_signal_create(signal) InitializeConditionVariable(signal)
#define wn_signal_destroy(signal) ((void)(signal))
#define wn_signal_wait(signal, lock) ((void)SleepConditionVariableSRW(signal, lock, INFINITE, 0))
#define wn_signal_all(signal) WakeAllConditionVariable(signal)

#else

typedef pthread_t wn_thread;
#define WN_THREAD_RESULT void *
#define wn_thread_start(thread, run, argument) (pthread_create(thread, NULL, run, argument) == 0)
#define wn_thread_join(thread) ((void)pthread_join(thread, NULL))

typedef pthread_cond_t wn_signal;
#define wn_signal_create(signal) ((void)pthread_cond_init(signal, NULL))
#define wn_signal_destroy(signal) ((void)pthread_cond_destroy(signal))
#define wn_signal_wait(signal, lock) ((void)pthread_cond_wait(signal, lock))
#define wn_signal_all(signal) ((void)pthread_cond_broadcast(signal))

#endif

/* These order nothing: it is the end of a parallel loop that publishes its writes. */
#ifdef _MSC_VER

#define wn_atomic_load(word) (*(const volatile uint32_t *)(word))
#define wn_atomic_store(word, value) ((void)(*(volatile uint32_t *)(word) = (value)))
#define wn_atomic_exchange(word, value)                                                            \
    ((uint32_t)InterlockedExchange((volatile LONG *)(word), (LONG)(value)))
#define wn_atomic_replace(word, expected, value)                                                   \
    (InterlockedCompareExchange((volatile LONG *)(word), (LONG)(value), (LONG)(expected)) ==       \
     (LONG)(expected))

#else

#define wn_atomic_load(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define wn_atomic_store(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define wn_atomic_exchange(word, value) __atomic_exchange_n(word, value, __ATOMIC_RELAXED)
#define wn_atomic_replace(word, expected, value) __sync_bool_compare_and_swap(word, expected, value)

#endif

/* The one way in which threads race here, since the winner does not depend on who came first. */
// NOLINTNEXTLINE(readability-non-const-parameter): it does not see the built-in write.
static inline void wn_atomic_min(uint32_t *word, uint32_t value)
{
    uint32_t seen = wn_atomic_load(word);
    while (value < seen && !wn_atomic_replace(word, seen, value)) {
        seen = wn_atomic_load(word);
    }
}

#endif
