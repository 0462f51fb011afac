/* Allocation callbacks that count, fail on request, hand out dirty GPU memory and guard its ends.
 */
#ifndef WINNOW_TESTS_SUPPORT_MEMORY_WATCH_H
#define WINNOW_TESTS_SUPPORT_MEMORY_WATCH_H

#include <stdatomic.h>
#include <winnow/context.h>

typedef struct allocation_counts {
    atomic_uint requests; /* Ever made, granted or not. */
    atomic_uint live;
    unsigned refused_request; /* The one to fail, counting from 1. */
} allocation_counts;

typedef struct memory_watch {
    VkPhysicalDevice physical_device;
    VkDevice device;

    /* Only mapped memory can be dirtied and guarded. A software device has no other kind; on a
     * real GPU, this gives up device-local memory to get it. */
    bool map_everything;
    uint8_t dirt;
    size_t most_dirt; /* Bytes of each allocation. Default: all. */

    allocation_counts cpu, gpu;
    atomic_uint broken_guards; /* Found as their allocations were freed. */
} memory_watch;

wn_allocator memory_watch_cpu(memory_watch *watch);
wn_gpu_allocator memory_watch_gpu(memory_watch *watch);

#endif
