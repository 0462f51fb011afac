/* A view: one camera and, if it is on a scene, the draws that culling leaves for it.
 *
 * A view is used by one thread at a time. Different views may be culled and drawn from different
 * threads at once, also views of one scene. */
#ifndef WINNOW_VIEW_H
#define WINNOW_VIEW_H

#include <winnow/pass.h>

#define WN_MAX_VIEWS 32U               /* In one wn_cmd_cull. */
#define WN_MAX_VIEWPORT 16384U         /* Pixels each way, for occlusion. */
#define WN_MAX_RANGES 50000U           /* In one view; see wn_range. */
#define WN_MAX_SORTED_PARTS (1U << 25) /* In one view; see wn_view_desc.batch_orders. */

/* In a batch map: leave the batch out of this view. */
#define WN_NO_BATCH UINT32_MAX

/* The finest thing that a view culls. A part that lacks the wn_part_detail for it gets the nearest
 * grain that it has, and so one view can have ranges of several. Vertex shaders need not know. */
typedef enum wn_grain {
    WN_GRAIN_INSTANCES,
    WN_GRAIN_MESHLETS,   /* By frustum, normal cone and occlusion; neighbours share a command. */
    WN_GRAIN_MESH_TASKS, /* The same meshlets, for mesh shaders. Needs WN_FEATURE_MESH_SHADER. */
    WN_GRAIN_TRIANGLES   /* Of those meshlets, what may cover a sample, in a new index buffer. */
} wn_grain;

/* How a batch's instances are drawn: by the distance from the eye to the centre of their mesh's
 * bounds, or for an orthographic camera by its depth. A sorted batch draws parts whole at every
 * grain, and one command serves only neighbours.
 *
 * Mirrored instances keep their place in it, so its ranges may have WN_FACING_MIXED. One draw has
 * one index buffer and type: parts that differ there are sorted apart, and drawn in turn. */
typedef enum wn_order {
    WN_ORDER_ANY, /* The fewest commands. */

    /* For blending. Of equals the lower wn_instance_index is drawn first, and an instance's parts
     * follow one another. All of it is drawn late, as if it had no_depth_write. */
    WN_ORDER_BACK_TO_FRONT,

    /* Roughly, to spare shading: by bands up to an eighth of their distance deep, and within a band
     * by part. Each phase is sorted by itself. */
    WN_ORDER_FRONT_TO_BACK
} wn_order;

typedef struct wn_view_desc {
    bool shadow;    /* Draws shadow casters; see wn_shadow_casting. */
    bool occlusion; /* Also rejects what is hidden; see wn_phase. */

    /* The most instances to draw; the rest are dropped and counted, the same ones on every run.
     * Default: room for the whole scene, so that nothing is ever dropped. With occlusion, leave
     * room for the hidden instances that the early phase draws after a cut. */
    uint32_t capacity;

    /* Parts of batch b come out in batch batch_map[b], so a shadow view can merge materials.
     * Batches past the end keep their number. Copied. */
    const uint32_t *batch_map;
    uint32_t batch_map_count;

    /* For each batch, after the map. Those past the end have WN_ORDER_ANY. Copied. A sorted batch
     * takes about 70 bytes for each part that its meshes' instances, or `capacity`, can give it. */
    const wn_order *batch_orders;
    uint32_t batch_order_count;

    wn_grain grain;
    bool whole_lods; /* Ignores hierarchies. Otherwise their cuts are meshlets at every grain. */
    bool keep_back_faces; /* At the finer grains: for shadow casters that cull front faces. */

    /* The most GPU memory for the finer grains. A view starts with a few megabytes, or tens for
     * triangles, and grows as completed frames ask for more. What finds no room is drawn whole, and
     * counted as a fallback. Default: 1 GiB, or a sixteenth of the device's memory if that is
     * less. */
    VkDeviceSize expansion_bytes;

    bool time_passes; /* Fills the times in wn_view_stats, for a few microseconds a cull. */
} wn_view_desc;

/* For wn_camera.lod_error: always the finest LOD. */
#define WN_LOD_FINEST (-1.0F)

