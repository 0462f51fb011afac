/* Seeded random scenes against the float64 reference. viewer_cull audits every list and command. */
#include "support/scatter.h"
#include "support/viewer.h"

/* Guards against a vacuous pass: the reference must have had something to say, both ways. */
typedef struct coverage {
    uint32_t verdicts[ALWAYS + 1];
    uint32_t kept_by_lod[WN_MAX_LODS];
    uint32_t lods_in_doubt;
} coverage;

static void cull_and_cover(viewer *v, wn_camera camera, coverage *covered)
{
    viewer_aim(v, camera);
    viewer_record(v);
    const pending_cull pending = viewer_request(v);
    fixture_finish(v->world->fixture);
    viewer_collect(&pending);

    for (uint32_t i = 0; i < pending.expected.index_count; i++) {
        const expected_instance *e = &pending.expected.instances[i];
        covered->verdicts[e->kept]++;
        covered->kept_by_lod[e->coarsest_lod] += e->kept == ALWAYS;
        covered->lods_in_doubt += e->kept == ALWAYS && e->finest_lod != e->coarsest_lod;
    }
}

static void assert_decisive(const coverage *covered)
{
    const uint32_t kept = covered->verdicts[ALWAYS];
    assert_in_range(kept, 100, covered->verdicts[NEVER] * 2);
    assert_in_range(covered->verdicts[EITHER], 0, kept / 5);
}

static coverage look_around(world *w, rng *r, uint32_t cameras, double half_size)
{
    coverage covered = {0};
    viewer *v = viewer_create(w, NULL);
    for (uint32_t i = 0; i < cameras; i++) {
        cull_and_cover(v, random_camera(r, half_size), &covered);
    }
    return covered;
}

static void any_transform_under_any_projection(void **state)
{
    rng r = {1};
    const coverage covered = look_around(scatter_world(*state, &r, 6, 5000, 60), &r, 60, 60);
    assert_decisive(&covered);
    assert_in_range(covered.lods_in_doubt, 0, covered.verdicts[ALWAYS] / 20);
    for (uint32_t lod = 0; lod < 5; lod++) {
        assert_true(covered.kept_by_lod[lod] > 0);
    }
}

static void instance_counts_around_the_nodes_of_the_tree(void **state)
{
    const uint32_t counts[] = {0, 1, 2, 63, 64, 65, 4095, 4096, 4097};
    for (uint32_t i = 0; i < LENGTH(counts); i++) {
        rng r = {counts[i]};
        world *w = scatter_world(*state, &r, 3, counts[i], 30);
        look_around(w, &r, 3, 30);
        assert_int_equal(world_cull(w, all_seeing_camera()).stats.instances, counts[i]);
        fixture_release(*state);
    }
}

static void one_more_instance_than_a_trunk_holds(void **state)
{
    rng r = {2};
    world *w = scatter_world(*state, &r, 20, 64 * 64 * 64 + 1, 200);
    const coverage covered = look_around(w, &r, 2, 200);
    assert_decisive(&covered);
    world_cull(w, all_seeing_camera());
}

static void mesh_counts_that_take_each_number_of_sort_passes(void **state)
{
    const uint32_t counts[] = {1, 2, 4, 8, 16, 32, 100, 300, 1000, 5000};
    for (uint32_t i = 0; i < LENGTH(counts); i++) {
        rng r = {counts[i]};
        world *w = scatter_world(*state, &r, counts[i], 3000 + 4 * counts[i], 80);
        const coverage covered = look_around(w, &r, 3, 80);
        assert_true(covered.verdicts[ALWAYS] > 0);
        viewer_cull(viewer_create(w, &(wn_view_desc){.shadow = true}), all_seeing_camera());
        fixture_release(*state);
    }
}

