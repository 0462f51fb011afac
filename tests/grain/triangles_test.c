/* Which triangles WN_GRAIN_TRIANGLES keeps, and how it reads them from the host's buffers. */
#include "grain/drawing.h"
#include "grain/sheet.h"

#include <string.h>

enum { PIXELS = 10, CELLS_A_PIXEL = SHEET_CELLS / PIXELS, SAMPLES = PIXELS * PIXELS };

/* Every pixel's centre is this far into a square. A border keeps the sheet from being clipped. */
static shot sparse_shot(sheet s, double x, double y)
{
    camera_desc lens = sheet_lens();
    lens.width = lens.height = PIXELS + 2;
    lens.left = lens.bottom = -CELLS_A_PIXEL;
    lens.right = lens.top = SHEET_CELLS + CELLS_A_PIXEL;
    lens.eye = add(lens.eye, xyz(x, y, 0));
    return sheet_shot(s, (wn_view_desc){.grain = WN_GRAIN_TRIANGLES}, lens);
}

static void assert_one_triangle_a_pixel(sheet s)
{
    const shot view = sparse_shot(s, 0.7, 0.3);
    const drawing found = drawing_of_cull(&view);
    assert_int_equal(found.triangle_count, SAMPLES);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t column = i % PIXELS * CELLS_A_PIXEL + CELLS_A_PIXEL / 2;
        const uint32_t row = i / PIXELS * CELLS_A_PIXEL + CELLS_A_PIXEL / 2;
        const uint32_t corner = row * (SHEET_CELLS + 1) + column;
        const uint32_t lower_right[] = {corner, corner + 1, corner + SHEET_CELLS + 2};
        assert_memory_equal(found.triangles[i].vertices, lower_right, sizeof lower_right);
    }
}

static void triangles_between_samples_go_only_if_the_samples_are_known(void **state)
{
    const sheet s = sheet_create(*state);
    sheet_place(s, at(0, 0, 0));
    assert_one_triangle_a_pixel(s);
    shot view = sparse_shot(s, 0, 0);
    view.cameras->samples = 0;
    assert_int_equal(drawing_of_cull(&view).triangle_count, 2 * SHEET_MESHLETS);
}

/* The triangle across the edge misses by less than half a step of the rasteriser's grid. */
static void a_triangle_that_snapping_could_move_onto_a_sample_is_kept(void **state)
{
    fixture *f = *state;
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 0, 0));
    const double step =
        ldexp(CELLS_A_PIXEL, -(int)f->handles->properties.limits.subPixelPrecisionBits);
    const shot beside_an_upright = sparse_shot(s, 0.4 * step, 0.5);
    assert_int_equal(drawing_of_cull(&beside_an_upright).triangle_count, 2 * SAMPLES);
    const shot beside_a_diagonal = sparse_shot(s, 0.5 + 0.4 * step, 0.5);
    assert_int_equal(drawing_of_cull(&beside_a_diagonal).triangle_count, 2 * SAMPLES);
}

static void assert_found_alone(sheet s, wn_transform transform)
{
    const wn_instance_id id = sheet_place(s, transform);
    assert_one_triangle_a_pixel(s);
    world_remove(s.stage->world, &id, 1);
}

static sheet without_meshlets(sheet s)
{
    s.detail = (wn_part_detail){.positions = s.detail.positions,
                                .position_stride = s.detail.position_stride};
    return s;
}

/* After `padding` indices of nothing, and each less by the base vertex. */
static wn_index_binding upload_indices(sheet s, VkIndexType type, uint32_t padding)
{
    fixture *f = s.stage->fixture;
    const size_t size = type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
    const size_t bytes = ((padding + SHEET_INDICES) * size + 3) / 4 * 4;
    char *indices = fixture_allocate(f, bytes, 1);
    for (uint32_t i = 0; i < SHEET_INDICES; i++) {
        const uint32_t index = s.shapes.indices[i] - (uint32_t)s.part.base_vertex;
        memcpy(indices + (padding + i) * size, &index, size);
    }
    const wn_buffer *buffer = fixture_buffer(f, WN_BUFFER_INDEX, indices, bytes);
    return (wn_index_binding){wn_buffer_span(buffer).buffer, (padding - s.part.first) * size, type};
}

static void indices_may_be_of_either_size_and_start_anywhere(void **state)
{
    const sheet plain = sheet_create(*state);
    for (uint32_t i = 0; i < 8; i++) {
        sheet s = i & 1 ? without_meshlets(plain) : plain;
        s.part.first = i & 2 ? 5 : 0;
        s.part.base_vertex = i & 2 ? -40000 : 0;
        s.part.indices = upload_indices(s, i & 4 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32,
                                        s.part.first + i % 3);
        assert_found_alone(s, at(0, 0, 0));
    }
}

