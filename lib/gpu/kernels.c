#include "gpu/kernels.h"

#include "gpu/bindings.h"
#include "gpu/shader.h"

/* clang-format off */
static const uint32_t add[] =
#include "add.comp.inc"
;
static const uint32_t claim[] =
#include "claim.comp.inc"
;
static const uint32_t change[] =
#include "change.comp.inc"
;
static const uint32_t move[] =
#include "move.comp.inc"
;
static const uint32_t remove_[] =
#include "remove.comp.inc"
;
static const uint32_t refit[] =
#include "refit.comp.inc"
;
static const uint32_t survivors[] =
#include "survivors.comp.inc"
;
static const uint32_t order_keys[] =
#include "order_keys.comp.inc"
;
static const uint32_t order_apply[] =
#include "order_apply.comp.inc"
;
static const uint32_t sort_count[] =
#include "sort_count.comp.inc"
;
static const uint32_t sort_scatter[] =
#include "sort_scatter.comp.inc"
;
static const uint32_t census[] =
#include "census.comp.inc"
;
static const uint32_t cull[] =
#include "cull.comp.inc"
;
static const uint32_t group[] =
#include "group.comp.inc"
;
static const uint32_t commands[] =
#include "commands.comp.inc"
;
static const uint32_t draw_arguments[] =
#include "draw_arguments.comp.inc"
;
static const uint32_t draw_indices[] =
#include "draw_indices.comp.inc"
;
static const uint32_t pyramid[] =
#include "pyramid.comp.inc"
;
static const uint32_t pyramid_samples[] =
#include "pyramid_samples.comp.inc"
;
static const uint32_t expand_plan[] =
#include "expand_plan.comp.inc"
;
static const uint32_t meshlet_test[] =
#include "meshlet_test.comp.inc"
;
static const uint32_t meshlet_count[] =
#include "meshlet_count.comp.inc"
;
static const uint32_t meshlet_commands[] =
#include "meshlet_commands.comp.inc"
;
static const uint32_t expand_finish[] =
#include "expand_finish.comp.inc"
;
static const uint32_t meshlet_list[] =
#include "meshlet_list.comp.inc"
;
static const uint32_t triangle_test[] =
#include "triangle_test.comp.inc"
;
static const uint32_t triangle_count[] =
#include "triangle_count.comp.inc"
;
static const uint32_t triangle_indices[] =
#include "triangle_indices.comp.inc"
;
static const uint32_t depth_plan[] =
#include "depth_plan.comp.inc"
;
static const uint32_t depth_blocks[] =
#include "depth_blocks.comp.inc"
;
static const uint32_t depth_merge[] =
#include "depth_merge.comp.inc"
;
static const uint32_t depth_runs[] =
#include "depth_runs.comp.inc"
;
static const uint32_t depth_commands[] =
#include "depth_commands.comp.inc"
;
static const uint32_t depth_finish[] =
#include "depth_finish.comp.inc"
;

#define SOURCE(name) {name, sizeof(name), #name ".comp"}
/* clang-format on */

static const struct {
    const uint32_t *code;
    size_t size;
    const char *name;
} sources[WN_KERNEL_COUNT] = {
    [WN_KERNEL_ADD] = SOURCE(add),
    [WN_KERNEL_CLAIM] = SOURCE(claim),
    [WN_KERNEL_MOVE] = SOURCE(move),
    [WN_KERNEL_CHANGE] = SOURCE(change),
    [WN_KERNEL_REMOVE] = {remove_, sizeof remove_, "remove.comp"},
    [WN_KERNEL_REFIT] = SOURCE(refit),
    [WN_KERNEL_SURVIVORS] = SOURCE(survivors),
    [WN_KERNEL_ORDER_KEYS] = SOURCE(order_keys),
    [WN_KERNEL_ORDER_APPLY] = SOURCE(order_apply),
    [WN_KERNEL_SORT_COUNT] = SOURCE(sort_count),
    [WN_KERNEL_SORT_SCATTER] = SOURCE(sort_scatter),
    [WN_KERNEL_CENSUS] = SOURCE(census),
    [WN_KERNEL_CULL] = SOURCE(cull),
    [WN_KERNEL_GROUP] = SOURCE(group),
    [WN_KERNEL_COMMANDS] = SOURCE(commands),
    [WN_KERNEL_DRAW_ARGUMENTS] = SOURCE(draw_arguments),
    [WN_KERNEL_DRAW_INDICES] = SOURCE(draw_indices),
    [WN_KERNEL_PYRAMID] = SOURCE(pyramid),
    [WN_KERNEL_PYRAMID_SAMPLES] = SOURCE(pyramid_samples),
    [WN_KERNEL_EXPAND_PLAN] = SOURCE(expand_plan),
    [WN_KERNEL_MESHLET_TEST] = SOURCE(meshlet_test),
    [WN_KERNEL_MESHLET_COUNT] = SOURCE(meshlet_count),
    [WN_KERNEL_MESHLET_COMMANDS] = SOURCE(meshlet_commands),
    [WN_KERNEL_EXPAND_FINISH] = SOURCE(expand_finish),
    [WN_KERNEL_MESHLET_LIST] = SOURCE(meshlet_list),
    [WN_KERNEL_TRIANGLE_TEST] = SOURCE(triangle_test),
    [WN_KERNEL_TRIANGLE_COUNT] = SOURCE(triangle_count),
    [WN_KERNEL_TRIANGLE_INDICES] = SOURCE(triangle_indices),
    [WN_KERNEL_DEPTH_PLAN] = SOURCE(depth_plan),
    [WN_KERNEL_DEPTH_BLOCKS] = SOURCE(depth_blocks),
    [WN_KERNEL_DEPTH_MERGE] = SOURCE(depth_merge),
    [WN_KERNEL_DEPTH_RUNS] = SOURCE(depth_runs),
    [WN_KERNEL_DEPTH_COMMANDS] = SOURCE(depth_commands),
    [WN_KERNEL_DEPTH_FINISH] = SOURCE(depth_finish),
};

