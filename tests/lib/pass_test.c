/* A pass by WebGPU's rules: index and vertex buffers, ranges, and becoming invalid. */
#include "support/easel.h"

static const uint32_t attributes_code[] =
#include "attributes.vert.inc"
    ;

typedef struct range {
    VkDeviceSize offset, size;
} range;

/* The call made the pass invalid, so nothing later is drawn and ending it gives the same error. */
static void assert_invalidates(easel *e, wn_result found, wn_result expected, const char *words)
{
    const wn_result later[] = {wn_set_topology(e->pass, WN_TOPOLOGY_COUNT),
                               wn_draw(e->pass, 1, 1, 0, 0),
                               wn_draw_procedural(e->pass, &(wn_procedural){0}, 1, 1)};
    assert_int_equal(covered(easel_end_anyhow(e)), 0);
    assert_refused(e->fixture, found, expected, words);
    assert_result(e->outcome, expected);
    for (uint32_t i = 0; i < LENGTH(later); i++) {
        assert_result(later[i], expected);
    }
}

static void valid_ranges_draw_to_their_end_and_no_further(void **state)
{
    static const range valid[] = {{0, 0},
                                  {0, 1},
                                  {0, 4},
                                  {0, 5},
                                  {0, 256},
                                  {4, 252},
                                  {256, 0},
                                  {0, WN_WHOLE_SIZE},
                                  {4, WN_WHOLE_SIZE},
                                  {252, WN_WHOLE_SIZE},
                                  {256, WN_WHOLE_SIZE}};
    easel *e = easel_create(*state);
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT32, 256);
    for (uint32_t i = 0; i < ROUTE_COUNT * LENGTH(valid); i++) {
        const range r = valid[i / ROUTE_COUNT];
        const uint32_t count = (uint32_t)(r.size == WN_WHOLE_SIZE ? 256 - r.offset : r.size) / 4;
        wn_pass *pass = easel_begin(e, i % ROUTE_COUNT);
        assert_ok(wn_set_index_buffer(pass, indices, WN_INDEX_UINT32, r.offset, r.size));
        assert_ok(wn_draw_indexed(pass, count, 1, 0, 0, 0));
        assert_ok(wn_draw_indexed(pass, 0, 1, count, 0, 0));
        picture p = easel_end(e);
        const VkDrawIndirectCommand dots = {count, 1, (uint32_t)r.offset / 4, 0};
        assert_int_equal(covered(p), assert_dots(p, dots, 0));

        const uint32_t past[][2] = {{count + 1, 0}, {0, count + 1}, {UINT32_MAX, 2}};
        for (uint32_t k = 0; k < LENGTH(past); k++) {
            pass = easel_begin(e, i % ROUTE_COUNT);
            wn_set_index_buffer(pass, indices, WN_INDEX_UINT32, r.offset, r.size);
            assert_invalidates(e, wn_draw_indexed(pass, past[k][0], 1, past[k][1], 0, 0),
                               WN_ERROR_INVALID_OPERATION, "bound indices");
        }
    }
}

static void invalid_index_buffers_invalidate_the_pass(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT32, 256);
    const wn_buffer *foreign = fixture_buffer(fixture_without(f, 0), WN_BUFFER_INDEX, NULL, 256);
    const struct {
        const wn_buffer *buffer;
        wn_index_format format;
        range range;
        const char *words;
    } invalid[] = {
        {indices, WN_INDEX_UINT32, {0, 260}, "must fit"},
        {indices, WN_INDEX_UINT32, {4, 256}, "must fit"},
        {indices, WN_INDEX_UINT32, {255, 1}, "multiple of 4"},
        {indices, WN_INDEX_UINT32, {256, 1}, "must fit"},
        {indices, WN_INDEX_UINT32, {260, WN_WHOLE_SIZE}, "must fit"},
        {indices, WN_INDEX_UINT32, {8, UINT64_MAX - 3}, "must fit"},
        {indices, WN_INDEX_UINT32, {2, 4}, "multiple of 4"},
        {indices, WN_INDEX_UINT16, {1, 4}, "multiple of 2"},
        {NULL, WN_INDEX_UINT16, {0, 0}, "null"},
        {foreign, WN_INDEX_UINT16, {0, 0}, "context"},
        {fixture_buffer(f, WN_BUFFER_VERTEX, NULL, 256), WN_INDEX_UINT16, {0, 0}, "INDEX"},
    };
    for (uint32_t i = 0; i < ROUTE_COUNT * LENGTH(invalid); i++) {
        const uint32_t k = i / ROUTE_COUNT;
        const wn_result result =
            wn_set_index_buffer(easel_begin(e, i % ROUTE_COUNT), invalid[k].buffer,
                                invalid[k].format, invalid[k].range.offset, invalid[k].range.size);
        assert_invalidates(e, result, WN_ERROR_INVALID_ARGUMENT, invalid[k].words);
    }
    assert_invalidates(e, wn_set_index_buffer(easel_begin(e, IN_PLACE), indices, 3, 0, 0),
                       WN_ERROR_INVALID_ENUM, "format");
    assert_invalidates(e, wn_draw_indexed(easel_begin(e, IN_PLACE), 0, 1, 0, 0, 0),
                       WN_ERROR_INVALID_OPERATION, "wn_set_index_buffer");
}

