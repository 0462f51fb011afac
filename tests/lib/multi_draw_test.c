/* The multi-draws by WebGL's rules. Their topologies are in topology_test.c. */
#include "support/easel.h"

/* The first of each is skipped by the lists' offset, and would be an error. */
static const int32_t firsts[] = {-1, 2, 64, 20, 30};
static const int32_t offsets[] = {-1, 4, 128, 40, 60};
static const int32_t counts[] = {-1, 3, 0, 5, 1};
static const int32_t instance_counts[] = {-1, 2, 7, 3, 1};
static const int32_t base_vertices[] = {0, -2, 0, 4, 9};
static const int32_t base_instances[] = {-1, 6, 0, 1, 40};

#define TAIL(array) ((wn_list){array, LENGTH(array), 1})

enum { DRAWS = 4, SIBLINGS = 6 };

static wn_result call_sibling(wn_pass *pass, uint32_t sibling)
{
    const wn_index_format type = WN_INDEX_UINT16;
    switch (sibling) {
    case 0:
        return wn_multi_draw_arrays(pass, WN_POINTS, TAIL(firsts), TAIL(counts), DRAWS);
    case 1:
        return wn_multi_draw_elements(pass, WN_POINTS, TAIL(counts), type, TAIL(offsets), DRAWS);
    case 2:
        return wn_multi_draw_arrays_instanced(pass, WN_POINTS, TAIL(firsts), TAIL(counts),
                                              TAIL(instance_counts), DRAWS);
    case 3:
        return wn_multi_draw_elements_instanced(pass, WN_POINTS, TAIL(counts), type, TAIL(offsets),
                                                TAIL(instance_counts), DRAWS);
    case 4:
        return wn_multi_draw_arrays_instanced_base_instance(pass, WN_POINTS, TAIL(firsts),
                                                            TAIL(counts), TAIL(instance_counts),
                                                            TAIL(base_instances), DRAWS);
    default:
        return wn_multi_draw_elements_instanced_base_vertex_base_instance(
            pass, WN_POINTS, TAIL(counts), type, TAIL(offsets), TAIL(instance_counts),
            TAIL(base_vertices), TAIL(base_instances), DRAWS);
    }
}

static void check_siblings(fixture *f)
{
    easel *e = easel_create(f);
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT16, 128);
    for (uint32_t i = 0; i < ROUTE_COUNT * SIBLINGS; i++) {
        const uint32_t sibling = i / ROUTE_COUNT;
        wn_pass *pass = easel_begin(e, i % ROUTE_COUNT);
        wn_set_topology(pass, WN_TRIANGLES); /* Neither this nor the format counts. */
        wn_set_index_buffer(pass, indices, WN_INDEX_UINT32, 0, WN_WHOLE_SIZE);
        assert_ok(call_sibling(pass, sibling));
        wn_set_topology(pass, WN_POINTS);
        wn_draw(pass, 1, 1, 63, 63);

        picture p = easel_end(e);
        uint32_t dots = assert_dots(p, (VkDrawIndirectCommand){1, 1, 63, 63}, 0);
        for (uint32_t draw = 1; draw <= DRAWS; draw++) {
            const VkDrawIndirectCommand expected = {
                (uint32_t)counts[draw], sibling >= 2 ? (uint32_t)instance_counts[draw] : 1,
                (uint32_t)(firsts[draw] + (sibling == 5 ? base_vertices[draw] : 0)),
                sibling >= 4 ? (uint32_t)base_instances[draw] : 0};
            dots += assert_dots(p, expected, draw - 1);
        }
        assert_int_equal(covered(p), dots);
    }
}

static void each_sibling_equals_a_loop_and_numbers_empty_draws(void **state)
{
    check_siblings(*state);
}

static void so_it_does_without_draw_parameters(void **state)
{
    check_siblings(fixture_without(*state, WN_FEATURE_DRAW_PARAMETERS));
}

static void thousands_of_draws_keep_their_ids(void **state)
{
    enum { COUNT = EASEL_SIZE * EASEL_SIZE };
    static int32_t ones[COUNT], columns[COUNT], rows[COUNT], zeros[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        ones[i] = 1;
        columns[i] = i % (int32_t)EASEL_SIZE;
        rows[i] = i / (int32_t)EASEL_SIZE;
    }
    fixture *fixtures[] = {*state, fixture_without(*state, WN_FEATURE_INDEX_UINT8)};
    for (uint32_t k = 0; k < LENGTH(fixtures); k++) {
        easel *e = easel_create(fixtures[k]);
        const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT8, EASEL_SIZE);
        wn_pass *pass = easel_begin(e, QUEUED);
        wn_set_index_buffer(pass, indices, WN_INDEX_UINT8, 0, WN_WHOLE_SIZE);
        columns[1000] += (int32_t)EASEL_SIZE;
        assert_refused(e->fixture,
                       wn_multi_draw_elements(pass, WN_POINTS, WN_LIST(ones), WN_INDEX_UINT8,
                                              WN_LIST(columns), COUNT),
                       WN_ERROR_INVALID_OPERATION, "reach to 105");
        columns[1000] -= (int32_t)EASEL_SIZE;
        assert_ok(wn_multi_draw_elements_instanced_base_vertex_base_instance(
            pass, WN_POINTS, WN_LIST(ones), WN_INDEX_UINT8, WN_LIST(columns), WN_LIST(ones),
            WN_LIST(zeros), WN_LIST(rows), COUNT));
        picture p = easel_end(e);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_dots(p, (VkDrawIndirectCommand){1, 1, i % EASEL_SIZE, i / EASEL_SIZE}, i);
        }
    }
}

