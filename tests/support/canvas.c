#include "support/canvas.h"

static const uint32_t vertex_code[] =
#include "probe.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "probe.frag.inc"
    ;

static void destroy_canvas(void *object)
{
    canvas *c = object;
    wn_material_destroy(c->material);
    wn_properties_destroy(c->properties);
    wn_target_destroy(c->target);
}

canvas *canvas_create(fixture *f, uint32_t size, const float *positions, uint32_t vertex_count)
{
    const wn_buffer *vertices = fixture_buffer(f, 0, positions, vertex_count * sizeof(float[3]));
    canvas *c = fixture_allocate(f, 1, sizeof *c);
    *c = (canvas){.fixture = f, .size = size, .positions = wn_buffer_span(vertices).address};
    fixture_defer(f, destroy_canvas, c);
    const wn_target_desc target = {
        .width = size, .height = size, .colour_format = VK_FORMAT_R8G8B8A8_UNORM};
    assert_ok(wn_target_create(f->context, &target, &c->target));
    assert_ok(wn_properties_create(f->context, sizeof(Probe), &c->properties));
    const wn_material_desc material = {.vertex = WN_SPIRV(vertex_code),
                                       .fragment = WN_SPIRV(fragment_code)};
    assert_ok(wn_material_create(f->context, &material, &c->material));
    return c;
}

wn_camera canvas_camera(const canvas *c)
{
    return make_camera((camera_desc){.orthographic = true,
                                     .right = c->size,
                                     .top = c->size,
                                     .near_plane = -100,
                                     .far_plane = 100,
                                     .width = c->size,
                                     .height = c->size});
}

static wn_pass *canvas_begin(const canvas *c, const viewer *v, uint32_t question)
{
    const Probe probe = {.scene = wn_scene_address(v->world->scene),
                         .positions = c->positions,
                         .question = question};
    assert_ok(wn_properties_set(c->properties, 0, &probe, sizeof probe));

    VkCommandBuffer cmd = fixture_cmd(c->fixture);
    const wn_pass_desc desc = {.camera = v->view, .target = c->target};
    wn_pass *pass = NULL;
    assert_ok(wn_cmd_begin_target(cmd, c->target, &(wn_clear){.colour = {1, 1, 1, 1}}));
    assert_ok(wn_begin_pass(cmd, c->fixture->context, &desc, &pass));
    assert_ok(wn_set_material(pass, c->material, c->properties));
    return pass;
}

static const wn_readback *canvas_end(const canvas *c, wn_pass *pass)
{
    wn_readback *picture = NULL;
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(c->fixture->cmd, c->target));
    assert_ok(wn_cmd_read_colour(c->fixture->cmd, c->target, &picture));
    return fixture_own_readback(c->fixture, picture);
}

const wn_readback *canvas_record(const canvas *c, const viewer *v, uint32_t question)
{
    wn_pass *pass = canvas_begin(c, v, question);
    for (uint32_t batch = 0; batch < wn_view_batch_count(v->view); batch++) {
        assert_ok(wn_cmd_draw_view(pass, v->view, batch, WN_PHASE_ALL));
    }
    return canvas_end(c, pass);
}

const uint32_t *canvas_draw(const canvas *c, const viewer *v, uint32_t question)
{
    const wn_readback *picture = canvas_record(c, v, question);
    fixture_finish(c->fixture);
    return wn_readback_data(picture);
}

uint32_t canvas_pixel(const canvas *c, const uint32_t *picture, uint32_t x, uint32_t y)
{
    return picture[(c->size - 1 - y) * c->size + x];
}

uint32_t canvas_covered(const canvas *c, const uint32_t *picture)
{
    uint32_t covered = 0;
    for (uint32_t i = 0; i < c->size * c->size; i++) {
        covered += picture[i] != BLANK;
    }
    return covered;
}