static void draws_before_an_error_stand(void **state)
{
    easel *e = easel_create(*state);
    wn_pass *pass = easel_begin(e, IN_PLACE);
    wn_draw(pass, 3, 1, 0, 0);
    assert_refused(e->fixture, wn_set_facing(pass, WN_FACING_COUNT), WN_ERROR_INVALID_ENUM,
                   "facing");
    wn_draw(pass, 3, 1, 0, 1);
    assert_int_equal(covered(easel_end_anyhow(e)), 3);
    assert_refused(e->fixture, wn_draw(pass, 3, 1, 0, 0), WN_ERROR_INVALID_OPERATION, "ended");

    wn_draw(easel_begin(e, IN_PLACE), 5, 1, 0, 0);
    assert_int_equal(covered(easel_end(e)), 5);
}

static void the_shader_sees_base_values(void **state)
{
    easel *e = easel_create(*state);
    const VkDrawIndexedIndirectCommand record[] = {{3, 2, 3, -3, 5}};
    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT16, 12);
    const wn_arguments arguments = {.buffer = easel_records(e, record)};
    for (uint32_t i = 0; i < 2 * ROUTE_COUNT; i++) {
        wn_pass *pass = easel_begin(e, i % ROUTE_COUNT);
        wn_set_index_buffer(pass, indices, WN_INDEX_UINT16, 0, WN_WHOLE_SIZE);
        assert_ok(i < ROUTE_COUNT ? wn_draw_indexed(pass, 3, 2, 3, -3, 5)
                                  : wn_draw_indexed_indirect(pass, &arguments));
        picture p = easel_end(e);
        assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){3, 2, 0, 5}, 0));
    }
}

static void wrapped_buffers_start_at_their_own_offset(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const wn_span whole = wn_buffer_span(easel_counting_indices(e, WN_INDEX_UINT16, 128));
    wn_buffer *wrapped = NULL;
    const wn_buffer_desc desc = {.size = 32, .usage = WN_BUFFER_INDEX};
    assert_ok(wn_buffer_wrap(f->context, whole.buffer, 32, &desc, &wrapped));
    fixture_own_buffer(f, wrapped);
    const VkDrawIndexedIndirectCommand records[] = {{4, 1, 10, 0, 1}, {5, 1, 10, 0, 2}};
    const wn_arguments arguments = {easel_records(e, records), .command_count = 2};

    wn_pass *pass = easel_begin(e, QUEUED);
    wn_set_index_buffer(pass, wrapped, WN_INDEX_UINT16, 4, WN_WHOLE_SIZE);
    wn_draw_indexed(pass, 4, 1, 10, 0, 0);
    wn_draw_indexed_indirect(pass, &arguments);
    picture p = easel_end(e);
    assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){4, 2, 28, 0}, 0));

    pass = easel_begin(e, QUEUED);
    wn_set_index_buffer(pass, wrapped, WN_INDEX_UINT16, 0, WN_WHOLE_SIZE);
    wn_set_topology(pass, WN_QUADS);
    assert_invalidates(e, wn_draw_indexed(pass, 4, 1, 0, 0, 0), WN_ERROR_INVALID_ARGUMENT,
                       "WN_BUFFER_RAW");
}

