/* Procedural draws by Unity's rules, and their argument records. */
#include "support/easel.h"

#include <math.h>

static uint32_t features_of(const easel *e)
{
    return wn_context_features(e->fixture->context);
}

/* Record i of `buffer` draws i + 1 dots in row i. Those from `start`, `drawn` of them, show. */
static void check_counted(easel *e, const wn_procedural *draw, wn_arguments arguments,
                          uint32_t stored, uint32_t drawn)
{
    const uint32_t count[] = {77, stored};
    arguments.count_buffer = easel_records(e, count);
    arguments.count_offset = 4;
    const uint32_t needed = WN_FEATURE_DRAW_INDIRECT_COUNT | WN_FEATURE_DRAW_PARAMETERS;
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        const wn_result result = wn_draw_procedural_indirect(easel_begin(e, how), draw, &arguments);
        picture p = easel_end(e);
        uint32_t dots = 0;
        if (how == IN_PLACE && (features_of(e) & needed) != needed) {
            assert_refused(e->fixture, result, WN_ERROR_INVALID_OPERATION, "count buffers");
        } else {
            assert_ok(result);
            for (uint32_t id = 0, i = arguments.start_command; id < drawn; id++, i++) {
                dots += assert_dots(p, (VkDrawIndirectCommand){i + 1, 1, 0, i}, id);
            }
        }
        assert_int_equal(covered(p), dots);
    }
}

static void check_count_and_stride(fixture *f)
{
    easel *e = easel_create(f);
    VkDrawIndirectCommand tight[10];
    uint32_t spread[2 + 10 * 8] = {0};
    for (uint32_t i = 0; i < 10; i++) {
        tight[i] = (VkDrawIndirectCommand){i + 1, 1, 0, i};
        *(VkDrawIndexedIndirectCommand *)&spread[2 + 8 * i] =
            (VkDrawIndexedIndirectCommand){i + 1, 1, 3, -3, i};
    }
    wn_procedural draw = easel_dots(e);
    const wn_buffer *records = easel_records(e, tight);
    check_counted(e, &draw, (wn_arguments){records, .command_count = 3}, 2, 2);
    check_counted(e, &draw, (wn_arguments){records, .command_count = 4}, 10, 4);
    check_counted(e, &draw, (wn_arguments){records, .command_count = 4}, 0, 0);

    draw.index_buffer = easel_counting_indices(e, WN_INDEX_UINT16, 64);
    const wn_arguments strided = {easel_records(e, spread), .offset = 8, .start_command = 3,
                                  .command_count = 7, .stride = 32};
    check_counted(e, &draw, strided, 5, 5);
}

static void count_and_stride(void **state)
{
    check_count_and_stride(*state);
}

static void a_count_limits_its_own_draw_alone(void **state)
{
    easel *e = easel_create(*state);
    const VkDrawIndirectCommand dots[] = {{1, 1, 0, 0}, {2, 1, 0, 1}};
    const uint32_t none[] = {0};
    const wn_procedural draw = easel_dots(e);
    const wn_arguments all = {easel_records(e, dots), .command_count = 2};
    wn_arguments counted = all;
    counted.count_buffer = easel_records(e, none);
    const uint32_t needed = WN_FEATURE_DRAW_INDIRECT_COUNT | WN_FEATURE_DRAW_PARAMETERS;
    const bool in_place = (wn_context_features(e->fixture->context) & needed) == needed;
    for (route how = in_place ? IN_PLACE : QUEUED; how < ROUTE_COUNT; how++) {
        wn_pass *pass = easel_begin(e, how);
        assert_ok(wn_draw_procedural_indirect(pass, &draw, &counted));
        assert_ok(wn_draw_procedural_indirect(pass, &draw, &all));
        assert_int_equal(covered(easel_end(e)), 3);
    }
}

static void count_and_stride_on_lesser_devices(void **state)
{
    check_count_and_stride(fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT));
    check_count_and_stride(fixture_without(*state, WN_FEATURE_DRAW_PARAMETERS));
}

