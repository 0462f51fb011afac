/* What shaders and pictures show of a world that changes, far from zero. */
#include "shaders/whereabouts.h"
#include "support/dispatch.h"
#include "support/editor.h"
#include "support/maze.h"
#include "support/scatter.h"

static const uint32_t whereabouts_code[] =
#include "whereabouts.comp.inc"
    ;

static void assert_placed(const wn_transform *found, const wn_transform *expected, vec3 origin)
{
    const vec3 relative = subtract(position_of(expected), origin);
    assert_true(length(subtract(position_of(found), relative)) <= 1e-6 * (1 + length(relative)));
    for (int row = 0; row < 3; row++) {
        assert_memory_equal(found->rows[row], expected->rows[row], sizeof(float[3]));
    }
}

/* Returns how many have moved. */
static uint32_t assert_whereabouts(world *w, const wn_program *program)
{
    fixture *f = w->fixture;
    uint32_t *indices = fixture_allocate(f, w->index_count + 1, sizeof *indices);
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->index_count; i++) {
        indices[count] = i;
        count += w->instances[i].id && is_sound(&w->instances[i].desc.transform);
    }
    const wn_buffer *asked = fixture_buffer(f, 0, indices, (count + 1) * sizeof *indices);
    const wn_buffer *answers = fixture_buffer(f, 0, NULL, (count + 1) * sizeof(wn_transform[2]));
    const Whereabouts values = {wn_scene_address(w->scene), wn_buffer_span(asked).address,
                                wn_buffer_span(answers).address};
    wn_properties *block = own_block(f, sizeof values);
    assert_ok(wn_properties_set(block, 0, &values, sizeof values));
    assert_ok(wn_cmd_dispatch(fixture_cmd(f), program, block, count, 1, 1));

    const wn_transform *found = (const wn_transform *)words_in(f, answers);
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++, found += 2) {
        const world_instance *instance = &w->instances[indices[i]];
        const wn_transform *now = &instance->desc.transform;
        const wn_transform *before = w->options.previous_transforms ? &instance->previous : now;
        assert_placed(&found[0], now, w->origin);
        assert_placed(&found[1], before, w->previous_origin);
        moved += before->rows[0][3] != now->rows[0][3];
    }
    return moved;
}

static void shaders_see_where_each_instance_is_and_was(void **state)
{
    fixture *f = *state;
    const wn_program *program =
        own_program(f, (wn_program_desc){.shader = WN_SPIRV(whereabouts_code)});
    for (uint32_t options = 1; options < 4; options++) {
        f->scene_options =
            (wn_scene_desc){.double_positions = options & 1, .previous_transforms = options & 2};
        editor e = {.rng = {options}, .half_size = 50, .most_a_call = 300};
        e.world = scatter_world(f, &e.rng, 3, 200, e.half_size);
        uint32_t moved = 0;
        for (int frame = 0; frame < 40; frame++) {
            edit_at_random(&e);
            world_update(e.world);
            moved += assert_whereabouts(e.world, program);
        }
        assert_int_equal(moved > 100, f->scene_options.previous_transforms);
    }
}

/* Floats are a metre apart there. */
static void a_centimetre_holds_still_and_keeps_its_lod_at_ten_thousand_kilometres(void **state)
{
    fixture *f = *state;
    const wn_program *program =
        own_program(f, (wn_program_desc){.shader = WN_SPIRV(whereabouts_code)});
    f->scene_options.double_positions = true;
    world *w = world_create(f);
    const wn_part triangle = {.count = 3};
    wn_lod lods[WN_MAX_LODS];
    for (uint32_t i = 0; i < WN_MAX_LODS; i++) {
        lods[i] = (wn_lod){.error = 1e-4F * (float)(1U << i), .parts = &triangle, .part_count = 1};
    }
    const wn_instance_id coin =
        world_place(w, world_add_ball_with(w, 0.005F, lods, WN_MAX_LODS), at(0.3, 0.2, 0.1));
    viewer *v = viewer_create(w, NULL);
    const wn_camera camera = make_camera((camera_desc){.near_plane = 0.001});
    for (uint32_t lod = 0; lod < WN_MAX_LODS; lod++) {
        /* A unit is 128 pixels at a distance of 1, so this is midway between two switches. */
        world_set_origin(w, xyz(0.3, 0.2, 0.105 + 1.4 * 128 * lods[lod].error));
        const outputs found = viewer_cull(v, camera);
        assert_int_equal(outputs_entry(&found, coin).lod, lod);
        assert_whereabouts(w, program);
    }
}

static void edit(void *user, rng *r)
{
    (void)r;
    edit_at_random(user);
}

static void no_change_alters_the_picture(void **state)
{
    fixture *f = *state;
    /* Double positions need every variant of the cull anew, which a CPU is slow to compile. */
    const bool is_cpu = f->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    f->scene_options = (wn_scene_desc){.double_positions = !is_cpu, .sorted_per_update = 100};
    editor e = {.rng = {5}, .half_size = MAZE_HALF_SIZE, .most_a_call = 200, .is_drawn = true};
    maze *m = maze_create(stage_with_shapes(f), &e.rng, xyz(0, 0, 0), 1500);
    e.world = m->stage->world;
    flight_plan plan = maze_flight(m, 5, 4);
    plan.edit = edit;
    plan.user = &e;
    const flight_log log = fly(airfield_create(f), &plan);
    assert_int_equal(log.faults, 0);
    assert_true(log.occluded > 0.05);
}

