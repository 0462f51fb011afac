/* A material as the files of this folder see it. */
#ifndef WINNOW_DRAW_MATERIAL_H
#define WINNOW_DRAW_MATERIAL_H

#include "draw/inputs.h"

/* All that a pipeline depends on besides its material. The pointers are interned. */
typedef struct wn_variant {
    const wn_attachments *attachments; /* Without the render pass, which may not last. */
    const wn_vertex_layout *layout;    /* Optional. */
    wn_topology topology;              /* One that Vulkan has. */
    wn_facing facing;
    bool mesh_tasks;
} wn_variant;

/* By value, so that a new one stays in registers. */
static inline bool wn_same_variant(wn_variant a, wn_variant b)
{
    return a.attachments == b.attachments && a.topology == b.topology && a.layout == b.layout &&
           a.facing == b.facing && a.mesh_tasks == b.mesh_tasks;
}

/* The binding of the inputs that no attribute feeds. */
#define WN_ZERO_SLOT WN_MAX_VERTEX_BUFFERS

typedef struct wn_pipeline_cache {
    wn_lock lock;
    struct wn_cached_pipeline *entries;
    size_t count, capacity;
} wn_pipeline_cache;

struct wn_material {
    wn_retiree retiree;
    wn_context *context;
    wn_material_desc desc; /* Without its SPIR-V, constants and custom blend. */
    bool is_hosts;
    VkPipelineLayout layout; /* Null if the host does its own pushing. */

    VkShaderModule vertex, mesh, fragment;
    bool mesh_knows_view; /* It reads gl_ViewIndex. */
    wn_inputs inputs;
    uint32_t texture_slots;
    uint32_t constants[WN_MAX_CONSTANTS];
    VkPipelineColorBlendAttachmentState blend;
    wn_pipeline_cache *pipelines; /* Apart, as it changes under a const material. */
};

/* Quads become triangles, and loops strips. */
static inline wn_topology wn_drawn_topology(wn_topology topology)
{
    return topology == WN_QUADS       ? WN_TRIANGLES
           : topology == WN_LINE_LOOP ? WN_LINE_STRIP
                                      : topology;
}

static inline bool wn_topology_restarts(wn_topology topology)
{
    return topology == WN_TRIANGLE_STRIP || topology == WN_TRIANGLE_FAN ||
           wn_drawn_topology(topology) == WN_LINE_STRIP;
}

/* The one that a view draws. */
static inline const wn_material *wn_material_for(const wn_material *material, bool shadow_view)
{
    return shadow_view && material->desc.shadow_caster ? material->desc.shadow_caster : material;
}

/* Refuses what the host's pipelines cannot draw. */
wn_result wn_material_check(const wn_material *material, wn_topology topology, wn_facing facing);

/* From the cache, or else built for `render_pass` now. */
wn_result wn_material_pipeline(const wn_material *material, const wn_variant *variant,
                               VkRenderPass render_pass, VkPipeline *out);

/* ---- pipeline.c ---- */

wn_result wn_pipeline_build(const wn_material *material, const wn_variant *variant,
                            VkRenderPass render_pass, VkPipeline *out);

#endif
