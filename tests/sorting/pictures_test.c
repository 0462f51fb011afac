/* Sorted batches as they are drawn. */
#include "support/easel.h"
#include "support/random.h"
#include "support/viewer.h"

#include "scene/scene.h"

#include <stdlib.h>

static const uint32_t film_vert[] =
#include "film.vert.inc"
    ;
static const uint32_t film_frag[] =
#include "film.frag.inc"
    ;

enum { MIDDLE = EASEL_SIZE / 2 };

static const wn_order BACK_TO_FRONT = WN_ORDER_BACK_TO_FRONT;
static const wn_view_desc SORTED = {.batch_orders = &BACK_TO_FRONT, .batch_order_count = 1};

static const wn_material *film(const easel *e, wn_material_desc desc)
{
    desc.vertex = (wn_spirv)WN_SPIRV(film_vert);
    desc.fragment = (wn_spirv)WN_SPIRV(film_frag);
    return easel_own_material(e, desc);
}

/* Every one is the same square, but by draw arguments of its own. */
static wn_mesh_id add_square(world *w, uint32_t batch)
{
    const wn_part part = {.batch = batch, .count = 6, .first = 6 * w->mesh_count};
    return world_add_ball_with(w, 1, &(wn_lod){.parts = &part, .part_count = 1}, 1);
}

static picture shoot(easel *e, viewer *v, const wn_material *material, vec3 eye, route how)
{
    const camera_desc camera = {
        .eye = eye, .forward = scale(eye, -1), .width = EASEL_SIZE, .height = EASEL_SIZE};
    viewer_aim(v, make_camera(camera));
    viewer_record(v);
    e->camera = v->view;
    wn_pass *pass = easel_begin(e, how);
    assert_ok(wn_set_material(pass, material, NULL));
    assert_ok(wn_set_topology(pass, WN_TRIANGLES));
    assert_ok(wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL));
    return easel_end(e);
}

/* The most that a channel is off from blending the instances in order of index. */
static int error_of(uint32_t pixel, const world *w, uint32_t count)
{
    int error = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        double channel = 0;
        for (const world_instance *i = w->instances; i < w->instances + count; i++) {
            channel += ((i->desc.user >> shift & 255U) - channel) * (i->desc.user >> 24) / 255;
        }
        const int off = abs((int)(pixel >> shift & 255U) - (int)lround(channel));
        error = off > error ? off : error;
    }
    return error;
}

/* They start apart, so that their slots are in no order of id. Later a crowd comes and goes, and
 * each time the scene sorts its slots again. */
static void coincident_blended_quads_keep_their_colour(void **state)
{
    enum { QUADS = 1000, FRAMES = 24 };
    easel *e = easel_create(*state);
    const wn_material *glass = film(e, (wn_material_desc){.blend = WN_BLEND_ALPHA});
    world *w = world_create(e->fixture);
    const wn_mesh_id meshes[] = {add_square(w, 0), add_square(w, 0), add_square(w, 0)};
    rng r = {1};
    wn_instance_id ids[QUADS];
    wn_transform together[QUADS];
    for (uint32_t i = 0; i < QUADS; i++) {
        wn_instance_desc quad = {.transform =
                                     transform_of(diagonal(xyz(1, 1, 1)), random_in_cube(&r, 50))};
        quad.mesh = meshes[random_below(&r, LENGTH(meshes))];
        quad.user = random_bits(&r) >> 8 | 0x60U << 24;
        ids[i] = world_add_one(w, quad);
        together[i] = at(0.1, 0.1, 0);
        together[i].rows[0][0] = one_in(&r, 2) ? -1 : 1;
    }
    world_update(w);
    world_move(w, ids, together, QUADS);

    viewer *v = viewer_create(w, &SORTED);
    const uint32_t colour = shoot(e, v, glass, xyz(0, 0, 9), IN_PLACE)[MIDDLE][MIDDLE];
    assert_in_range(error_of(colour, w, QUADS), 0, 3);
    picture unsorted = shoot(e, viewer_create(w, NULL), glass, xyz(0, 0, 9), IN_PLACE);
    assert_true(error_of(unsorted[MIDDLE][MIDDLE], w, QUADS) > 10);

    const uint64_t first_order = w->scene->published.order_version;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < QUADS / 2 && frame % 8 == 2; i++) {
            ids[i] = world_place(w, meshes[0], at(i, 100 + frame, 0));
        }
        world_remove(w, ids, frame % 8 == 6 ? QUADS / 2 : 0);
        const vec3 eye = add(xyz(0, 0, 7), random_in_cube(&r, 2));
        assert_int_equal(shoot(e, v, glass, eye, (route)(frame % ROUTE_COUNT))[MIDDLE][MIDDLE],
                         colour);
    }
    assert_true(w->scene->published.order_version >= first_order + 2);
}

/* Side by side: normal and mirrored, each from the front and from behind. */
static world *four_facings(fixture *f)
{
    world *w = world_create(f);
    const wn_mesh_id square = add_square(w, 0);
    for (int i = 0; i < 4; i++) {
        const mat3 flips = diagonal(xyz(i % 2 ? -1 : 1, 1, i / 2 ? -1 : 1));
        world_add_one(w, (wn_instance_desc){transform_of(flips, xyz(1.5 * i - 2.25, 0, 0)), square,
                                            .user = 0xFF0000FFU});
    }
    return w;
}

