/* One draw call with all its state. Every public draw becomes one of these, and goes through
 * wn_submit to a command buffer or a queue. */
#ifndef WINNOW_DRAW_CALL_H
#define WINNOW_DRAW_CALL_H

#include "draw/indirect.h"
#include "draw/material.h"
#include "draw/viewpoint.h"
#include "gpu/properties.h"

/* A range of a VkBuffer, counted in indices. */
typedef struct wn_indices {
    VkBuffer buffer;         /* Null: not indexed. */
    VkDeviceAddress address; /* Of the VkBuffer's start; 0 if it has none. */
    wn_index_format format;
    uint32_t first; /* To be added to each first index. */
    uint32_t count;
} wn_indices;

static inline uint32_t wn_index_shift(wn_index_format format)
{
    return format == WN_INDEX_UINT16 ? 1 : format == WN_INDEX_UINT32 ? 2 : 0;
}

static inline uint32_t wn_index_size(wn_index_format format)
{
    return 1U << wn_index_shift(format);
}

typedef struct wn_vertices {
    const wn_vertex_layout *layout; /* Interned; optional. */
    VkBuffer buffers[WN_MAX_VERTEX_BUFFERS];
    VkDeviceSize offsets[WN_MAX_VERTEX_BUFFERS];
    uint32_t slot_count;
    uint32_t vertex_limit, instance_limit; /* How many the buffers hold. */
} wn_vertices;

typedef enum wn_source {
    WN_SOURCE_DIRECT,
    WN_SOURCE_OWN_RECORDS,  /* In range, and zeroed past the count where the device needs it. */
    WN_SOURCE_USER_RECORDS, /* Could hold anything. */
    WN_SOURCE_MESH_TASKS,   /* A view's, for the material's mesh shader. */
    WN_SOURCE_CHECKED,      /* A queue's copy of records, in its scratch buffer. */
    WN_SOURCE_REWRITTEN,    /* Likewise, and the indices are there too. */
} wn_source;

typedef struct wn_call {
    const wn_material *material;
    wn_snapshot properties;
    wn_filter filter;
    VkDeviceAddress view; /* For shaders, in place of the camera's. */
    wn_topology topology;
    wn_facing facing;
    wn_indices indices;

    wn_source source;
    uint32_t max_vertices; /* Of records, as in wn_arguments. */
    union {
        VkDrawIndexedIndirectCommand direct; /* Without indices, firstIndex is the first vertex. */
        wn_indirect records;
    };
} wn_call;

/* A WN_REWRITE_* of internal/prepare.h. */
uint32_t wn_call_rewrite(const wn_context *context, const wn_call *call);

/* The most records that one Vulkan command can draw with this material. */
static inline uint32_t wn_records_at_once(const wn_material *material)
{
    return material->inputs.stand_in ? 1
                                     : material->context->properties.limits.maxDrawIndirectCount;
}

/* Records the call in place, or adds it to the pass's queue. `vertices` is the pass's own, or
 * wn_no_vertices. */
wn_result wn_submit(wn_pass *pass, const wn_call *call, const wn_vertices *vertices);

extern const wn_vertices wn_no_vertices;

/* Arguments on the CPU, which have been checked. The lists after `firsts` are optional. */
typedef struct wn_lists {
    const uint32_t *counts;
    const uint32_t *firsts;
    const uint32_t *instance_counts;
    const uint32_t *first_instances;
    const int32_t *base_vertices;
    uint32_t first_shift; /* Takes `firsts` from bytes to indices. */
    uint32_t draw_count;
} wn_lists;

/* Writes the lists as records, completes the call with them, and submits it. */
wn_result wn_submit_lists(wn_pass *pass, wn_call *call, const wn_vertices *vertices,
                          const wn_lists *lists);

#endif