/* For a whole number from 0 to 2,048. */
static uint32_t half_of(int value)
{
    int exponent;
    const double fraction = frexp(value, &exponent);
    return value == 0 ? 0 : (uint32_t)((exponent + 13) << 10) + (uint32_t)ldexp(fraction, 11);
}

/* Each stores the coordinates plus a bias, which sets the top bit of some or all of them. */
typedef struct encoding {
    wn_component_type type;
    int bias;
    double unit;
} encoding;

static uint32_t encode(encoding e, float coordinate)
{
    const float biased = coordinate + (float)e.bias;
    uint32_t bits = e.type == WN_COMPONENT_FLOAT16 ? half_of((int)biased) : (uint32_t)(int)biased;
    if (e.type == WN_COMPONENT_FLOAT32) {
        memcpy(&bits, &biased, sizeof bits);
    }
    return bits;
}

/* Packed tightly, one component into the buffer, so that positions straddle words. */
static sheet encoded(sheet s, encoding e)
{
    fixture *f = s.stage->fixture;
    const uint32_t size = wn_component_size(e.type);
    const size_t bytes = ((size_t)(1 + 3 * SHEET_VERTICES) * size + 3) / 4 * 4;
    char *components = fixture_allocate(f, bytes, 1);
    for (size_t i = 0; i < (size_t)3 * SHEET_VERTICES; i++) {
        const uint32_t bits = encode(e, ((const float *)s.shapes.vertices)[i]);
        memcpy(components + (1 + i) * size, &bits, size);
    }
    const wn_buffer *buffer = fixture_buffer(f, WN_BUFFER_RAW, components, bytes);
    s.detail = (wn_part_detail){.positions = wn_buffer_span(buffer).address + size,
                                .position_stride = 3 * size,
                                .position_type = e.type};
    for (int axis = 0; axis < 3; axis++) {
        s.bounds.min[axis] = (float)((s.bounds.min[axis] + (double)e.bias) * e.unit);
        s.bounds.max[axis] = (float)((s.bounds.max[axis] + (double)e.bias) * e.unit);
    }
    return s;
}

static void positions_may_be_of_any_type(void **state)
{
    static const encoding encodings[] = {{WN_COMPONENT_FLOAT32, -20, 1},
                                         {WN_COMPONENT_FLOAT16, 100, 1},
                                         {WN_COMPONENT_UNORM8, 110, 1.0 / 255},
                                         {WN_COMPONENT_SNORM8, -110, 1.0 / 127},
                                         {WN_COMPONENT_UINT8, 110, 1},
                                         {WN_COMPONENT_SINT8, -20, 1},
                                         {WN_COMPONENT_UNORM16, 240, 1.0 / 65535},
                                         {WN_COMPONENT_SNORM16, -20, 1.0 / 32767},
                                         {WN_COMPONENT_UINT16, 240, 1},
                                         {WN_COMPONENT_SINT16, -20, 1},
                                         {WN_COMPONENT_UINT32, 240, 1},
                                         {WN_COMPONENT_SINT32, -20, 1}};
    const sheet plain = sheet_create(*state);
    for (const encoding *e = encodings; e < encodings + LENGTH(encodings); e++) {
        const vec3 ones = xyz(1, 1, 1);
        assert_found_alone(encoded(plain, *e),
                           transform_of(diagonal(scale(ones, 1 / e->unit)), scale(ones, -e->bias)));
    }
}

/* Their masks take many words, and the scene's longest has grown since the view's first cull. */
static void meshlets_may_be_of_the_largest_size(void **state)
{
    sheet s = sheet_create(*state);
    const shot view = sparse_shot(s, 0.7, 0.3);
    const wn_instance_id small = sheet_place(s, at(0, 0, 0));
    const drawing expected = drawing_of_cull(&view);
    world_remove(s.stage->world, &small, 1);
    world_update(s.stage->world);

    static const uint16_t sizes[] = {512, 1, 511, 33, 512, 512, 95, 512, 512};
    wn_meshlet meshlets[LENGTH(sizes)];
    for (uint32_t i = 0; i < LENGTH(sizes); i++) {
        meshlets[i] = (wn_meshlet){.radius = 2 * SHEET_CELLS, .triangle_count = sizes[i]};
    }
    s = without_meshlets(s);
    s.detail.meshlets = meshlets;
    s.detail.meshlet_count = LENGTH(meshlets);
    sheet_place(s, at(0, 0, 0));
    const drawing found = drawing_of_cull(&view);
    assert_same_triangles(&found, &expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(triangles_between_samples_go_only_if_the_samples_are_known),
        fixture_test(a_triangle_that_snapping_could_move_onto_a_sample_is_kept),
        fixture_test(indices_may_be_of_either_size_and_start_anywhere),
        fixture_test(positions_may_be_of_any_type),
        fixture_test(meshlets_may_be_of_the_largest_size),
    };
    return run_fixture_tests(tests);
}