static void the_shader_culls_and_faces_as_the_pipelines_would(void **state)
{
    easel *e = easel_create(*state);
    world *w = four_facings(e->fixture);
    viewer *sorted = viewer_create(w, &SORTED);
    viewer *plain = viewer_create(w, NULL);
    for (uint32_t i = 0; i < 4; i++) {
        const wn_material_desc desc = {.cull = i % 3, .clockwise = i == 3};
        const wn_material *material = film(e, desc);
        picture expected = shoot(e, plain, material, xyz(0, 0, 4), IN_PLACE);
        assert_int_equal(covered(expected), (desc.cull == WN_CULL_NONE ? 4 : 2) * 8 * 8);
        picture found = shoot(e, sorted, material, xyz(0, 0, 4), (route)(i % ROUTE_COUNT));
        assert_memory_equal(found, expected, PICTURE_SIZE);
    }
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(sorted->view, &stats));
    assert_int_equal(stats.commands, 1);
}

static void a_material_with_no_fragment_shader_takes_no_mirrored_instance(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const wn_material *depth_only =
        easel_own_material(e, (wn_material_desc){.vertex = WN_SPIRV(film_vert)});
    world *w = world_create(f);
    const wn_mesh_id square = add_square(w, 0);
    world_place(w, square, at(0, 0, 0));
    viewer *v = viewer_create(w, &SORTED);
    shoot(e, v, depth_only, xyz(0, 0, 4), IN_PLACE);

    world_place(w, square, transform_of(diagonal(xyz(-1, 1, 1)), xyz(0, 0, 0)));
    viewer_record(v);
    wn_pass *pass = easel_begin(e, IN_PLACE);
    assert_ok(wn_set_material(pass, depth_only, NULL));
    assert_refused(f, wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL), WN_ERROR_INVALID_OPERATION,
                   "fragment shader");
    easel_end(e);
}

/* The second and fourth from the eye have 32-bit indices, and the others 16-bit ones. */
static void each_index_type_is_sorted_by_itself(void **state)
{
    easel *e = easel_create(*state);
    const wn_material *material = film(e, (wn_material_desc){.depth_test = WN_DEPTH_ALWAYS});
    world *w = world_create(e->fixture);
    for (uint32_t wide = 0; wide < 2; wide++) {
        const wn_buffer *indices =
            easel_counting_indices(e, wide ? WN_INDEX_UINT32 : WN_INDEX_UINT16, 24);
        const wn_part part = {
            .indices = {wn_buffer_span(indices).buffer,
                        .type = wide ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16},
            .count = 6};
        const wn_mesh_id mesh =
            world_add_ball_with(w, 1, &(wn_lod){.parts = &part, .part_count = 1}, 1);
        for (uint32_t nth = 1 + wide; nth <= 4; nth += 2) {
            world_add_one(w, (wn_instance_desc){at(0, 0, -0.1 * nth), mesh, .user = nth});
        }
    }
    viewer *v = viewer_create(w, &SORTED);
    assert_int_equal(shoot(e, v, material, xyz(0, 0, 4), IN_PLACE)[MIDDLE][MIDDLE], 2);
    uint32_t ranges;
    wn_view_ranges(v->view, 0, WN_PHASE_LATE, &ranges);
    assert_int_equal(ranges, 2);
}

static void mapped_batches_are_sorted_as_one_and_told_apart(void **state)
{
    easel *e = easel_create(*state);
    const uint32_t shows_batch = true;
    const wn_material *material = film(e, (wn_material_desc){.constants = &shows_batch,
                                                             .constant_count = 1,
                                                             .cull = WN_CULL_NONE,
                                                             .depth_test = WN_DEPTH_ALWAYS});
    world *w = world_create(e->fixture);
    const wn_mesh_id front = add_square(w, 1);
    world_place(w, front, at(0, 0, 1));
    const wn_instance_id back = world_place(w, add_square(w, 2), at(0, 0, -1));
    wn_view_desc desc = SORTED;
    desc.batch_map = (const uint32_t[]){0, 0, 0, 0};
    desc.batch_map_count = 4;
    viewer *v = viewer_create(w, &desc);
    assert_int_equal(shoot(e, v, material, xyz(0, 0, 4), IN_PLACE)[MIDDLE][MIDDLE], 1);
    assert_int_equal(shoot(e, v, material, xyz(0, 0, -4), QUEUED)[MIDDLE][MIDDLE], 2 ^ 0xFFFFFF);

    /* One part in two batches. */
    world_swap_meshes(w, &back, &front, 1);
    world_swap_batch(w, &back, 3, 1);
    assert_int_equal(shoot(e, v, material, xyz(0, 0, 4), IN_PLACE)[MIDDLE][MIDDLE], 1);
    assert_int_equal(shoot(e, v, material, xyz(0, 0, -4), IN_PLACE)[MIDDLE][MIDDLE], 3 ^ 0xFFFFFF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(coincident_blended_quads_keep_their_colour),
        fixture_test(the_shader_culls_and_faces_as_the_pipelines_would),
        fixture_test(a_material_with_no_fragment_shader_takes_no_mirrored_instance),
        fixture_test(each_index_type_is_sorted_by_itself),
        fixture_test(mapped_batches_are_sorted_as_one_and_told_apart),
    };
    return run_fixture_tests(tests);
}
