/* What a device can do. Any thread. */
#ifndef WINNOW_CAPABILITIES_H
#define WINNOW_CAPABILITIES_H

#include <winnow/context.h>

/* Whether desc->physical_device runs compute shaders of the kind that Winnow needs, and so can have
 * a context. It logs nothing: wn_get_requirements says what is missing. */
WN_API bool wn_supports_compute_shaders(const wn_context_desc *desc);

typedef struct wn_capabilities {
    uint32_t features;                  /* The wn_feature bits in use. */
    uint32_t subgroup_size;             /* As the device reports it. */
    uint32_t max_workgroups[3];         /* In a dispatch, along each axis. */
    uint32_t max_workgroup_size[3];     /* Invocations along each axis, */
    uint32_t max_workgroup_invocations; /* and in all. */
    uint32_t max_shared_bytes;
    uint32_t max_indirect_draws; /* In one indirect call. */
    VkDeviceSize max_buffer_size;
} wn_capabilities;

/* All zero for a null context. */
WN_API wn_capabilities wn_context_capabilities(const wn_context *context);

#endif
