/* The default GPU allocator. Some devices allow only 4,096 allocations, so small buffers share
 * blocks. An image or a large buffer has a block to itself.
 *
 * Allocating costs a driver up to milliseconds. So a block that a completed frame has emptied stays
 * through the next frame, for what is made anew in each, such as a read-back. */
#ifndef WINNOW_GPU_BLOCKS_H
#define WINNOW_GPU_BLOCKS_H

#include "gpu/gpu.h"

/* Fails for lack of CPU memory. Otherwise `outcome` is as a gpu_allocator would return. */
wn_result wn_blocks_allocate(wn_context *context, const wn_gpu_request *request,
                             wn_gpu_allocation *out, VkResult *outcome);
void wn_blocks_free(wn_context *context, const wn_gpu_allocation *allocation);

/* Frees the empty blocks that have had their turn, or all of them. True if there were any. No other
 * thread may allocate or free meanwhile. */
bool wn_blocks_trim(wn_context *context, bool everything);

#endif
