/* A pass's life, and its state other than geometry. */
#include "draw/pass.h"

#include "gpu/target.h"

#include <string.h>

/* No handle has this value. All targets with the same formats have compatible render passes. */
#define TARGET_KEY UINT64_MAX

void wn_pass_open(wn_pass *pass, wn_context *context, const wn_commons *commons)
{
    *pass = (wn_pass){.context = context,
                      .zeros = commons->zeros,
                      .frame = context->frame,
                      .open = true,
                      .vertices = wn_no_vertices};
}

static wn_attachments attachments_of(const wn_target *target)
{
    const wn_target_handles *handles = wn_target_get_handles(target);
    return (wn_attachments){.colour_formats = {handles->desc.colour_format},
                            .depth_format = handles->desc.depth_format,
                            .samples = handles->desc.samples,
                            .reversed_z = handles->reversed_z,
                            .render_pass = handles->render_pass,
                            .render_pass_key = TARGET_KEY};
}

static bool is_between(VkFormat format, VkFormat first, VkFormat last)
{
    return format >= first && format <= last;
}

static wn_result check_attachments(const wn_context *context, const wn_attachments *given)
{
    const wn_host *host = &context->host;
    const VkFormat *colours = given->colour_formats;
    const VkFormat depth = given->depth_format;
    const VkFormat stencil = given->stencil_format;
    WN_REQUIRE(host, given->render_pass || colours[0] || depth || stencil,
               "desc must have a target, or attachments with a format");
    for (uint32_t i = 0; i < WN_MAX_COLOUR_ATTACHMENTS && colours[i]; i++) {
        WN_REQUIRE(host,
                   (uint32_t)colours[i] < VK_FORMAT_D16_UNORM || wn_is_of_extension(colours[i]),
                   "desc->attachments.colour_formats[%u] must be an uncompressed colour format", i);
    }
    WN_REQUIRE(host,
               !depth || (is_between(depth, VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT_S8_UINT) &&
                          depth != VK_FORMAT_S8_UINT),
               "desc->attachments.depth_format must have depth, or be undefined");
    WN_REQUIRE(host,
               !stencil || is_between(stencil, VK_FORMAT_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT),
               "desc->attachments.stencil_format must have stencil, or be undefined");
    WN_REQUIRE(host, wn_is_sample_count(given->samples),
               "desc->attachments.samples (%u) must be a power of two, at most 64", given->samples);
    WN_CHECK(host,
             given->render_pass ||
                 (uint64_t)given->view_mask >> WN_MIN(context->max_views, 32) == 0,
             WN_ERROR_UNSUPPORTED,
             "desc->attachments.view_mask (0x%x) must be within the device's %u views",
             given->view_mask, context->max_views);
    return WN_OK;
}

static wn_result intern_attachments(wn_context *context, const wn_attachments *given,
                                    const wn_attachments **out)
{
    wn_attachments key;
    memset(&key, 0, sizeof key); /* Padding too. */
    memcpy(key.colour_formats, given->colour_formats, sizeof key.colour_formats);
    key.depth_format = given->depth_format;
    key.stencil_format = given->stencil_format;
    key.samples = WN_MAX(given->samples, 1);
    key.reversed_z = given->reversed_z;
    if (given->render_pass) {
        key.subpass = given->subpass;
        key.render_pass_key =
            given->render_pass_key ? given->render_pass_key : (uint64_t)given->render_pass;
    } else {
        key.view_mask = given->view_mask;
    }
    *out = wn_intern(context, &key, sizeof key);
    return *out ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
}

