/* Adding, moving and removing instances while frames are in flight. */
#include "support/scatter.h"
#include "support/viewer.h"

enum { HALF_SIZE = 50 };

typedef struct editor {
    world *world;
    rng rng;
    wn_instance_id stale[64]; /* Some of the ids that were removed. */
    uint32_t removals;
} editor;

/* Mostly a handful; now and then enough to grow the scene or to spoil its spatial order. */
static uint32_t edit_size(editor *e)
{
    return (uint32_t)random_magnitude(&e->rng, 1, one_in(&e->rng, 6) ? 6000 : 40);
}

/* Up to `*count` distinct live ids, with room for one more. */
static wn_instance_id *pick_live(editor *e, uint32_t *count)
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

static const wn_transform *pick_transforms(editor *e, uint32_t count)
{
    wn_transform *transforms = fixture_allocate(e->world->fixture, count, sizeof *transforms);
    for (uint32_t i = 0; i < count; i++) {
        transforms[i] = random_transform(e->world, &e->rng, HALF_SIZE);
    }
    return transforms;
}

static void add_some(editor *e)
{
    scatter_instances(e->world, &e->rng, edit_size(e), HALF_SIZE);
}

static void add_meshes(editor *e)
{
    scatter_meshes(e->world, &e->rng, one_in(&e->rng, 4) ? 1 + random_below(&e->rng, 8) : 0);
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
}

static void shift_origin(editor *e)
{
    world_set_origin(e->world, random_in_cube(&e->rng, 10));
}

static void update_early(editor *e)
{
    world_update(e->world);
}

static void edit_at_random(editor *e)
{
    static void (*const edits[])(editor *) = {add_some,       add_some,     move_some,
                                              move_some,      remove_some,  add_meshes,
                                              try_a_stale_id, shift_origin, update_early};
    for (uint32_t count = random_below(&e->rng, 7); count > 0; count--) {
        edits[random_below(&e->rng, LENGTH(edits))](e);
    }
}

static void play(fixture *f, uint64_t seed, uint32_t frames)
{
    editor e = {.world = world_create(f), .rng = {seed}};
    scatter_meshes(e.world, &e.rng, 1);
    viewer *v = viewer_create(e.world, &(wn_view_desc){.shadow = seed % 2});
    const VkDeviceAddress view_address = wn_view_address(v->view);
    const VkDeviceAddress scene_address = wn_scene_address(e.world->scene);

    pending_cull in_flight[FRAMES_IN_FLIGHT];
    for (uint32_t frame = 0; frame < frames + FRAMES_IN_FLIGHT; frame++) {
        pending_cull *slot = &in_flight[frame % FRAMES_IN_FLIGHT];
        fixture_cmd(f);
        if (frame >= FRAMES_IN_FLIGHT) {
            viewer_collect(slot);
        }
        if (frame < frames) {
            edit_at_random(&e);
            wn_camera camera = random_camera(&e.rng, HALF_SIZE);
            camera.ignore_frustum = one_in(&e.rng, 3);
            viewer_aim(v, camera);
            viewer_record(v);
            *slot = viewer_request(v);
        }
        fixture_submit(f);
    }
    assert_int_equal(wn_view_address(v->view), view_address);
    assert_int_equal(wn_scene_address(e.world->scene), scene_address);
}

static void random_edits_match_the_model_in_every_frame(void **state)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        play(*state, seed, 40);
        fixture_release(*state);
    }
}

static void an_index_is_reused_only_after_an_update(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_instance_id first = world_place(w, mesh, at(0, 0, -10));
    assert_int_equal(wn_instance_index(first), 0);
    world_update(w);

    world_remove(w, &first, 1);
    assert_int_equal(wn_instance_index(world_place(w, mesh, at(0, 0, -10))), 1);
    world_update(w);
    const wn_instance_id heir = world_place(w, mesh, at(0, 0, -10));
    assert_int_equal(wn_instance_index(heir), 0);
    assert_int_not_equal(heir, first);

    assert_refused(w->fixture, wn_scene_remove_instances(w->scene, &first, 1), WN_ERROR_STALE_ID,
                   "ids[0]");
    assert_int_equal(world_cull(w, default_camera()).list_length, 2);
}

static void edits_between_two_updates_apply_in_order(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_instance_id moved = world_place(w, mesh, at(0, 0, 10));
    const wn_instance_id removed = world_place(w, mesh, at(0, 0, 10));
    const wn_instance_id ids[] = {moved, removed, moved, moved};
    const wn_transform places[] = {at(0, 0, 20), at(0, 0, -10), at(0, 0, 30), at(0, 0, -10)};
    world_move(w, ids, places, LENGTH(ids));
    world_remove(w, &removed, 1);

    const outputs found = world_cull(w, default_camera());
    assert_int_equal(found.list_length, 1);
    assert_true(outputs_hold(&found, moved));
}

static void a_cull_sees_the_scene_as_of_its_last_update(void **state)
{
    fixture *f = *state;
    rng r = {1};
    world *w = scatter_world(f, &r, 3, 500, HALF_SIZE);
    viewer *v = viewer_create(w, NULL);
    world_update(w);
    const expectation as_updated = reference_cull(w, &v->desc, &v->camera);

    scatter_meshes(w, &r, 100);
    scatter_instances(w, &r, 5000, HALF_SIZE);
    world_remove(w, &w->instances[0].id, 1);
    world_set_origin(w, xyz(100, 0, 0));
    assert_ok(wn_cmd_cull(fixture_cmd(f), &v->view, 1, WN_PHASE_ALL));
    const outputs found = outputs_read(f, v->view);
    assert_as_expected(&as_updated, &found);
}

static void replacing_everything_again_and_again_does_not_grow_the_indices(void **state)
{
    enum { COUNT = 3000 };
    editor e = {.rng = {2}};
    e.world = scatter_world(*state, &e.rng, 3, COUNT, HALF_SIZE);
    viewer *v = viewer_create(e.world, NULL);
    for (int round = 0; round < 8; round++) {
        uint32_t count = COUNT;
        const wn_instance_id *ids = pick_live(&e, &count);
        world_remove(e.world, ids, count);
        assert_int_equal(viewer_cull(v, default_camera()).list_length, 0);
        scatter_instances(e.world, &e.rng, COUNT, HALF_SIZE);
        assert_true(viewer_cull(v, default_camera()).list_length > 0);
    }
    assert_int_equal(e.world->index_count, COUNT);
}

static void moving_everything_every_frame_loses_nothing(void **state)
{
    editor e = {.rng = {3}};
    e.world = scatter_world(*state, &e.rng, 3, 10000, HALF_SIZE);
    viewer *v = viewer_create(e.world, NULL);
    uint32_t count = e.world->live_count;
    const wn_instance_id *ids = pick_live(&e, &count);
    for (int frame = 0; frame < 8; frame++) {
        world_move(e.world, ids, pick_transforms(&e, count), count);
        assert_true(viewer_cull(v, default_camera()).list_length > 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(random_edits_match_the_model_in_every_frame),
        fixture_test(an_index_is_reused_only_after_an_update),
        fixture_test(edits_between_two_updates_apply_in_order),
        fixture_test(a_cull_sees_the_scene_as_of_its_last_update),
        fixture_test(replacing_everything_again_and_again_does_not_grow_the_indices),
        fixture_test(moving_everything_every_frame_loses_nothing),
    };
    return run_fixture_tests(tests);
}