typedef struct call {
    wn_topology mode;
    wn_index_format type;
    int32_t values[4][2]; /* Counts, offsets, instance counts and base instances. */
    wn_list lists[5];     /* Those, then base vertices. */
    int32_t draw_count;
} call;

static void make_sound(call *c)
{
    *c = (call){WN_POINTS, WN_INDEX_UINT16, {{2, 2}, {0, 8}, {1, 1}, {0, 0}}, .draw_count = 2};
    for (uint32_t i = 0; i < LENGTH(c->lists); i++) {
        c->lists[i] = WN_LIST(c->values[i < 4 ? i : 3]);
    }
}

static wn_result make(wn_pass *pass, const call *c)
{
    return wn_multi_draw_elements_instanced_base_vertex_base_instance(
        pass, c->mode, c->lists[0], c->type, c->lists[1], c->lists[2], c->lists[4], c->lists[3],
        c->draw_count);
}

#define assert_spoiled(change, result, words)                                                      \
    (make_sound(&c), (change), assert_refused(f, make(pass, &c), result, words))

static void one_bad_draw_stops_them_all_and_spares_the_pass(void **state)
{
    const wn_result value = WN_ERROR_INVALID_ARGUMENT;
    const wn_result operation = WN_ERROR_INVALID_OPERATION;
    fixture *f = *state;
    easel *e = easel_create(f);
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT16, 128);
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        call c;
        wn_pass *pass = easel_begin(e, how);
        assert_spoiled(c.draw_count = 2, operation, "wn_set_index_buffer");
        wn_set_index_buffer(pass, indices, WN_INDEX_UINT16, 2, 13);

        assert_spoiled(c.mode = WN_TOPOLOGY_COUNT, WN_ERROR_INVALID_ENUM, "mode");
        assert_spoiled(c.type = 3, WN_ERROR_INVALID_ENUM, "type");
        assert_spoiled(c.draw_count = -1, value, "draw_count");
        assert_spoiled(c.values[0][1] = -1, value, "counts");
        assert_spoiled(c.values[1][1] = -2, value, "offsets");
        assert_spoiled(c.values[2][1] = INT32_MIN, value, "instance_counts");
        assert_spoiled(c.values[3][1] = -1, value, "base_instances");
        assert_spoiled(c.draw_count = 3, operation, "counts.offset");
        assert_spoiled(c.lists[1].offset = 1, operation, "offsets.offset");
        assert_spoiled(c.lists[2].offset = SIZE_MAX, operation, "instance_counts.offset");
        assert_spoiled(c.lists[3].length = 1, operation, "base_instances.offset");
        assert_spoiled(c.lists[4].values = NULL, operation, "base_vertices.offset");
        assert_spoiled(c.values[1][1] = 3, operation, "multiples");
        assert_spoiled(c.type = WN_INDEX_UINT32, operation, "multiple");
        assert_spoiled(c.values[0][1] = 3, operation, "6 bound indices");
        assert_spoiled(c.values[0][0] = INT32_MAX, operation, "6 bound indices");
        assert_invalid(f, wn_multi_draw_arrays(pass, WN_POINTS, WN_LIST(firsts), TAIL(counts), 1),
                       "firsts");
        assert_ok(make(pass, &(call){0}));

        make_sound(&c);
        c.values[3][0] = c.values[3][1] = 9; /* Base vertices too. */
        assert_ok(make(pass, &c));
        picture p = easel_end(e);
        assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){2, 1, 10, 9}, 0) +
                                         assert_dots(p, (VkDrawIndirectCommand){2, 1, 14, 9}, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(each_sibling_equals_a_loop_and_numbers_empty_draws),
        fixture_test(so_it_does_without_draw_parameters),
        fixture_test(thousands_of_draws_keep_their_ids),
        fixture_test(one_bad_draw_stops_them_all_and_spares_the_pass),
    };
    return run_fixture_tests(tests);
}
