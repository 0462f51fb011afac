/* Every topology, index format and kind of draw, against the same primitives as a plain list. */
#include "support/easel.h"

#include <string.h>

#define RESTART UINT32_MAX

enum { NOT_INDEXED = WN_INDEX_UINT8 + 1, BOUND_AT = 4, BASE_VERTEX = 7, MOST_INDICES = 8192 };

typedef enum source { DIRECT, MULTI_DRAW, INDIRECT, COUNTED, SOURCE_COUNT } source;

/* Two draws of one index stream. */
typedef struct drawing {
    wn_topology topology;
    uint32_t format;
    const uint32_t *indices; /* From the start of the buffer. */
    uint32_t index_count;
    int32_t firsts[2], counts[2];
} drawing;

static const int32_t instance_counts[] = {2, 1};
static const int32_t first_instances[] = {1, 5};

typedef struct plain_list {
    uint32_t indices[MOST_INDICES];
    uint32_t count;
} plain_list;

static void add(plain_list *list, const uint32_t *run, uint32_t corners, const uint32_t *at)
{
    for (uint32_t i = 0; i < corners; i++) {
        assert_true(list->count < MOST_INDICES);
        list->indices[list->count++] = run[at[i]];
    }
}

/* The primitives that end at vertex i of a run of n. */
static void assemble(plain_list *list, wn_topology topology, const uint32_t *run, uint32_t i,
                     uint32_t n)
{
    const bool line = topology == WN_LINE_STRIP || topology == WN_LINE_LOOP;
    if (topology == WN_POINTS) {
        add(list, run, 1, &i);
    } else if ((topology == WN_LINES && i % 2 == 1) || (line && i > 0)) {
        add(list, run, 2, (uint32_t[]){i - 1, i});
    } else if (topology == WN_TRIANGLES && i % 3 == 2) {
        add(list, run, 3, (uint32_t[]){i - 2, i - 1, i});
    } else if (topology == WN_TRIANGLE_STRIP && i >= 2) {
        add(list, run, 3, (uint32_t[]){i - 2, i - 1 + i % 2, i - i % 2});
    } else if (topology == WN_TRIANGLE_FAN && i >= 2) {
        add(list, run, 3, (uint32_t[]){i - 1, i, 0});
    } else if (topology == WN_QUADS && i % 4 == 3) {
        add(list, run, 6, (uint32_t[]){i - 3, i - 2, i - 1, i - 3, i - 1, i});
    }
    if (topology == WN_LINE_LOOP && i > 0 && i == n - 1) {
        add(list, run, 2, (uint32_t[]){i, 0});
    }
}

static void assemble_draw(plain_list *list, const drawing *d, int draw)
{
    static uint32_t run[MOST_INDICES];
    uint32_t n = 0;
    for (int32_t i = 0; i <= d->counts[draw]; i++) {
        const uint32_t at = (uint32_t)(d->firsts[draw] + i);
        const bool indexed = d->format != NOT_INDEXED;
        if (i < d->counts[draw] && !(indexed && d->indices[BOUND_AT + at] == RESTART)) {
            run[n++] = indexed ? d->indices[BOUND_AT + at] + BASE_VERTEX : at;
            continue;
        }
        for (uint32_t vertex = 0; vertex < n; vertex++) {
            assemble(list, d->topology, run, vertex, n);
        }
        n = 0;
    }
}

static picture draw_plainly(easel *e, const wn_material *web, const drawing *d)
{
    plain_list *list = fixture_allocate(e->fixture, 1, sizeof *list);
    assemble_draw(list, d, 0);
    const uint32_t split = list->count;
    assemble_draw(list, d, 1);
    const wn_buffer *indices = easel_indices(e, WN_INDEX_UINT32, list->indices, list->count);

    wn_pass *pass = easel_begin(e, IN_PLACE);
    wn_set_material(pass, web, NULL);
    wn_set_topology(pass, d->topology == WN_POINTS  ? WN_POINTS
                          : d->topology >= WN_LINES ? WN_LINES
                                                    : WN_TRIANGLES);
    wn_set_index_buffer(pass, indices, WN_INDEX_UINT32, 0, WN_WHOLE_SIZE);
    wn_draw_indexed(pass, split, 2, 0, 0, 1);
    wn_draw_indexed(pass, list->count - split, 1, split, 0, 5);
    return easel_end(e);
}

static wn_result draw_lists(wn_pass *pass, const drawing *d)
{
    if (d->format == NOT_INDEXED) {
        return wn_multi_draw_arrays_instanced_base_instance(
            pass, d->topology, WN_LIST(d->firsts), WN_LIST(d->counts), WN_LIST(instance_counts),
            WN_LIST(first_instances), 2);
    }
    const int32_t size = (int32_t)index_size(d->format);
    const int32_t offsets[] = {d->firsts[0] * size, d->firsts[1] * size};
    const int32_t base_vertices[] = {BASE_VERTEX, BASE_VERTEX};
    return wn_multi_draw_elements_instanced_base_vertex_base_instance(
        pass, d->topology, WN_LIST(d->counts), d->format, WN_LIST(offsets),
        WN_LIST(instance_counts), WN_LIST(base_vertices), WN_LIST(first_instances), 2);
}

