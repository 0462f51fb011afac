/* A wn_scene beside a plain record of what it should hold. Every call must succeed. */
#ifndef WINNOW_TESTS_SUPPORT_WORLD_H
#define WINNOW_TESTS_SUPPORT_WORLD_H

#include "support/fixture.h"
#include "support/maths.h"

typedef struct world_mesh {
    wn_mesh_id id;
    wn_mesh_desc desc; /* A deep copy. */
} world_mesh;

typedef struct world_instance {
    wn_instance_id id; /* Zero while the index is free. */
    const world_mesh *mesh;
    wn_instance_desc desc;
} world_instance;

typedef struct world {
    fixture *fixture;
    wn_scene *scene;
    vec3 origin;

    const world_mesh **meshes; /* In order of id. */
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

/* Records the changes into the fixture's current frame. */
void world_update(world *w);

#endif
