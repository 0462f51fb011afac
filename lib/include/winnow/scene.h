/* A scene: meshes, and instances that place them. Winnow holds bounds and draw arguments; vertices,
 * indices and materials stay the host's.
 *
 * Changes reach the GPU at the next wn_cmd_update_scene, and never disturb frames in flight. While
 * a call changes or updates a scene, no other call may use that scene or its views. */
#ifndef WINNOW_SCENE_H
#define WINNOW_SCENE_H

#include <winnow/asset_layout.h>
#include <winnow/context.h>

#define WN_MAX_LAYERS 32U
#define WN_MAX_LOD_BIAS 7.0F
#define WN_OWN_BATCHES UINT32_MAX

typedef struct wn_scene wn_scene;

/* Zero is never an id. The id of something removed stays stale, whatever is added later. So is an
 * id of another scene. The upper half of an id differs from run to run. */
typedef uint64_t wn_mesh_id;
typedef uint64_t wn_instance_id;

/* The id as shaders see it: a dense index, fit for the host's own per-instance arrays. Instances
 * are numbered from 0 as they are added. A removed one's index is reused after the next update. */
static inline uint32_t wn_instance_index(wn_instance_id id)
{
    return (uint32_t)id;
}

/* The arguments of vkCmdBindIndexBuffer. The buffer is borrowed for as long as it is drawn. */
typedef struct wn_index_binding {
    VkBuffer buffer; /* Null: not indexed. */
    VkDeviceSize offset;
    VkIndexType type; /* UINT16 (zero) or UINT32. */
} wn_index_binding;

/* What lets a view cull inside a part, which is then an indexed triangle list; see wn_grain. The
 * shader must put each vertex where its instance's transform does, so a part that is skinned or
 * displaced has none. A triangle's front is the side that cross(b - a, c - a) points to.
 *
 * The addresses are borrowed for as long as the part is culled. Shaders read whole words, so the
 * buffers behind them end at a multiple of 4 bytes. */
typedef struct wn_part_detail {
    /* One after the other, their triangles are the part's; first_index is not read. Copied. */
    const wn_meshlet *meshlets;
    uint32_t meshlet_count;
    bool double_sided; /* Its back faces are drawn too, so none is removed. */

    /* For WN_GRAIN_MESH_TASKS: the arrays that the meshlets' first_vertex and first_triangle count
     * in. */
    VkDeviceAddress meshlet_vertices, meshlet_triangles;

    /* For WN_GRAIN_TRIANGLES, with or without meshlets: the three components of vertex 0. The
     * part's vertices and its indices each span less than 2 GiB, and its index buffer has device
     * address usage. */
    VkDeviceAddress positions;
    uint32_t position_stride; /* Bytes. */
    wn_component_type position_type;

    /* For a part of a hierarchy: a link for each meshlet, into `groups`. Both are copied. Culling
     * is fastest with the coarsest meshlets first, and neighbours together within each level. */
    const wn_meshlet_link *links;
    const wn_meshlet_group *groups;
    uint32_t group_count;
} wn_part_detail;

/* One draw of a mesh. */
typedef struct wn_part {
    uint32_t batch; /* What the host draws with one pipeline. Number batches densely from 0. */
    wn_index_binding indices;
    uint32_t count;      /* Indices, or vertices when not indexed. */
    uint32_t first;      /* First index, or first vertex. */
    int32_t base_vertex; /* Added to each index; 0 when not indexed. */

    /* For a batch that does not write depth, such as a blended one. It can be hidden but hides
     * nothing, and is drawn only after the late phase. */
    bool no_depth_write;

    const wn_part_detail *detail; /* Optional. Copied. */
} wn_part;

typedef struct wn_lod {
    float error; /* Distance from the finest surface, in mesh units; no less than the LOD before. */
    const wn_part *parts;
    uint32_t part_count; /* May be 0, for a mesh that vanishes in the distance. */

    /* Optional: encloses this LOD alone, for occlusion. A coarse LOD has often lost what stuck out.
     */
    wn_box bounds;
} wn_lod;

