#include "support/world.h"

#include <stdlib.h>

static void destroy_world(void *object)
{
    world *w = object;
    wn_scene_destroy(w->scene);
    free((void *)w->meshes);
    free(w->instances);
}

world *world_create_with(fixture *f, const wn_scene_desc *desc)
{
    world *w = fixture_allocate(f, 1, sizeof *w);
    w->fixture = f;
    assert_ok(wn_scene_create(f->context, desc, &w->scene));
    fixture_defer(f, destroy_world, w);
    w->options = *desc;
    if (desc->double_positions) {
        w->anchor = (wn_world_position){{1e7 + 0.3, -9e6 - 0.1, 8.5e6 + 0.7}};
        world_set_origin(w, xyz(0, 0, 0));
    }
    return w;
}

world *world_create(fixture *f)
{
    return world_create_with(f, &f->scene_options);
}

wn_mesh_desc copy_mesh(fixture *f, wn_mesh_desc desc)
{
    wn_lod *lods = fixture_copy(f, desc.lods, desc.lod_count, sizeof *lods);
    for (uint32_t i = 0; i < desc.lod_count; i++) {
        lods[i].parts = fixture_copy(f, lods[i].parts, lods[i].part_count, sizeof(wn_part));
    }
    desc.lods = lods;
    return desc;
}

/* The bits of an id that are the same in every run. No two live meshes share them. */
static uint64_t rank_of(wn_mesh_id id)
{
    return id << 24;
}

void world_note_mesh(world *w, wn_mesh_id id, const wn_mesh_desc *desc)
{
    world_mesh *mesh = fixture_allocate(w->fixture, 1, sizeof *mesh);
    assert_int_not_equal(id, 0);
    *mesh = (world_mesh){.id = id, .desc = copy_mesh(w->fixture, *desc)};

    w->meshes = must_resize((void *)w->meshes, w->mesh_count + 1, sizeof(world_mesh *));
    uint32_t place = w->mesh_count++;
    for (; place > 0 && rank_of(w->meshes[place - 1]->id) > rank_of(id); place--) {
        w->meshes[place] = w->meshes[place - 1];
    }
    w->meshes[place] = mesh;
}

wn_mesh_id world_add_mesh(world *w, const wn_mesh_desc *desc)
{
    wn_mesh_id id = 0;
    assert_ok(wn_scene_add_mesh(w->scene, desc, &id));
    world_note_mesh(w, id, desc);
    return id;
}

wn_mesh_id world_add_ball_with(world *w, float radius, const wn_lod *lods, uint32_t lod_count)
{
    const wn_box bounds = {{-radius, -radius, -radius}, {radius, radius, radius}};
    return world_add_mesh(
        w,
        &(wn_mesh_desc){.bounds = bounds, .radius = radius, .lods = lods, .lod_count = lod_count});
}

wn_mesh_id world_add_ball(world *w, float radius)
{
    const wn_lod triangle = {.parts = &(wn_part){.count = 3}, .part_count = 1};
    return world_add_ball_with(w, radius, &triangle, 1);
}

world_mesh *world_find_mesh(const world *w, wn_mesh_id id)
{
    uint32_t low = 0;
    for (uint32_t high = w->mesh_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(rank_of(w->meshes[middle]->id) <= rank_of(id) ? &low : &high) = middle;
    }
    return w->meshes[low];
}

static const wn_world_position *anchors(const world *w, uint32_t count)
{
    if (!w->options.double_positions) {
        return NULL;
    }
    wn_world_position *positions = fixture_allocate(w->fixture, count, sizeof *positions);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = w->anchor;
    }
    return positions;
}

void world_add(world *w, const wn_instance_desc *instances, uint32_t count, wn_instance_id *ids)
{
    ids = ids ? ids : fixture_allocate(w->fixture, count, sizeof *ids);
    assert_ok(wn_scene_add_instances_at(w->scene, instances, anchors(w, count), count, ids));

    w->instances = must_resize(w->instances, w->index_count + count, sizeof *w->instances);
    for (uint32_t i = 0; i < count; i++) {
        /* Indices are dense: each is the next one, or one that was freed. */
        const uint32_t index = wn_instance_index(ids[i]);
        assert_int_not_equal(ids[i], 0);
        assert_true(index == w->index_count || (index < w->index_count && !w->instances[index].id));
        w->index_count += index == w->index_count;
        w->instances[index] = (world_instance){ids[i], world_find_mesh(w, instances[i].mesh),
                                               instances[i], .batch = WN_OWN_BATCHES};
    }
    w->live_count += count;
}

wn_instance_id world_add_one(world *w, wn_instance_desc instance)
{
    wn_instance_id id = 0;
    world_add(w, &instance, 1, &id);
    return id;
}

wn_instance_id world_place(world *w, wn_mesh_id mesh, wn_transform transform)
{
    return world_add_one(w, (wn_instance_desc){.transform = transform, .mesh = mesh});
}

void world_move(world *w, const wn_instance_id *ids, const wn_transform *transforms, uint32_t count)
{
    assert_ok(wn_scene_move_instances_to(w->scene, ids, transforms, anchors(w, count), count));
    for (uint32_t i = 0; i < count; i++) {
        w->instances[wn_instance_index(ids[i])].desc.transform = transforms[i];
    }
}

void world_remove(world *w, const wn_instance_id *ids, uint32_t count)
{
    assert_ok(wn_scene_remove_instances(w->scene, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        w->instances[wn_instance_index(ids[i])].id = 0;
    }
    w->live_count -= count;
}

void world_set_origin(world *w, vec3 origin)
{
    const double *base = w->anchor.xyz;
    assert_ok(wn_scene_set_origin(
        w->scene, (const double[]){base[0] + origin.x, base[1] + origin.y, base[2] + origin.z}));
    w->origin = origin;
}