static wn_result draw(easel *e, const wn_material *web, const drawing *d, route how, source from)
{
    const bool indexed = d->format != NOT_INDEXED;
    VkDrawIndexedIndirectCommand records[2];
    for (int i = 0; i < 2; i++) {
        records[i] = (VkDrawIndexedIndirectCommand){
            (uint32_t)d->counts[i], (uint32_t)instance_counts[i], (uint32_t)d->firsts[i],
            indexed ? BASE_VERTEX : first_instances[i], (uint32_t)first_instances[i]};
    }
    const uint32_t count[] = {2};
    const uint32_t needed = WN_FEATURE_DRAW_INDIRECT_COUNT | WN_FEATURE_DRAW_PARAMETERS;
    const bool counted =
        from == COUNTED && (wn_context_features(e->fixture->context) & needed) == needed;
    const wn_arguments arguments = {.buffer = easel_records(e, records),
                                    .count_buffer = counted ? easel_records(e, count) : NULL,
                                    .command_count = 2,
                                    .stride = sizeof records[0],
                                    .max_vertices = indexed ? 0 : MOST_INDICES};
    const wn_buffer *indices =
        indexed ? easel_indices(e, d->format, d->indices, d->index_count) : NULL;

    wn_pass *pass = easel_begin(e, how);
    wn_set_material(pass, web, NULL);
    wn_set_topology(pass, d->topology);
    if (indexed) {
        wn_set_index_buffer(pass, indices, d->format, (size_t)BOUND_AT * index_size(d->format),
                            WN_WHOLE_SIZE);
    }
    if (from == MULTI_DRAW) {
        return draw_lists(pass, d);
    }
    if (from >= INDIRECT) {
        return (indexed ? wn_draw_indexed_indirect : wn_draw_indirect)(pass, &arguments);
    }
    wn_result result = WN_OK;
    for (const VkDrawIndexedIndirectCommand *r = records; r < records + 2; r++) {
        result = indexed ? wn_draw_indexed(pass, r->indexCount, r->instanceCount, r->firstIndex,
                                           r->vertexOffset, r->firstInstance)
                         : wn_draw(pass, r->indexCount, r->instanceCount, r->firstIndex,
                                   r->firstInstance);
    }
    return result;
}

/* The words of the refusal, for what cannot be drawn in place. */
static const char *obstacle(const fixture *f, const drawing *d, source from)
{
    const uint32_t features = wn_context_features(f->context);
    const bool indexed = d->format != NOT_INDEXED;
    if ((d->topology == WN_QUADS || d->topology == WN_LINE_LOOP) && (indexed || from >= INDIRECT)) {
        return d->topology == WN_QUADS ? "quads" : "line loops";
    }
    if (d->format == WN_INDEX_UINT8 && !(features & WN_FEATURE_INDEX_UINT8)) {
        return "8-bit indices";
    }
    const bool offset_ignored = !(features & WN_FEATURE_INDIRECT_INDEX_OFFSET);
    return indexed && from >= INDIRECT && offset_ignored ? "index offsets" : NULL;
}

static void check_every_way(easel *e, const wn_material *web, const drawing *d)
{
    picture expected = draw_plainly(e, web, d);
    assert_true(covered(expected) > 30);
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        for (source from = DIRECT; from < SOURCE_COUNT; from++) {
            const wn_result result = draw(e, web, d, how, from);
            picture found = easel_end_anyhow(e);
            const char *refused = how == IN_PLACE ? obstacle(e->fixture, d, from) : NULL;
            if (refused) {
                assert_refused(e->fixture, result, WN_ERROR_INVALID_OPERATION, refused);
                assert_int_equal(covered(found), 0);
            } else if (result != WN_OK || memcmp(found, expected, PICTURE_SIZE) != 0) {
                fail_msg("topology %d, format %u, route %d, source %d: %s, %u pixels for %u",
                         d->topology, d->format, how, from, wn_result_name(result), covered(found),
                         covered(expected));
            }
        }
    }
}

static const wn_material *web_of(const easel *e)
{
    return easel_material(e, FIGURE_WEB, (wn_material_desc){.blend = WN_BLEND_ADDITIVE});
}

static void check_all(fixture *f)
{
    easel *e = easel_create(f);
    const wn_material *web = web_of(e);
    uint32_t indices[64];
    for (wn_topology topology = 0; topology < WN_TOPOLOGY_COUNT; topology++) {
        /* Runs of one, two and more vertices, and restarts that are doubled or end a draw. */
        const bool restarts = topology == WN_TRIANGLE_STRIP || topology == WN_TRIANGLE_FAN ||
                              topology == WN_LINE_STRIP || topology == WN_LINE_LOOP;
        const uint64_t restart_at = 1U << 14 | 1U << 16 | 1U << 19 | 3U << 25 | 1ULL << 33;
        for (uint32_t i = 0; i < LENGTH(indices); i++) {
            indices[i] = restarts && (restart_at >> i & 1U) ? RESTART : i * 37 % 251;
        }
        for (uint32_t format = 0; format <= NOT_INDEXED; format++) {
            const drawing d = {topology, format, indices, LENGTH(indices), {3, 17}, {27, 43}};
            check_every_way(e, web, &d);
        }
    }
}

