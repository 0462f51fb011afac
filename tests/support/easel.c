#include "support/easel.h"

#include <string.h>

static const uint32_t vertex_code[] =
#include "sketch.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "probe.frag.inc"
    ;

static void destroy_easel(void *object)
{
    const easel *e = object;
    wn_queue_destroy(e->queue);
    wn_target_destroy(e->target);
}

static void destroy_material(void *material)
{
    wn_material_destroy(material);
}

static void destroy_properties(void *properties)
{
    wn_properties_destroy(properties);
}

static void destroy_view(void *view)
{
    wn_view_destroy(view);
}

easel *easel_create(fixture *f)
{
    easel *e = fixture_allocate(f, 1, sizeof *e);
    *e = (easel){.fixture = f, .clear.depth = 1};
    fixture_defer(f, destroy_easel, e);
    const wn_target_desc target = {EASEL_SIZE, EASEL_SIZE, VK_FORMAT_R8G8B8A8_UNORM,
                                   .depth_format = VK_FORMAT_D32_SFLOAT};
    assert_ok(wn_target_create(f->context, &target, &e->target));
    assert_ok(wn_queue_create(f->context, &e->queue));
    e->dots = easel_material(e, FIGURE_DOTS, (wn_material_desc){0});
    return e;
}

wn_material_desc easel_shaded(wn_material_desc desc, const uint32_t *figure)
{
    if (!desc.vertex.words) {
        desc.vertex = (wn_spirv)WN_SPIRV(vertex_code);
    }
    if (!desc.fragment.words) {
        desc.fragment = (wn_spirv)WN_SPIRV(fragment_code);
    }
    desc.constants = figure;
    desc.constant_count = 1;
    return desc;
}

const wn_material *easel_own_material(const easel *e, wn_material_desc desc)
{
    wn_material *material = NULL;
    assert_ok(wn_material_create(e->fixture->context, &desc, &material));
    fixture_defer(e->fixture, destroy_material, material);
    return material;
}

const wn_material *easel_material(const easel *e, uint32_t figure, wn_material_desc desc)
{
    return easel_own_material(e, easel_shaded(desc, &figure));
}

wn_properties *easel_properties(const easel *e, Sketch sketch)
{
    wn_properties *properties = NULL;
    assert_ok(wn_properties_create(e->fixture->context, sizeof sketch, &properties));
    fixture_defer(e->fixture, destroy_properties, properties);
    assert_ok(wn_properties_set(properties, 0, &sketch, sizeof sketch));
    return properties;
}

wn_camera easel_lens(void)
{
    wn_camera camera = {.width = EASEL_SIZE, .height = EASEL_SIZE};
    for (int i = 0; i < 16; i += 5) {
        camera.view[i] = camera.projection[i] = 1;
    }
    return camera;
}

wn_view *easel_camera(const easel *e, bool shadow, wn_camera camera)
{
    wn_view *view = NULL;
    assert_ok(wn_view_create_camera(e->fixture->context, &(wn_view_desc){.shadow = shadow}, &view));
    fixture_defer(e->fixture, destroy_view, view);
    assert_ok(wn_view_set_camera(view, &camera));
    return view;
}

static wn_pass *begin_in_place(const easel *e)
{
    VkCommandBuffer cmd = fixture_cmd(e->fixture);
    const wn_pass_desc desc = {.camera = e->camera, .target = e->target};
    wn_pass *pass = NULL;
    assert_ok(wn_cmd_begin_target(cmd, e->target, &e->clear));
    assert_ok(wn_begin_pass(cmd, e->fixture->context, &desc, &pass));
    return pass;
}

wn_pass *easel_begin(easel *e, route how)
{
    e->route = how;
    if (how == IN_PLACE) {
        e->pass = begin_in_place(e);
    } else {
        fixture_cmd(e->fixture);
        assert_ok(wn_begin_queue(e->queue, &e->pass));
    }
    assert_ok(wn_set_material(e->pass, e->dots, NULL));
    assert_ok(wn_set_topology(e->pass, WN_POINTS));
    return e->pass;
}

static const wn_readback *request_picture(const easel *e)
{
    wn_readback *readback = NULL;
    assert_ok(wn_cmd_read_colour(fixture_cmd(e->fixture), e->target, &readback));
    return fixture_own_readback(e->fixture, readback);
}

picture easel_picture(const easel *e)
{
    const wn_readback *readback = request_picture(e);
    fixture_finish(e->fixture);
    return wn_readback_data(readback);
}

static void replay(const easel *e, bool prepared)
{
    wn_pass *pass = begin_in_place(e);
    if (prepared) {
        assert_ok(wn_draw_queue(pass, e->queue));
    }
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(e->fixture->cmd, e->target));
}

const wn_readback *easel_replay(const easel *e)
{
    replay(e, true);
    return request_picture(e);
}

picture easel_end_anyhow(easel *e)
{
    if (e->route == IN_PLACE) {
        e->outcome = wn_end_pass(e->pass);
        assert_ok(wn_cmd_end_target(e->fixture->cmd, e->target));
    } else {
        e->outcome = wn_cmd_prepare_queue(e->fixture->cmd, e->queue);
        replay(e, e->outcome == WN_OK);
    }
    return easel_picture(e);
}

picture easel_end(easel *e)
{
    picture p = easel_end_anyhow(e);
    assert_ok(e->outcome);
    return p;
}

uint32_t covered(picture p)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < EASEL_SIZE * EASEL_SIZE; i++) {
        count += p[i / EASEL_SIZE][i % EASEL_SIZE] != 0;
    }
    return count;
}

uint32_t assert_dots(picture p, VkDrawIndirectCommand dots, uint32_t draw_id)
{
    for (uint32_t y = 0; y < dots.instanceCount; y++) {
        for (uint32_t x = 0; x < dots.vertexCount; x++) {
            const uint32_t pixel = p[dots.firstInstance + y][dots.firstVertex + x];
            assert_true(pixel & MARK_DRAWN);
            assert_int_equal(draw_id_of(pixel), draw_id);
        }
    }
    return dots.vertexCount * dots.instanceCount;
}

uint32_t index_size(wn_index_format format)
{
    static const uint32_t sizes[] = {
        [WN_INDEX_UINT8] = 1, [WN_INDEX_UINT16] = 2, [WN_INDEX_UINT32] = 4};
    return sizes[format];
}

const wn_buffer *easel_indices(const easel *e, wn_index_format format, const uint32_t *indices,
                               uint32_t count)
{
    const size_t size = index_size(format);
    uint8_t *bytes = fixture_allocate(e->fixture, count, size);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(bytes + i * size, &indices[i], size);
    }
    return fixture_buffer(e->fixture, WN_BUFFER_INDEX, bytes, count * size);
}

const wn_buffer *easel_counting_indices(const easel *e, wn_index_format format, uint32_t bytes)
{
    const uint32_t count = bytes / index_size(format);
    uint32_t *indices = fixture_allocate(e->fixture, count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    return easel_indices(e, format, indices, count);
}
