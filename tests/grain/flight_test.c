/* Culling inside meshes never changes the picture, and removes much that the next coarser grain
 * has to draw. */
#include "grain/dense.h"
#include "grain/grains.h"
#include "support/maze.h"
#include "support/scatter.h"

#include <stdlib.h>

enum { CLUTTER = 100, LANDMARKS = 40 };

/* At each grain or, since a CPU has time for no more, at `GRAINS[only]` there. */
static uint32_t failed_flights(airfield *a, flight_plan plan, uint32_t only)
{
    const bool is_cpu =
        plan.stage->fixture->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    uint32_t failed = 0;
    for (uint32_t i = 0; i < LENGTH(GRAINS); i++) {
        plan.grain = GRAINS[i];
        plan.seed++;
        if (!is_cpu || i == only) {
            const flight_log log = fly(a, &plan);
            failed += log.faults > 0 || log.refined < 0.15;
        }
    }
    return failed;
}

/* Large enough to be partly hidden or out of view, and to hold the camera. */
static void add_landmark(const maze *m, rng *r)
{
    wn_instance_desc instance = random_instance(m->stage->world, r, 0);
    const mat3 linear = multiply(linear_part(&instance.transform), diagonal(xyz(5, 5, 5)));
    instance.transform = transform_of(linear, add(m->centre, random_in_cube(r, MAZE_HALF_SIZE)));
    world_add_one(m->stage->world, instance);
}

/* The maze's own edits would leave ever fewer. */
static void edit_landmarks(void *user, rng *r)
{
    const maze *m = user;
    world *w = m->stage->world;
    for (int i = 0; i < 4; i++) {
        const world_instance *instance = &w->instances[random_below(r, w->index_count)];
        if (instance->id) {
            world_remove(w, &instance->id, 1);
            add_landmark(m, r);
        }
    }
}

static void through_random_scenes(void **state)
{
    static const vec3 centres[] = {{0, 0, 0}, {1e6 + 0.3, -2e4, -3e5}};
    skip_without_grains(*state);
    airfield *a = airfield_create(*state);
    uint32_t failed = 0;
    for (uint32_t i = 0; i < LENGTH(centres); i++) {
        rng r = {i};
        maze *m = maze_create(stage_with_dense_shapes(*state), &r, centres[i], CLUTTER);
        for (int n = 0; n < LANDMARKS; n++) {
            add_landmark(m, &r);
        }
        flight_plan plan = maze_flight(m, 10 * (uint64_t)i, 2);
        plan.edit = edit_landmarks;
        failed += failed_flights(a, plan, i % LENGTH(GRAINS));
    }
    assert_int_equal(failed, 0);
}

static flight_plan plan_for(fixture *f, const char *folder, const char *name)
{
    const model *m;
    stage *s = stage_with_model(f, folder, name, &m);
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    const vec3 low = xyz(min[0], min[1], min[2]);
    const vec3 size = subtract(xyz(max[0], max[1], max[2]), low);
    return (flight_plan){.name = name,
                         .stage = s,
                         .centre = add(low, scale(size, 0.5)),
                         .half_size = scale(size, 0.6),
                         .range = length(size),
                         .level = true,
                         .inward = true,
                         .frames_a_leg = 1};
}

static void through_real_models(void **state)
{
    static const char *const names[] = {"meshes/three_graces.glb", "meshes/koala.obj",
                                        "scenes/apartment.glb"};
    skip_without_grains(*state);
    const char *folder = getenv("WINNOW_MODELS");
    if (!folder || !*folder) {
        skip();
    }
    airfield *a = airfield_create(*state);
    uint32_t failed = 0;
    for (uint32_t i = 0; i < LENGTH(names); i++) {
        failed += failed_flights(a, plan_for(*state, folder, names[i]), LENGTH(GRAINS) - 1);
    }
    assert_int_equal(failed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(through_random_scenes),
        fixture_test(through_real_models),
    };
    return run_fixture_tests(tests);
}
