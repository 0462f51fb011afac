/* The context's life, and its account of frames. */
#include "gpu/bindings.h"
#include "gpu/blocks.h"
#include "gpu/kernels.h"

#include <inttypes.h>

wn_result wn_context_create(const wn_context_desc *desc, wn_context **out)
{
    wn_requirements requirements;
    WN_TRY(wn_get_requirements(desc, &requirements));
    const wn_host host = wn_host_of(desc);
    WN_REQUIRE(&host, out, "out must not be null");
    WN_REQUIRE(&host, desc->gpu_allocator.allocate || !desc->gpu_allocator.free,
               "desc->gpu_allocator must have allocate if it has free");
    wn_functions vk;
    WN_TRY(wn_load_instance_functions(&host, desc, &vk));
    WN_TRY(wn_load_device_functions(&host, desc->device, &vk));

    wn_context *context = wn_allocate(&host, 1, sizeof *context);
    if (!context) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    context->host = host;
    context->vk = vk;
    context->debug = wn_load_debug_functions(desc);
    context->physical_device = desc->physical_device;
    context->device = desc->device;
    context->pipeline_cache = desc->pipeline_cache;
    context->gpu_allocator = desc->gpu_allocator;
    context->features = requirements.optional_features &
                        ~(vk.CmdDrawMeshTasksIndirectEXT ? 0U : WN_FEATURE_MESH_SHADER);
    wn_lock_create(&context->lock);
    wn_lock_create(&context->memory_lock);
    wn_result result = wn_read_traits(context, desc, &requirements);
    if (result == WN_OK) {
        result = wn_bindings_create(context);
    }
    if (result != WN_OK) {
        wn_context_destroy(context);
        return result;
    }
    *out = context;
    return WN_OK;
}

/* An object's `destroy` may retire others, which join the end of the queue. */
static void destroy_completed(wn_context *context)
{
    while (context->retired && wn_frame_completed(context, context->retired->frame)) {
        wn_retiree *object = context->retired;
        context->retired = object->next;
        object->destroy(context, object);
    }
}

void wn_context_destroy(wn_context *context)
{
    if (!context) {
        return;
    }
    context->first_unfinished_frame = WN_NO_FRAME;
    destroy_completed(context);
    if (context->drawing) {
        context->drawing->destroy(context, context->drawing);
    }
    wn_buffer_free(context->zeros);
    wn_transient_trim(context, true);
    wn_blocks_trim(context, true);
    wn_kernels_destroy(context);
    wn_bindings_destroy(context);
    wn_lock_destroy(&context->lock);
    wn_lock_destroy(&context->memory_lock);
    const wn_host host = context->host;
    wn_free(&host, context);
}

uint32_t wn_context_features(const wn_context *context)
{
    return context ? context->features : 0;
}

wn_result wn_begin_frame(wn_context *context, uint64_t frame, uint64_t completed)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &context->host;
    const uint64_t first_unfinished = completed + 1; /* WN_NO_FRAME wraps to 0. */
    /* Staging memory marks itself as busy with the highest numbers. */
    WN_REQUIRE(host, frame <= INT64_MAX, "frame (%" PRIu64 ") must be below 2^63", frame);
    WN_REQUIRE(host, frame >= context->frame,
               "frame (%" PRIu64 ") must be the current one (%" PRIu64 ") or a later one", frame,
               context->frame);
    WN_REQUIRE(host, first_unfinished <= frame,
               "completed (%" PRIu64 ") must be below frame (%" PRIu64 "), or WN_NO_FRAME",
               completed, frame);
    WN_REQUIRE(host, first_unfinished >= context->first_unfinished_frame,
               "completed must not go down from %" PRIu64, context->first_unfinished_frame - 1);
    context->frame = frame;
    context->first_unfinished_frame = first_unfinished;
    context->keeps_blocks = true;
    destroy_completed(context);
    context->keeps_blocks = false;
    wn_transient_trim(context, false);
    wn_blocks_trim(context, false);
    return WN_OK;
}

bool wn_frame_completed(const wn_context *context, uint64_t frame)
{
    return frame < context->first_unfinished_frame;
}

void wn_retire(wn_context *context, wn_retiree *object,
               void (*destroy)(wn_context *context, wn_retiree *self))
{
    *object = (wn_retiree){.frame = context->frame, .destroy = destroy};
    wn_lock_acquire(&context->lock);
    if (context->retired) {
        context->last_retired->next = object;
    } else {
        context->retired = object;
    }
    context->last_retired = object;
    wn_lock_release(&context->lock);
}
