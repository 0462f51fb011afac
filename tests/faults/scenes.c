/* Scenes: their meshes, instances and assets, as they are edited, grow and shrink. */
#include "faults/life.h"
#include "support/maths.h"

#include <stdlib.h>

#define STALE(good, bad) OR(good, bad, WN_ERROR_STALE_ID)
#define OWN_ID(good, dead) STALE(STALE(STALE(good, 0), UINT64_MAX), l->dead)
#define ID(good, dead, ids)                                                                        \
    STALE(STALE(OWN_ID(good, dead), l->sibling.loaded->ids[0]), l->other->loaded->ids[0])
#define MESH(good) ID(good, dead_mesh, meshes)
#define INSTANCE(good) ID(good, dead_instance, instances)

/* A sound id comes first, which a refusal must leave alone. */
#define PAIR(i) SET(((const wn_instance_id[]){l->crowd[i], INSTANCE(l->crowd[(i) + 1])}))
#define TWO LIMITED(2, UINT32_MAX)
#define SCENE OWNER(l->scene)

static wn_transform spoilt_place(float x, float y)
{
    return (wn_transform){{{FINITE(2), 0, 0, BAD(x, 3e38F)}, {0, 2, 0, y}, {0, 0, 2, FINITE(-5)}}};
}

static wn_world_position spoilt_position(void)
{
    return (wn_world_position){{BAD(0.5, 1e300), FINITE(0), 0}};
}

static void load(life *l, wn_scene *scene, wn_loaded_asset **out)
{
    MUST(wn_cmd_load_asset(CMD, OWNER(scene), SET(l->asset),
                           &(wn_load_desc){.first_batch = LIMITED(0, UINT32_MAX),
                                           .blended_no_depth_write = true,
                                           .mesh_tasks = true,
                                           .layer = BAD(0, UINT32_MAX)},
                           SET(out)));
}

static wn_mesh_id add_plain_mesh(life *l)
{
    wn_mesh_id id = 0;
    MUST(wn_scene_add_mesh(
        SCENE,
        SET((&(wn_mesh_desc){
            .bounds = {{-1, -1, BAD(-1, 2)}, {1, 1, FINITE(1)}},
            .radius = FINITE(0),
            .lods = SET((&(wn_lod){.error = FINITE(0),
                                   .parts = SET((&(wn_part){.batch = LIMITED(PLAIN, UINT32_MAX),
                                                            .count = 96,
                                                            .first = BAD(0, UINT32_MAX)})),
                                   .part_count = LIMITED(1, UINT32_MAX),
                                   .bounds.max[0] = FINITE(0)})),
            .lod_count = BAD(BAD(1, 0), UINT32_MAX),
            .hierarchy_lods = BAD(0, UINT32_MAX)})),
        SET(&id)));
    return id;
}

/* Parts with positions alone get a meshlet for every 128 triangles, so no array need be large. */
static void refuse_meshlets(life *l)
{
    const wn_span words = wn_buffer_span(l->words);
    wn_part_detail detail = {.positions = words.address, .position_stride = sizeof(float[3])};
    wn_part parts[8 + 1];
    for (uint32_t i = 0; i < LENGTH(parts); i++) {
        parts[i] = (wn_part){.indices.buffer = words.buffer,
                             .count = 3 * 128 * (i < 8 ? WN_MAX_MESHLETS / 8 : 1),
                             .detail = &detail};
    }
    wn_lod lod = {.parts = parts, .part_count = LENGTH(parts)};
    const wn_mesh_desc desc = {.lods = &lod, .lod_count = 1};
    assert_logged(&l->log, wn_scene_add_mesh(l->scene, &desc, &(wn_mesh_id){0}), WN_ERROR_LIMIT,
                  "WN_MAX_MESHLETS");

    detail =
        (wn_part_detail){&(wn_meshlet){.vertex_count = UINT16_MAX, .triangle_count = 128}, 1,
                         .meshlet_vertices = words.address, .meshlet_triangles = words.address};
    lod = (wn_lod){.parts = &parts[8], .part_count = 1};
    assert_logged(&l->log, wn_scene_add_mesh(l->scene, &desc, &(wn_mesh_id){0}),
                  WN_ERROR_INVALID_ARGUMENT, "WN_MAX_MESHLET_VERTICES");
}

/* A ring about the camera, of which few are in view. Some are mirrored, and some blended. */
static void add_crowd(life *l, float radius, wn_instance_id *ids)
{
    wn_instance_desc *crowd = must_allocate(CROWD, sizeof *crowd);
    for (uint32_t i = 0; i < CROWD; i++) {
        const double angle = 2.4 * i;
        crowd[i] = (wn_instance_desc){
            transform_of(diagonal(xyz(i % 3 ? 1 : -1, 1, 1)),
                         xyz(radius * cos(angle), i % 400 - 200.0, radius * sin(angle))),
            .mesh = i % 5 ? l->mesh : l->loaded->meshes[1]};
    }
    MUST(wn_scene_add_instances(SCENE, SET(crowd), LIMITED(CROWD, UINT32_MAX), ids));
    free(crowd);
}

