#ifdef __linux__
#define _DEFAULT_SOURCE /* NOLINT: the C library's name for asking for madvise. */
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "gpu/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *wn_result_name(wn_result result)
{
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value
    switch (result) {
        NAME(WN_OK);
        NAME(WN_NOT_READY);
        NAME(WN_ERROR_INVALID_ARGUMENT);
        NAME(WN_ERROR_INVALID_ENUM);
        NAME(WN_ERROR_INVALID_OPERATION);
        NAME(WN_ERROR_STALE_ID);
        NAME(WN_ERROR_LIMIT);
        NAME(WN_ERROR_UNSUPPORTED);
        NAME(WN_ERROR_OUT_OF_MEMORY);
        NAME(WN_ERROR_OUT_OF_GPU_MEMORY);
        NAME(WN_ERROR_DEVICE_LOST);
        NAME(WN_ERROR_VULKAN);
        NAME(WN_ERROR_INVALID_FILE);
        NAME(WN_ERROR_IO);
    }
#undef NAME
    return "not a wn_result";
}

static void *default_reallocate(void *user, void *memory, size_t size)
{
    (void)user;
    if (size == 0) {
        free(memory);
        return NULL;
    }
    return realloc(memory, size);
}

wn_host wn_host_with(wn_logger logger, wn_allocator allocator)
{
    wn_host host = {.logger = logger, .allocator = allocator};
    if (!host.allocator.reallocate) {
        host.allocator.reallocate = default_reallocate;
    }
    return host;
}

void wn_prefer_huge_pages(const wn_host *host, void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { WORTH_IT = 4 << 20 };
    if (size >= WORTH_IT && host->allocator.reallocate == default_reallocate) {
        const size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)memory - before, size + before, MADV_HUGEPAGE);
    }
#else
    (void)host;
    (void)memory;
    (void)size;
#endif
}

void wn_log_error(const wn_host *host, const char *format, ...)
{
    if (!host->logger.write) {
        return;
    }
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    host->logger.write(host->logger.user, WN_LOG_ERROR, message);
}

static void *reallocate(const wn_host *host, void *memory, size_t count, size_t size)
{
    void *moved = NULL;
    if (count <= SIZE_MAX / size) {
        moved = host->allocator.reallocate(host->allocator.user, memory, WN_MAX(count, 1) * size);
    }
    if (!moved) {
        wn_log_error(host, "out of memory for %zu items of %zu bytes", count, size);
    }
    return moved;
}

void *wn_allocate(const wn_host *host, size_t count, size_t size)
{
    void *memory = reallocate(host, NULL, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void wn_free(const wn_host *host, void *memory)
{
    if (memory) {
        host->allocator.reallocate(host->allocator.user, memory, 0);
    }
}

wn_result wn_reserve(const wn_host *host, void *array, size_t *capacity, size_t needed,
                     size_t item_size)
{
    if (needed <= *capacity) {
        return WN_OK;
    }
    const size_t grown = WN_MAX(needed, *capacity + *capacity / 2 + 8);
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocate(host, items, grown, item_size);
    if (!items) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return WN_OK;
}

wn_result wn_reserve_zeroed(const wn_host *host, void *array, size_t *capacity, size_t needed,
                            size_t item_size)
{
    const size_t known = *capacity;
    WN_TRY(wn_reserve(host, array, capacity, needed, item_size));
    if (*capacity > known) {
        char *items;
        memcpy(&items, array, sizeof items);
        memset(items + known * item_size, 0, (*capacity - known) * item_size);
    }
    return WN_OK;
}