typedef struct wn_camera {
    /* Column-major, as GLSL has them: clip = projection * view * (world - scene origin). `view` is
     * affine. Any projection into Vulkan's clip volume works: either handedness, Y up or down,
     * standard or reversed Z, infinite, off-centre, oblique, jittered or orthographic. */
    float view[16];
    float projection[16];
    uint32_t width, height; /* Of the viewport, in pixels. */

    /* For WN_GRAIN_TRIANGLES: a pixel's samples, at their standard places in a viewport of whole
     * pixels. Triangles that fall between them are then dropped. Default: unknown, so none is. */
    uint32_t samples;

    /* Pixels of error to tolerate; default 1. It is judged by distance, not depth, so turning the
     * camera changes no LOD. */
    float lod_error;

    uint32_t hidden_layers; /* Bit n hides layer n: the complement of Unity's culling mask. */
    bool ignore_frustum;    /* Keeps what lies outside it: the reference for checking a picture. */

    /* As in the pipelines: LESS or GREATER, with or without EQUAL. It tells which way Z runs, and
     * is needed only for occlusion, depth_clamp, the finer grains and sorted batches. */
    VkCompareOp depth_test;
    bool depth_clamp; /* Keeps what is in front of the near plane, as for shadow casters. The far
                       * plane still culls. */

    /* Optional: takes the eye, LODs, draw distance and minimum size from this camera instead, so
     * that shadows match what casts them. Read during the call only. */
    const struct wn_camera *lod_camera;

    /* These two change the picture, and are off at 0. Both measure the bounding sphere. */
    float draw_distance; /* Drops what is wholly farther from the eye, in world units. */
    float min_pixels;    /* Drops what is fewer pixels across. */
} wn_camera;

/* `desc` may be NULL. */
WN_API wn_result wn_view_create(wn_scene *scene, const wn_view_desc *desc, wn_view **out);

/* A view with no scene: a camera for passes, which is never culled. `desc` may be NULL, and only
 * its `shadow` matters. */
WN_API wn_result wn_view_create_camera(wn_context *context, const wn_view_desc *desc,
                                       wn_view **out);

WN_API void wn_view_destroy(wn_view *view);

/* Holds for every later cull, and every pass that begins later. */
WN_API wn_result wn_view_set_camera(wn_view *view, const wn_camera *camera);

/* One list for both eyes, as multiview draws it: whatever either can see. LODs, layers and the
 * other criteria are the left eye's. As a pass's camera, it gives multiview's view 1 the right
 * eye's matrix and any other the left's, and skips a draw only if neither eye sees its bounds. */
WN_API wn_result wn_view_set_stereo_cameras(wn_view *view, const wn_camera *left,
                                            const wn_camera *right);

/* A frame with occlusion is, with no change to the scene or the cameras in between:
 *
 *     cull EARLY, draw EARLY, wn_cmd_build_pyramids, cull LATE, draw LATE
 *
 * Every frame is right on its own: there is nothing to warm up, or to reset after a cut or resize.
 * Views without occlusion may take part. They have all their survivors after the early cull, but
 * their parts that do not write depth are still drawn late. */
typedef enum wn_phase {
    WN_PHASE_ALL,   /* Culling: no occlusion. Drawing: everything, after either kind of cull. */
    WN_PHASE_EARLY, /* What was visible last frame, and what is large and newly in view. */
    WN_PHASE_LATE,  /* What else is visible past the pyramid, and parts that do not write depth. */

    /* For a host with a depth prepass of its own: build the pyramids from it, then cull once. */
    WN_PHASE_AGAINST_DEPTH
} wn_phase;

/* Culls distinct views of one scene together, as of its last update. Each first catches up with the
 * meshes that have changed since its last cull. The late phase adds to their outputs and any other
 * replaces them. Earlier draws from those outputs finish first, and later commands see the new
 * ones. A context compiles a pipeline the first time that it meets each combination of phase,
 * stereo and one or several views. */
WN_API wn_result wn_cmd_cull(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count,
                             wn_phase phase);

/* A depth image, drawn with a view's camera. It is borrowed until the frame has completed. */
typedef struct wn_depth {
    VkImageView view;     /* 2D, of the depth aspect of one layer, with sampled usage. */
    VkFormat format;      /* D16, D24 or D32, with or without stencil. */
    uint32_t samples;     /* Default 1. */
    VkImageLayout layout; /* That the host has put it in. Default: SHADER_READ_ONLY_OPTIMAL. */

    /* As drawn; the height may be negative. Default: the camera's size at (0, 0), depths 0 to 1. */
    VkViewport viewport;

    /* In depth units: how much nearer than its bounds a depth bias or a shader may put a surface.
     */
    float margin;
} wn_depth;

/* Builds what the late phase tests against. `depths` has one entry for each view, or two for a
 * stereo one; those of views without occlusion are ignored. The images are read by compute shaders.
 */
WN_API wn_result wn_cmd_build_pyramids(VkCommandBuffer cmd, wn_view *const *views,
                                       uint32_t view_count, const wn_depth *depths);

/* Draws what a phase has of a batch, with the material, topology and vertex buffers set on
 * the pass: one indirect-count draw a range, each with its own facing and index buffer. `view` is
 * usually the pass's camera too. A failure draws nothing, and leaves the pass valid.
 *
 * The cull has chosen what shows, so the layer, bounds and cast_shadows of wn_set_visibility do not
 * apply, nor in place does its camera. Indexed parts cannot be drawn as quads or line loops. Ranges
 * of the finer grains are drawn as triangles, those that have lost their back faces by a material
 * that culls them too, and mesh tasks by a material with a mesh shader.
 *
 * For a queue, the view has been culled in this frame, and has no other cull but the late phase
 * until the last replay. The draws are replayed for `view` alone, or for the visibility's camera if
 * set. */
