/* cmocka, and assertions on what Winnow returns and logs. */
#ifndef WINNOW_TESTS_SUPPORT_CHECK_H
#define WINNOW_TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <winnow/base.h>

#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* By name, so that a failure reads as one. */
#define assert_result(call, result)                                                                \
    assert_string_equal(wn_result_name(call), wn_result_name(result))
#define assert_ok(call) assert_result(call, WN_OK)

/* What Winnow and the validation layer have said that no test has claimed yet. */
typedef struct message_log {
    atomic_uint count;
    char messages[4][1024];
} message_log;

wn_logger log_into(message_log *log);

/* Prints and forgets the messages. Returns whether there were none. */
bool log_was_silent(message_log *log);

/* Claims the log's only message, provided that it holds `words`. */
bool log_claim(message_log *log, const char *words);

/* The call fails with `result`, and logs one message, which holds `words`. */
#define assert_logged(log, call, result, words)                                                    \
    (assert_result(call, result), assert_true(log_claim(log, words)))

/* As calloc and realloc, but they never return NULL. */
void *must_allocate(size_t count, size_t size);
void *must_resize(void *memory, size_t count, size_t size);

#endif
