/* What `winnow render` puts in its pixels. At 40x40 and distance 10, a unit is two pixels. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum hue { SKY, RED, GREEN } hue;

static hue hue_at(const picture *p, uint32_t x, uint32_t y)
{
    const rgb c = p->at[y * p->width + x];
    if (c.r > c.g + 30 && c.r > c.b + 30) {
        return RED;
    }
    return c.g > c.r + 30 && c.g > c.b + 30 ? GREEN : SKY;
}

static void assert_distance(const depth_map *map, uint32_t x, uint32_t y, float expected)
{
    const float distance = map->at[y * map->width + x];
    if (!(fabsf(distance - expected) <= expected * 1e-5F)) {
        fail_msg("(%u, %u) is at %.7g, not %.7g", x, y, distance, expected);
    }
}

static void only_fronts_and_double_sided_backs_show(void **state)
{
    (void)state;
    quad quads[8];
    for (int i = 0; i < 8; i++) {
        quads[i] = (quad){.name = "quad",
                          .position = {i % 4 * 4 - 6, i < 4 ? 4 : -4, -10},
                          .mirrored = i & 1,
                          .turned_away = i & 2,
                          .double_sided = i & 4};
    }
    write_quads(quads, COUNT_OF(quads));
    const hue expected[8] = {RED, RED, SKY, SKY, GREEN, GREEN, GREEN, GREEN};

    const char *const levels[] = {"none", "frustum"};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        RENDER("quads.gltf", "--size", "40x40", "--cull", levels[level], "--lod-error", "0", "-o",
               "out.png");
        const picture p = read_png("out.png");
        for (uint32_t i = 0; i < 8; i++) {
            assert_int_equal(hue_at(&p, 8 + i % 4 * 8, i < 4 ? 12 : 28), expected[i]);
        }
        /* A back is lit as the front that it has become, not as the side that faces away. */
        assert_true(abs(p.at[28 * 40 + 16].g - p.at[28 * 40 + 24].g) <= 2);
        free(p.at);
    }
}

static void depth_is_distance_along_the_view_axis(void **state)
{
    (void)state;
    const quad quads[] = {{.name = "upper left", .position = {-6, 6, -10}},
                          {.name = "centre", .position = {0, 0, -4}}};
    write_quads(quads, COUNT_OF(quads));

    const char *const cameras[] = {"0", "1", "2"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        RENDER("quads.gltf", "--size", "60x40", "--camera", cameras[i], "--depth", "out.pfm");
        const depth_map map = read_pfm("out.pfm");
        assert_int_equal(map.width, 60);
        assert_int_equal(map.height, 40);
        assert_distance(&map, 30, 20, 4);
        assert_distance(&map, 16, 6, 10); /* The quad's corner pixel, and its neighbours outside. */
        assert_distance(&map, 15, 6, 0);
        assert_distance(&map, 16, 5, 0);
        assert_distance(&map, 16, 33, 0);
        free(map.at);
    }
}

static void eye_target_and_fov_place_the_camera(void **state)
{
    (void)state;
    write_quads(&(quad){.name = "far out", .position = {1e6, 0, -10}, .double_sided = true}, 1);

    /* From behind, and with tan(fov / 2) = 0.5: at distance 5, a unit is eight pixels. */
    RENDER("quads.gltf", "--size", "40x40", "--eye", "1000002,0,-15", "--target=1000002,0,0",
           "--fov", "53.130102", "--depth", "out.pfm");
    const depth_map map = read_pfm("out.pfm");
    assert_distance(&map, 27, 20, 0);
    assert_distance(&map, 28, 20, 5);
    assert_distance(&map, 39, 12, 5);
    assert_distance(&map, 39, 11, 0);
    free(map.at);
}

static void without_a_camera_the_whole_scene_is_in_view(void **state)
{
    (void)state;
    const quad quads[] = {{.name = "left", .position = {47, 9, 30}},
                          {.name = "right", .position = {53, 9, 30}, .double_sided = true}};
    write_quads(quads, COUNT_OF(quads));
    json_t *gltf = json_load_file("quads.gltf", 0, NULL);
    json_t *nodes = json_object_get(gltf, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_object_del(json_array_get(nodes, i), "camera");
    }
    json_object_del(gltf, "cameras");
    assert_int_equal(json_dump_file(gltf, "quads.gltf", 0), 0);
    json_decref(gltf);

    RENDER("quads.gltf", "--size", "40x80", "-o", "out.png");
    const picture p = read_png("out.png");
    int pixels[3] = {0};
    for (uint32_t y = 0; y < p.height; y++) {
        assert_true(hue_at(&p, 0, y) == SKY && hue_at(&p, p.width - 1, y) == SKY);
        for (uint32_t x = 0; x < p.width; x++) {
            pixels[hue_at(&p, x, y)]++;
        }
    }
    assert_true(pixels[RED] > 20 && pixels[GREEN] > 20);
    free(p.at);
}

