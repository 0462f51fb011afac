/* Devices, contexts and frames. */
#include "faults/life.h"
#include "gpu/gpu.h"
#include "support/fixture.h"

#include <string.h>

enum { IDLE_FRAMES = 18 }; /* Enough for all staging memory to be given back. */

static wn_context_desc context_desc(life *l)
{
    const wn_device_handles *handles = wn_device_get_handles(l->device);
    return (wn_context_desc){.instance = handles ? handles->instance : NULL,
                             .physical_device = l->memory.physical_device,
                             .device = l->memory.device,
                             .get_proc_addr = saboteur_proc_addr,
                             .disabled_features = l->bare ? UINT32_MAX : 0,
                             .logger = log_into(&l->log),
                             .allocator = saboteur_cpu(&l->memory),
                             .gpu_allocator =
                                 l->bare ? (wn_gpu_allocator){0} : saboteur_gpu(&l->memory)};
}

static wn_context_desc spoilt_desc(life *l, bool with_device)
{
    wn_context_desc desc = context_desc(l);
    desc.instance = SET(desc.instance);
    desc.physical_device = SET(desc.physical_device);
    desc.get_proc_addr = SET(desc.get_proc_addr);
    desc.device = with_device ? SET(desc.device) : NULL;
    return desc;
}

static void begin_frame(life *l)
{
    MUST(wn_device_begin_frame(OWNER(l->device), SET(&l->cmd)));
}

void device_create(life *l)
{
    /* Each attempt loads the driver and the layer, so only the exhaustive run makes them all. */
    attempts_configure(&l->log, l->other != l && l->bare);
    l->memory.dirt = l->other != l ? 0xCD : 0x3A;
    l->memory.most_dirt = 32 << 10; /* A view's megabytes are allocated anew in each attempt. */
    MUST(wn_device_create(OWNER((&(wn_device_desc){.context = context_desc(l),
                                                   .use_device_index = BAD(false, true),
                                                   .device_index = UINT32_MAX,
                                                   .validate = fixture_validates(),
                                                   .frames_in_flight = BAD(1, UINT32_MAX),
                                                   .instance_extensions = SET((const char *[]){
                                                       SET("VK_EXT_debug_report")}),
                                                   .instance_extension_count = 1})),
                          SET(&l->device)));
    const wn_device_handles *handles = wn_device_get_handles(l->device);
    l->context = handles->context;
    l->memory.physical_device = handles->physical_device;
    l->memory.device = handles->device;
    if (l->other != l) {
        l->context->uploads.block_size = l->context->parameters.block_size = WN_ARRAY_ALIGNMENT;
    }
    attempts_configure(&l->log, l->other != l);
    begin_frame(l);
}

void device_try_contexts(life *l)
{
    wn_requirements requirements;
    wn_context *context = NULL;
    MUST(
        wn_get_requirements(OWNER((wn_context_desc[]){spoilt_desc(l, false)}), SET(&requirements)));
    MUST(wn_context_create(OWNER((wn_context_desc[]){spoilt_desc(l, true)}), SET(&context)));
    MUST(wn_begin_frame(OWNER(context), BAD(BAD(5, WN_NO_FRAME), WN_NO_FRAME - 1), BAD(3, 5)));
    MUST(wn_begin_frame(context, BAD(6, 0), BAD(BAD(3, 0), WN_NO_FRAME)));
    wn_context_destroy(context);

    assert_false(wn_supports_compute_shaders(NULL));
    assert_false(wn_supports_compute_shaders(&(wn_context_desc){0}));
    assert_null(wn_device_get_handles(NULL));
    assert_int_equal(wn_context_features(NULL), 0);
    assert_int_equal(wn_context_buffer_bytes(NULL), 0);
    assert_int_equal(wn_context_capabilities(NULL).subgroup_size, 0);
    assert_string_equal(wn_result_name(INT32_MAX), "not a wn_result");
    wn_context_destroy(NULL);
    wn_device_destroy(NULL);
}

void device_next_frame(life *l)
{
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        MUST(wn_device_submit(OWNER(l->device), VK_NULL_HANDLE, VK_NULL_HANDLE));
        if (frame == 0) {
            MUST(wn_device_wait(OWNER(l->device)));
        }
        begin_frame(l);
    }
}

void device_lose(life *l, const char *function, VkResult result)
{
    wn_readback *unwritten = NULL;
    assert_ok(wn_cmd_read_back(l->cmd, l->context, wn_buffer_span(l->words), &unwritten));
    assert_ok(wn_cmd_cull(l->cmd, l->views, l->scene ? VIEWS : 0, WN_PHASE_ALL));
    saboteur_fail_next(function, result);
    wn_result found = wn_device_submit(l->device, VK_NULL_HANDLE, VK_NULL_HANDLE);
    if (found == WN_OK) {
        found = strcmp(function, "vkQueueWaitIdle") == 0
                    ? wn_device_wait(l->device)
                    : wn_device_begin_frame(l->device, &l->cmd);
    }
    assert_logged(&l->log, found,
                  result == VK_ERROR_DEVICE_LOST ? WN_ERROR_DEVICE_LOST : WN_ERROR_OUT_OF_MEMORY,
                  function);

    /* Vulkan works again, as it may seem to. */
    assert_logged(&l->log, wn_device_wait(l->device), WN_ERROR_DEVICE_LOST, "destroy it");
    assert_logged(&l->log, wn_device_begin_frame(l->device, &l->cmd), WN_ERROR_DEVICE_LOST,
                  "destroy it");
    assert_null(wn_readback_data(unwritten));
    wn_readback_destroy(unwritten);
}

/* The validation layer names any Vulkan object that is left. */
void device_destroy(life *l)
{
    wn_device_destroy(l->device);
    assert_true(log_was_silent(&l->log));
    assert_int_equal(l->memory.cpu.live, 0);
    assert_int_equal(l->memory.gpu.live, 0);
    assert_int_equal(l->memory.broken_guards, 0);
}