static void everything_draws_what_a_plain_list_does(void **state)
{
    check_all(*state);
}

static void so_it_does_with_no_optional_feature(void **state)
{
    fixture *bare = fixture_without(*state, ALL_FEATURES);
    assert_int_equal(wn_context_features(bare->context), 0);
    check_all(bare);
}

/* Longer than a workgroup, so that a loop's first vertex is carried from round to round. */
static void long_loops_and_many_quads(void **state)
{
    enum { COUNT = 1500 };
    easel *e = easel_create(*state);
    const wn_material *web = web_of(e);
    uint32_t *indices = fixture_allocate(*state, COUNT, sizeof *indices);
    for (uint32_t i = 0; i < COUNT; i++) {
        indices[i] = 3 * i;
    }
    drawing d = {WN_QUADS, WN_INDEX_UINT16, indices, COUNT, {1, 2}, {602, 77}};
    check_every_way(e, web, &d);

    indices[BOUND_AT + 65] = indices[BOUND_AT + 1300] = RESTART;
    d = (drawing){WN_LINE_LOOP, WN_INDEX_UINT32, indices, COUNT, {1, 2}, {1400, 512}};
    check_every_way(e, web, &d);
}

static void in_a_list_the_restart_index_is_a_vertex(void **state)
{
    fixture *fixtures[] = {*state, fixture_without(*state, WN_FEATURE_INDEX_UINT8)};
    for (uint32_t i = 0; i < 2 * LENGTH(fixtures); i++) {
        easel *e = easel_create(fixtures[i / 2]);
        const wn_index_format format = i % 2 ? WN_INDEX_UINT8 : WN_INDEX_UINT16;
        const uint32_t indices[] = {RESTART - 1, RESTART};
        const wn_buffer *buffer = easel_indices(e, format, indices, 2);
        wn_pass *pass = easel_begin(e, QUEUED);
        wn_set_index_buffer(pass, buffer, format, 0, WN_WHOLE_SIZE);
        wn_draw_indexed(pass, 2, 1, 0, i % 2 ? 10 - 0xFF : 10 - 0xFFFF, 0);
        picture p = easel_end(e);
        assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){2, 1, 9, 0}, 0));
    }
}

static void rewritten_draws_keep_to_their_room(void **state)
{
    easel *e = easel_create(fixture_without(*state, WN_FEATURE_INDEX_UINT8));
    VkDrawIndexedIndirectCommand records[40];
    for (uint32_t i = 0; i < LENGTH(records); i++) {
        records[i] = (VkDrawIndexedIndirectCommand){3, 1, i, 0, i};
    }
    const wn_procedural draw = {.material = e->dots,
                                .topology = WN_POINTS,
                                .index_buffer = easel_counting_indices(e, WN_INDEX_UINT8, 64),
                                .index_format = WN_INDEX_UINT8};
    wn_arguments arguments = {easel_records(e, records), .command_count = LENGTH(records)};
    for (uint32_t drawn = 40; drawn >= 35; drawn -= 5) {
        assert_ok(wn_draw_procedural_indirect(easel_begin(e, QUEUED), &draw, &arguments));
        picture p = easel_end(e);
        assert_int_equal(covered(p), 3 * drawn);
        for (uint32_t i = 0; i < drawn; i++) {
            assert_dots(p, (VkDrawIndirectCommand){3, 1, i, i}, i);
        }
        arguments.max_vertices = 3 * 35 + 2;
    }
}

static void indirect_quads_need_no_hint(void **state)
{
    easel *e = easel_create(*state);
    const VkDrawIndirectCommand record[] = {{20001, 1, 0, 0}};
    const wn_procedural web = {.material = web_of(e), .topology = WN_QUADS};
    const wn_arguments arguments = {.buffer = easel_records(e, record)};
    assert_ok(wn_draw_procedural(easel_begin(e, IN_PLACE), &web, record->vertexCount, 1));
    picture expected = easel_end(e);
    assert_true(covered(expected) > 3000);
    assert_ok(wn_draw_procedural_indirect(easel_begin(e, QUEUED), &web, &arguments));
    assert_memory_equal(easel_end(e), expected, PICTURE_SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(everything_draws_what_a_plain_list_does),
        fixture_test(so_it_does_with_no_optional_feature),
        fixture_test(long_loops_and_many_quads),
        fixture_test(in_a_list_the_restart_index_is_a_vertex),
        fixture_test(rewritten_draws_keep_to_their_room),
        fixture_test(indirect_quads_need_no_hint),
    };
    return run_fixture_tests(tests);
}