/* Its sorts are sliced as finely as can be, so that each update has one to go on with. */
void scenes_create(life *l)
{
    MUST(wn_scene_create(OWNER(l->context),
                         &(wn_scene_desc){.expected_instances = LIMITED(0, UINT32_MAX),
                                          .least_expanded_triangles = 1,
                                          .double_positions = true,
                                          .previous_transforms = true,
                                          .sorted_per_update = 1},
                         SET(&l->scene)));
    MUST(wn_scene_create(
        l->context,
        &(wn_scene_desc){.least_expanded_triangles = UINT32_MAX, .sorted_per_update = UINT32_MAX},
        &l->sibling.scene));
    load(l, l->scene, &l->loaded);
    load(l, l->sibling.scene, &l->sibling.loaded);
    refuse_meshlets(l);

    l->dead_mesh = add_plain_mesh(l);
    MUST(wn_scene_add_instances(l->scene, &(wn_instance_desc){.mesh = l->dead_mesh}, 1,
                                &l->dead_instance));
    MUST(wn_scene_remove_instances(l->scene, &l->dead_instance, 1));
    MUST(wn_scene_remove_meshes(l->scene, &l->dead_mesh, 1));
    MUST(wn_cmd_update_scene(l->cmd, l->scene)); /* So the next ones take their places. */
    l->mesh = add_plain_mesh(l);
    add_crowd(l, 20, l->crowd);
    assert_int_equal(wn_scene_address(NULL), 0);
}

static void move(life *l)
{
    MUST(wn_scene_move_instances(SCENE, PAIR(1),
                                 SET(((wn_transform[]){at(0, 1, -4), spoilt_place(1, 2)})), TWO));
    MUST(wn_scene_move_instances_to(SCENE, PAIR(3),
                                    SET(((wn_transform[]){at(0, 2, -4), spoilt_place(2, 3)})),
                                    (wn_world_position[]){{{0}}, spoilt_position()}, TWO));

    /* Enough for a sort to be due. Their rows are counting words, which is to say zeros. */
    const VkDeviceAddress words = wn_buffer_span(l->words).address;
    for (uint32_t first = 100; first < 400; first += 20) {
        MUST(wn_scene_move_from_gpu(
            SCENE, SET((&(wn_transform_source){.transforms = BAD(BAD(words, 0), words + 4),
                                               .stride = BAD(BAD(0, 16), 52),
                                               .count = LIMITED(20, UINT32_MAX),
                                               .first_index = LIMITED(first, UINT32_MAX),
                                               .indices = BAD(0, words + 2),
                                               .stored_count = BAD(0, words + 2),
                                               .remainders = BAD(0, words + 4),
                                               .remainder_stride = BAD(0, 4)}))));
    }
    MUST(wn_scene_set_origin(SCENE, SET(spoilt_position().xyz)));
}

void scenes_edit(life *l)
{
    MUST(wn_scene_add_instances_at(
        SCENE,
        SET(((wn_instance_desc[]){{at(0, 3, -4), .mesh = l->mesh},
                                  {spoilt_place(-2, 3), MESH(l->mesh), BAD(0, UINT32_MAX),
                                   BAD(WN_SHADOWS_TWO_SIDED, INT32_MAX), .lod_bias = FINITE(0)}})),
        (wn_world_position[]){{{0}}, spoilt_position()}, TWO, NULL));
    move(l);
    MUST(wn_scene_swap_meshes(SCENE, PAIR(1),
                              SET(((wn_mesh_id[]){l->mesh, MESH(l->loaded->meshes[0])})), TWO));
    for (uint32_t batch = BATCHES; batch < BATCHES + 8; batch++) { /* So the meshes must grow. */
        MUST(wn_scene_swap_batch(l->scene, &l->crowd[3], batch, 2));
    }
    MUST(wn_scene_swap_batch(SCENE, PAIR(3), LIMITED(BLENDED, UINT32_MAX - 1), TWO));
    MUST(wn_scene_override_bounds(
        SCENE, PAIR(1),
        (wn_box[]){{{-2, -2, -2}, {2, 2, 2}}, {{-2, -2, BAD(-2, 3)}, {2, 2, FINITE(2)}}}, TWO));
    MUST(wn_scene_hide_instances(SCENE, PAIR(200), true, TWO));
    MUST(wn_scene_remove_instances(SCENE, PAIR(202), TWO));
    MUST(wn_scene_remove_instances(l->scene, &l->crowd[600], 140));

    MUST(wn_scene_add_instances(l->scene, NULL, 0, NULL));
    MUST(wn_scene_move_instances(l->scene, NULL, NULL, 0));
    MUST(wn_scene_swap_meshes(l->scene, NULL, NULL, 0));
    MUST(wn_scene_override_bounds(l->scene, NULL, NULL, 0));
    MUST(wn_scene_remove_instances(l->scene, NULL, 0));
    MUST(wn_scene_remove_meshes(l->scene, NULL, 0));
}

void scenes_grow(life *l)
{
    load(l, l->scene, &l->visitor);
    add_crowd(l, 30, NULL);
}

void scenes_shrink(life *l)
{
    const wn_mesh_id unused[] = {add_plain_mesh(l), add_plain_mesh(l)};
    MUST(wn_scene_remove_meshes(
        SCENE, SET(((wn_mesh_id[]){unused[0], UNFIT(MESH(unused[1]), l->mesh)})), 2));
    MUST(wn_scene_unload_asset(
        SCENE, SET(BAD(BAD(UNFIT(l->visitor, l->loaded), l->sibling.loaded), l->other->loaded))));
}
