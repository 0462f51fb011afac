/* The documented rules for threads. .ci/run has ThreadSanitizer watch them, without the validation
 * layer and with the default allocators, as others' locks would order what Winnow's do not. */
#include "device/commands.h"
#include "device/yard.h"
#include "support/dispatch.h"
#include "support/easel.h"

#include <pthread.h>
#include <winnow/glsl.h>

static const uint32_t tick_code[] =
#include "tick.comp.inc"
    ;

enum { FRAMES = 5, WORKERS = 2 * YARD_VIEWS };

static fixture *plain_fixture(void **state)
{
    return fixture_with(*state, (fixture_options){.default_allocators = true});
}

/* A failed assertion on one of these threads ends the program. */
static void run_at_once(void *(*work)(void *), void *items, size_t size, uint32_t count)
{
    pthread_t threads[WORKERS];
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, (char *)items + i * size), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}

static void release_helper(void *object)
{
    fixture_clean_up(object);
}

/* For another thread: the same context, with a command buffer and belongings of its own. */
static fixture *helper_of(fixture *f)
{
    fixture *helper = fixture_allocate(f, 1, sizeof *helper);
    helper->handles = f->handles;
    helper->context = f->context;
    fixture_defer(f, release_helper, helper);
    return helper;
}

static void begin_helper(fixture *f, fixture *helper)
{
    fixture_cmd(f);
    helper->cmd = commands_begin(f, f->handles->queue_family);
}

/* Ahead of the frame's own commands, whose fence so covers it. */
static void submit_helper(const fixture *helper)
{
    commands_submit(helper->handles->queue, helper->cmd, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

/* ---- Views of one scene ---- */

typedef struct painter {
    stage stage; /* A copy, with its own fixture and lens. */
    shot shot;
    const easel *easel;
    const wn_queue *queue;
    const wn_program *tick;
    const wn_properties *values;
} painter;

static void replay(const painter *p)
{
    const fixture *f = p->stage.fixture;
    const wn_pass_desc desc = {.target = p->easel->target};
    wn_pass *pass = NULL;
    assert_ok(wn_cmd_begin_target(f->cmd, p->easel->target, &p->easel->clear));
    assert_ok(wn_begin_pass(f->cmd, f->context, &desc, &pass));
    assert_ok(wn_draw_queue(pass, p->queue));
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(f->cmd, p->easel->target));
}

static void *paint(void *user)
{
    const painter *p = user;
    const shot *s = &p->shot;
    VkCommandBuffer cmd = p->stage.fixture->cmd;
    assert_ok(wn_cmd_dispatch(cmd, p->tick, p->values, 1, 1, 1));
    replay(p);
    viewer_aim(s->viewer, s->cameras[0]);
    shots_cull(s, 1, WN_PHASE_EARLY);
    shots_draw(s, 1, WN_PHASE_EARLY);
    shots_build_pyramids(s, 1);
    shots_cull(s, 1, WN_PHASE_LATE);
    shots_draw(s, 1, WN_PHASE_LATE);
    wn_buffer *survivors = NULL;
    assert_ok(wn_cmd_gather_survivors(cmd, s->viewer->view, BATCH_SOLID, WN_PHASE_ALL, &survivors));

    wn_view *passing = NULL;
    assert_ok(wn_view_create(p->stage.world->scene, NULL, &passing));
    assert_ok(wn_view_set_camera(passing, s->cameras));
    assert_ok(wn_cmd_cull(cmd, &passing, 1, WN_PHASE_ALL));
    wn_view_destroy(passing);
    return NULL;
}

static void views_of_one_scene_share_materials_a_program_and_a_queue(void **state)
{
    fixture *f = plain_fixture(state);
    rng r = {1};
    stage *s = yard_create(f, &r);
    referee *judge = referee_create(f);
    easel *shared = easel_create(f);
    const wn_program *tick = own_program(f, (wn_program_desc){.shader = WN_SPIRV(tick_code)});
    const wn_buffer *ticks = fixture_buffer(f, 0, &(uint32_t){0}, sizeof(uint32_t));
    const VkDeviceAddress address = wn_buffer_span(ticks).address;
    wn_properties *values = own_block(f, sizeof address);
    assert_ok(wn_properties_set(values, 0, &address, sizeof address));
    painter painters[WORKERS];
    for (uint32_t i = 0; i < WORKERS; i++) {
        painter *p = &painters[i];
        *p = (painter){*s,    yard_shot(s, i % YARD_VIEWS), easel_create(f), shared->queue, tick,
                       values};
        p->stage.fixture = helper_of(f);
        p->stage.lens = easel_camera(shared, false, default_camera());
        p->shot.stage = &p->stage;
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        fixture_submit(f);
        VkCommandBuffer last = fixture_cmd(f);
        f->cmd = commands_begin(f, f->handles->queue_family);
        yard_stir(s, &r);
        world_update(s->world);
        assert_ok(wn_draw(easel_begin(shared, QUEUED), frame + 1, 1, 0, 0));
        assert_ok(wn_cmd_prepare_queue(f->cmd, shared->queue));
        submit_helper(f);
        f->cmd = last;

        for (uint32_t i = 0; i < WORKERS; i++) {
            begin_helper(f, painters[i].stage.fixture);
        }
        run_at_once(paint, painters, sizeof *painters, WORKERS);
        for (uint32_t i = 0; i < WORKERS; i++) {
            submit_helper(painters[i].stage.fixture);
            shot drawn = painters[i].shot;
            drawn.stage = s;
            referee_check(judge, &drawn, "A thread's view");
        }
    }
    assert_int_equal(referee_faults(judge), 0);
    assert_int_equal(*words_in(f, ticks), WORKERS * FRAMES);
    for (uint32_t i = 0; i < WORKERS; i++) {
        assert_culled(&painters[i].shot);
        assert_int_equal(covered(easel_picture(painters[i].easel)), FRAMES);
    }
}

/* ---- Scenes of one context, and contexts ---- */

typedef struct tenant {
    fixture *fixture;
    rng rng;
    shot shot;
    referee *judge;
} tenant;

/* In its first frame it makes all that it needs. */
static void *live_a_frame(void *user)
{
    tenant *t = user;
    if (!t->judge) {
        const uint32_t kind = (uint32_t)t->rng.state % YARD_VIEWS;
        t->shot = yard_shot(yard_create(t->fixture, &t->rng), kind);
        t->judge = referee_create(t->fixture);
    }
    yard_stir(t->shot.stage, &t->rng);
    shots_record(&t->shot, 1);
    referee_check(t->judge, &t->shot, "A thread's scene");

    wn_buffer *buffer = NULL;
    wn_readback *readback = NULL;
    wn_context *context = t->fixture->context;
    assert_ok(wn_buffer_create(context, &(wn_buffer_desc){.size = sizeof t->rng}, &buffer));
    assert_ok(wn_cmd_upload(t->fixture->cmd, buffer, 0, &t->rng, sizeof t->rng));
    assert_ok(wn_cmd_read_back(t->fixture->cmd, context, wn_buffer_span(buffer), &readback));
    wn_readback_destroy(readback);
    wn_buffer_destroy(buffer);
    assert_true(wn_context_buffer_bytes(context) > 0);
    return NULL;
}

static void scenes_of_one_context_change_at_once(void **state)
{
    fixture *f = plain_fixture(state);
    tenant tenants[YARD_VIEWS];
    for (uint32_t i = 0; i < LENGTH(tenants); i++) {
        tenants[i] = (tenant){helper_of(f), .rng = {i}};
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < LENGTH(tenants); i++) {
            begin_helper(f, tenants[i].fixture);
        }
        run_at_once(live_a_frame, tenants, sizeof *tenants, LENGTH(tenants));
        for (uint32_t i = 0; i < LENGTH(tenants); i++) {
            submit_helper(tenants[i].fixture);
        }
        fixture_submit(f);
    }
    for (tenant *t = tenants; t < tenants + LENGTH(tenants); t++) {
        t->fixture->device = f->device; /* The threads are over, so it may run frames. */
        t->fixture->cmd = NULL;
        assert_int_equal(referee_faults(t->judge), 0);
        assert_culled(&t->shot);
    }
}