static void overridden_bounds_decide_in_place_of_the_meshs(void **state)
{
    fixture *f = *state;
    f->scene_options.double_positions = true;
    stage *s = stage_with_shapes(f);
    place_shape(s, SQUARE, xyz(0, 0, -20), xyz(30, 30, 1));
    const wn_instance_id ids[] = {place_sized(s, CUBE, xyz(50, 0, -10), 1),
                                  place_sized(s, CUBE, xyz(0, 0, -40), 1),
                                  place_sized(s, CUBE, xyz(0, 0, -10), 1)};
    /* Into the frustum, out from behind the wall, and behind it. The second is a rod, whose centre
     * stays hidden. */
    const wn_box posed[] = {
        {{-51, -1, -1}, {-49, 1, 1}}, {{-1, -1, -1}, {1, 1, 30}}, {{-1, -1, -31}, {1, 1, -29}}};
    const shot view = shot_create(s, (wn_view_desc){.occlusion = true}, default_camera());
    for (int overridden = 1; overridden >= 0; overridden--) {
        world_override_bounds(s->world, ids, overridden ? posed : NULL, LENGTH(ids));
        const outputs found = shot_settle(&view);
        assert_int_equal(outputs_hold(&found, ids[0]), overridden);
        assert_int_equal(outputs_hold(&found, ids[1]), overridden);
        assert_int_equal(outputs_hold(&found, ids[2]), !overridden);
    }
}

static void bad_changes_are_refused(void **state)
{
    fixture *f = *state;
    world *w = world_create(f);
    wn_scene *scene = w->scene;
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_instance_id id = world_place(w, mesh, at(0, 0, -10));
    const wn_transform away = at(0, 0, 10);
    assert_refused(f, wn_scene_move_instances_to(scene, &id, &away, &(wn_world_position){0}, 1),
                   WN_ERROR_INVALID_OPERATION, "double_positions");
    assert_refused(f, wn_scene_swap_batch(scene, &id, WN_MAX_BATCHES, 1), WN_ERROR_LIMIT, "batch");
    assert_invalid(f, wn_scene_override_bounds(scene, &id, &(wn_box){.min = {NAN}}, 1),
                   "bounds[0]");
    assert_invalid(f, wn_scene_swap_meshes(scene, &id, NULL, 1), "meshes");
    assert_invalid(f, wn_scene_hide_instances(scene, NULL, true, 1), "ids");

    static const struct {
        wn_transform_source source;
        wn_result result;
        const char *words;
    } sources[] = {
        {{.count = 1}, WN_ERROR_INVALID_ARGUMENT, "transforms"},
        {{.transforms = 8}, WN_ERROR_INVALID_ARGUMENT, "multiple of 16"},
        {{.transforms = 16, .stride = 32}, WN_ERROR_INVALID_ARGUMENT, "stride"},
        {{.transforms = 16, .indices = 2}, WN_ERROR_INVALID_ARGUMENT, "indices"},
        {{.transforms = 16, .indices = 4, .first_index = 1},
         WN_ERROR_INVALID_ARGUMENT,
         "first_index"},
        {{.transforms = 16, .remainders = 16}, WN_ERROR_INVALID_OPERATION, "double_positions"},
        {{.transforms = 16, .first_index = 1, .count = UINT32_MAX}, WN_ERROR_LIMIT, "count"}};
    for (uint32_t i = 0; i < LENGTH(sources); i++) {
        assert_refused(f, wn_scene_move_from_gpu(scene, &sources[i].source), sources[i].result,
                       sources[i].words);
    }
    assert_int_equal(world_cull(w, default_camera()).list_length, 1);
}

static void a_promise_to_keep_handedness_spares_the_mirrored_ranges(void **state)
{
    world *w = world_create(*state);
    world_place(w, world_add_ball(w, 1), at(0, 0, 10));
    viewer *v = viewer_create(w, NULL);
    const wn_transform ahead = w->instances->desc.transform = at(0, 0, -10);
    wn_transform_source source = {
        .transforms = wn_buffer_span(fixture_buffer(*state, 0, &ahead, sizeof ahead)).address,
        .count = 1};
    for (uint32_t expected = 1; expected <= 2; expected++) {
        source.keeps_handedness = expected == 1;
        assert_ok(wn_scene_move_from_gpu(w->scene, &source));
        assert_int_equal(viewer_cull(v, default_camera()).list_length, 1);
        uint32_t ranges;
        wn_view_ranges(v->view, 0, WN_PHASE_ALL, &ranges);
        assert_int_equal(ranges, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(shaders_see_where_each_instance_is_and_was),
        fixture_test(a_centimetre_holds_still_and_keeps_its_lod_at_ten_thousand_kilometres),
        fixture_test(no_change_alters_the_picture),
        fixture_test(overridden_bounds_decide_in_place_of_the_meshs),
        fixture_test(bad_changes_are_refused),
        fixture_test(a_promise_to_keep_handedness_spares_the_mirrored_ranges),
    };
    return run_fixture_tests(tests);
}
