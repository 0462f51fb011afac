/* Draws on a device that allows the fewest in one call, and on one without timestamps. */
#include "grain/sheet.h"
#include "support/disguise.h"
#include "support/easel.h"
#include "support/referee.h"
#include "support/shapes.h"

enum { LIMIT = 65535, SIDE = 260, MANY = SIDE * SIDE };

static uint32_t longest; /* Of the indirect draws so far. */

#define WATCH(function, name)                                                                      \
    static VKAPI_ATTR void VKAPI_CALL function(VkCommandBuffer cmd, VkBuffer buffer,               \
                                               VkDeviceSize offset, uint32_t count,                \
                                               uint32_t stride)                                    \
    {                                                                                              \
        longest = count > longest ? count : longest;                                               \
        name(cmd, buffer, offset, count, stride);                                                  \
    }                                                                                              \
    static VKAPI_ATTR void VKAPI_CALL function##_counted(                                          \
        VkCommandBuffer cmd, VkBuffer buffer, VkDeviceSize offset, VkBuffer counts,                \
        VkDeviceSize count_offset, uint32_t count, uint32_t stride)                                \
    {                                                                                              \
        longest = count > longest ? count : longest;                                               \
        name##Count(cmd, buffer, offset, counts, count_offset, count, stride);                     \
    }
WATCH(draw, vkCmdDrawIndirect)
WATCH(draw_indexed, vkCmdDrawIndexedIndirect)

static fixture *limited(void **state)
{
    const disguise d = {
        .draws = LIMIT,
        .functions = {STAND_IN(vkCmdDrawIndirect, draw),
                      STAND_IN(vkCmdDrawIndirectCount, draw_counted),
                      STAND_IN(vkCmdDrawIndexedIndirect, draw_indexed),
                      STAND_IN(vkCmdDrawIndexedIndirectCount, draw_indexed_counted)}};
    longest = 0;
    return fixture_with(*state, (fixture_options){.get_proc_addr = disguise_put_on(&d)});
}

/* Only these draw anything: a dot each, in their order. */
static const uint32_t marked[] = {0, LIMIT - 1, LIMIT, LIMIT + 1, MANY - 1};

static void assert_marked(picture p, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        assert_dots(p, (VkDrawIndirectCommand){1, 1, i, 0}, marked[i] & 0xFFFFU);
    }
    assert_int_equal(covered(p), count);
    assert_in_range(longest, 0, LIMIT);
}

static void records_past_the_limit_keep_their_ids_and_their_count(void **state)
{
    fixture *f = limited(state);
    easel *e = easel_create(f);
    VkDrawIndirectCommand *records = fixture_allocate(f, MANY, sizeof *records);
    int32_t *firsts = fixture_allocate(f, MANY, sizeof *firsts);
    int32_t *counts = fixture_allocate(f, MANY, sizeof *counts);
    for (uint32_t i = 0; i < LENGTH(marked); i++) {
        records[marked[i]] = (VkDrawIndirectCommand){1, 1, i, 0};
        firsts[marked[i]] = (int32_t)i;
        counts[marked[i]] = 1;
    }
    wn_arguments arguments = {
        fixture_buffer(f, WN_BUFFER_INDIRECT, records, MANY * sizeof *records),
        .command_count = MANY};
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        assert_ok(wn_draw_indirect(easel_begin(e, how), &arguments));
        assert_marked(easel_end(e), LENGTH(marked));
        assert_ok(wn_multi_draw_arrays(easel_begin(e, how), WN_POINTS, (wn_list){firsts, MANY, 0},
                                       (wn_list){counts, MANY, 0}, MANY));
        assert_marked(easel_end(e), LENGTH(marked));
    }
    const uint32_t count[] = {LIMIT + 1};
    arguments.count_buffer = easel_records(e, count);
    assert_ok(wn_draw_indirect(easel_begin(e, QUEUED), &arguments));
    assert_marked(easel_end(e), 3);
    assert_int_equal(longest, LIMIT);

    wn_pass *pass = easel_begin(e, IN_PLACE);
    assert_refused(f, wn_draw_indirect(pass, &arguments), WN_ERROR_INVALID_OPERATION, "queue");
    assert_int_equal(covered(easel_end_anyhow(e)), 0);
}

/* Each instance has pixels of its own, and no neighbour in depth has its mesh. */
static void a_sorted_batch_takes_several_draws(void **state)
{
    fixture *f = limited(state);
    stage *s = stage_with_shapes(f);
    wn_instance_desc *all = fixture_allocate(f, MANY, sizeof *all);
    for (uint32_t i = 0; i < MANY; i++) {
        const uint32_t row = i / SIDE;
        const vec3 centre = xyz(i % SIDE + 0.5, row + 0.5, -2 - i / 64.0);
        all[i].transform = transform_of(diagonal(xyz(0.4, 0.4, 1 / 1024.0)), centre);
        all[i].mesh = shape_mesh(s, i % 2 ? LID : GEM);
    }
    world_add(s->world, all, MANY, NULL);
    const wn_order order = WN_ORDER_BACK_TO_FRONT;
    const camera_desc lens = {.orthographic = true,
                              .right = SIDE,
                              .top = SIDE,
                              .far_plane = 2000,
                              .width = SIDE,
                              .height = SIDE};
    const wn_view_desc desc = {.occlusion = true, .batch_orders = &order, .batch_order_count = 1};
    const shot sorted = shot_create(s, desc, make_camera(lens));
    assert_int_equal(refereed_frame(referee_create(f), &sorted).stats.commands, MANY);
    assert_int_equal(longest, LIMIT);
}

static void meshlets_past_the_limit_are_drawn_whole(void **state)
{
    fixture *f = limited(state);
    sheet s = sheet_create(f);
    s.part.count = 12; /* Two meshlets. */
    s.detail.meshlet_count = 2;
    const wn_mesh_id mesh = sheet_mesh(s);
    wn_instance_desc *all = fixture_allocate(f, MANY, sizeof *all);
    for (uint32_t i = 0; i < MANY; i++) {
        const uint32_t row = i / SIDE;
        all[i] = (wn_instance_desc){at(2 * (i % SIDE), row, -20), .mesh = mesh};
    }
    world_add(s.stage->world, all, MANY, NULL);
    const camera_desc lens = {.orthographic = true,
                              .right = 2 * SIDE,
                              .top = SIDE,
                              .far_plane = 40,
                              .width = 2 * SIDE,
                              .height = SIDE};
    const wn_view_desc desc = {.occlusion = true, .grain = WN_GRAIN_MESHLETS};
    const shot view = shot_create(s.stage, desc, make_camera(lens));
    referee *judge = referee_create(f);
    shot_settle(&view);
    shot_settle(&view);
    assert_int_equal(refereed_frame(judge, &view).stats.fallbacks, MANY - LIMIT);
    assert_int_equal(longest, LIMIT);
}

static void passes_cannot_be_timed_without_timestamps(void **state)
{
    const disguise d = {.no_timestamps = true};
    fixture *f = fixture_with(*state, (fixture_options){.get_proc_addr = disguise_put_on(&d)});
    wn_view *view = NULL;
    assert_refused(f,
                   wn_view_create_camera(f->context, &(wn_view_desc){.time_passes = true}, &view),
                   WN_ERROR_UNSUPPORTED, "timestamps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(records_past_the_limit_keep_their_ids_and_their_count),
        fixture_test(a_sorted_batch_takes_several_draws),
        fixture_test(meshlets_past_the_limit_are_drawn_whole),
        fixture_test(passes_cannot_be_timed_without_timestamps),
    };
    return run_fixture_tests(tests);
}
