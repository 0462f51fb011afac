#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only records: this may be a driver's thread, which cmocka must not jump out of. */
static void record(void *user, wn_log_level level, const char *message)
{
    message_log *log = user;
    const unsigned at = atomic_fetch_add(&log->count, 1);
    if (at < LENGTH(log->messages)) {
        (void)snprintf(log->messages[at], sizeof log->messages[at], "%s: %s",
                       level == WN_LOG_ERROR ? "error" : "warning", message);
    }
}

wn_logger log_into(message_log *log)
{
    return (wn_logger){.write = record, .user = log};
}

bool log_was_silent(message_log *log)
{
    const unsigned count = atomic_exchange(&log->count, 0);
    for (unsigned i = 0; i < count && i < LENGTH(log->messages); i++) {
        print_error("Unexpected message %u of %u: %s\n", i + 1, count, log->messages[i]);
    }
    return count == 0;
}

bool log_claim(message_log *log, const char *words)
{
    if (log->count == 1 && strstr(log->messages[0], words)) {
        log->count = 0;
        return true;
    }
    print_error("Expected one message with \"%s\"\n", words);
    log_was_silent(log);
    return false;
}

static void *or_abort(void *memory)
{
    if (!memory) {
        print_error("The test ran out of memory\n");
        abort();
    }
    return memory;
}

void *must_allocate(size_t count, size_t size)
{
    return or_abort(calloc(count * size + 1, 1));
}

void *must_resize(void *memory, size_t count, size_t size)
{
    return or_abort(realloc(memory, count * size + 1));
}
