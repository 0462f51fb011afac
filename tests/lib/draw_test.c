/* Drawing a view: what reaches the vertex shader, and what reaches the pixels. */
#include "support/canvas.h"
#include "support/random.h"

enum { SIZE = 64, PICTURE_BYTES = SIZE * SIZE * 4 };

/* A square of half-size 2 facing +Z, as two triangles. So it covers 16 pixels. */
static const float square[][3] = {{-2, -2, 0}, {2, -2, 0}, {2, 2, 0},
                                  {-2, -2, 0}, {2, 2, 0},  {-2, 2, 0}};
static const wn_part whole_square = {.count = 6};

static canvas *square_canvas(fixture *f)
{
    return canvas_create(f, SIZE, square[0], LENGTH(square));
}

static wn_mesh_id add_square(world *w, wn_part part)
{
    return world_add_ball_with(w, 3, &(wn_lod){.parts = &part, .part_count = 1}, 1);
}

static wn_index_binding upload_indices(fixture *f, const void *indices, size_t size,
                                       VkIndexType type)
{
    return (wn_index_binding){
        .buffer = wn_buffer_span(fixture_buffer(f, WN_BUFFER_INDEX, indices, size)).buffer,
        .type = type};
}

static uint32_t ask(const canvas *c, const viewer *v, uint32_t question, uint32_t x, uint32_t y)
{
    return canvas_pixel(c, canvas_draw(c, v, question), x, y);
}

static void the_shader_receives_each_instance(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const wn_lod lods[] = {{0, &whole_square, .part_count = 1},
                           {0.5F, &whole_square, .part_count = 1}};
    const wn_mesh_id mesh = world_add_ball_with(w, 3, lods, 2);
    const wn_transform mirrored = transform_of(diagonal(xyz(-4, 1, 1)), xyz(40, 20, 0));
    world_add_one(w, (wn_instance_desc){at(10, 20, 0), mesh, .user = 0xC0FFEE42});
    world_add_one(w, (wn_instance_desc){mirrored, mesh, .ignore_shadows = true, .user = 7});
    viewer *v = viewer_create(w, NULL);
    viewer_cull(v, canvas_camera(c));

    static const struct {
        uint32_t question, plain, mirrored;
    } answers[] = {{ASK_INDEX, 0, 1},
                   {ASK_LOD, 1, 0},
                   {ASK_USER, 0xC0FFEE42, 7},
                   {ASK_MIRRORED, 0, 1},
                   {ASK_RECEIVES_SHADOWS, 1, 0},
                   {ASK_NORMAL, 127U << 16, 127U << 16},
                   {ASK_SCENE_AGREES, 1, 1}};
    for (uint32_t i = 0; i < LENGTH(answers); i++) {
        const uint32_t *picture = canvas_draw(c, v, answers[i].question);
        assert_int_equal(canvas_pixel(c, picture, 8, 18), answers[i].plain);
        assert_int_equal(canvas_pixel(c, picture, 47, 21), answers[i].mirrored);
        assert_int_equal(canvas_covered(c, picture), 16 + 4 * 16);
    }
}

static void the_shader_sees_base_vertex_and_base_instance(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const uint16_t indices[] = {0, 0, 3, 4, 5, 6, 7, 8};
    const wn_part part = {.indices =
                              upload_indices(*state, indices, sizeof indices, VK_INDEX_TYPE_UINT16),
                          .count = 6,
                          .first = 2,
                          .base_vertex = -3};
    const wn_mesh_id meshes[] = {add_square(w, part), add_square(w, part)};
    for (uint32_t i = 0; i < 7; i++) {
        world_place(w, meshes[i >= 5], at(4 + 8 * i, 4, 0));
    }
    viewer *v = viewer_create(w, NULL);
    const outputs found = viewer_cull(v, canvas_camera(c));
    assert_int_equal(found.command_count, 2);

    const uint32_t *positions = canvas_draw(c, v, ASK_LIST_POSITION);
    const uint32_t *vertices = canvas_draw(c, v, ASK_FIRST_VERTEX);
    assert_int_equal(canvas_covered(c, vertices), 7 * 16);
    for (uint32_t i = 0; i < 7; i++) {
        const uint32_t x = 4 + 8 * wn_list_entry_decode(found.list[i]).index;
        assert_int_equal(canvas_pixel(c, positions, x, 4), i);
        assert_int_equal(canvas_pixel(c, vertices, x + 1, 2), 0);
        assert_int_equal(canvas_pixel(c, vertices, x - 2, 5), 3);
    }
}

