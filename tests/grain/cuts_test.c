/* The cut that the GPU chooses through a hierarchy: closed, the same at every grain, and as fine as
 * each place needs. */
#include "grain/baked.h"
#include "grain/drawing.h"
#include "grain/grains.h"
#include "support/camera.h"
#include "support/flight.h"

#include <stdlib.h>
#include <string.h>

enum {
    AROUND = 192,
    ACROSS = 48,
    RING_VERTICES = AROUND * ACROSS,
    RING_TRIANGLES = 2 * RING_VERTICES
};

static const double RING_RADIUS = 4;

/* A bumpy ring about the Y axis, with no seam: neighbours share their vertices. */
static stage *stage_with_ring(fixture *f)
{
    float(*vertices)[3] = fixture_allocate(f, RING_VERTICES, sizeof *vertices);
    uint32_t(*squares)[6] = fixture_allocate(f, RING_VERTICES, sizeof *squares);
    for (uint32_t i = 0; i < RING_VERTICES; i++) {
        const uint32_t a = i / ACROSS;
        const uint32_t b = i % ACROSS;
        const double u = 2 * acos(-1) * a / AROUND;
        const double v = 2 * acos(-1) * b / ACROSS;
        const double tube = 1 + 0.05 * sin(11 * u) * sin(4 * v);
        vertices[i][0] = (float)((RING_RADIUS + tube * cos(v)) * cos(u));
        vertices[i][1] = (float)(tube * sin(v));
        vertices[i][2] = (float)((RING_RADIUS + tube * cos(v)) * sin(u));
        const uint32_t up = a * ACROSS + (b + 1) % ACROSS;
        const uint32_t corners[] = {i, up, (up + ACROSS) % RING_VERTICES,
                                    (i + ACROSS) % RING_VERTICES};
        for (int c = 0; c < 6; c++) {
            squares[i][c] = corners[c < 3 ? c : (c - 1) % 4];
        }
    }
    const wn_bake_part part = {vertices, RING_VERTICES, squares, .index_count = 3 * RING_TRIANGLES};
    const wn_bake_mesh mesh = {&(wn_bake_lod){0, &part, 1}, 1};
    return stage_with_asset(f, bake_for_stage(f, (wn_bake_desc){.vertex_stride = sizeof *vertices,
                                                                .meshes = &mesh,
                                                                .mesh_count = 1,
                                                                .options.max_lods = WN_MAX_LODS}));
}

static wn_instance_id place_ring(const stage *s, mat3 linear, vec3 at)
{
    return world_place(s->world, s->world->meshes[0]->id, transform_of(linear, at));
}

static wn_camera blind_camera(vec3 eye, float lod_error)
{
    wn_camera camera = make_camera((camera_desc){.eye = eye});
    camera.ignore_frustum = true;
    camera.lod_error = lod_error;
    return camera;
}

static int compare_edges(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Every edge is drawn as often one way as the other. */
static void assert_closed(fixture *f, const drawing *d)
{
    const size_t count = 3 * (size_t)d->triangle_count;
    uint64_t *forwards = fixture_allocate(f, 2 * count, sizeof *forwards);
    uint64_t *backwards = forwards + count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t from = d->triangles[i / 3].vertices[i % 3];
        const uint64_t to = d->triangles[i / 3].vertices[(i + 1) % 3];
        forwards[i] = from << 32 | to;
        backwards[i] = to << 32 | from;
    }
    qsort(forwards, count, sizeof *forwards, compare_edges);
    qsort(backwards, count, sizeof *backwards, compare_edges);
    assert_true(count > 0);
    assert_memory_equal(forwards, backwards, count * sizeof *forwards);
}