/* With one LOD each, these straddle a power of two in the number of sort keys. */
static void mesh_counts_around_a_whole_digit(void **state)
{
    rng r = {3};
    world *w = world_create(*state);
    viewer *v = viewer_create(w, NULL);
    for (uint32_t count = 1; count <= 257; count++) {
        const wn_mesh_id mesh = world_add_ball(w, 1);
        for (int copy = 0; copy < 3; copy++) {
            world_place(w, mesh, random_transform(w, &r, 20));
        }
        if ((count & (count - 1)) == 0 || ((count - 1) & (count - 2)) == 0) {
            assert_int_equal(viewer_cull(v, all_seeing_camera()).list_length, 3 * count);
        }
    }
}

static void far_from_zero_with_an_origin(void **state)
{
    const vec3 origins[] = {{1e4 + 0.3, -2e4, 5e3}, {1e6 + 0.01, 1e6 + 0.02, -1e6}, {0, -3e6, 0.5}};
    for (uint32_t i = 0; i < LENGTH(origins); i++) {
        rng r = {i};
        world *w = world_create(*state);
        world_set_origin(w, origins[i]);
        scatter_meshes(w, &r, 6);
        scatter_instances(w, &r, 5000, 100);
        const coverage covered = look_around(w, &r, 8, 100);
        assert_decisive(&covered);

        world_set_origin(w, add(origins[i], xyz(30.125, -20.001, 10.7)));
        look_around(w, &r, 2, 100);
    }
}

static void scenes_of_any_scale(void **state)
{
    const double units[] = {1e-6, 1e-3, 1e5, 1e12};
    for (uint32_t i = 0; i < LENGTH(units); i++) {
        rng r = {i};
        world *w = world_create(*state);
        scatter_meshes(w, &r, 4);
        for (int n = 0; n < 2000; n++) {
            wn_instance_desc instance = random_instance(w, &r, 60);
            instance.transform = transform_of(multiply(diagonal(xyz(units[i], units[i], units[i])),
                                                       linear_part(&instance.transform)),
                                              scale(position_of(&instance.transform), units[i]));
            world_add_one(w, instance);
        }
        coverage covered = {0};
        const camera_desc camera = {.near_plane = units[i], .far_plane = 50 * units[i]};
        cull_and_cover(viewer_create(w, NULL), make_camera(camera), &covered);
        assert_decisive(&covered);
    }
}

static void every_option_in_any_combination(void **state)
{
    rng r = {4};
    world *w = scatter_world(*state, &r, 12, 5000, 60);
    coverage covered = {0};
    for (int i = 0; i < 40; i++) {
        uint32_t map[SCATTER_BATCHES];
        for (uint32_t batch = 0; batch < SCATTER_BATCHES; batch++) {
            map[batch] = one_in(&r, 5) ? WN_NO_BATCH : random_below(&r, 8);
        }
        wn_view_desc view = {.batch_map = map, .shadow = one_in(&r, 2)};
        view.batch_map_count = random_below(&r, SCATTER_BATCHES + 1);
        view.capacity = one_in(&r, 4) ? 1 + random_below(&r, 300) : 0;

        wn_camera camera = random_camera(&r, 60);
        camera.lod_error = one_in(&r, 8) ? WN_LOD_FINEST : (float)random_magnitude(&r, 0.1, 8);
        camera.hidden_layers = one_in(&r, 2) ? random_bits(&r) : 0;
        camera.ignore_frustum = one_in(&r, 8);
        camera.draw_distance = one_in(&r, 2) ? (float)random_between(&r, 20, 70) : 0;
        camera.min_pixels = one_in(&r, 2) ? (float)random_magnitude(&r, 2, 40) : 0;
        cull_and_cover(viewer_create(w, &view), camera, &covered);
    }
    assert_decisive(&covered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(any_transform_under_any_projection),
        fixture_test(instance_counts_around_the_nodes_of_the_tree),
        fixture_test(one_more_instance_than_a_trunk_holds),
        fixture_test(mesh_counts_that_take_each_number_of_sort_passes),
        fixture_test(mesh_counts_around_a_whole_digit),
        fixture_test(far_from_zero_with_an_origin),
        fixture_test(scenes_of_any_scale),
        fixture_test(every_option_in_any_combination),
    };
    return run_fixture_tests(tests);
}
