/* Materials: shaders and render state, or the host's own pipelines.
 *
 * A material builds a pipeline the first time that it is drawn with some topology, facing, vertex
 * layout and set of attachments, and keeps it. Its shaders include <winnow/draw.glsl>.
 * Any number of threads may draw with one material. */
#ifndef WINNOW_MATERIAL_H
#define WINNOW_MATERIAL_H

#include <winnow/compute.h>

typedef struct wn_material wn_material;

typedef enum wn_topology {
    WN_TRIANGLES,
    WN_TRIANGLE_STRIP,
    WN_TRIANGLE_FAN,
    WN_QUADS, /* Four vertices a face, drawn as corners 0, 1, 2 and 0, 2, 3. */
    WN_LINES,
    WN_LINE_STRIP,
    WN_LINE_LOOP,
    WN_POINTS, /* The vertex shader sets gl_PointSize. */
    WN_TOPOLOGY_COUNT
} wn_topology;

/* Which side of its triangles a draw shows. Vulkan 1.2 fixes that in the pipeline. */
typedef enum wn_facing {
    WN_FACING_NORMAL,
    WN_FACING_MIRRORED, /* Negative determinant: needs the opposite frontFace. */
    WN_FACING_BOTH,     /* Two-sided casters in a shadow view: needs VK_CULL_MODE_NONE. */

    /* Normal and mirrored instances in one draw, as a sorted batch has them: needs
     * VK_CULL_MODE_NONE, and leaves culling to the fragment shader; see <winnow/draw.glsl>. */
    WN_FACING_MIXED,
    WN_FACING_COUNT
} wn_facing;

typedef enum wn_face_culling { WN_CULL_BACK, WN_CULL_FRONT, WN_CULL_NONE } wn_face_culling;

/* By distance, so that one material serves standard and reversed Z. */
typedef enum wn_depth_test {
    WN_DEPTH_NEARER_OR_EQUAL,
    WN_DEPTH_NEARER,
    WN_DEPTH_EQUAL,
    WN_DEPTH_NOT_EQUAL,
    WN_DEPTH_FARTHER,
    WN_DEPTH_FARTHER_OR_EQUAL,
    WN_DEPTH_NEVER,
    WN_DEPTH_ALWAYS
} wn_depth_test;

typedef enum wn_depth_write {
    WN_DEPTH_WRITE_UNLESS_BLENDED,
    WN_DEPTH_WRITE_ON,
    WN_DEPTH_WRITE_OFF
} wn_depth_write;

typedef enum wn_blend {
    WN_BLEND_OPAQUE,
    WN_BLEND_ALPHA,
    WN_BLEND_PREMULTIPLIED,
    WN_BLEND_ADDITIVE,
    WN_BLEND_MULTIPLY
} wn_blend;

/* All borrowed until the last frame that draws with them. */
typedef struct wn_host_pipelines {
    /* Only those in use are needed, and a double-sided material may give one pipeline for all. */
    VkPipeline facing[WN_FACING_COUNT];

    /* What they draw. For quads they take a triangle list; for loops, a restarting line strip. */
    wn_topology topology;

    /* Optional. With it, Winnow pushes the WnDrawConstants of <winnow/draw.h> at offset 0, where it
     * has one range for the vertex and fragment stages. Descriptor sets are the host's to bind. */
    VkPipelineLayout layout;
} wn_host_pipelines;

typedef struct wn_material_desc {
    wn_spirv vertex;
    wn_spirv fragment; /* Optional: without it, only depth is drawn. */
    wn_spirv mesh; /* Optional: for WN_GRAIN_MESH_TASKS. It includes <winnow/meshlet.glsl> too. */
    const uint32_t *constants; /* The bits of the specialisation constants with ids 0, 1, ... */
    uint32_t constant_count;

    wn_face_culling cull;
    bool clockwise; /* Front faces, as they appear in the image. */

    wn_depth_test depth_test;
    wn_depth_write depth_write;
    float depth_bias;       /* Steps of the depth format; positive is farther. */
    float depth_bias_slope; /* Times the triangle's greatest change in depth over a pixel. */
    bool depth_clamp;       /* Keeps what lies beyond the near and far planes. */

    wn_blend blend;                                          /* For every colour attachment. */
    const VkPipelineColorBlendAttachmentState *custom_blend; /* Optional, in place of `blend`. */

    wn_host_pipelines host; /* In place of all the above. */

    /* These two are optional, and borrowed for as long as the material is drawn. */

    /* What a draw's own properties override. Read whenever the material is set or named. */
    const wn_properties *properties;

    /* Drawn in its place in shadow views, with the same properties. A material that samples the
     * shadow map needs one, and leaving out the fragment shader is faster. */
    const wn_material *shadow_caster;
} wn_material_desc;

WN_API wn_result wn_material_create(wn_context *context, const wn_material_desc *desc,
                                    wn_material **out);
WN_API void wn_material_destroy(wn_material *material);

/* How many pipelines it has built: one that keeps growing is a cause of hitches. */
WN_API uint32_t wn_material_pipeline_count(const wn_material *material);

#endif