static void one_record_is_read_at_its_offset_or_none_at_all(void **state)
{
    easel *e = easel_create(*state);
    const uint32_t words[] = {9, 4, 2, 6, 1, 8};
    const wn_arguments arguments = {easel_records(e, words), .offset = 4};
    wn_procedural indexed = easel_dots(e);
    indexed.index_buffer = easel_counting_indices(e, WN_INDEX_UINT32, 64);
    indexed.index_format = WN_INDEX_UINT32;
    wn_procedural direct = indexed;
    direct.index_offset = 40;
    direct.properties = easel_properties(e, (Sketch){.row = 20});
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        wn_pass *pass = easel_begin(e, how);
        const wn_procedural plain = easel_dots(e);
        assert_ok(wn_draw_procedural_indirect(pass, &plain, &arguments));
        assert_ok(wn_draw_procedural_indirect(pass, &indexed, &arguments));
        assert_ok(wn_draw_procedural(pass, &plain, 5, 1));
        assert_ok(wn_draw_procedural(pass, &direct, 6, 3));
        assert_refused(e->fixture, wn_draw_procedural(pass, &direct, 7, 1),
                       WN_ERROR_INVALID_OPERATION, "bound indices");
        picture p = easel_end(e);
        assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){4, 2, 6, 1}, 0) +
                                         assert_dots(p, (VkDrawIndirectCommand){4, 2, 7, 8}, 0) +
                                         assert_dots(p, (VkDrawIndirectCommand){5, 1, 0, 0}, 0) +
                                         assert_dots(p, (VkDrawIndirectCommand){6, 3, 10, 20}, 0));
    }
}

static void queued_records_past_the_range_draw_nothing(void **state)
{
    enum { COUNT = 700 }; /* Several jobs' worth. */
    easel *e = easel_create(*state);
    VkDrawIndexedIndirectCommand records[COUNT] = {
        {10, 1, 0, 0, 0},         {11, 1, 0, 0, 1},         {1, 1, 10, 0, 2},
        {2, 1, UINT32_MAX, 0, 3}, {UINT32_MAX, 1, 2, 0, 4}, [COUNT - 1] = {1, 1, 9, 0, 5}};
    wn_procedural draw = easel_dots(e);
    draw.index_buffer = easel_counting_indices(e, WN_INDEX_UINT16, 128);
    draw.index_offset = 6;
    draw.index_size = 21;
    const wn_arguments arguments = {easel_records(e, records), .command_count = COUNT};
    wn_pass *pass = easel_begin(e, QUEUED);
    assert_ok(wn_draw_procedural_indirect(pass, &draw, &arguments));
    wn_set_index_buffer(pass, draw.index_buffer, WN_INDEX_UINT16, 128, WN_WHOLE_SIZE);
    wn_draw_indexed_indirect(pass, &arguments);
    picture p = easel_end(e);
    assert_int_equal(covered(p),
                     assert_dots(p, (VkDrawIndirectCommand){10, 1, 3, 0}, 0) +
                         assert_dots(p, (VkDrawIndirectCommand){1, 1, 12, 5}, COUNT - 1));
}

static void properties_override_the_material_and_are_copied(void **state)
{
    easel *e = easel_create(*state);
    const wn_material_desc desc = {.properties = easel_properties(e, (Sketch){.ink = 5, .row = 1})};
    wn_procedural draw = easel_dots(e);
    draw.material = easel_material(e, FIGURE_DOTS, desc);
    wn_properties *block = easel_properties(e, (Sketch){0});
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        wn_pass *pass = easel_begin(e, how);
        draw.properties = NULL;
        assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
        draw.properties = block;
        wn_properties_clear(block);
        assert_ok(wn_properties_set(block, offsetof(Sketch, row), &(uint32_t){2}, 4));
        assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
        assert_ok(wn_properties_set(block, 0, (uint32_t[]){6, 3}, 8));
        assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
        wn_properties_clear(block);
        wn_draw(pass, 1, 1, 0, 0); /* With the pass's own material still. */
        picture p = easel_end(e);
        const uint32_t inks[] = {0, 5, 5, 6};
        for (uint32_t row = 0; row < LENGTH(inks); row++) {
            assert_int_equal(p[row][0], MARK_DRAWN | MARK_RECEIVES_SHADOWS | inks[row]);
        }
    }
}

