/* What Winnow asks of the host's allocators, and what it does when they refuse. */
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

/* One life of a scene and its views, in which any call may meet one refused allocation. */
typedef struct trial {
    fixture *fixture;
    const world *pattern;
    wn_result shortage;
    uint32_t refusals;
    wn_scene *scene;
    wn_view *views[2];
} trial;

static bool was_refused(trial *t, wn_result result)
{
    if (result != WN_OK) {
        assert_refused(t->fixture, result, t->shortage, "memory");
        assert_int_equal(++t->refusals, 1);
    }
    return result != WN_OK;
}

#define INSIST(t, call)                                                                            \
    do {                                                                                           \
    } while (was_refused(t, call))

/* Adds one mesh of the pattern with all its instances, then moves and removes some of them. */
static void grow(trial *t, const world_mesh *mesh)
{
    wn_mesh_id id = 0;
    INSIST(t, wn_scene_add_mesh(t->scene, &mesh->desc, &id));
    for (uint32_t i = 0; i < t->pattern->index_count; i++) {
        wn_instance_desc instance = t->pattern->instances[i].desc;
        if (instance.mesh == mesh->id) {
            wn_instance_id added = 0;
            instance.mesh = id;
            INSIST(t, wn_scene_add_instances(t->scene, &instance, 1, &added));
            INSIST(t, wn_scene_move_instances(t->scene, &added, &instance.transform, i % 16 == 0));
            INSIST(t, wn_scene_remove_instances(t->scene, &added, i % 16 == 1));
        }
    }
}

/* It ends by destroying everything while a frame that uses it is still being recorded. */
static wn_view_stats live_once(trial *t)
{
    fixture *f = t->fixture;
    const wn_camera camera = default_camera();
    INSIST(t, wn_scene_create(f->context, NULL, &t->scene));
    for (uint32_t i = 0; i < LENGTH(t->views); i++) {
        INSIST(t, wn_view_create(t->scene, &(wn_view_desc){.shadow = i}, &t->views[i]));
        assert_ok(wn_view_set_camera(t->views[i], &camera));
    }
    for (uint32_t i = 0; i < t->pattern->mesh_count; i++) {
        grow(t, t->pattern->meshes[i]);
        INSIST(t, wn_cmd_update_scene(fixture_cmd(f), t->scene));
        INSIST(t, wn_cmd_cull(f->cmd, t->views, LENGTH(t->views), WN_PHASE_ALL));
        fixture_finish(f);
    }
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(t->views[1], &stats));

    INSIST(t, wn_cmd_cull(fixture_cmd(f), t->views, LENGTH(t->views), WN_PHASE_ALL));
    wn_view_destroy(t->views[0]);
    wn_view_destroy(t->views[1]);
    wn_scene_destroy(t->scene);
    settle(f);
    return stats;
}

static void refuse_each_request_in_turn(fixture *f, allocation_counts *counts, wn_result shortage)
{
    rng r = {3};
    const trial fresh = {f, scatter_world(f, &r, 2, 300, HALF_SIZE), .shortage = shortage};
    trial t = fresh;
    const wn_view_stats expected = live_once(&t);
    const unsigned live = counts->live;
    unsigned request = 0;
    do {
        t = fresh;
        counts->refused_request = counts->requests + ++request;
        const wn_view_stats found = live_once(&t);
        assert_int_equal(found.instances, expected.instances);
        assert_int_equal(found.instances_drawn, expected.instances_drawn);
        assert_int_equal(found.vertices, expected.vertices);
        assert_int_equal(counts->live, live);
    } while (t.refusals > 0);
    assert_true(request > 10 && counts->requests < counts->refused_request);
}

static void any_cpu_allocation_may_fail_and_be_tried_again(void **state)
{
    fixture *f = *state;
    refuse_each_request_in_turn(f, &f->memory.cpu, WN_ERROR_OUT_OF_MEMORY);
}

static void any_gpu_allocation_may_fail_and_be_tried_again(void **state)
{
    fixture *f = *state;
    refuse_each_request_in_turn(f, &f->memory.gpu, WN_ERROR_OUT_OF_GPU_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_moving_camera_allocates_nothing),
        fixture_test(moving_instances_allocate_nothing),
        fixture_test(destroying_a_scene_gives_its_memory_back),
        fixture_test(any_cpu_allocation_may_fail_and_be_tried_again),
        fixture_test(any_gpu_allocation_may_fail_and_be_tried_again),
    };
    return run_fixture_tests(tests);
}