static void indices_start_at_their_offset(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const uint32_t indices[] = {0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5};
    wn_part part = {.count = 6};
    part.indices = upload_indices(*state, indices, sizeof indices, VK_INDEX_TYPE_UINT32);
    part.indices.offset = sizeof indices / 2;
    world_place(w, add_square(w, part), at(10, 10, 0));
    viewer *v = viewer_create(w, NULL);
    viewer_cull(v, canvas_camera(c));
    assert_int_equal(canvas_covered(c, canvas_draw(c, v, ASK_INDEX)), 16);
}

static void index_65535_is_a_vertex_like_any_other(void **state)
{
    enum { SIDE = 256, CELLS = SIDE - 1, INDICES = CELLS * CELLS * 6 };
    float(*positions)[3] = fixture_allocate(*state, (size_t)SIDE * SIDE, sizeof *positions);
    uint16_t *indices = fixture_allocate(*state, INDICES, sizeof *indices);
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < SIDE * SIDE; vertex++) {
        const uint32_t x = vertex % SIDE;
        const uint32_t y = vertex / SIDE;
        positions[vertex][0] = (float)(2 * x);
        positions[vertex][1] = (float)(2 * y);
        const uint32_t corners[] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
        for (int i = 0; i < 6 && x < CELLS && y < CELLS; i++) {
            indices[count++] = (uint16_t)(vertex + corners[i]);
        }
    }
    /* At two pixels a cell, each of the 130,050 triangles has a pixel to itself. */
    const canvas *c = canvas_create(*state, 2 * CELLS, positions[0], SIDE * SIDE);
    world *w = world_create(*state);
    const wn_part grid = {
        .indices = upload_indices(*state, indices, sizeof(uint16_t[INDICES]), VK_INDEX_TYPE_UINT16),
        .count = INDICES};
    const wn_lod lod = {.parts = &grid, .part_count = 1};
    world_place(w, world_add_ball_with(w, 3 * SIDE, &lod, 1), at(0, 0, 0));
    viewer *v = viewer_create(w, NULL);
    viewer_cull(v, canvas_camera(c));
    assert_int_equal(canvas_covered(c, canvas_draw(c, v, ASK_INDEX)), c->size * c->size);
}

static void only_two_sided_casters_show_their_backs(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const wn_mesh_id mesh = add_square(w, whole_square);
    const mat3 turned_away = diagonal(xyz(-1, 1, -1));
    world_place(w, mesh, transform_of(turned_away, xyz(10, 10, 0)));
    world_add_one(w, (wn_instance_desc){transform_of(turned_away, xyz(20, 10, 0)), mesh,
                                        .cast_shadows = WN_SHADOWS_TWO_SIDED});
    for (uint32_t shadow = 0; shadow < 2; shadow++) {
        viewer *v = viewer_create(w, &(wn_view_desc){.shadow = shadow});
        viewer_cull(v, canvas_camera(c));
        assert_int_equal(ask(c, v, ASK_INDEX, 10, 10), BLANK);
        assert_int_equal(ask(c, v, ASK_INDEX, 20, 10), shadow ? 1 : BLANK);
    }
}

/* Floats are 64 apart out here, so the square shows only if it is placed relative to the origin,
 * and lands on its pixel only if the origin kept the digits that a float cannot. */
static void positions_are_relative_to_the_origin(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    world_place(w, add_square(w, whole_square), at(1e9, 1e9, 0));
    viewer *v = viewer_create(w, NULL);
    for (uint32_t x = 10; x < 13; x++) {
        world_set_origin(w, xyz(1e9 - x, 1e9 - 20, 0));
        viewer_cull(v, canvas_camera(c));
        const uint32_t *picture = canvas_draw(c, v, ASK_INDEX);
        assert_int_equal(canvas_covered(c, picture), 16);
        assert_int_equal(canvas_pixel(c, picture, x - 2, 18), 0);
        assert_int_equal(canvas_pixel(c, picture, x + 1, 21), 0);
    }
}

