#include "bench/owners.h"

#include "cli/gpu.h"
#include "cli/print.h"

#include <stdlib.h>

static const uint32_t owner_vert[] =
#include "owner.vert.inc"
    ;
static const uint32_t owner_frag[] =
#include "owner.frag.inc"
    ;

typedef struct census {
    wn_target *target;
    wn_material *materials[2]; /* One-sided and double-sided. */
    wn_readback *picture;
} census;

static bool draw_numbers(wn_pass *pass, const renderer *r, const census *c)
{
    const wn_vertex_layout layout = {.slots = {{.stride = sizeof(model_vertex)}},
                                     .locations = {{.format = VK_FORMAT_R32G32B32_SFLOAT}}};
    TRY(wn_set_vertex_layout(pass, &layout));
    TRY(wn_set_vertex_buffer(pass, 0, r->resident.vertices, 0, WN_WHOLE_SIZE));
    for (uint32_t i = 0; i < r->model->material_count; i++) {
        TRY(wn_set_material(pass, c->materials[r->model->materials[i].double_sided], NULL));
        TRY(wn_cmd_draw_view(pass, r->view, i, WN_PHASE_ALL));
    }
    return true;
}

static bool take_picture(renderer *r, const model_camera *camera, census *c)
{
    wn_context *context = wn_device_get_handles(r->device)->context;
    wn_target_desc target = wn_target_get_handles(r->target)->desc;
    target.colour_format = VK_FORMAT_R8G8B8A8_UNORM;
    wn_material_desc material = {.vertex = WN_SPIRV(owner_vert), .fragment = WN_SPIRV(owner_frag)};
    TRY(wn_target_create(context, &target, &c->target));
    TRY(wn_material_create(context, &material, &c->materials[0]));
    material.cull = WN_CULL_NONE;
    TRY(wn_material_create(context, &material, &c->materials[1]));

    VkCommandBuffer cmd;
    wn_pass *pass;
    TRY(wn_device_begin_frame(r->device, &cmd));
    if (!renderer_draw(cmd, r, camera)) {
        return false;
    }
    TRY(wn_cmd_begin_target(cmd, c->target, &(wn_clear){.depth = 0}));
    TRY(wn_begin_pass(cmd, context, &(wn_pass_desc){.camera = r->view, .target = c->target},
                      &pass));
    const bool drawn = draw_numbers(pass, r, c);
    TRY(wn_end_pass(pass));
    TRY(wn_cmd_end_target(cmd, c->target));
    TRY(wn_cmd_read_colour(cmd, c->target, &c->picture));
    TRY(wn_device_submit(r->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    return wn_device_wait(r->device) == WN_OK && drawn;
}

static bool count_distinct(const renderer *r, const uint32_t *pixels, uint32_t *out)
{
    bool *seen = calloc((size_t)r->model->instance_count + 1, sizeof *seen);
    if (!seen) {
        return complain("out of memory");
    }
    seen[0] = true; /* The background. */
    *out = 0;
    for (uint32_t i = 0; i < r->settings.size[0] * r->settings.size[1]; i++) {
        *out += !seen[pixels[i]];
        seen[pixels[i]] = true;
    }
    free(seen);
    return true;
}

bool draw_and_count_owners(renderer *r, const model_camera *camera, uint32_t *out)
{
    census c = {0};
    const bool ok =
        take_picture(r, camera, &c) && count_distinct(r, wn_readback_data(c.picture), out);
    wn_readback_destroy(c.picture);
    wn_material_destroy(c.materials[0]);
    wn_material_destroy(c.materials[1]);
    wn_target_destroy(c.target);
    return ok;
}
