/* The changes that leave an instance where it is, and removing meshes. */
#include "support/world.h"

#include <string.h>

static world_instance *instance_of(const world *w, wn_instance_id id)
{
    return &w->instances[wn_instance_index(id)];
}

/* The audit tells meshes apart by id, so one in another batch gets an id that no scene hands out.
 */
static const world_mesh *in_batch(world *w, wn_mesh_id id, uint32_t batch)
{
    world_mesh *mesh = world_find_mesh(w, id);
    const wn_mesh_id wanted = id ^ (batch == WN_OWN_BATCHES ? 0 : (batch + 1ULL) << 48);
    while (mesh->id != wanted && mesh->in_next_batch) {
        mesh = mesh->in_next_batch;
    }
    if (mesh->id == wanted) {
        return mesh;
    }
    world_mesh *copy = mesh->in_next_batch = fixture_allocate(w->fixture, 1, sizeof *copy);
    *copy = (world_mesh){.id = wanted, .desc = copy_mesh(w->fixture, mesh->desc)};
    for (uint32_t lod = 0; lod < copy->desc.lod_count; lod++) {
        wn_part *parts = (wn_part *)copy->desc.lods[lod].parts;
        for (uint32_t i = 0; i < copy->desc.lods[lod].part_count; i++) {
            parts[i].batch = batch;
        }
    }
    return copy;
}

void world_hide(world *w, const wn_instance_id *ids, bool hidden, uint32_t count)
{
    assert_ok(wn_scene_hide_instances(w->scene, ids, hidden, count));
    for (uint32_t i = 0; i < count; i++) {
        instance_of(w, ids[i])->hidden = hidden;
    }
}

void world_swap_meshes(world *w, const wn_instance_id *ids, const wn_mesh_id *meshes,
                       uint32_t count)
{
    assert_ok(wn_scene_swap_meshes(w->scene, ids, meshes, count));
    for (uint32_t i = 0; i < count; i++) {
        world_instance *instance = instance_of(w, ids[i]);
        instance->desc.mesh = meshes[i];
        instance->mesh = in_batch(w, meshes[i], instance->batch);
    }
}

void world_swap_batch(world *w, const wn_instance_id *ids, uint32_t batch, uint32_t count)
{
    assert_ok(wn_scene_swap_batch(w->scene, ids, batch, count));
    for (uint32_t i = 0; i < count; i++) {
        world_instance *instance = instance_of(w, ids[i]);
        instance->batch = batch;
        instance->mesh = in_batch(w, instance->desc.mesh, batch);
    }
}

void world_override_bounds(world *w, const wn_instance_id *ids, const wn_box *bounds,
                           uint32_t count)
{
    assert_ok(wn_scene_override_bounds(w->scene, ids, bounds, count));
    for (uint32_t i = 0; i < count; i++) {
        instance_of(w, ids[i])->own_bounds =
            bounds ? fixture_copy(w->fixture, &bounds[i], 1, sizeof *bounds) : NULL;
    }
}

void world_remove_mesh(world *w, wn_mesh_id id)
{
    assert_ok(wn_scene_remove_meshes(w->scene, &id, 1));
    uint32_t place = 0;
    while (w->meshes[place]->id != id) {
        place++;
    }
    memmove((void *)&w->meshes[place], (void *)&w->meshes[place + 1],
            (--w->mesh_count - place) * sizeof(world_mesh *));
}

void world_remove_mesh_and_instances(world *w, wn_mesh_id id)
{
    for (const world_instance *in = w->instances; in < w->instances + w->index_count; in++) {
        if (in->id && in->desc.mesh == id) {
            world_remove(w, &in->id, 1);
        }
    }
    world_remove_mesh(w, id);
}
