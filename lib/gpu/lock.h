/* A mutex. C11's own is missing from MinGW, macOS and older MSVC. */
#ifndef WINNOW_GPU_LOCK_H
#define WINNOW_GPU_LOCK_H

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef SRWLOCK wn_lock;
#define WN_STATIC_LOCK SRWLOCK_INIT
#define wn_lock_create(lock) InitializeSRWLock(lock)
#define wn_lock_destroy(lock) ((void)(lock))
#define wn_lock_acquire(lock) AcquireSRWLockExclusive(lock)
#define wn_lock_release(lock) ReleaseSRWLockExclusive(lock)

#else

#include <pthread.h>

typedef pthread_mutex_t wn_lock;
#define WN_STATIC_LOCK PTHREAD_MUTEX_INITIALIZER
#define wn_lock_create(lock) ((void)pthread_mutex_init(lock, NULL))
#define wn_lock_destroy(lock) ((void)pthread_mutex_destroy(lock))
#define wn_lock_acquire(lock) ((void)pthread_mutex_lock(lock))
#define wn_lock_release(lock) ((void)pthread_mutex_unlock(lock))

#endif
#endif