struct wn_kernels {
    VkPipeline pipelines[WN_KERNEL_COUNT * WN_VARIANTS];
};

uint32_t wn_workgroup_size(const wn_context *context)
{
    return context->shape.threads;
}

/* Core Vulkan does not tell how many compute units there are, so go by the kind of device. */
uint32_t wn_workgroups_to_fill(const wn_context *context)
{
    switch (context->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 16;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 64;
    default:
        return 256;
    }
}

uint32_t wn_workgroups_for(const wn_context *context, uint32_t count)
{
    return WN_MIN(wn_divide_up(count, wn_workgroup_size(context)), WN_MAX_DISPATCH);
}

static wn_result build(wn_context *context, uint32_t variant)
{
    const uint32_t kernel = variant % WN_KERNEL_COUNT;
    const uint32_t constants[] = {wn_workgroup_size(context), context->shape.lanes,
                                  variant / WN_KERNEL_COUNT};
    const wn_program_desc desc = {.shader = {sources[kernel].code, sources[kernel].size},
                                  .constants = constants,
                                  .constant_count = WN_COUNT_OF(constants)};
    /* These have 8 by 8 invocations and use no subgroups. Full ones would need a longer row. */
    const bool square = kernel == WN_KERNEL_PYRAMID || kernel == WN_KERNEL_PYRAMID_SAMPLES;
    return wn_compute_pipeline_create(context, &desc, sources[kernel].name,
                                      square ? NULL : &context->shape,
                                      &context->kernels->pipelines[variant]);
}

static wn_result build_missing(wn_context *context, wn_kernel first, wn_kernel last)
{
    if (!context->kernels) {
        context->kernels = wn_allocate(&context->host, 1, sizeof *context->kernels);
    }
    if (!context->kernels) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t variant = first; variant <= last; variant++) {
        if (!context->kernels->pipelines[variant]) {
            WN_TRY(build(context, variant));
        }
    }
    return WN_OK;
}

wn_result wn_kernels_load(wn_context *context, wn_kernel first, wn_kernel last)
{
    wn_lock_acquire(&context->lock);
    const wn_result result = build_missing(context, first, last);
    wn_lock_release(&context->lock);
    return result;
}

wn_result wn_kernel_load(wn_context *context, wn_kernel kernel)
{
    return wn_kernels_load(context, kernel, kernel);
}

void wn_kernels_destroy(wn_context *context)
{
    struct wn_kernels *kernels = context->kernels;
    if (!kernels) {
        return;
    }
    for (size_t kernel = 0; kernel < WN_COUNT_OF(kernels->pipelines); kernel++) {
        context->vk.DestroyPipeline(context->device, kernels->pipelines[kernel], NULL);
    }
    wn_free(&context->host, kernels);
}

void wn_cmd_kernel(VkCommandBuffer cmd, const wn_context *context, wn_kernel kernel,
                   const void *push, uint32_t push_size, uint32_t groups_x, uint32_t groups_y)
{
    if (groups_x == 0) {
        return;
    }
    const struct wn_kernels *kernels = context->kernels;
    wn_cmd_begin_label(cmd, context, sources[kernel % WN_KERNEL_COUNT].name);
    context->vk.CmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, kernels->pipelines[kernel]);
    context->vk.CmdPushConstants(cmd, wn_shared_layout(context), wn_shader_stages(context), 0,
                                 push_size, push);
    context->vk.CmdDispatch(cmd, groups_x, groups_y, 1);
    wn_cmd_end_label(cmd, context);
}