static void a_camera_can_look_straight_down(void **state)
{
    (void)state;
    const counts c = assert_culling_keeps_depth(
        ARGUMENTS("city:500", "--size", "64x64", "--eye", "0,60,0", "--target", "0,0,0"));
    assert_in_range(c.instances_drawn, 1, c.instances - 1);
}

static void msaa_blends_edges_and_keeps_sample_zero(void **state)
{
    (void)state;
    /* From x = 18.5 to 22.5 pixels. Sample 0 of four lies 0.375 across its pixel. */
    write_quads(&(quad){.name = "quad", .position = {0.25, 0, -10}}, 1);
    assert_culling_keeps_depth(ARGUMENTS("quads.gltf", "--size", "40x40", "--msaa", "4"));

    const picture p = read_png("occlusion.png");
    const rgb *row = &p.at[(size_t)20 * 40];
    assert_int_equal(hue_at(&p, 17, 20), SKY);
    assert_int_equal(hue_at(&p, 19, 20), RED);
    assert_in_range(row[18].b, row[19].b + 10, row[17].b - 10);
    free(p.at);

    const depth_map map = read_pfm("occlusion.pfm");
    assert_distance(&map, 18, 20, 0);
    assert_distance(&map, 22, 20, 10);
    free(map.at);
}

static void built_in_scenes_keep_their_depth(void **state)
{
    (void)state;
    const char *const scenes[] = {"city:2000", "forest:300", "cloud:1000", "statues:40"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const counts c = assert_culling_keeps_depth(ARGUMENTS(scenes[i], "--size", "160x90"));
        assert_true(c.instances_drawn < c.instances);
    }
}

static void the_same_command_gives_the_same_picture(void **state)
{
    (void)state;
    RENDER("city:2000", "--size", "160x90", "-o", "first.png");
    RENDER("city:2000", "--size", "160x90", "-o", "fifth.png", "--frames", "5");
    assert_true(files_equal("first.png", "fifth.png"));
}

static void false_colours_tell_apart_what_they_name(void **state)
{
    (void)state;
    const quad twins[] = {{"left", {-4, 0, -10}, .half_size = 3},
                          {"right", {4, 0, -10}, .half_size = 3}};
    write_quads(twins, COUNT_OF(twins));
    const char *const colours[] = {"instance", "meshlet", "lod"};
    for (size_t i = 0; i < COUNT_OF(colours); i++) {
        RENDER("quads.gltf", "--size", "40x40", "--colour", colours[i], "-o", "twins.png");
        const picture p = read_png("twins.png");
        const rgb left = p.at[20 * 40 + 12];
        const rgb right = p.at[20 * 40 + 27];
        const int apart = abs(left.r - right.r) + abs(left.g - right.g) + abs(left.b - right.b);
        assert_int_equal(apart > 20, strcmp(colours[i], "instance") == 0);
        free(p.at);
    }

    /* All at one LOD, a city is one colour but for its meshlets. */
    RENDER("city:300", "--size", "80x45", "--lod-error", "0", "--colour", "lod", "-o", "lod.png");
    RENDER("city:300", "--size", "80x45", "--lod-error", "0", "--colour", "meshlet", "-o", "m.png");
    RENDER("city:300", "--size", "80x45", "--lod-error", "9", "--colour", "lod", "-o",
           "coarse.png");
    assert_true(share_differing("lod.png", "m.png") > 0.25);
    assert_true(share_differing("lod.png", "coarse.png") > 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_fronts_and_double_sided_backs_show),
        SCRATCH_TEST(depth_is_distance_along_the_view_axis),
        SCRATCH_TEST(eye_target_and_fov_place_the_camera),
        SCRATCH_TEST(without_a_camera_the_whole_scene_is_in_view),
        SCRATCH_TEST(a_camera_can_look_straight_down),
        SCRATCH_TEST(msaa_blends_edges_and_keeps_sample_zero),
        SCRATCH_TEST(built_in_scenes_keep_their_depth),
        SCRATCH_TEST(the_same_command_gives_the_same_picture),
        SCRATCH_TEST(false_colours_tell_apart_what_they_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