WN_API wn_result wn_cmd_draw_view(wn_pass *pass, const wn_view *view, uint32_t batch,
                                  wn_phase phase);

/* The WnView of <winnow/instance.glsl>, for shaders that do without <winnow/draw.glsl>: hand it to
 * them in a push constant or any other way. The address never changes. */
WN_API VkDeviceAddress wn_view_address(const wn_view *view);

/* The same draws without a pass or a material, for an engine that binds all else itself. This binds
 * only each range's index buffer, and `pipelines[facing]`, which need have no entries for facings
 * that do not occur. It refuses sorted batches and mesh tasks, whose shaders need each range's own
 * address. A failure draws nothing. */
WN_API wn_result wn_cmd_draw_ranges(VkCommandBuffer cmd, const wn_view *view, uint32_t batch,
                                    wn_phase phase, const VkPipeline *pipelines,
                                    uint32_t pipeline_count);

/* ---- Raw outputs, for hosts that issue the draws. Valid until the view's next cull. ---- */

/* The arguments of one vkCmdDraw[Indexed]IndirectCount. It has a command for each part of each
 * mesh LOD with survivors, whose firstInstance and instanceCount select entries of the list. A
 * sorted range has a list of its own, and a command for each run of neighbours there that draw one
 * part. Otherwise a mesh's parts come in their own order, and meshes in none that lasts.
 *
 * At the finer grains a command draws a piece of one instance, and the range is followed by one of
 * whole instances for what found no room. WN_GRAIN_MESH_TASKS has no indices and no count: it is
 * one vkCmdDrawMeshTasksIndirectEXT of max_count commands; see <winnow/meshlet.glsl>. */
typedef struct wn_range {
    wn_facing facing;
    wn_grain grain;
    wn_order order;
    wn_span list;             /* Of a sorted one; the others use wn_view_list. */
    bool loses_back_faces;    /* So its pipeline must cull them. */
    VkDeviceAddress address;  /* Its own WnView, which also tells the triangle or meshlet drawn. */
    wn_index_binding indices; /* At offset 0: a part's own is added to its first index. */
    wn_span commands;   /* VkDrawIndexedIndirectCommand, or VkDrawIndirectCommand if not indexed. */
    uint32_t stride;    /* Bytes. */
    uint32_t max_count; /* Without WN_FEATURE_DRAW_INDIRECT_COUNT, unused commands are zeroed. */
    wn_span count;      /* One uint32_t. */
} wn_range;

/* One more than the highest batch that has a range. */
WN_API uint32_t wn_view_batch_count(const wn_view *view);

/* The ranges of a batch that a phase draws, owned by the view. `count` may come back as 0. */
WN_API const wn_range *wn_view_ranges(const wn_view *view, uint32_t batch, wn_phase phase,
                                      uint32_t *count);

/* The list that takes gl_InstanceIndex to the instance: a uint32_t for each survivor, grouped by
 * phase, mesh, LOD and facing. All parts of a LOD share its entries. */
WN_API wn_span wn_view_list(const wn_view *view);

typedef struct wn_list_entry {
    uint32_t index; /* See wn_instance_index. */
    uint32_t lod;
    bool mirrored;
    bool receives_shadows;
} wn_list_entry;

WN_API wn_list_entry wn_list_entry_decode(uint32_t entry);

/* ---- Statistics ---- */

typedef struct wn_view_stats {
    uint64_t frame;           /* The one that these describe. */
    uint32_t instances;       /* In the scene. */
    uint32_t instances_drawn; /* Entries in the list. */
    uint32_t instances_late;  /* Those of them that the late phase added. */
    uint32_t dropped;         /* Survivors that did not fit wn_view_desc.capacity. */
    uint32_t meshlets_drawn;
    uint32_t fallbacks; /* Parts of instances that were drawn whole for lack of room. */
    uint32_t commands;
    uint64_t vertices; /* Indices or vertices over all commands and their instances. */

    /* GPU microseconds, with wn_view_desc.time_passes. Views culled together share their times. */
    float cull_us;  /* Walking the tree and testing instances. */
    float group_us; /* Grouping and sorting the survivors, and writing commands. */
    float meshlet_us, triangle_us;
} wn_view_stats;

/* Of the newest cull, with its late phase, whose frame has completed; WN_NOT_READY until there is
 * one. */
WN_API wn_result wn_view_get_stats(const wn_view *view, wn_view_stats *out);

#endif