static void coincident_squares_never_flicker(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const wn_mesh_id mesh = add_square(w, whole_square);
    for (int i = 0; i < 1000; i++) {
        world_place(w, mesh, at(32, 32, 0));
    }
    viewer *v = viewer_create(w, NULL);
    viewer_aim(v, canvas_camera(c));
    const wn_readback *frames[100];
    for (uint32_t i = 0; i < LENGTH(frames); i++) {
        viewer_record(v);
        frames[i] = canvas_record(c, v, ASK_INDEX);
        fixture_submit(*state);
    }
    fixture_finish(*state);
    assert_int_equal(canvas_covered(c, wn_readback_data(frames[0])), 16);
    for (uint32_t i = 1; i < LENGTH(frames); i++) {
        assert_memory_equal(wn_readback_data(frames[i]), wn_readback_data(frames[0]),
                            PICTURE_BYTES);
    }
}

/* The scene outgrows its buffers between two draws of one command buffer. */
static void a_recorded_draw_outlives_later_changes(void **state)
{
    const canvas *c = square_canvas(*state);
    world *w = world_create(*state);
    const wn_mesh_id mesh = add_square(w, whole_square);
    const wn_instance_id id = world_place(w, mesh, at(10, 10, 0));
    viewer *v = viewer_create(w, NULL);
    viewer_aim(v, canvas_camera(c));
    viewer_record(v);
    const wn_readback *before = canvas_record(c, v, ASK_INDEX);

    const wn_transform moved = at(30, 30, 0);
    world_move(w, &id, &moved, 1);
    for (int i = 0; i < 5000; i++) {
        world_place(w, mesh, at(-100, 0, 0));
    }
    viewer_record(v);
    assert_int_equal(ask(c, v, ASK_INDEX, 30, 30), 0);
    assert_int_equal(canvas_pixel(c, wn_readback_data(before), 10, 10), 0);
}

/* Squares in three batches, under each kind of index binding, most of them off the canvas. */
static const uint32_t *draw_confetti(fixture *f)
{
    const canvas *c = square_canvas(f);
    const uint16_t narrow[] = {0, 1, 2, 3, 4, 5};
    const uint32_t wide[] = {0, 1, 2, 3, 4, 5};
    const wn_index_binding bindings[] = {
        {0},
        upload_indices(f, narrow, sizeof narrow, VK_INDEX_TYPE_UINT16),
        upload_indices(f, wide, sizeof wide, VK_INDEX_TYPE_UINT32)};
    rng r = {1};
    world *w = world_create(f);
    for (uint32_t i = 0; i < 90; i++) {
        const wn_part part = {.batch = i % 3, .indices = bindings[i / 3 % 3], .count = 6};
        const wn_mesh_id mesh = add_square(w, part);
        for (int copy = 0; copy < 6; copy++) {
            const mat3 facing = diagonal(xyz(copy % 2 ? -1 : 1, 1, 1));
            world_place(w, mesh, transform_of(facing, random_in_cube(&r, SIZE)));
        }
    }

    /* The first cull fills every command, so that the second has stale ones to put out of use. */
    viewer *v = viewer_create(w, NULL);
    wn_camera camera = canvas_camera(c);
    camera.ignore_frustum = true;
    const uint32_t all_commands = viewer_cull(v, camera).command_count;
    const uint32_t *unculled = canvas_draw(c, v, ASK_INDEX);
    assert_in_range(viewer_cull(v, canvas_camera(c)).command_count, 1, all_commands - 1);
    const uint32_t *culled = canvas_draw(c, v, ASK_INDEX);
    assert_true(canvas_covered(c, culled) > 1000);
    assert_memory_equal(culled, unculled, PICTURE_BYTES);
    return culled;
}

static void the_picture_is_the_same_without_draw_indirect_count(void **state)
{
    fixture *without = fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT);
    assert_false(wn_context_features(without->context) & WN_FEATURE_DRAW_INDIRECT_COUNT);
    assert_memory_equal(draw_confetti(without), draw_confetti(*state), PICTURE_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_shader_receives_each_instance),
        fixture_test(the_shader_sees_base_vertex_and_base_instance),
        fixture_test(indices_start_at_their_offset),
        fixture_test(index_65535_is_a_vertex_like_any_other),
        fixture_test(only_two_sided_casters_show_their_backs),
        fixture_test(positions_are_relative_to_the_origin),
        fixture_test(coincident_squares_never_flicker),
        fixture_test(a_recorded_draw_outlives_later_changes),
        fixture_test(the_picture_is_the_same_without_draw_indirect_count),
    };
    return run_fixture_tests(tests);
}
