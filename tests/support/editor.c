#include "support/editor.h"

#include "support/scatter.h"
#include "support/stage.h"

/* Mostly a handful; now and then enough to grow the scene or to spoil its spatial order. */
static uint32_t edit_size(editor *e)
{
    return (uint32_t)random_magnitude(&e->rng, 1, one_in(&e->rng, 6) ? e->most_a_call : 40);
}

wn_instance_id *pick_live(editor *e, uint32_t *count)
{
    const world *w = e->world;
    wn_instance_id *ids = fixture_allocate(w->fixture, *count + 1, sizeof *ids);
    uint32_t picked = 0;
    uint32_t left = w->live_count;
    for (uint32_t i = 0; i < w->index_count; i++) {
        if (w->instances[i].id && random_below(&e->rng, left--) < *count - picked) {
            const uint32_t place = random_below(&e->rng, picked + 1);
            ids[picked++] = ids[place];
            ids[place] = w->instances[i].id;
        }
    }
    *count = picked;
    return ids;
}

wn_transform *pick_transforms(editor *e, uint32_t count)
{
    wn_transform *transforms = fixture_allocate(e->world->fixture, count, sizeof *transforms);
    for (uint32_t i = 0; i < count; i++) {
        transforms[i] = random_transform(e->world, &e->rng, e->half_size);
    }
    return transforms;
}

static void add_some(editor *e)
{
    scatter_instances(e->world, &e->rng, edit_size(e), e->half_size);
}

static void add_meshes(editor *e)
{
    scatter_meshes(e->world, &e->rng, one_in(&e->rng, 2) ? 1 + random_below(&e->rng, 4) : 0);
}

static void move_some(editor *e)
{
    uint32_t count = edit_size(e);
    wn_instance_id *ids = pick_live(e, &count);
    for (uint32_t i = 3; i < count; i += 4) {
        ids[i] = ids[random_below(&e->rng, i)];
    }
    world_move(e->world, ids, pick_transforms(e, count), count);
}

static void remove_some(editor *e)
{
    uint32_t count = edit_size(e);
    const wn_instance_id *ids = pick_live(e, &count);
    world_remove(e->world, ids, count);
    if (count > 0) {
        e->stale[e->removals++ % LENGTH(e->stale)] = ids[0];
    }
}

/* Now and then with a transform that is no use, which must harm no other instance. */
static void move_on_gpu(editor *e)
{
    static const float faults[] = {NAN, INFINITY, -1e30F};
    const uint32_t indices = e->world->index_count + 3; /* Some are not in use. */
    const bool all = !e->is_drawn && one_in(&e->rng, 4);
    gpu_move move = {.count = all ? indices : edit_size(e)};
    wn_transform *transforms = pick_transforms(e, move.count);
    uint32_t *listed = fixture_allocate(e->world->fixture, move.count, sizeof *listed);
    for (uint32_t i = 0; i < move.count; i++) {
        listed[i] = one_in(&e->rng, 20) ? random_bits(&e->rng) : random_below(&e->rng, indices);
        if (one_in(&e->rng, 30)) {
            const uint32_t cell = random_below(&e->rng, 12);
            transforms[i].rows[cell / 4][cell % 4] = faults[i % LENGTH(faults)];
        }
    }
    move.transforms = transforms;
    move.indices = one_in(&e->rng, 2) ? listed : NULL;
    move.first_index = move.indices ? 0 : random_below(&e->rng, all ? 2 : indices);
    move.left_out = one_in(&e->rng, 3) ? random_below(&e->rng, move.count) : 0;
    world_move_on_gpu(e->world, move);
}

static void hide_some(editor *e)
{
    uint32_t count = edit_size(e);
    const wn_instance_id *ids = pick_live(e, &count);
    world_hide(e->world, ids, one_in(&e->rng, 2), count);
}

static wn_mesh_id any_mesh(editor *e)
{
    return e->world->meshes[random_below(&e->rng, e->world->mesh_count)]->id;
}

static void swap_meshes(editor *e)
{
    uint32_t count = edit_size(e);
    const wn_instance_id *ids = pick_live(e, &count);
    wn_mesh_id *meshes = fixture_allocate(e->world->fixture, count, sizeof *meshes);
    for (uint32_t i = 0; i < count; i++) {
        meshes[i] = any_mesh(e);
    }
    world_swap_meshes(e->world, ids, meshes, count);
}

/* Glass is left out, as a batch does not change whether a part writes depth. */
static void swap_batch(editor *e)
{
    static const uint32_t batches[] = {BATCH_SOLID, BATCH_TWO_SIDED, WN_OWN_BATCHES};
    uint32_t count = edit_size(e);
    const wn_instance_id *ids = pick_live(e, &count);
    world_swap_batch(e->world, ids, batches[random_below(&e->rng, LENGTH(batches))], count);
}