typedef struct wn_mesh_desc {
    wn_box bounds; /* Encloses every LOD, with any displacement that its shaders add. */
    float radius;  /* Of a sphere at the box's centre that does too. Default: half the diagonal. */
    const wn_lod *lods; /* Finest first. */
    uint32_t lod_count; /* 1 to WN_MAX_LODS. */

    /* Optional: continuous detail, in place of the first hierarchy_lods LODs. Each of those has as
     * many parts as this, in the same order and batches. A view draws a cut through it that is as
     * coarse as its error allows in each place, and the LOD itself only when it is out of room. */
    const wn_part *hierarchy;
    uint32_t hierarchy_lods;
} wn_mesh_desc;

typedef enum wn_shadow_casting {
    WN_SHADOWS_ON,
    WN_SHADOWS_OFF,       /* Left out of shadow views. */
    WN_SHADOWS_TWO_SIDED, /* In shadow views, drawn with WN_FACING_BOTH. */
    WN_SHADOWS_ONLY       /* Left out of all but shadow views. */
} wn_shadow_casting;

typedef struct wn_instance_desc {
    wn_transform transform;
    wn_mesh_id mesh;
    uint32_t layer; /* Below WN_MAX_LAYERS. */
    wn_shadow_casting cast_shadows;
    bool ignore_shadows; /* Does not receive them. Passed on to shaders. */
    float lod_bias;      /* Each +1 doubles the error tolerated. Rounded down to a sixteenth. */
    uint32_t user;       /* Passed on to shaders. */
} wn_instance_desc;

typedef struct wn_scene_desc {
    uint32_t expected_instances; /* Room to reserve at once. The scene grows past it by itself. */

    /* A part with fewer is always drawn whole, as one command serves all its instances and
     * culling inside it takes several for each. Default: 256. */
    uint32_t least_expanded_triangles;

    /* Keeps about 48 bits of each position, for the calls that take a wn_world_position. It costs
     * 32 bytes an instance, and a cull one more load for each that it tests. */
    bool double_positions;

    /* For wn_previous() of <winnow/instance.glsl>. It costs 64 bytes an instance. */
    bool previous_transforms;

    /* An update spends on the spatial order about what sorting this many instances takes, and more
     * in proportion to those that it adds and removes. Default: 2^21 on a discrete GPU. */
    uint32_t sorted_per_update;
} wn_scene_desc;

typedef struct wn_world_position {
    double xyz[3];
} wn_world_position;

/* Transforms that the GPU has written. Each address, and each stride, is a multiple of its
 * element's alignment: 16 bytes for transforms and remainders, and 4 for the rest. */
typedef struct wn_transform_source {
    VkDeviceAddress transforms; /* Laid out as wn_transform. */
    uint32_t stride;            /* Bytes. Default: 48. */
    uint32_t count;

    /* Whose they are: the instances with the indices from first_index on or, if it is given, those
     * of a list of wn_instance_index values. An index that is not in use is skipped, and of several
     * moves of one instance the last holds. */
    uint32_t first_index;
    VkDeviceAddress indices;

    VkDeviceAddress stored_count; /* Optional: a uint32_t that can lower `count`. */

    /* Optional, with double_positions: three floats to add to each translation, without rounding.
     */
    VkDeviceAddress remainders;
    uint32_t remainder_stride; /* Bytes. Default: 16. */

    /* A promise that no instance turns from mirrored to not, or back. Without it every mesh has
     * ranges of WN_FACING_MIRRORED from then on, as the CPU cannot know which will need them. */
    bool keeps_handedness;
} wn_transform_source;

/* `desc` may be NULL. A context's first scene compiles all the pipelines that updates use. */
WN_API wn_result wn_scene_create(wn_context *context, const wn_scene_desc *desc, wn_scene **out);

