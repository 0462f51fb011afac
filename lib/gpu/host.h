/* The host's logger and CPU allocator. It needs no Vulkan. */
#ifndef WINNOW_GPU_HOST_H
#define WINNOW_GPU_HOST_H

#include <winnow/base.h>

#if defined(__MINGW32__) && !defined(__clang__) /* There, plain "printf" means one without %zu. */
#define WN_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define WN_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define WN_PRINTF(format_at)
#endif

#define WN_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WN_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Returns from the calling function if `call` fails. */
#define WN_TRY(call)                                                                               \
    do {                                                                                           \
        const wn_result tried = (call);                                                            \
        if (tried != WN_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Logs a sentence, and has the value `result`. */
#define WN_FAIL(host, result, ...) (wn_log_error(host, __VA_ARGS__), (result))

/* Returns `result` from the calling function, and logs the rule, unless `condition` holds. */
#define WN_CHECK(host, condition, result, ...)                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return WN_FAIL(host, result, __VA_ARGS__);                                             \
        }                                                                                          \
    } while (0)
#define WN_REQUIRE(host, condition, ...)                                                           \
    WN_CHECK(host, condition, WN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

typedef struct wn_host {
    wn_logger logger;
    wn_allocator allocator;
} wn_host;

/* With realloc and free where no allocator is given. */
wn_host wn_host_with(wn_logger logger, wn_allocator allocator);

void wn_log_error(const wn_host *host, const char *format, ...) WN_PRINTF(2);

/* Refuses a user's enumerator that is not below `count`. */
static inline wn_result wn_check_enum(const wn_host *host, uint32_t value, uint32_t count,
                                      const char *name)
{
    WN_CHECK(host, value < count, WN_ERROR_INVALID_ENUM, "%s (%u) must be one of its enumerators",
             name, value);
    return WN_OK;
}

/* Zeroed. NULL after logging, when memory has run out. */
void *wn_allocate(const wn_host *host, size_t count, size_t size);
void wn_free(const wn_host *host, void *memory);

/* A hint for a large array that is read at random. The host's own allocator is left to decide. */
void wn_prefer_huge_pages(const wn_host *host, void *memory, size_t size);

/* Grows a dynamic array to hold `needed` items. `array` is the address of its pointer. */
wn_result wn_reserve(const wn_host *host, void *array, size_t *capacity, size_t needed,
                     size_t item_size);
#define WN_RESERVE(host, array, capacity, needed)                                                  \
    ((needed) <= (capacity)                                                                        \
         ? WN_OK                                                                                   \
         : wn_reserve(host, (void *)&(array), &(capacity), needed, sizeof *(array)))

wn_result wn_reserve_zeroed(const wn_host *host, void *array, size_t *capacity, size_t needed,
                            size_t item_size);
#define WN_RESERVE_ZEROED(host, array, capacity, needed)                                           \
    wn_reserve_zeroed(host, (void *)&(array), &(capacity), needed, sizeof *(array))

static inline uint32_t wn_divide_up(uint32_t value, uint32_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint32_t wn_round_up(uint32_t value, uint32_t multiple)
{
    return wn_divide_up(value, multiple) * multiple;
}

/* Starts a load into the second cache, from an address that need not be valid. */
static inline void wn_prefetch(const void *base, size_t offset)
{
#ifdef __GNUC__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the object. */
    __builtin_prefetch((const void *)((uintptr_t)base + offset), 0, 2);
#else
    (void)base;
    (void)offset;
#endif
}

/* Whether offset + size <= room, without wrapping. */
static inline bool wn_fits(uint64_t offset, uint64_t size, uint64_t room)
{
    return offset <= room && size <= room - offset;
}

/* The bits that it takes to number `count` things. */
static inline uint32_t wn_bits_for(uint32_t count)
{
    uint32_t bits = 0;
    while ((1ULL << bits) < count) {
        bits++;
    }
    return bits;
}

#endif
