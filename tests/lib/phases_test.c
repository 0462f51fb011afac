/* The outputs of a cull in two phases, or against a given depth: lists, commands and statistics. */
#include "support/dispatch.h"
#include "support/fog.h"

enum { INSTANCES = 10000 };

static const wn_view_desc OCCLUDING = {.occlusion = true};

/* The entries from `first` to `end` and their commands, as if one cull had given no more. */
static outputs slice(fixture *f, const outputs *o, uint32_t first, uint32_t end)
{
    outputs part = {.list = o->list + first,
                    .list_length = end - first,
                    .commands = fixture_allocate(f, o->command_count, sizeof(command)),
                    .stats.instances = o->stats.instances};
    for (uint32_t i = 0; i < o->command_count; i++) {
        command c = o->commands[i];
        if (first <= c.first_instance && c.first_instance < end) {
            c.first_instance -= first;
            part.commands[part.command_count++] = c;
            part.stats.vertices += (uint64_t)c.count * c.instance_count;
        }
    }
    part.stats.commands = part.command_count;
    return part;
}

/* Each phase is audited as a cull that may leave out anything. */
static void assert_well_formed(const shot *s, const outputs *found)
{
    fixture *f = s->stage->fixture;
    const expectation e = reference_cull(s->stage->world, &s->viewer->desc, s->cameras);
    for (uint32_t i = 0; i < e.index_count; i++) {
        e.instances[i].kept = e.instances[i].kept == NEVER ? NEVER : EITHER;
    }
    const uint32_t early_count = found->list_length - found->stats.instances_late;
    const outputs early = slice(f, found, 0, early_count);
    const outputs late = slice(f, found, early_count, found->list_length);
    assert_as_expected(&e, &early);
    assert_as_expected(&e, &late);
    assert_int_equal(early.command_count + late.command_count, found->command_count);
    assert_int_equal(found->stats.commands, found->command_count);
    assert_int_equal(found->stats.vertices, early.stats.vertices + late.stats.vertices);
}

/* No instance comes twice, and all that `clear_air` sees come once. */
static void assert_complete(const shot *s, const outputs *found, wn_camera clear_air)
{
    const expectation e = reference_cull(s->stage->world, &s->viewer->desc, &clear_air);
    uint8_t *times = fixture_allocate(s->stage->fixture, e.index_count, 1);
    for (uint32_t i = 0; i < found->list_length; i++) {
        times[wn_list_entry_decode(found->list[i]).index]++;
    }
    for (uint32_t i = 0; i < e.index_count; i++) {
        assert_in_range(times[i], e.instances[i].kept == ALWAYS, 1);
    }
    assert_int_equal(found->stats.dropped, 0);
}

static wn_camera wander(shot *s, rng *r)
{
    camera_desc desc = {.eye = random_in_cube(r, 6), .forward = {0, 0, -1}};
    desc.forward = add(desc.forward, random_in_cube(r, 0.4));
    desc.reversed_z = one_in(r, 2);
    return fog_aim(s, desc, random_between(r, 25, 45));
}

/* Returns the last frame's outputs. */
static outputs assert_phases_add_up(fixture *f, uint32_t meshes)
{
    rng r = {meshes};
    shot s = fog_shot(fog_stage(f, &r, meshes, INSTANCES), OCCLUDING);
    outputs found;
    for (int frame = 0; frame < 4; frame++) {
        scatter_instances(s.stage->world, &r, frame == 2 ? INSTANCES / 4 : 20, FOG_HALF_SIZE);
        const wn_camera clear_air = wander(&s, &r);
        found = shot_frame(&s);
        assert_well_formed(&s, &found);
        assert_complete(&s, &found, clear_air);
        assert_in_range(found.stats.instances_late, 1, found.list_length - 1);
    }
    return found;
}

static void the_phases_share_out_what_is_visible(void **state)
{
    assert_phases_add_up(*state, FEW_MESHES);
    assert_phases_add_up(*state, MANY_MESHES);
}

static void both_phases_zero_unused_commands_without_a_device_count(void **state)
{
    fixture *f = fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT);
    assert_phases_add_up(f, FEW_MESHES);
    assert_phases_add_up(f, MANY_MESHES);
}

static void the_same_calls_give_the_same_bytes(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    outputs runs[2];
    for (int run = 0; run < 2; run++) {
        f->memory.dirt = run ? 0xFF : 0x00;
        runs[run] = assert_phases_add_up(f, MANY_MESHES);
        for (uint32_t i = 0; i < runs[run].command_count; i++) {
            runs[run].commands[i].indices.buffer = VK_NULL_HANDLE; /* Each run has its own. */
        }
    }
    assert_true(outputs_equal(&runs[0], &runs[1]));
}

