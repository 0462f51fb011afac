/* The finer grains against the scenes in tests/cases, and against what shaders know of a triangle.
 *
 * WINNOW_CASES=FOLDER finds those scenes on a machine other than the one that built this. */
#include "grain/dense.h"
#include "grain/grains.h"
#include "support/referee.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t vertex_code[] =
#include "ids.vert.inc"
    ;
static const uint32_t mesh_code[] =
#include "ids.mesh.inc"
    ;
static const uint32_t fragment_code[] =
#include "ids.frag.inc"
    ;

enum { CASE_COUNT = 21, SIZE = 160 };

/* From the scene's origin. */
static wn_camera camera_of(const model_camera *c, uint32_t width, uint32_t height)
{
    const double top = c->orthographic ? c->half_height : tan(c->y_fov / 2.0);
    wn_camera camera = make_camera((camera_desc){.forward = scale(widen(c->axes[2]), -1),
                                                 .up = widen(c->axes[1]),
                                                 .left = -top * width / height,
                                                 .right = top * width / height,
                                                 .bottom = -top,
                                                 .top = top,
                                                 .near_plane = c->z_near,
                                                 .far_plane = isinf(c->z_far) ? 0 : c->z_far,
                                                 .width = width,
                                                 .height = height,
                                                 .orthographic = c->orthographic,
                                                 .reversed_z = true});
    camera.samples = 1;
    return camera;
}

/* `row` of expected.tsv starts with a file and a size. */
static void check_case(fixture *f, referee *r, const char *folder, char *row)
{
    char *size = strchr(row, '\t');
    assert_non_null(size);
    *size++ = '\0';
    const uint32_t width = (uint32_t)strtoul(size, &size, 10);
    const uint32_t height = (uint32_t)strtoul(size + 1, NULL, 10);
    const model *m;
    stage *s = stage_with_model(f, folder, row, &m);
    const double *eye = m->cameras->position;
    world_set_origin(s->world, xyz(eye[0], eye[1], eye[2]));
    for (uint32_t i = 0; i < LENGTH(GRAINS); i++) {
        const shot view = shot_create(s, (wn_view_desc){.occlusion = true, .grain = GRAINS[i]},
                                      camera_of(m->cameras, width, height));
        for (int frame = 0; frame < 2; frame++) {
            assert_true(shot_frame(&view).stats.meshlets_drawn > 0);
            referee_check(r, &view, row);
        }
    }
}

static void close_file(void *file)
{
    (void)fclose(file);
}

static void every_case_keeps_its_depth(void **state)
{
    fixture *f = *state;
    skip_without_grains(f);
    const char *given = getenv("WINNOW_CASES");
    const char *folder = given ? given : WINNOW_CASES;
    char text[4096];
    (void)snprintf(text, sizeof text, "%s/expected.tsv", folder);
    FILE *table = fopen(text, "r");
    assert_non_null(table);
    fixture_defer(f, close_file, table);

    referee *r = referee_create(f);
    assert_non_null(fgets(text, sizeof text, table)); /* The heading. */
    uint32_t count = 0;
    for (; fgets(text, sizeof text, table); count++) {
        check_case(f, r, folder, text);
    }
    assert_int_equal(count, CASE_COUNT);
    assert_int_equal(referee_faults(r), 0);
}

/* Each pixel has one more than its instance's index in the upper half, and its triangle below. */
static const uint32_t *id_picture(shot *s, double eye_x)
{
    fixture *f = s->stage->fixture;
    s->cameras[0] = make_camera((camera_desc){.eye = {eye_x, 0, 0}, .width = SIZE, .height = SIZE});
    s->cameras->samples = 1;
    s->cameras->lod_error = WN_LOD_FINEST;
    shots_record(s, 1);
    wn_readback *picture = NULL;
    assert_ok(wn_cmd_read_colour(f->cmd, s->target, &picture));
    fixture_own_readback(f, picture);
    fixture_finish(f);
    return wn_readback_data(picture);
}

static shot id_shot(stage *s, wn_view_desc desc)
{
    const wn_target_desc target = {SIZE, SIZE, .colour_format = VK_FORMAT_R8G8B8A8_UNORM};
    return (shot){s, viewer_create(s->world, &desc), .target = depth_target(s->fixture, target)};
}

static void assert_same_ids(const uint32_t *found, const uint32_t *expected)
{
    uint32_t far_into_a_part = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        assert_int_equal(found[i], expected[i]);
        far_into_a_part += (expected[i] & 0xFFFF) > 100;
    }
    assert_true(far_into_a_part > SIZE * SIZE / 10);
}

/* The camera moves, so that both phases draw, and one view has room for only some instances. */
AT_EACH_GRAIN(shaders_see_the_same_instance_and_triangle)
{
    if (!(wn_context_features(f->context) & WN_FEATURE_DRAW_PARAMETERS)) {
        skip();
    }
    static const shape shapes[] = {BOULDER, GEM, CUBE, SQUARE};
    stage *s = stage_with_dense_shapes(f);
    stage_set_materials(s, (wn_material_desc){.vertex = WN_SPIRV(vertex_code),
                                              .mesh = WN_SPIRV(mesh_code),
                                              .fragment = WN_SPIRV(fragment_code)});
    for (uint32_t i = 0; i < 12; i++) {
        const vec3 centre = xyz(2.6 * (i % 3) - 2.7, 2.3 * sin(i), -4 - 2.1 * floor(i / 3.0));
        place_shape(s, shapes[i % LENGTH(shapes)], centre, xyz(i % 5 ? 1.1 : -1.2, 1.3, 1));
    }
    shot whole = id_shot(s, (wn_view_desc){0});
    shot fine = id_shot(s, (wn_view_desc){.occlusion = true, .grain = grain});
    shot cramped = id_shot(s, (wn_view_desc){.grain = grain, .expansion_bytes = 1 << 13});
    for (int frame = 0; frame < 3; frame++) {
        const uint32_t *expected = id_picture(&whole, 0.7 * frame);
        assert_same_ids(id_picture(&fine, 0.7 * frame), expected);
        assert_same_ids(id_picture(&cramped, 0.7 * frame), expected);
    }
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(cramped.viewer->view, &stats));
    assert_true(stats.fallbacks > 0 && stats.meshlets_drawn > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_case_keeps_its_depth),
        fixture_test(shaders_see_the_same_instance_and_triangle),
    };
    return run_fixture_tests(tests);
}
