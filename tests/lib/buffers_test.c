/* Buffers, uploads and read-backs, and the frame numbers that govern them. */
#include "support/fixture.h"
#include "support/random.h"

#include <string.h>

static void uploads_and_read_backs_keep_their_order(void **state)
{
    fixture *f = *state;
    char text[] = "winnowing";
    wn_buffer *buffer = fixture_buffer(f, 0, text, sizeof text);
    const wn_span whole = wn_buffer_span(buffer);
    assert_int_equal(whole.size, sizeof text);
    assert_int_not_equal(whole.address, 0);

    const wn_readback *before = fixture_read_back(f, whole);
    memcpy(text, "dow", sizeof "dow");
    assert_ok(wn_cmd_upload(f->cmd, buffer, 3, text, 3));
    assert_ok(wn_cmd_upload(f->cmd, buffer, whole.size, NULL, 0));
    text[0] = '?'; /* The upload has its own copy. */
    const wn_readback *after = fixture_read_back(f, whole);
    const wn_readback *middle = fixture_read_back(f, (wn_span){whole.buffer, 1, 3, 0});

    fixture_finish(f);
    assert_string_equal(wn_readback_data(before), "winnowing");
    assert_string_equal(wn_readback_data(after), "windowing");
    assert_memory_equal(wn_readback_data(middle), "ind", 3);
}

static void staging_is_not_reused_while_its_frame_is_in_flight(void **state)
{
    enum { SIZE = 1 << 20, FRAMES = 24 };
    fixture *f = *state;
    rng r = {1};
    uint8_t *model = fixture_allocate(f, SIZE, 1);
    wn_buffer *buffer = fixture_buffer(f, 0, model, SIZE);
    const wn_readback *snapshots[FRAMES];
    const uint8_t *expected[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int upload = 0; upload < 20; upload++) {
            const uint32_t size = (uint32_t)random_magnitude(&r, 1, SIZE);
            const uint32_t offset = random_below(&r, SIZE - size + 1);
            memset(model + offset, (uint8_t)random_bits(&r), size);
            assert_ok(wn_cmd_upload(fixture_cmd(f), buffer, offset, model + offset, size));
        }
        snapshots[frame] = fixture_read_back(f, wn_buffer_span(buffer));
        expected[frame] = fixture_copy(f, model, SIZE, 1);
        fixture_submit(f);
    }
    fixture_finish(f);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_int_equal(memcmp(wn_readback_data(snapshots[frame]), expected[frame], SIZE), 0);
    }
}

static void destroy_context(void *context)
{
    wn_context_destroy(context);
}

/* A context whose frames the test numbers by itself, as an engine does. */
static wn_context *borrow_the_device(fixture *f)
{
    const wn_context_desc desc = fixture_context_desc(f);
    wn_context *context = NULL;
    assert_ok(wn_context_create(&desc, &context));
    fixture_defer(f, destroy_context, context);
    return context;
}

static void only_the_hosts_word_hands_over_a_read_back(void **state)
{
    fixture *f = *state;
    const wn_span source = wn_buffer_span(fixture_buffer(f, 0, "chaff", sizeof "chaff"));
    wn_context *context = borrow_the_device(f);
    assert_ok(wn_begin_frame(context, 10, WN_NO_FRAME));
    wn_readback *readback = NULL;
    assert_ok(wn_cmd_read_back(f->cmd, context, source, &readback));
    fixture_own_readback(f, readback);

    fixture_finish(f);
    assert_null(wn_readback_data(readback));
    assert_ok(wn_begin_frame(context, 20, 9));
    assert_null(wn_readback_data(readback));
    assert_ok(wn_begin_frame(context, 20, 10));
    assert_string_equal(wn_readback_data(readback), "chaff");
}

static void a_destroyed_buffer_lasts_until_its_frame_completes(void **state)
{
    fixture *f = *state;
    wn_context *context = borrow_the_device(f);
    const unsigned before = f->memory.gpu.live;
    wn_buffer *buffer = NULL;
    assert_ok(wn_buffer_create(context, &(wn_buffer_desc){.size = 64}, &buffer));
    assert_ok(wn_begin_frame(context, 5, 3));
    wn_buffer_destroy(buffer);

    assert_ok(wn_begin_frame(context, 6, 4));
    assert_int_equal(f->memory.gpu.live, before + 1);
    assert_ok(wn_begin_frame(context, 6, 5));
    assert_int_equal(f->memory.gpu.live, before);
}

static void frame_numbers_never_go_down(void **state)
{
    fixture *f = *state;
    wn_context *context = borrow_the_device(f);
    assert_invalid(f, wn_begin_frame(context, 0, 0), "completed");
    assert_ok(wn_begin_frame(context, 7, 4));
    assert_invalid(f, wn_begin_frame(context, 6, 4), "frame (6)");
    assert_invalid(f, wn_begin_frame(context, 8, 8), "completed (8)");
    assert_invalid(f, wn_begin_frame(context, 8, 3), "completed");
    assert_invalid(f, wn_begin_frame(context, 8, WN_NO_FRAME), "completed");
    assert_invalid(f, wn_begin_frame(context, WN_NO_FRAME, 4), "frame");
    assert_ok(wn_begin_frame(context, 7, 4));
}

static void bad_buffers_and_copies_are_refused(void **state)
{
    fixture *f = *state;
    wn_buffer *buffer = fixture_buffer(f, 0, NULL, 16);
    wn_buffer *out = NULL;
    assert_invalid(f, wn_buffer_create(f->context, NULL, &out), "desc");
    assert_invalid(f, wn_buffer_create(f->context, &(wn_buffer_desc){0}, &out), "size");
    assert_invalid(f, wn_buffer_create(f->context, &(wn_buffer_desc){16, 1U << 20, 0}, &out),
                   "usage");
    assert_refused(f, wn_buffer_create(f->context, &(wn_buffer_desc){.size = UINT64_MAX}, &out),
                   WN_ERROR_OUT_OF_GPU_MEMORY, "size");
    assert_null(out);

    VkCommandBuffer cmd = fixture_cmd(f);
    const char bytes[32] = {0};
    assert_invalid(f, wn_cmd_upload(NULL, buffer, 0, bytes, 4), "cmd");
    assert_invalid(f, wn_cmd_upload(cmd, buffer, 0, NULL, 4), "data");
    assert_invalid(f, wn_cmd_upload(cmd, buffer, 1, bytes, 16), "size (16)");
    assert_invalid(f, wn_cmd_upload(cmd, buffer, UINT64_MAX, bytes, 2), "offset");

    wn_readback *readback = NULL;
    assert_invalid(f, wn_cmd_read_back(cmd, f->context, (wn_span){0}, &readback), "source");
    assert_invalid(f, wn_cmd_read_back(cmd, f->context, wn_buffer_span(buffer), NULL), "out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(uploads_and_read_backs_keep_their_order),
        fixture_test(staging_is_not_reused_while_its_frame_is_in_flight),
        fixture_test(only_the_hosts_word_hands_over_a_read_back),
        fixture_test(a_destroyed_buffer_lasts_until_its_frame_completes),
        fixture_test(frame_numbers_never_go_down),
        fixture_test(bad_buffers_and_copies_are_refused),
    };
    return run_fixture_tests(tests);
}
