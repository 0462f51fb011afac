/* Blended materials in `winnow render`. */
#include "harness.h"

#include <stdlib.h>

static rgb centre_of(const char *path)
{
    const picture p = read_png(path);
    const rgb centre = p.at[p.height / 2 * p.width + p.width / 2];
    free(p.at);
    return centre;
}

static rgb render_centre(const quad *quads, size_t count)
{
    write_blended_quads(quads, count);
    RENDER("quads.gltf", "--size", "32x32", "--cull", "occlusion", "-o", "out.png");
    return centre_of("out.png");
}

static void the_nearer_material_is_blended_over_the_farther(void **state)
{
    (void)state;
    quad quads[] = {{"red", .position = {0, 0, -4}}, {"green", {0, 0, -5}, .double_sided = true}};
    const rgb red_alone = render_centre(quads, 1);
    const rgb red_in_front = render_centre(quads, 2);
    quads[0].position[2] = -6;
    const rgb green_in_front = render_centre(quads, 2);
    assert_true(red_in_front.r < red_alone.r && red_in_front.b < red_alone.b);
    assert_true(red_in_front.r > red_in_front.g + 10);
    assert_true(green_in_front.g > green_in_front.r + 10);
}

/* Both materials, in every facing and in no order, and some of them in one place. */
static void every_level_blends_as_plain_draws_do(void **state)
{
    (void)state;
    quad quads[16];
    for (int i = 0; i < 16; i++) {
        quads[i] = (quad){"pane",
                          {i % 3 * 0.5, i % 2 * 0.5, -3 - i * 7 % 6},
                          .double_sided = i & 4,
                          .mirrored = i & 1,
                          .turned_away = i & 2};
    }
    write_blended_quads(quads, COUNT_OF(quads));
    const run baked = WINNOW("bake", "quads.gltf", "-o", "quads.wnw");
    assert_succeeded(&baked);
    const char *const cameras[] = {"0", "2"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
#define SHOT "--size", "48x48", "--lod-error", "0", "--camera", cameras[i]
        RENDER("quads.gltf", SHOT, "--cull", "none", "-o", "plain.png");
        RENDER(i ? "quads.gltf" : "quads.wnw", SHOT, "--cull", i ? "frustum" : "triangles", "-o",
               "culled.png", "--depth", "culled.pfm", "--drawn", "culled.txt");
#undef SHOT
        assert_true(files_equal("plain.png", "culled.png"));
        size_t size;
        free(read_file("culled.txt", &size));
        assert_int_equal(size, COUNT_OF(quads) * (sizeof "pane\n" - 1));
        const depth_map depth = read_pfm("culled.pfm");
        assert_true(depth.at[24 * 48 + 24] == 0);
        free(depth.at);
    }
}

static void a_one_sided_pane_shows_only_its_front(void **state)
{
    (void)state;
    const rgb sky = render_centre(&(quad){"aside", .position = {50, 0, -4}}, 1);
    for (int turned = 0; turned < 2; turned++) {
        const rgb seen =
            render_centre(&(quad){"pane", {0, 0, -4}, .mirrored = true, .turned_away = turned}, 1);
        assert_int_equal(seen.b == sky.b, turned);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_nearer_material_is_blended_over_the_farther),
        SCRATCH_TEST(every_level_blends_as_plain_draws_do),
        SCRATCH_TEST(a_one_sided_pane_shows_only_its_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
