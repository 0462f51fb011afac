/* Measures a compute shader from its SPIR-V. */
#ifndef WINNOW_TESTS_DEVICE_SHARED_MEMORY_H
#define WINNOW_TESTS_DEVICE_SHARED_MEMORY_H

#include <winnow/compute.h>

typedef struct shader_facts {
    /* The most that Vulkan lets a driver count: the storage buffer layout, in the worst order. */
    uint32_t shared_bytes;
    uint32_t workgroup[3];
    bool uses_subgroups;
} shader_facts;

/* `constants` are those with ids 0, 1, ... */
shader_facts measure_shader(wn_spirv spirv, const uint32_t *constants, uint32_t constant_count);

#endif
