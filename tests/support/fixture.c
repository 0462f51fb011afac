#include "support/fixture.h"

#include "support/disguise.h"

#include <stdlib.h>
#include <string.h>

typedef struct cleanup {
    struct cleanup *older;
    void (*destroy)(void *object);
    void *object;
} cleanup;

/* cmocka prints a failed group teardown, but leaves it out of the count that it returns. */
static bool group_ended_cleanly;

bool fixture_validates(void)
{
    const char *off = getenv("WINNOW_TEST_NO_VALIDATION");
    return !off || strcmp(off, "1") != 0;
}

wn_context_desc fixture_context_desc(fixture *f)
{
    return (wn_context_desc){.instance = f->handles ? f->handles->instance : NULL,
                             .physical_device = f->memory.physical_device,
                             .device = f->memory.device,
                             .get_proc_addr = vkGetInstanceProcAddr,
                             .disabled_features = f->disabled_features,
                             .logger = log_into(&f->log),
                             .allocator = memory_watch_cpu(&f->memory),
                             .gpu_allocator = memory_watch_gpu(&f->memory)};
}

static void reset_options(memory_watch *memory)
{
    memory->map_everything = false;
    memory->dirt = 0xCD;
    memory->cpu.refused_request = 0;
    memory->gpu.refused_request = 0;
}

static fixture *open_fixture(fixture_options options)
{
    const char *without = getenv("WINNOW_TEST_WITHOUT");
    const char *disguise_name = getenv("WINNOW_TEST_DISGUISE");
    fixture *f = must_allocate(1, sizeof *f);
    f->disabled_features =
        options.disabled_features | (without ? (uint32_t)strtoul(without, NULL, 0) : 0);
    reset_options(&f->memory);
    wn_device_desc desc = {.context = fixture_context_desc(f),
                           .validate = fixture_validates(),
                           .frames_in_flight = FRAMES_IN_FLIGHT};
    if (options.get_proc_addr || disguise_name) {
        desc.context.get_proc_addr =
            options.get_proc_addr ? options.get_proc_addr : disguise_by_name(disguise_name);
    }
    if (options.default_allocators) {
        desc.context.allocator = (wn_allocator){0};
        desc.context.gpu_allocator = (wn_gpu_allocator){0};
    }
    desc.context.queue_families = options.queue_families;
    desc.context.queue_family_count = options.queue_family_count;
    const wn_result result = wn_device_create(&desc, &f->device);
    assert_true(log_was_silent(&f->log));
    assert_ok(result);

    f->handles = wn_device_get_handles(f->device);
    f->context = f->handles->context;
    f->memory.physical_device = f->handles->physical_device;
    f->memory.device = f->handles->device;
    return f;
}

static void assert_clean(fixture *f)
{
    assert_true(log_was_silent(&f->log));
    assert_int_equal(atomic_exchange(&f->memory.broken_guards, 0), 0);
}

static void close_fixture(void *object)
{
    fixture *f = object;
    fixture_release(f);
    wn_device_destroy(f->device);
    assert_clean(f);
    assert_int_equal(f->memory.cpu.live, 0);
    assert_int_equal(f->memory.gpu.live, 0);
    free(f);
}

fixture *fixture_with(fixture *f, fixture_options options)
{
    fixture *other = open_fixture(options);
    fixture_defer(f, close_fixture, other);
    return other;
}

fixture *fixture_without(fixture *f, uint32_t features)
{
    return fixture_with(f, (fixture_options){.disabled_features = features});
}

VkCommandBuffer fixture_cmd(fixture *f)
{
    if (!f->cmd) {
        assert_ok(wn_device_begin_frame(f->device, &f->cmd));
        f->frame++;
    }
    return f->cmd;
}

void fixture_submit(fixture *f)
{
    if (f->cmd) {
        f->cmd = NULL;
        assert_ok(wn_device_submit(f->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    }
}

void fixture_finish(fixture *f)
{
    fixture_submit(f);
    assert_ok(wn_device_wait(f->device));
}

void fixture_defer(fixture *f, void (*destroy)(void *object), void *object)
{
    cleanup *newest = must_allocate(1, sizeof *newest);
    *newest = (cleanup){.older = f->cleanups, .destroy = destroy, .object = object};
    f->cleanups = newest;
}

void *fixture_allocate(fixture *f, size_t count, size_t size)
{
    void *memory = must_allocate(count, size);
    fixture_defer(f, free, memory);
    return memory;
}

void *fixture_copy(fixture *f, const void *items, size_t count, size_t size)
{
    return count > 0 ? memcpy(fixture_allocate(f, count, size), items, count * size) : NULL;
}

static void destroy_buffer(void *buffer)
{
    wn_buffer_destroy(buffer);
}

wn_buffer *fixture_own_buffer(fixture *f, wn_buffer *buffer)
{
    fixture_defer(f, destroy_buffer, buffer);
    return buffer;
}

wn_buffer *fixture_buffer(fixture *f, uint32_t usage, const void *contents, size_t size)
{
    wn_buffer *buffer = NULL;
    assert_ok(
        wn_buffer_create(f->context, &(wn_buffer_desc){.size = size, .usage = usage}, &buffer));
    fixture_own_buffer(f, buffer);
    if (contents) {
        assert_ok(wn_cmd_upload(fixture_cmd(f), buffer, 0, contents, size));
    }
    return buffer;
}

static void destroy_readback(void *readback)
{
    wn_readback_destroy(readback);
}

const wn_readback *fixture_own_readback(fixture *f, wn_readback *readback)
{
    fixture_defer(f, destroy_readback, readback);
    return readback;
}

const wn_readback *fixture_read_back(fixture *f, wn_span span)
{
    wn_readback *readback = NULL;
    assert_ok(wn_cmd_read_back(fixture_cmd(f), f->context, span, &readback));
    return fixture_own_readback(f, readback);
}

void fixture_clean_up(fixture *f)
{
    while (f->cleanups) {
        const cleanup newest = *f->cleanups;
        free(f->cleanups);
        f->cleanups = newest.older;
        newest.destroy(newest.object);
    }
}

void fixture_release(fixture *f)
{
    fixture_finish(f);
    fixture_clean_up(f);
    /* Freeing an object can retire those that it held, so one frame is not enough. */
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        fixture_cmd(f);
        fixture_finish(f);
    }
}

int fixture_begin_group(void **state)
{
    fixture *f = open_fixture((fixture_options){0});
    print_message("On %s\n", f->handles->properties.deviceName);
    *state = f;
    return 0;
}

int fixture_end_test(void **state)
{
    fixture *f = *state;
    reset_options(&f->memory);
    f->scene_options = (wn_scene_desc){0};
    fixture_release(f);
    assert_clean(f);
    return 0;
}

int fixture_end_group(void **state)
{
    if (*state) {
        close_fixture(*state);
        group_ended_cleanly = true;
    }
    return 0;
}

int fixture_exit_code(int failed_tests)
{
    return failed_tests == 0 && group_ended_cleanly ? EXIT_SUCCESS : EXIT_FAILURE;
}
