/* `winnow render --shadows`, judged against the same picture without them. */
#include "harness.h"
#include "render/shaders/sun.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 128 };

/* Straight down at the floor, of which it sees from -16 to 16: +X is right, and +Z down. */
#define FROM_ABOVE                                                                                 \
    "quads.gltf", "--size", "128x128", "--fov", "90", "--eye", "0,16,0", "--target", "0,0,0"
static const double PIXELS_PER_UNIT = 4;

static const quad FLOOR = {.name = "floor", .half_size = 20, .level = true};

/* How much darker the red floor is in a shadow, at least. */
enum { SHADE = 50 };

/* Its shadow is a square about (x, z). It is behind the camera, and nearer the sun than the near
 * plane of the cascade that holds the floor. */
static quad caster_over(double x, double z)
{
    const double sun[3] = {TOWARDS_SUN};
    return (quad){.name = "caster",
                  .position = {x + 80 * sun[0], 80 * sun[1], z + 80 * sun[2]},
                  .half_size = 4,
                  .level = true};
}

static int darkening(const picture *plain, const picture *shadowed, size_t x, size_t y)
{
    const size_t i = y * plain->width + x;
    return plain->at[i].r - shadowed->at[i].r;
}

static void shadows_fall_under_what_the_sun_sees_and_nowhere_else(void **state)
{
    (void)state;
    quad quads[] = {caster_over(-8, -8), caster_over(8, -8), caster_over(-8, 8), caster_over(8, 8),
                    FLOOR};
    quads[1].mirrored = true;
    quads[2].turned_away = quads[2].double_sided = true;
    quads[3].turned_away = true; /* The sun sees only its back, so it casts nothing. */
    write_quads(quads, COUNT_OF(quads));

    RENDER(FROM_ABOVE, "-o", "plain.png");
    const counts c = assert_culling_keeps_depth(ARGUMENTS(FROM_ABOVE, "--shadows"));
    assert_int_equal(c.instances_drawn, 1);
    assert_true(files_equal("none.png", "frustum.png"));
    assert_true(files_equal("none.png", "occlusion.png"));

    const picture plain = read_png("plain.png");
    const picture shadowed = read_png("occlusion.png");
    const double blur = 0.9;
    size_t partly_shaded = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const size_t column = i % SIDE;
        const size_t row = i / SIDE;
        const double x = ((double)column + 0.5) / PIXELS_PER_UNIT - 16;
        const double z = ((double)row + 0.5) / PIXELS_PER_UNIT - 16;
        const double outside = fmax(fabs(fabs(x) - 8), fabs(fabs(z) - 8)) - 4;
        const int dark = darkening(&plain, &shadowed, column, row);
        if (outside > blur || (x > 0 && z > 0)) {
            assert_int_equal(dark, 0);
        } else if (outside < -blur) {
            assert_true(dark >= SHADE);
        }
        partly_shaded += dark > 0 && dark < SHADE;
    }
    assert_true(partly_shaded > 300); /* The edges, some 380 pixels long, are filtered. */
    free(plain.at);
    free(shadowed.at);
}

static void a_node_can_decline_shadows(void **state)
{
    (void)state;
    quad quads[] = {FLOOR, FLOOR, caster_over(0, 0)};
    quads[0].position[0] = -FLOOR.half_size;
    quads[1].position[0] = FLOOR.half_size;
    quads[1].ignores_shadows = true;
    write_quads(quads, COUNT_OF(quads));

    assert_culling_keeps_depth(ARGUMENTS(FROM_ABOVE, "--shadows"));
    assert_true(files_equal("none.png", "occlusion.png"));
    const picture p = read_png("occlusion.png");
    const rgb *middle = &p.at[SIDE / 2 * SIDE + SIDE / 2];
    assert_true(middle[-4].r + SHADE <= middle[-24].r);
    assert_in_range(middle[4].r, middle[24].r - 2, middle[24].r + 2);
    free(p.at);
}