static void every_cut_is_closed(void **state)
{
    fixture *f = *state;
    stage *s = stage_with_ring(f);
    const wn_instance_id id = place_ring(s, diagonal(xyz(1, 1, 1)), xyz(0, 0, 0));
    shot view = shot_create(s, (wn_view_desc){0}, default_camera());
    rng r = {9};
    uint32_t cuts = 0;
    for (int trial = 0; trial < 48; trial++) {
        const vec3 at = trial % 4 == 3 ? xyz(3e4, -1e4, 2e4) : xyz(0, 0, 0);
        const vec3 stretch = trial % 2 ? xyz(random_between(&r, -3, 3), 0.3, 1) : xyz(1, 1, 1);
        const wn_transform transform = transform_of(diagonal(stretch), at);
        world_move(s->world, &id, &transform, 1);
        view.cameras[0] = blind_camera(add(at, random_in_cube(&r, random_magnitude(&r, 3, 30))),
                                       (float)random_magnitude(&r, 0.1, 8));
        const drawing d = drawing_of_cull(&view);
        assert_closed(f, &d);
        cuts += d.outputs.stats.meshlets_drawn > 0 && d.triangle_count < RING_TRIANGLES;
    }
    assert_true(cuts >= 16);
}

static drawing cut_from(stage *s, wn_view_desc desc, wn_camera camera)
{
    const shot view = shot_create(s, desc, camera);
    return drawing_of_cull(&view);
}

static int by_vertices(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(drawn_triangle));
}

static void the_finest_cut_is_the_source(void **state)
{
    stage *s = stage_with_ring(*state);
    place_ring(s, diagonal(xyz(1, 1, 1)), xyz(0, 0, -500));
    const wn_camera camera = blind_camera(xyz(0, 0, 0), WN_LOD_FINEST);
    drawing both[] = {cut_from(s, (wn_view_desc){0}, camera),
                      cut_from(s, (wn_view_desc){.whole_lods = true}, camera)};
    assert_true(both[0].outputs.stats.meshlets_drawn > 0);
    assert_int_equal(both[1].outputs.stats.meshlets_drawn, 0);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(both[i].triangle_count, RING_TRIANGLES);
        qsort(both[i].triangles, RING_TRIANGLES, sizeof *both[i].triangles, by_vertices);
    }
    assert_same_triangles(&both[0], &both[1]);
}

static void detail_follows_distance_within_one_mesh(void **state)
{
    stage *s = stage_with_ring(*state);
    wn_instance_desc ring = {transform_of(diagonal(xyz(1, 1, 1)), xyz(0, 0, 0)),
                             .mesh = s->world->meshes[0]->id};
    const wn_instance_id id = world_add_one(s->world, ring);
    wn_camera camera = blind_camera(xyz(RING_RADIUS, 1.2, 0), 2);
    const drawing whole = cut_from(s, (wn_view_desc){.whole_lods = true}, camera);
    const drawing cut = cut_from(s, (wn_view_desc){0}, camera);
    assert_int_equal(whole.triangle_count, RING_TRIANGLES);
    assert_in_range(cut.triangle_count, RING_TRIANGLES / 20, RING_TRIANGLES * 3 / 4);

    /* A bias of one doubles the error. */
    world_remove(s->world, &id, 1);
    world_update(s->world);
    ring.lod_bias = 1;
    world_add_one(s->world, ring);
    camera.lod_error = 1;
    const drawing biased = cut_from(s, (wn_view_desc){0}, camera);
    assert_same_triangles(&biased, &cut);
}

