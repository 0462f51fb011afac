/* Winnow's own compute pipelines, one for each file in compute/. */
#ifndef WINNOW_GPU_KERNELS_H
#define WINNOW_GPU_KERNELS_H

#include "gpu/gpu.h"
#include "internal/limits.h"

/* A kernel is compiled when its feature is first used. Those between which a scene's contents
 * choose are compiled together, so that no frame stalls because of what it happens to hold. */
typedef enum wn_kernel {
    /* For updates. */
    WN_KERNEL_ADD,
    WN_KERNEL_CLAIM,
    WN_KERNEL_MOVE,
    WN_KERNEL_CHANGE,
    WN_KERNEL_REMOVE,
    WN_KERNEL_REFIT,
    WN_KERNEL_ORDER_KEYS,
    WN_KERNEL_ORDER_APPLY,
    WN_KERNEL_SORT_COUNT,
    WN_KERNEL_SORT_SCATTER,

    WN_KERNEL_CENSUS,
    WN_KERNEL_CULL,
    WN_KERNEL_GROUP,
    WN_KERNEL_COMMANDS,
    WN_KERNEL_PYRAMID,
    WN_KERNEL_PYRAMID_SAMPLES,
    WN_KERNEL_SURVIVORS,

    /* For queues. */
    WN_KERNEL_DRAW_ARGUMENTS,
    WN_KERNEL_DRAW_INDICES,

    /* In the order in which finer grains need them. */
    WN_KERNEL_EXPAND_PLAN,
    WN_KERNEL_MESHLET_TEST,
    WN_KERNEL_MESHLET_COUNT,
    WN_KERNEL_MESHLET_COMMANDS,
    WN_KERNEL_EXPAND_FINISH,
    WN_KERNEL_MESHLET_LIST,
    WN_KERNEL_TRIANGLE_TEST,
    WN_KERNEL_TRIANGLE_COUNT,
    WN_KERNEL_TRIANGLE_INDICES,

    /* For a view with sorted batches. */
    WN_KERNEL_DEPTH_PLAN,
    WN_KERNEL_DEPTH_BLOCKS,
    WN_KERNEL_DEPTH_MERGE,
    WN_KERNEL_DEPTH_RUNS,
    WN_KERNEL_DEPTH_COMMANDS,
    WN_KERNEL_DEPTH_FINISH,
    WN_KERNEL_COUNT
} wn_kernel;

/* A kernel specialised by WN_VARIANT_* bits. It is loaded on its own. */
static inline wn_kernel wn_specialised(wn_kernel kernel, uint32_t bits)
{
    return (wn_kernel)(kernel + bits * WN_KERNEL_COUNT);
}

/* These compile one kernel, or all from `first` to `last`, unless that has been done. */
wn_result wn_kernel_load(wn_context *context, wn_kernel kernel);
wn_result wn_kernels_load(wn_context *context, wn_kernel first, wn_kernel last);
void wn_kernels_destroy(wn_context *context);

/* Invocations in a workgroup of any kernel: a power of two, and at most 16 subgroups. */
uint32_t wn_workgroup_size(const wn_context *context);

/* Workgroups enough to keep the whole device busy. */
uint32_t wn_workgroups_to_fill(const wn_context *context);

/* Workgroups for a kernel that strides over `count` items. */
uint32_t wn_workgroups_for(const wn_context *context, uint32_t count);

void wn_cmd_kernel(VkCommandBuffer cmd, const wn_context *context, wn_kernel kernel,
                   const void *push, uint32_t push_size, uint32_t groups_x, uint32_t groups_y);

#endif
