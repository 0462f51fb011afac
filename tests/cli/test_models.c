/* Real models from other people's tools, in the folder that WINNOW_MODELS names. */
#include "harness.h"

/* From outside, and then from a place within the model, where there is much to cull. */
static void assert_model_keeps_depth(const char *name, const char *eye)
{
    const char *path = model_path(name);
    assert_culling_keeps_depth(ARGUMENTS(path, "--size", "320x180"));
    const counts within =
        assert_culling_keeps_depth(ARGUMENTS(path, "--size", "320x180", "--eye", eye));
    assert_true(within.instances_drawn < within.instances);

    const counts with_lods = RENDER(path, "--size", "320x180", "--eye", eye);
    assert_in_range(with_lods.triangles_drawn, 1, within.triangles_drawn - 1);
}

static void teapots_galore(void **state)
{
    (void)state;
    assert_model_keeps_depth("formats/gltf/Teapots/teapots_galore.gltf", "0,10,100");
}

static void littlest_tokyo(void **state)
{
    (void)state;
    assert_model_keeps_depth("scenes/littlest_tokyo.glb", "100,-100,250");
}

static void apartment_from_inside_with_shadows(void **state)
{
    (void)state;
    assert_culling_keeps_depth(ARGUMENTS(model_path("scenes/apartment.glb"), "--size", "160x90",
                                         "--shadows", "--eye", "11.8,1.7,-6", "--target",
                                         "7,0.8,-10"));
    assert_true(share_differing("none.png", "occlusion.png") <= TIED_SHARE);
}

int main(void)
{
    find_models_or_exit();
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(teapots_galore),
        SCRATCH_TEST(littlest_tokyo),
        SCRATCH_TEST(apartment_from_inside_with_shadows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