static wn_result look_through(wn_pass *pass, const wn_viewpoint *camera)
{
    const wn_viewpoint unaimed = {.address = pass->zeros.address,
                                  .left.view_projection = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    pass->viewpoint = camera ? *camera : unaimed;
    WnDrawConstants *constants = &pass->bound.constants;
    memcpy(constants->view_projection, pass->viewpoint.left.view_projection,
           sizeof constants->view_projection);
    constants->right_eye = pass->zeros.address;
    if (pass->viewpoint.stereo) {
        /* By address, as two matrices do not fit the push constants. */
        void *mapped;
        WN_TRY(wn_arena_allocate(pass->context, &pass->arena, sizeof(WnEye), &mapped,
                                 &constants->right_eye));
        memcpy(mapped, pass->viewpoint.right.view_projection, sizeof(WnEye));
    }
    return WN_OK;
}

wn_result wn_begin_pass(VkCommandBuffer cmd, wn_context *context, const wn_pass_desc *desc,
                        wn_pass **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &context->host;
    WN_REQUIRE(host, cmd && desc && out, "cmd, desc and out must not be null");
    const wn_viewpoint *camera = wn_viewpoint_of(desc->camera);
    WN_REQUIRE(host, !camera || camera->context == context,
               "desc->camera must belong to this context");
    WN_CHECK(host, !camera || camera->aimed, WN_ERROR_INVALID_OPERATION,
             "desc->camera must be given a camera with wn_view_set_camera first");
    WN_TRY(desc->target ? wn_target_check_begun(context, desc->target)
                        : check_attachments(context, &desc->attachments));

    wn_commons *commons;
    WN_TRY(wn_commons_get(context, &commons));
    const wn_attachments given = desc->target ? attachments_of(desc->target) : desc->attachments;
    const wn_attachments *attachments;
    WN_TRY(intern_attachments(context, &given, &attachments));
    wn_pass *pass = wn_pass_take(context);
    if (!pass) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    wn_pass_open(pass, context, commons);
    pass->cmd = cmd;
    pass->attachments = attachments;
    pass->render_pass = given.render_pass;
    const wn_result result = look_through(pass, camera);
    if (result != WN_OK) {
        (void)wn_end_pass(pass);
        return result;
    }
    *out = pass;
    return WN_OK;
}

wn_result wn_end_pass(wn_pass *pass)
{
    if (!pass || !pass->open) {
        return wn_pass_status(pass);
    }
    WN_CHECK(&pass->context->host, !pass->queue, WN_ERROR_INVALID_OPERATION,
             "a queue's pass must be ended by wn_cmd_prepare_queue");
    const wn_result error = pass->error;
    pass->open = false;
    wn_pass_give_back(pass);
    return error;
}

wn_result wn_call_shade(wn_pass *pass, const wn_material *material, const wn_properties *overrides,
                        wn_call *call)
{
    WN_REQUIRE(&pass->context->host, material && material->context == pass->context,
               "material must not be null, and must belong to this context");
    const wn_properties *base = material->desc.properties;
    const uint32_t slots = material->texture_slots | wn_material_for(material, true)->texture_slots;
    call->material = material;
    if (!base && !overrides && !slots) {
        call->properties = (wn_snapshot){.values = pass->zeros.address};
        return WN_OK;
    }
    return wn_properties_snapshot(pass->context, &pass->arena, base, overrides, slots,
                                  &call->properties);
}

wn_result wn_set_material(wn_pass *pass, const wn_material *material,
                          const wn_properties *properties)
{
    WN_TRY(wn_pass_status(pass));
    return wn_pass_outcome(pass, wn_call_shade(pass, material, properties, &pass->state));
}

wn_result wn_set_topology(wn_pass *pass, wn_topology topology)
{
    WN_TRY(wn_pass_status(pass));
    pass->state.topology = topology;
    return wn_pass_outcome(
        pass, wn_check_enum(&pass->context->host, topology, WN_TOPOLOGY_COUNT, "topology"));
}

wn_result wn_set_facing(wn_pass *pass, wn_facing facing)
{
    WN_TRY(wn_pass_status(pass));
    pass->state.facing = facing;
    return wn_pass_outcome(pass,
                           wn_check_enum(&pass->context->host, facing, WN_FACING_COUNT, "facing"));
}

wn_result wn_set_visibility(wn_pass *pass, const wn_visibility *visibility)
{
    WN_TRY(wn_pass_status(pass));
    const wn_visibility given = visibility ? *visibility : (wn_visibility){0};
    return wn_pass_outcome(pass, wn_filter_of(pass->context, &given, &pass->state.filter));
}

wn_result wn_pass_call(wn_pass *pass, wn_call *out)
{
    WN_CHECK(&pass->context->host, pass->state.material, WN_ERROR_INVALID_OPERATION,
             "wn_set_material must come before a draw");
    if (pass->vertices_changed) {
        WN_TRY(wn_pass_update_vertices(pass));
    }
    *out = pass->state;
    return WN_OK;
}