/* Destroy the scene's views first. */
WN_API void wn_scene_destroy(wn_scene *scene);

WN_API wn_result wn_scene_add_mesh(wn_scene *scene, const wn_mesh_desc *desc, wn_mesh_id *out);

/* All or, on an error, none. They must have no instances left. Culls name their buffers until the
 * next update, after which their room is reused. */
WN_API wn_result wn_scene_remove_meshes(wn_scene *scene, const wn_mesh_id *ids, uint32_t count);

/* The calls on instances apply to all `count` instances or, on an error, to none. */

/* `ids` receives `count` ids, unless it is NULL. */
WN_API wn_result wn_scene_add_instances(wn_scene *scene, const wn_instance_desc *instances,
                                        uint32_t count, wn_instance_id *ids);
/* Of several moves of one instance, the last holds. */
WN_API wn_result wn_scene_move_instances(wn_scene *scene, const wn_instance_id *ids,
                                         const wn_transform *transforms, uint32_t count);
WN_API wn_result wn_scene_remove_instances(wn_scene *scene, const wn_instance_id *ids,
                                           uint32_t count);

/* A hidden instance is in no view, and can still be moved and changed. */
WN_API wn_result wn_scene_hide_instances(wn_scene *scene, const wn_instance_id *ids, bool hidden,
                                         uint32_t count);

/* All else about an instance stays. Its new mesh gains every facing that the old one has. */
WN_API wn_result wn_scene_swap_meshes(wn_scene *scene, const wn_instance_id *ids,
                                      const wn_mesh_id *meshes, uint32_t count);

/* Draws all their parts in `batch`, or with WN_OWN_BATCHES as their meshes say again. Each pair of
 * a mesh and a batch counts as a mesh, and has commands of its own, until the mesh is removed. */
WN_API wn_result wn_scene_swap_batch(wn_scene *scene, const wn_instance_id *ids, uint32_t batch,
                                     uint32_t count);

/* For animation: a box each, in mesh space, that stands in for all that the mesh says about where
 * its triangles are. Such an instance's parts are drawn whole, and a box larger than the mesh's
 * makes its LODs finer in proportion. NULL for `bounds` ends the override. */
WN_API wn_result wn_scene_override_bounds(wn_scene *scene, const wn_instance_id *ids,
                                          const wn_box *bounds, uint32_t count);

/* With double_positions: they add and move likewise, and each position is added to its transform's
 * translation. */
WN_API wn_result wn_scene_add_instances_at(wn_scene *scene, const wn_instance_desc *instances,
                                           const wn_world_position *positions, uint32_t count,
                                           wn_instance_id *ids);
WN_API wn_result wn_scene_move_instances_to(wn_scene *scene, const wn_instance_id *ids,
                                            const wn_transform *transforms,
                                            const wn_world_position *positions, uint32_t count);

/* The next update copies the transforms, once, after the additions and the moves from the CPU. It
 * sees whatever earlier commands wrote, and later ones may overwrite that. An instance whose
 * transform is not finite, or far past WN_MAX_COORDINATE, is not drawn until it has a sound one. */
WN_API wn_result wn_scene_move_from_gpu(wn_scene *scene, const wn_transform_source *source);

/* The world point that cameras' view matrices and shaders' positions are relative to; (0, 0, 0) at
 * first. Keep it at the camera, and a scene far from zero is drawn without jitter. */
WN_API wn_result wn_scene_set_origin(wn_scene *scene, const double origin[3]);

/* Records the changes since the last update. Call it once a frame, before culling; it records
 * nothing when nothing changed and no upkeep is due. */
WN_API wn_result wn_cmd_update_scene(VkCommandBuffer cmd, wn_scene *scene);

/* The WnScene of <winnow/instance.glsl>, for shaders that fetch instances by index rather than
 * through a view. The address never changes. */
WN_API VkDeviceAddress wn_scene_address(const wn_scene *scene);

#endif