static void *live_alone(void *user)
{
    tenant *t = user;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        live_a_frame(t);
        fixture_submit(t->fixture);
    }
    assert_int_equal(referee_faults(t->judge), 0);
    assert_culled(&t->shot);
    return NULL;
}

static void two_contexts_side_by_side_give_the_same_outputs(void **state)
{
    tenant tenants[] = {{plain_fixture(state), .rng = {1}}, {plain_fixture(state), .rng = {1}}};
    run_at_once(live_alone, tenants, sizeof *tenants, LENGTH(tenants));
    const outputs a = shot_frame(&tenants[0].shot);
    const outputs b = shot_frame(&tenants[1].shot);
    assert_int_equal(a.list_length, b.list_length);
    assert_memory_equal(a.list, b.list, a.list_length * sizeof *a.list);
    assert_int_equal(a.stats.vertices, b.stats.vertices);
}

#ifdef WITH_GLSL
static void *compile(void *user)
{
    const wn_glsl_desc desc = {"#version 460\n#include <winnow/counter.glsl>\nvoid main() {}\n",
                               .name = "idle.comp"};
    assert_ok(wn_glsl_compile(&desc, user));
    return NULL;
}

static void threads_compile_glsl_at_once(void **state)
{
    (void)state;
    wn_glsl_shader *shaders[WORKERS];
    run_at_once(compile, (void *)shaders, sizeof(wn_glsl_shader *), WORKERS);
    const wn_spirv first = wn_glsl_spirv(shaders[0]);
    for (uint32_t i = WORKERS; i-- > 0;) {
        assert_int_equal(wn_glsl_spirv(shaders[i]).size, first.size);
        assert_memory_equal(wn_glsl_spirv(shaders[i]).words, first.words, first.size);
        wn_glsl_destroy(shaders[i]);
    }
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(views_of_one_scene_share_materials_a_program_and_a_queue),
        fixture_test(scenes_of_one_context_change_at_once),
        fixture_test(two_contexts_side_by_side_give_the_same_outputs),
#ifdef WITH_GLSL
        fixture_test(threads_compile_glsl_at_once),
#endif
    };
    return run_fixture_tests(tests);
}