static void a_cut_outlasts_changes_to_the_scene(void **state)
{
    enum { CROWD = 1500 };
    fixture *f = *state;
    f->scene_options = (wn_scene_desc){.double_positions = true, .sorted_per_update = 400};
    stage *s = stage_with_ring(f);
    world *w = s->world;
    const wn_transform home = transform_of(diagonal(xyz(1, 1, 1)), xyz(0, 0, 0));
    const wn_instance_id id =
        world_add_one(w, (wn_instance_desc){home, w->meshes[0]->id, .lod_bias = 1});
    const wn_camera camera = blind_camera(xyz(RING_RADIUS, 1.2, 0), 1);
    const shot view = shot_create(s, (wn_view_desc){0}, camera);
    const drawing cut = drawing_of_cull(&view);
    assert_true(cut.triangle_count < RING_TRIANGLES);

    world_override_bounds(w, &id, &(wn_box){{-6, -6, -6}, {6, 6, 6}}, 1);
    assert_int_equal(drawing_of_cull(&view).triangle_count, RING_TRIANGLES);
    world_override_bounds(w, &id, NULL, 1);
    world_swap_batch(w, &id, BATCH_TWO_SIDED, 1);

    /* Its bias is kept by its slot, which a hidden crowd has sorted again and again. */
    rng r = {1};
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; i < (frame == 0 ? CROWD : CROWD / 20); i++) {
            const wn_instance_id other =
                place_ring(s, diagonal(xyz(1, 1, 1)), random_in_cube(&r, 99));
            world_hide(w, &other, true, 1);
        }
        world_move_on_gpu(w, (gpu_move){&home, .count = 1});
        const drawing again = drawing_of_cull(&view);
        assert_same_triangles(&again, &cut);
    }

    wn_camera sun = blind_camera(xyz(0, 300, 0), 9);
    sun.lod_camera = &camera;
    const drawing shadow = cut_from(s, (wn_view_desc){.shadow = true}, sun);
    assert_same_triangles(&shadow, &cut);
}

static void without_room_the_whole_lod_is_drawn(void **state)
{
    stage *s = stage_with_ring(*state);
    place_ring(s, diagonal(xyz(1, 1, 1)), xyz(0, 0, -9));
    const wn_camera camera = blind_camera(xyz(0, 0, 0), 0.3F);
    const drawing cramped = cut_from(s, (wn_view_desc){.expansion_bytes = 1}, camera);
    const drawing whole = cut_from(s, (wn_view_desc){.whole_lods = true}, camera);
    assert_int_equal(cramped.outputs.stats.fallbacks, 1);
    assert_same_triangles(&cramped, &whole);
}

static void room_keeps_up_with_instances_that_stream_in(void **state)
{
    stage *s = stage_with_ring(*state);
    place_ring(s, diagonal(xyz(1, 1, 1)), xyz(0, 0, -9));
    const shot view = shot_create(s, (wn_view_desc){0}, blind_camera(xyz(0, 0, 0), 0.3F));
    shots_record_plain(&view, 1);
    for (int i = 0; i < 50; i++) {
        place_ring(s, diagonal(xyz(1, 1, 1)), xyz(0, 0, -9));
    }
    shots_record_plain(&view, 1);
    assert_int_equal(outputs_read(*state, view.viewer->view).stats.fallbacks, 0);
}

/* The referee draws the same cut, with nothing rejected. */
AT_EACH_GRAIN(culling_a_cut_changes_no_pixel)
{
    stage *s = stage_with_ring(f);
    rng r = {grain};
    for (int i = 0; i < 5; i++) {
        const vec3 stretch = xyz(i % 2 ? -1 : 1, random_between(&r, 0.5, 3), 1);
        place_ring(s, diagonal(stretch), random_in_cube(&r, 6));
    }
    const flight_plan plan = {.name = "rings",
                              .seed = grain,
                              .stage = s,
                              .grain = grain,
                              .half_size = xyz(9, 9, 9),
                              .range = 30,
                              .inward = true,
                              .frames_a_leg = 2};
    const flight_log log = fly(airfield_create(f), &plan);
    assert_int_equal(log.faults, 0);
    assert_true(log.refined > 0.01); /* By cones alone: a view of instances does the rest. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_cut_is_closed),
        fixture_test(the_finest_cut_is_the_source),
        fixture_test(detail_follows_distance_within_one_mesh),
        fixture_test(a_cut_outlasts_changes_to_the_scene),
        fixture_test(without_room_the_whole_lod_is_drawn),
        fixture_test(room_keeps_up_with_instances_that_stream_in),
        fixture_test(culling_a_cut_changes_no_pixel),
    };
    return run_fixture_tests(tests);
}