#define assert_spoiled(change, result, words)                                                      \
    (draw = easel_dots(e), arguments = sound, (change),                                            \
     assert_refused(f, wn_draw_procedural_indirect(pass, &draw, &arguments), result, words))

static void bad_draws_are_named_and_spare_the_pass(void **state)
{
    const wn_result bad = WN_ERROR_INVALID_ARGUMENT;
    fixture *f = *state;
    easel *e = easel_create(f);
    const VkDrawIndirectCommand records[] = {{1, 1, 0, 0}, {1, 1, 1, 0}};
    const wn_arguments sound = {.buffer = easel_records(e, records)};
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT16, 32);
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        wn_procedural draw;
        wn_arguments arguments;
        wn_pass *pass = easel_begin(e, how);
        assert_spoiled(draw.material = NULL, bad, "material");
        assert_spoiled(draw.topology = WN_TOPOLOGY_COUNT, WN_ERROR_INVALID_ENUM, "topology");
        assert_spoiled(draw.visibility.cast_shadows = 4, WN_ERROR_INVALID_ENUM, "cast_shadows");
        assert_spoiled(draw.visibility.layer = 32, bad, "layer");
        assert_spoiled(draw.visibility.bounds.min[1] = 1, bad, "bounds");
        assert_spoiled(draw.visibility.bounds.max[2] = NAN, bad, "bounds");
        assert_spoiled(draw.index_buffer = sound.buffer, bad, "INDEX");
        assert_spoiled((draw.index_buffer = indices, draw.index_offset = 1), bad, "offset");
        assert_spoiled((draw.index_buffer = indices, arguments.offset = 16), bad, "offset");
        assert_spoiled((draw.index_buffer = indices, arguments.stride = 16), bad, "stride");
        assert_spoiled(arguments.buffer = NULL, bad, "arguments->buffer");
        assert_spoiled(arguments.buffer = indices, bad, "INDIRECT");
        assert_spoiled(arguments.offset = 2, bad, "multiple of 4");
        assert_spoiled(arguments.offset = 20, bad, "fit");
        assert_spoiled(arguments.offset = UINT64_MAX - 3, bad, "fit");
        assert_spoiled(arguments.stride = 18, bad, "stride");
        assert_spoiled(arguments.start_command = 2, bad, "fit");
        assert_spoiled(arguments.start_command = UINT32_MAX, bad, "start_command");
        assert_spoiled(arguments.command_count = 3, bad, "fit");
        assert_spoiled(arguments.count_buffer = indices, bad, "count_buffer");
        assert_spoiled((arguments.count_buffer = sound.buffer, arguments.count_offset = 32), bad,
                       "count_offset");
        assert_invalid(f, wn_draw_procedural_indirect(pass, &draw, NULL), "arguments");
        assert_invalid(f, wn_draw_procedural(pass, NULL, 1, 1), "draw");
        assert_ok(wn_draw_procedural_indirect(pass, &draw, &sound));
        assert_int_equal(covered(easel_end(e)), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(count_and_stride),
        fixture_test(a_count_limits_its_own_draw_alone),
        fixture_test(count_and_stride_on_lesser_devices),
        fixture_test(one_record_is_read_at_its_offset_or_none_at_all),
        fixture_test(queued_records_past_the_range_draw_nothing),
        fixture_test(properties_override_the_material_and_are_copied),
        fixture_test(bad_draws_are_named_and_spare_the_pass),
    };
    return run_fixture_tests(tests);
}
