/* Views that are culled in one call share a grid, and each must get what it would alone. */
#include "support/fog.h"

typedef struct crowd {
    uint32_t count;
    shot together[WN_MAX_VIEWS], alone[WN_MAX_VIEWS];
} crowd;

/* Reading commands back is slow, so only some views keep their batches. All keep their lists. */
static crowd *crowd_create(stage *on, uint32_t count, bool all_occlude)
{
    static const uint32_t merged[SCATTER_BATCHES] = {0, 0, WN_NO_BATCH, 0, 0};
    static const uint32_t none[SCATTER_BATCHES] = {WN_NO_BATCH, WN_NO_BATCH, WN_NO_BATCH,
                                                   WN_NO_BATCH, WN_NO_BATCH};
    crowd *c = fixture_allocate(on->fixture, 1, sizeof *c);
    c->count = count;
    for (uint32_t i = 0; i < count; i++) {
        const wn_view_desc desc = {.occlusion = all_occlude || i % 3 != 0,
                                   .shadow = i % 2,
                                   .capacity = i % 7 == 4 ? 50 : 0,
                                   .batch_map = i < 5 || i == count - 1 ? merged : none,
                                   .batch_map_count = i == 1 ? 0 : SCATTER_BATCHES};
        c->together[i] = fog_shot(on, desc);
        c->alone[i].viewer = viewer_create(on->world, &desc);
    }
    return c;
}

/* Loads run from nothing at all to the whole scene, and change places from frame to frame. */
static void aim(crowd *c, rng *r, uint32_t frame)
{
    for (uint32_t i = 0; i < c->count; i++) {
        enum { WIDE, EVERYTHING, NARROW, NOTHING, STEREO, KINDS };
        const uint32_t kind = (i + frame / 2) % KINDS;
        const double tangent = kind == NARROW ? 0.1 : 1;
        camera_desc desc = {.eye = random_in_cube(r, 10), .reversed_z = i % 2};
        desc.eye.z -= kind == NOTHING ? 10 * FOG_HALF_SIZE : 0;
        desc.left = desc.bottom = -tangent;
        desc.right = desc.top = tangent;

        shot *s = &c->together[i];
        const double distance = random_between(r, 20, 50);
        fog_aim(s, desc, distance);
        s->cameras[1] = s->cameras[0];
        desc.eye.x -= 5;
        fog_aim(s, desc, distance);
        s->stereo = kind == STEREO;
        s->cameras[0].ignore_frustum = kind == EVERYTHING;

        viewer *own = c->alone[i].viewer;
        c->alone[i] = *s;
        c->alone[i].viewer = own;
    }
}

static void record_against_fog(const shot *shots, uint32_t count)
{
    shots_draw(shots, count, WN_PHASE_ALL);
    shots_record_against_depth(shots, count);
}

typedef void recorder(const shot *shots, uint32_t count);

static void assert_frame_agrees(const crowd *c, recorder *record)
{
    fixture *f = c->together->stage->fixture;
    const pending_outputs *pending[WN_MAX_VIEWS][2];
    record(c->together, c->count);
    for (uint32_t i = 0; i < c->count; i++) {
        record(&c->alone[i], 1);
        pending[i][0] = outputs_request(f, c->together[i].viewer->view);
        pending[i][1] = outputs_request(f, c->alone[i].viewer->view);
    }
    fixture_finish(f);

    uint32_t drawn = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        const outputs together = outputs_collect(pending[i][0]);
        const outputs alone = outputs_collect(pending[i][1]);
        if (!outputs_equal(&together, &alone)) {
            fail_msg("View %u of %u lists %u instances, but %u alone", i, c->count,
                     together.list_length, alone.list_length);
        }
        assert_int_equal(together.stats.instances_late, alone.stats.instances_late);
        assert_int_equal(together.stats.dropped, alone.stats.dropped);
        assert_int_equal(together.stats.vertices, alone.stats.vertices);
        drawn += together.list_length;
    }
    assert_true(drawn > 0);
}

static void assert_together_as_alone(fixture *f, uint32_t views, uint32_t meshes,
                                     uint32_t instances)
{
    rng r = {views + meshes};
    stage *on = fog_stage(f, &r, meshes, instances);
    recorder *const mixed[] = {shots_record, shots_record, shots_record_first_half,
                               shots_record_plain};
    crowd *c = crowd_create(on, views, false);
    for (uint32_t frame = 0; frame < LENGTH(mixed); frame++) {
        aim(c, &r, frame);
        assert_frame_agrees(c, mixed[frame]);
    }
    c = crowd_create(on, views, true);
    aim(c, &r, 0);
    assert_frame_agrees(c, record_against_fog);
}

/* Only one of them has a late phase. */
static void two_views(void **state)
{
    assert_together_as_alone(*state, 2, FEW_MESHES, 3000);
    assert_together_as_alone(*state, 2, SOME_MESHES, 3000);
}

static void six_views_of_many_branches(void **state)
{
    assert_together_as_alone(*state, 6, FEW_MESHES, 30000);
    assert_together_as_alone(*state, 6, MANY_MESHES, 30000);
}

static void as_many_views_as_a_call_takes(void **state)
{
    assert_together_as_alone(*state, WN_MAX_VIEWS, FEW_MESHES, 5000);
    assert_together_as_alone(*state, WN_MAX_VIEWS, MANY_MESHES, 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(two_views),
        fixture_test(six_views_of_many_branches),
        fixture_test(as_many_views_as_a_call_takes),
    };
    return run_fixture_tests(tests);
}
