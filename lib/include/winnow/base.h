/* Results and logging, and the conventions that every other header follows.
 *
 * - In a descriptor struct, zero means a good default. Descriptors are read during the call only.
 * - A call that fails logs one sentence naming the argument and the rule, and changes nothing.
 *   Winnow never aborts, exits or prints.
 * - wn_cmd_* calls only record, with the barriers that their own work needs. They are made outside
 *   a render pass unless they draw, and may change the bound compute pipeline and push constants.
 *   Submit what they record, in the order recorded, within the current frame (see wn_begin_frame).
 * - No call waits for the GPU unless its comment says so.
 * - *_destroy accepts NULL and is safe while frames that use the object are in flight. */
#ifndef WINNOW_BASE_H
#define WINNOW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WN_API extern "C"
#elif !defined(WN_BUILDING_SHARED)
#define WN_API extern
#elif defined(_WIN32)
#define WN_API __declspec(dllexport)
#else
#define WN_API __attribute__((visibility("default")))
#endif

typedef enum wn_result {
    WN_OK = 0,
    WN_NOT_READY,               /* No failure: the frame asked about is still in flight. */
    WN_ERROR_INVALID_ARGUMENT,  /* Null, out of range, misaligned or not finite. */
    WN_ERROR_INVALID_ENUM,      /* A draw's or material's value that is no enumerator. */
    WN_ERROR_INVALID_OPERATION, /* The arguments are fine, but not in this state or order. */
    WN_ERROR_STALE_ID,          /* The id names nothing, or something that was removed. */
    WN_ERROR_LIMIT,             /* A WN_MAX_* limit would be passed. */
    WN_ERROR_UNSUPPORTED,       /* The device lacks what the call needs, or a file is too new. */
    WN_ERROR_OUT_OF_MEMORY,
    WN_ERROR_OUT_OF_GPU_MEMORY,
    WN_ERROR_DEVICE_LOST,
    WN_ERROR_VULKAN,       /* Any other Vulkan failure; the log has its code. */
    WN_ERROR_INVALID_FILE, /* Truncated, altered or against the rules of its format. */
    WN_ERROR_IO            /* The system would not read a file; the log has its reason. */
} wn_result;

/* The enumerator's own name, such as "WN_ERROR_STALE_ID". The string is static. */
WN_API const char *wn_result_name(wn_result result);

typedef enum wn_log_level { WN_LOG_ERROR, WN_LOG_WARNING } wn_log_level;

/* Called on the thread of the call that has something to say. `message` has no newline and lives
 * until the callback returns. The callback must not call Winnow. */
typedef struct wn_logger {
    void (*write)(void *user, wn_log_level level, const char *message);
    void *user;
} wn_logger;

/* CPU memory, with the contract of realloc; a size of zero frees and returns NULL. It must be safe
 * to call from every thread that calls Winnow. */
typedef struct wn_allocator {
    void *(*reallocate)(void *user, void *memory, size_t size);
    void *user;
} wn_allocator;

#endif