/* ---- Vertex buffers ---- */

typedef struct mesh {
    const wn_material *material;
    const wn_buffer *vertices, *instances;
} mesh;

static const wn_vertex_layout mesh_layout = {
    .slots = {{.stride = 12}, [2] = {.stride = 4, .per_instance = true}},
    .locations = {{VK_FORMAT_R32G32_SFLOAT, .offset = 4},
                  {VK_FORMAT_R16_UINT, .slot = 2},
                  [3] = {VK_FORMAT_R8G8_SINT, .offset = 2, .slot = 2}}};

/* Three vertices at x = 10, 20, 30 and y = 5, and two instances that ink and shift them. */
static mesh mesh_create(const easel *e)
{
    const float vertices[] = {-1, -1, 10, 5, -1, 20, 5, -1, 30, 5};
    const uint8_t instances[] = {7, 0, 1, 0, 9, 0, 0xFE, 3};
    return (mesh){easel_material(e, 0, (wn_material_desc){.vertex = WN_SPIRV(attributes_code)}),
                  fixture_buffer(e->fixture, WN_BUFFER_VERTEX, vertices, sizeof vertices),
                  fixture_buffer(e->fixture, WN_BUFFER_VERTEX, instances, sizeof instances)};
}

static wn_pass *begin_mesh(easel *e, route how, const mesh *m)
{
    wn_pass *pass = easel_begin(e, how);
    wn_set_material(pass, m->material, NULL);
    wn_set_vertex_layout(pass, &mesh_layout);
    wn_set_vertex_buffer(pass, 0, m->vertices, 4, WN_WHOLE_SIZE);
    wn_set_vertex_buffer(pass, 2, m->instances, 0, WN_WHOLE_SIZE);
    return pass;
}

static void attributes_step_by_vertex_and_by_instance(void **state)
{
    easel *e = easel_create(*state);
    const mesh m = mesh_create(e);
    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        wn_pass *pass = begin_mesh(e, how, &m);
        wn_draw(pass, 2, 2, 1, 0);
        wn_draw_procedural(pass, &(wn_procedural){m.material, .topology = WN_POINTS}, 9, 9);
        wn_set_vertex_buffer(pass, 2, m.instances, 4, 4);
        wn_draw(pass, 1, 1, 0, 0);
        picture p = easel_end(e);
        assert_int_equal(covered(p), 6);
        assert_int_equal(p[0][0], MARK_DRAWN); /* The procedural draw read zeros. */
        assert_int_equal(ink_of(p[8][8]), 9);
        for (uint32_t x = 20; x <= 30; x += 10) {
            assert_int_equal(ink_of(p[5][x + 1]), 7);
            assert_int_equal(ink_of(p[8][x - 2]), 9);
        }
    }
}

static void draws_keep_within_their_vertex_buffers(void **state)
{
    const wn_result past = WN_ERROR_INVALID_OPERATION;
    easel *e = easel_create(*state);
    const mesh m = mesh_create(e);
    assert_invalidates(e, wn_draw(begin_mesh(e, IN_PLACE, &m), 3, 1, 1, 0), past, "3 bound vert");
    assert_invalidates(e, wn_draw(begin_mesh(e, QUEUED, &m), 1, 1, 0, 2), past, "2 bound inst");

    wn_pass *pass = easel_begin(e, IN_PLACE);
    wn_set_vertex_layout(pass, &mesh_layout);
    wn_set_vertex_buffer(pass, 0, m.vertices, 40, WN_WHOLE_SIZE);
    assert_invalidates(e, wn_draw(pass, 0, 0, 0, 0), past, "slot 2");

    const VkDrawIndirectCommand records[] = {{4, 1, 0, 0}, {1, 2, 1, 1}, {1, 1, 2, 1}};
    const wn_arguments arguments = {easel_records(e, records), .command_count = 3};
    pass = begin_mesh(e, QUEUED, &m);
    wn_draw_indirect(pass, &arguments);
    const int32_t two[] = {2};
    assert_refused(e->fixture, wn_multi_draw_arrays(pass, WN_POINTS, WN_LIST(two), WN_LIST(two), 1),
                   past, "bound vertices");
    picture p = easel_end(e);
    assert_int_equal(covered(p), 1);
    assert_int_equal(ink_of(p[8][28]), 9);
}

