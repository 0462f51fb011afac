/* A device under the validation layer, on watched memory. A test fails on any message that it does
 * not claim and on any broken guard, and its program fails on any leak.
 *
 * WINNOW_TEST_NO_VALIDATION=1 leaves the layer out, for a machine that lacks it.
 * WINNOW_TEST_WITHOUT=BITS disables those wn_feature bits, and WINNOW_TEST_DISGUISE=NAME puts on
 * that disguise; see disguise.h. */
#ifndef WINNOW_TESTS_SUPPORT_FIXTURE_H
#define WINNOW_TESTS_SUPPORT_FIXTURE_H

#include "support/check.h"
#include "support/memory_watch.h"

#include <winnow/winnow.h>

enum { FRAMES_IN_FLIGHT = 3 };

typedef struct fixture {
    wn_device *device;
    const wn_device_handles *handles;
    wn_context *context;
    uint32_t disabled_features;
    message_log log;
    memory_watch memory;

    wn_scene_desc scene_options; /* For the worlds and stages of the rest of this test. */

    uint64_t frame;      /* The last one begun. */
    VkCommandBuffer cmd; /* Null between frames. */
    struct cleanup *cleanups;
} fixture;

/* A program's tests share one fixture, and so compile Winnow's pipelines once:
 *
 *     const struct CMUnitTest tests[] = {fixture_test(first), fixture_test(second)};
 *     return run_fixture_tests(tests); */
#define fixture_test(function) cmocka_unit_test_teardown(function, fixture_end_test)
#define run_fixture_tests(tests)                                                                   \
    fixture_exit_code(cmocka_run_group_tests(tests, fixture_begin_group, fixture_end_group))

#define assert_refused(f, call, result, words) assert_logged(&(f)->log, call, result, words)
#define assert_invalid(f, call, words) assert_refused(f, call, WN_ERROR_INVALID_ARGUMENT, words)

bool fixture_validates(void);

typedef struct fixture_options {
    uint32_t disabled_features;
    PFN_vkGetInstanceProcAddr get_proc_addr;
    const uint32_t *queue_families;
    uint32_t queue_family_count;
    bool default_allocators; /* So its memory is not watched. */
} fixture_options;

/* Another device for the rest of this test: with options, or without some wn_feature bits. */
fixture *fixture_with(fixture *f, fixture_options options);
fixture *fixture_without(fixture *f, uint32_t features);

/* For a context of the test's own, on the fixture's device and with its callbacks. */
wn_context_desc fixture_context_desc(fixture *f);

/* The current frame's command buffer. Begins a frame if none is open. */
VkCommandBuffer fixture_cmd(fixture *f);

/* Both submit the open frame, if there is one. Only the second waits. */
void fixture_submit(fixture *f);
void fixture_finish(fixture *f);

/* What is handed to these lasts until fixture_release, which ends every test, passed or failed. */
void fixture_defer(fixture *f, void (*destroy)(void *object), void *object);
void *fixture_allocate(fixture *f, size_t count, size_t size);
void *fixture_copy(fixture *f, const void *items, size_t count, size_t size);
wn_buffer *fixture_own_buffer(fixture *f, wn_buffer *buffer);
wn_buffer *fixture_buffer(fixture *f, uint32_t usage, const void *contents, size_t size);
const wn_readback *fixture_own_readback(fixture *f, wn_readback *readback);
const wn_readback *fixture_read_back(fixture *f, wn_span span);

/* Both destroy them, newest first. The second waits for the GPU before, and afterwards runs frames
 * until Winnow has freed their memory. */
void fixture_clean_up(fixture *f);
void fixture_release(fixture *f);

int fixture_begin_group(void **state);
int fixture_end_test(void **state);
int fixture_end_group(void **state);
int fixture_exit_code(int failed_tests);

#endif