static void override_bounds(editor *e)
{
    uint32_t count = edit_size(e);
    const wn_instance_id *ids = pick_live(e, &count);
    wn_box *boxes = fixture_allocate(e->world->fixture, count, sizeof *boxes);
    for (uint32_t i = 0; i < 3 * count; i++) {
        const double centre = e->is_drawn ? 0 : random_between(&e->rng, -8, 8);
        const double least = e->is_drawn ? 1 : 0.05;
        boxes[i / 3].min[i % 3] = (float)(centre - random_magnitude(&e->rng, least, 3));
        boxes[i / 3].max[i % 3] = (float)(centre + random_magnitude(&e->rng, least, 3));
    }
    world_override_bounds(e->world, ids, one_in(&e->rng, 3) ? NULL : boxes, count);
}

/* Its instances go or change over. Its id must stay stale whatever takes its place. */
static void remove_a_mesh(editor *e)
{
    world *w = e->world;
    fixture *f = w->fixture;
    const wn_mesh_id mesh = any_mesh(e);
    const wn_mesh_id heir = any_mesh(e);
    if (heir == mesh) {
        return;
    }
    for (const world_instance *in = w->instances; in < w->instances + w->index_count; in++) {
        if (in->id && in->desc.mesh == mesh) {
            assert_refused(f, wn_scene_remove_meshes(w->scene, &mesh, 1),
                           WN_ERROR_INVALID_OPERATION, "instances");
            if (one_in(&e->rng, 4)) {
                world_remove(w, &in->id, 1);
            } else {
                world_swap_meshes(w, &in->id, &heir, 1);
            }
        }
    }
    world_remove_mesh(w, mesh);
    e->stale_mesh = mesh;
}

/* As with a stale id, the audit shows if the good instances before the bad one stayed. */
static void try_a_stale_mesh(editor *e)
{
    fixture *f = e->world->fixture;
    wn_scene *scene = e->world->scene;
    const uint32_t good = edit_size(e);
    wn_instance_desc *descs = fixture_allocate(f, good + 1, sizeof *descs);
    for (uint32_t i = 0; i <= good; i++) {
        descs[i] = random_instance(e->world, &e->rng, e->half_size);
    }
    descs[good].mesh = e->stale_mesh;
    assert_refused(f, wn_scene_add_instances(scene, descs, good + 1, NULL), WN_ERROR_STALE_ID,
                   ".mesh");
    assert_refused(f, wn_scene_remove_meshes(scene, &e->stale_mesh, 1), WN_ERROR_STALE_ID,
                   "ids[0]");
    assert_refused(f, wn_scene_swap_meshes(scene, e->stale, &e->stale_mesh, 1), WN_ERROR_STALE_ID,
                   "meshes[0]");
}

/* The world is not told, so the next audit shows if the good ids before the bad one took effect. */
static void try_a_stale_id(editor *e)
{
    fixture *f = e->world->fixture;
    wn_scene *scene = e->world->scene;
    uint32_t count = edit_size(e);
    wn_instance_id *ids = pick_live(e, &count);
    ids[count++] = e->stale[random_below(&e->rng, LENGTH(e->stale))];
    const wn_transform *transforms = pick_transforms(e, count);
    assert_refused(f, wn_scene_move_instances(scene, ids, transforms, count), WN_ERROR_STALE_ID,
                   "ids[");
    assert_refused(f, wn_scene_remove_instances(scene, ids, count), WN_ERROR_STALE_ID, "ids[");
    assert_refused(f, wn_scene_hide_instances(scene, ids, true, count), WN_ERROR_STALE_ID, "ids[");
    assert_refused(f, wn_scene_swap_batch(scene, ids, 0, count), WN_ERROR_STALE_ID, "ids[");
}

static void shift_origin(editor *e)
{
    world_set_origin(e->world, random_in_cube(&e->rng, 10));
}

static void update_early(editor *e)
{
    world_update(e->world);
}

void edit_at_random(editor *e)
{
    enum { NOT_FOR_A_STAGE = 3 };
    static void (*const edits[])(editor *) = {
        add_some,         add_some,     move_some,  move_on_gpu,     remove_some,
        hide_some,        swap_meshes,  swap_batch, override_bounds, try_a_stale_id,
        try_a_stale_mesh, update_early, add_meshes, remove_a_mesh,   shift_origin};
    for (uint32_t count = random_below(&e->rng, 11); count > 0; count--) {
        edits[random_below(&e->rng, LENGTH(edits) - (e->is_drawn ? NOT_FOR_A_STAGE : 0))](e);
    }
}