static void edges_stay_put_as_the_camera_moves(void **state)
{
    (void)state;
    /* The third enlarges the scene, and so the cascades, until one holds all of the shadow: where
     * two blend does move with the camera. */
    const quad quads[] = {FLOOR, caster_over(0, 0), {.name = "far below", .position = {0, -60, 0}}};
    write_quads(quads, COUNT_OF(quads));
    RENDER(FROM_ABOVE, "--shadows", "-o", "before.png");
    /* A whole number of pixels, but not of texels. */
    RENDER(FROM_ABOVE, "--shadows", "-o", "after.png", "--eye", "0.5,16,0", "--target", "0.5,0,0");

    const picture before = read_png("before.png");
    const picture after = read_png("after.png");
    assert_true(after.at[SIDE / 2 * SIDE + SIDE / 2].r + SHADE <= after.at[SIDE / 2].r);
    for (size_t row = 0; row < SIDE; row++) {
        for (size_t i = row * SIDE; i + 2 < (row + 1) * SIDE; i++) {
            assert_in_range(after.at[i].r, before.at[i + 2].r - 2, before.at[i + 2].r + 2);
        }
    }
    free(before.at);
    free(after.at);
}

static void shadows_fade_out_in_the_distance(void **state)
{
    (void)state;
    /* A roof shades all of a vast floor. Many specks make the scene's instances small on average,
     * so that shadows end long before the floor does. */
    static quad quads[3000];
    for (size_t i = 0; i < COUNT_OF(quads); i++) {
        quads[i] = (quad){.name = "speck", .position = {0, -1, 0}, .half_size = 0.001};
    }
    quads[0] = (quad){.name = "floor", .half_size = 1000, .level = true};
    quads[1] = (quad){.name = "roof", .position = {0, 60, 0}, .half_size = 1000, .level = true};
    write_quads(quads, COUNT_OF(quads));
#define ALONG_THE_FLOOR                                                                            \
    "quads.gltf", "--size", "16x512", "--fov", "90", "--eye", "0,40,0", "--target", "0,40,-1"
    RENDER(ALONG_THE_FLOOR, "-o", "plain.png");
    RENDER(ALONG_THE_FLOOR, "-o", "shadowed.png", "--shadows");

    const picture plain = read_png("plain.png");
    const picture shadowed = read_png("shadowed.png");
    const size_t far_row = 280; /* Some 400 units away. */
    assert_true(plain.at[far_row * 16].r > plain.at[far_row * 16].b + 30);
    int dark = darkening(&plain, &shadowed, 8, far_row);
    assert_int_equal(dark, 0);
    for (size_t row = far_row + 1; row < plain.height; row++) {
        const int nearer = darkening(&plain, &shadowed, 8, row);
        assert_true(nearer >= dark - 1 && nearer < dark + SHADE);
        dark = nearer;
    }
    assert_true(dark >= SHADE);
    free(plain.at);
    free(shadowed.at);
}

static void the_citys_shadows_do_not_depend_on_the_cull_level(void **state)
{
    (void)state;
#define CITY "city:2000", "--size", "160x90", "--msaa", "4", "--frames", "2"
    RENDER(CITY, "-o", "plain.png");
    RENDER(CITY, "--shadows", "--cull", "none", "-o", "none.png");
    RENDER(CITY, "--shadows", "--cull", "occlusion", "-o", "occlusion.png");
    assert_true(share_differing("plain.png", "none.png") > 0.1);
    assert_true(share_differing("none.png", "occlusion.png") <= TIED_SHARE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(shadows_fall_under_what_the_sun_sees_and_nowhere_else),
        SCRATCH_TEST(a_node_can_decline_shadows),
        SCRATCH_TEST(edges_stay_put_as_the_camera_moves),
        SCRATCH_TEST(shadows_fade_out_in_the_distance),
        SCRATCH_TEST(the_citys_shadows_do_not_depend_on_the_cull_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
