/* What Winnow asks of the host's allocators. */
#include "support/fog.h"
#include "support/scatter.h"
#include "support/viewer.h"

enum { HALF_SIZE = 50, IDLE_FRAMES = 40, STEADY_FRAMES = 150 };

/* Long enough for Winnow to give back the staging memory that stands idle. */
static void settle(fixture *f)
{
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        fixture_cmd(f);
        fixture_finish(f);
    }
}

/* The first half warms up, and is long enough to include any periodic upkeep. */
static void assert_steady(viewer *v, uint32_t moves_a_frame)
{
    world *w = v->world;
    const memory_watch *memory = &w->fixture->memory;
    rng r = {1};
    unsigned cpu_requests = 0;
    unsigned gpu_requests = 0;
    for (int frame = 0; frame < 2 * STEADY_FRAMES; frame++) {
        if (frame == STEADY_FRAMES) {
            cpu_requests = memory->cpu.requests;
            gpu_requests = memory->gpu.requests;
        }
        for (uint32_t i = 0; i < moves_a_frame; i++) {
            const wn_transform moved = w->instances[i].desc.transform;
            world_move(w, &w->instances[i].id, &moved, 1);
        }
        world_set_origin(w, random_in_cube(&r, 1));
        viewer_aim(v, random_camera(&r, HALF_SIZE));
        viewer_record(v);
        fixture_submit(w->fixture);
    }
    assert_int_equal(memory->cpu.requests, cpu_requests);
    assert_int_equal(memory->gpu.requests, gpu_requests);
}

static viewer *busy_viewer(fixture *f)
{
    rng r = {2};
    return viewer_create(scatter_world(f, &r, 50, 2000, HALF_SIZE), NULL);
}

static void a_moving_camera_allocates_nothing(void **state)
{
    assert_steady(busy_viewer(*state), 0);
}

static void moving_instances_allocate_nothing(void **state)
{
    assert_steady(busy_viewer(*state), 500);
}

/* Shrinking the image and growing it back needs nothing new either. */
static void frames_with_occlusion_allocate_nothing(void **state)
{
    enum { WARM_UP_FRAMES = 24 };
    fixture *f = *state;
    rng r = {1};
    shot shots[3] = {
        fog_shot(fog_stage(f, &r, FEW_MESHES, 500), (wn_view_desc){.occlusion = true})};
    shots[1] = fog_shot(shots->stage, (wn_view_desc){.occlusion = true, .shadow = true});
    shots[2] = fog_shot(shots->stage, (wn_view_desc){0});
    unsigned requests = 0;
    for (int frame = 0; frame < 3 * WARM_UP_FRAMES; frame++) {
        if (frame == WARM_UP_FRAMES) {
            requests = f->memory.cpu.requests + f->memory.gpu.requests;
        }
        fog_aim(&shots[0], (camera_desc){.forward = random_in_cube(&r, 1)}, 30);
        shots[0].viewports[0] = frame % 2 ? (VkViewport){0, 0, 9, 9, 0, 1} : (VkViewport){0};
        shots_record(shots, LENGTH(shots));
        fixture_submit(f);
    }
    assert_int_equal(f->memory.cpu.requests + f->memory.gpu.requests, requests);
}

static void destroying_a_scene_gives_its_memory_back(void **state)
{
    fixture *f = *state;
    unsigned cpu_live[2];
    for (int round = 0; round < 2; round++) {
        viewer_cull(busy_viewer(f), default_camera());
        fixture_release(f);
        settle(f);
        assert_int_equal(f->memory.gpu.live, 0);
        cpu_live[round] = f->memory.cpu.live;
    }
    assert_int_equal(cpu_live[1], cpu_live[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_moving_camera_allocates_nothing),
        fixture_test(moving_instances_allocate_nothing),
        fixture_test(frames_with_occlusion_allocate_nothing),
        fixture_test(destroying_a_scene_gives_its_memory_back),
    };
    return run_fixture_tests(tests);
}