static void bad_layouts_and_vertex_buffers_are_named(void **state)
{
    const wn_result bad = WN_ERROR_INVALID_ARGUMENT;
    const VkFormat real = VK_FORMAT_R32_SFLOAT;
    const struct {
        wn_vertex_layout layout;
        wn_result result;
        const char *words;
    } layouts[] = {
        {{.locations[1].format = VK_FORMAT_D32_SFLOAT}, WN_ERROR_UNSUPPORTED, "[1].format"},
        {{.locations[0] = {real, .slot = WN_MAX_VERTEX_BUFFERS}}, bad, "slot"},
        {{.locations[0] = {real, .offset = 2}}, bad, "offset"},
        {{.slots[0].stride = 4096, .locations[0].format = real}, bad, "stride"},
    };
    easel *e = easel_create(*state);
    const wn_buffer *vertices = fixture_buffer(*state, WN_BUFFER_VERTEX, NULL, 16);
    const wn_buffer *indices = fixture_buffer(*state, WN_BUFFER_INDEX, NULL, 16);
    for (uint32_t i = 0; i < LENGTH(layouts); i++) {
        assert_invalidates(e, wn_set_vertex_layout(easel_begin(e, QUEUED), &layouts[i].layout),
                           layouts[i].result, layouts[i].words);
    }
    assert_invalidates(e, wn_set_vertex_buffer(easel_begin(e, QUEUED), 8, vertices, 0, 4), bad,
                       "slot");
    assert_invalidates(e, wn_set_vertex_buffer(easel_begin(e, QUEUED), 0, indices, 0, 4), bad,
                       "VERTEX");
    assert_invalidates(e, wn_set_vertex_buffer(easel_begin(e, QUEUED), 0, vertices, 2, 4), bad,
                       "multiple of 4");
    assert_invalidates(e, wn_set_material(easel_begin(e, QUEUED), NULL, NULL), bad, "material");
}

static void a_pass_needs_attachments_a_material_and_an_aimed_camera(void **state)
{
    fixture *f = *state;
    const easel *e = easel_create(f);
    VkCommandBuffer cmd = fixture_cmd(f);
    wn_pass *pass = NULL;
    assert_invalid(f, wn_begin_pass(cmd, f->context, &(wn_pass_desc){0}, &pass), "target");

    wn_view *blind = NULL;
    assert_ok(wn_view_create_camera(f->context, NULL, &blind));
    wn_pass_desc desc = {.camera = blind, .target = e->target};
    assert_refused(f, wn_begin_pass(cmd, f->context, &desc, &pass), WN_ERROR_INVALID_OPERATION,
                   "wn_view_set_camera");
    wn_view_destroy(blind);
    assert_null(pass);

    desc = (wn_pass_desc){.attachments.depth_format = VK_FORMAT_D16_UNORM};
    assert_ok(wn_begin_pass(cmd, f->context, &desc, &pass));
    assert_refused(f, wn_draw(pass, 3, 1, 0, 0), WN_ERROR_INVALID_OPERATION, "wn_set_material");
    assert_result(wn_end_pass(pass), WN_ERROR_INVALID_OPERATION);
    assert_result(wn_end_pass(NULL), WN_ERROR_INVALID_ARGUMENT);

    wn_view *sceneless = easel_camera(e, false, easel_lens());
    assert_invalid(f, wn_cmd_cull(cmd, &sceneless, 1, WN_PHASE_ALL), "scene");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(valid_ranges_draw_to_their_end_and_no_further),
        fixture_test(invalid_index_buffers_invalidate_the_pass),
        fixture_test(draws_before_an_error_stand),
        fixture_test(the_shader_sees_base_values),
        fixture_test(wrapped_buffers_start_at_their_own_offset),
        fixture_test(attributes_step_by_vertex_and_by_instance),
        fixture_test(draws_keep_within_their_vertex_buffers),
        fixture_test(bad_layouts_and_vertex_buffers_are_named),
        fixture_test(a_pass_needs_attachments_a_material_and_an_aimed_camera),
    };
    return run_fixture_tests(tests);
}