static void one_cull_against_depth_keeps_what_two_phases_settle_on(void **state)
{
    rng r = {1};
    stage *on = fog_stage(*state, &r, MANY_MESHES, INSTANCES);
    shot s = fog_shot(on, OCCLUDING);
    const wn_camera clear_air = fog_aim(&s, (camera_desc){0}, 30);
    const uint32_t in_frustum = world_cull(on->world, s.cameras[0]).list_length;
    const outputs settled = shot_settle(&s);
    assert_true(settled.list_length < in_frustum / 2);

    shots_record_against_depth(&s, 1);
    const outputs once = outputs_read(*state, s.viewer->view);
    assert_well_formed(&s, &once);
    assert_complete(&s, &once, clear_air);
    assert_int_equal(once.stats.instances_late, 0);
    assert_int_equal(once.list_length, settled.list_length);
    assert_int_equal(once.stats.vertices, settled.stats.vertices);
}

static void a_view_without_occlusion_has_everything_early(void **state)
{
    rng r = {2};
    shot s = fog_shot(fog_stage(*state, &r, MANY_MESHES, INSTANCES), (wn_view_desc){0});
    for (int frame = 0; frame < 3; frame++) {
        wander(&s, &r);
        const outputs phased = shot_frame(&s);
        const outputs plain = viewer_cull(s.viewer, s.cameras[0]);
        assert_true(outputs_equal(&phased, &plain));
        assert_int_equal(phased.stats.instances_late, 0);
    }
}

/* The fixture checks the guard bytes as the test ends. */
static void assert_overflow_is_clamped_and_counted(fixture *f, uint32_t meshes)
{
    rng r = {3};
    stage *on = fog_stage(f, &r, meshes, INSTANCES);
    const shot roomy = fog_shot(on, OCCLUDING);
    const outputs all = shot_frame(&roomy);
    const uint32_t early = all.list_length - all.stats.instances_late;
    assert_in_range(early, 3, all.list_length - 3);

    const uint32_t capacities[] = {1, early - 1, early, early + 1, all.list_length - 1};
    for (uint32_t i = 0; i < LENGTH(capacities); i++) {
        const uint32_t room = capacities[i];
        const shot s = fog_shot(on, (wn_view_desc){.occlusion = true, .capacity = room});
        const outputs found = shot_frame(&s);
        assert_well_formed(&s, &found);
        assert_int_equal(found.list_length, room);
        assert_int_equal(found.stats.instances_late, room > early ? room - early : 0);
        assert_int_equal(found.stats.dropped, all.list_length - room);
        assert_memory_equal(found.list, all.list, room * sizeof *all.list);
    }
}

static void overflow_in_either_phase_is_clamped_and_counted(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    assert_overflow_is_clamped_and_counted(f, FEW_MESHES);
    assert_overflow_is_clamped_and_counted(f, MANY_MESHES);
}

static void survivors_are_gathered_from_both_phases(void **state)
{
    fixture *f = *state;
    rng r = {4};
    const shot s = fog_shot(fog_stage(f, &r, MANY_MESHES, INSTANCES), OCCLUDING);
    const outputs culled = shot_frame(&s);
    assert_in_range(culled.stats.instances_late, 100, culled.list_length - 10);
    for (uint32_t batch = 0; batch < SCATTER_BATCHES; batch++) {
        wn_buffer *survivors = NULL;
        assert_ok(wn_cmd_gather_survivors(fixture_cmd(f), s.viewer->view, batch, WN_PHASE_ALL,
                                          &survivors));
        assert_true(assert_survivors(f, survivors, &culled, batch) > 0);
    }
}

static void statistics_time_both_phases_and_forget_the_late_one_after_a_plain_cull(void **state)
{
    fixture *f = *state;
    if (!f->handles->properties.limits.timestampComputeAndGraphics) {
        skip();
    }
    rng r = {5};
    const wn_view_desc timed = {.occlusion = true, .time_passes = true};
    const shot s = fog_shot(fog_stage(f, &r, FEW_MESHES, INSTANCES), timed);
    for (int frame = 0; frame < 3; frame++) {
        const wn_view_stats phased = shot_frame(&s).stats;
        assert_true(phased.cull_us > 0 && isfinite(phased.cull_us));
        assert_true(phased.group_us > 0 && isfinite(phased.group_us));
        assert_int_equal(viewer_cull(s.viewer, s.cameras[0]).stats.instances_late, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_phases_share_out_what_is_visible),
        fixture_test(both_phases_zero_unused_commands_without_a_device_count),
        fixture_test(the_same_calls_give_the_same_bytes),
        fixture_test(one_cull_against_depth_keeps_what_two_phases_settle_on),
        fixture_test(a_view_without_occlusion_has_everything_early),
        fixture_test(overflow_in_either_phase_is_clamped_and_counted),
        fixture_test(survivors_are_gathered_from_both_phases),
        fixture_test(statistics_time_both_phases_and_forget_the_late_one_after_a_plain_cull),
    };
    return run_fixture_tests(tests);
}
