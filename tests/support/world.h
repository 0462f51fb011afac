/* A wn_scene beside a plain record of what it should hold. Every call must succeed. */
#ifndef WINNOW_TESTS_SUPPORT_WORLD_H
#define WINNOW_TESTS_SUPPORT_WORLD_H

#include "support/fixture.h"
#include "support/maths.h"

typedef struct world_mesh {
    wn_mesh_id id;
    wn_mesh_desc desc; /* A deep copy. */
    struct world_mesh *in_next_batch;
} world_mesh;

typedef struct world_instance {
    wn_instance_id id; /* Zero while the index is free. */
    const world_mesh *mesh;
    wn_instance_desc desc;
    uint32_t batch;
    bool hidden;
    const wn_box *own_bounds;

    /* With previous_transforms: as of the last update, and the one before. */
    wn_transform updated, previous;
    bool was_sound;
} world_instance;

/* Its arrays are borrowed until the next update. */
typedef struct gpu_move {
    const wn_transform *transforms;
    const uint32_t *indices;
    uint32_t first_index, count;
    uint32_t left_out; /* By a count that the GPU stores. */
} gpu_move;

typedef struct world {
    fixture *fixture;
    wn_scene *scene;
    wn_scene_desc options;
    wn_world_position anchor; /* With double_positions, all that follows is about this far point. */
    vec3 origin, updated_origin, previous_origin;
    uint32_t updates;
    gpu_move gpu_moves[16];
    uint32_t gpu_move_count;

    world_mesh **meshes; /* In order of id. */
    uint32_t mesh_count;
    world_instance *instances; /* By wn_instance_index. */
    uint32_t index_count;
    uint32_t live_count;
} world;

/* Both last until fixture_release. */
world *world_create(fixture *f);
world *world_create_with(fixture *f, const wn_scene_desc *desc);

wn_mesh_id world_add_mesh(world *w, const wn_mesh_desc *desc);

/* For a mesh that reached the scene some other way. */
void world_note_mesh(world *w, wn_mesh_id id, const wn_mesh_desc *desc);

world_mesh *world_find_mesh(const world *w, wn_mesh_id id);
void world_remove_mesh(world *w, wn_mesh_id id);
void world_remove_mesh_and_instances(world *w, wn_mesh_id id);
wn_mesh_desc copy_mesh(fixture *f, wn_mesh_desc desc);

/* A sphere about the mesh's origin, with the given LODs or with one triangle in batch 0. */
wn_mesh_id world_add_ball_with(world *w, float radius, const wn_lod *lods, uint32_t lod_count);
wn_mesh_id world_add_ball(world *w, float radius);

void world_add(world *w, const wn_instance_desc *instances, uint32_t count, wn_instance_id *ids);
wn_instance_id world_add_one(world *w, wn_instance_desc instance);
wn_instance_id world_place(world *w, wn_mesh_id mesh, wn_transform transform);

void world_move(world *w, const wn_instance_id *ids, const wn_transform *transforms,
                uint32_t count);
void world_remove(world *w, const wn_instance_id *ids, uint32_t count);
void world_set_origin(world *w, vec3 origin);

void world_move_on_gpu(world *w, gpu_move move);
bool is_sound(const wn_transform *transform);

void world_hide(world *w, const wn_instance_id *ids, bool hidden, uint32_t count);
void world_swap_meshes(world *w, const wn_instance_id *ids, const wn_mesh_id *meshes,
                       uint32_t count);
void world_swap_batch(world *w, const wn_instance_id *ids, uint32_t batch, uint32_t count);
void world_override_bounds(world *w, const wn_instance_id *ids, const wn_box *bounds,
                           uint32_t count);

/* Records the changes into the fixture's current frame. */
void world_update(world *w);

#endif
