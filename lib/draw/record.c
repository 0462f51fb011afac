/* Records calls into a pass's command buffer. All of Winnow's draws are made here. */
#include "draw/pass.h"

static wn_variant variant_of(const wn_pass *pass, const wn_call *call, const wn_vertices *vertices)
{
    const bool two_sided =
        pass->viewpoint.shadow && call->filter.cast_shadows == WN_SHADOWS_TWO_SIDED;
    return (wn_variant){.attachments = pass->attachments,
                        .layout = vertices->layout,
                        .topology = wn_drawn_topology(call->topology),
                        .facing = two_sided ? WN_FACING_BOTH : call->facing,
                        .mesh_tasks = call->source == WN_SOURCE_MESH_TASKS};
}

/* Of a host's own render pass, Winnow does not know the view mask. */
static wn_result check_multiview(const wn_pass *pass, const wn_material *material,
                                 const wn_variant *variant)
{
    const wn_context *context = pass->context;
    const uint32_t views = variant->mesh_tasks ? pass->attachments->view_mask : 0;
    WN_CHECK(&context->host, !views || context->multiview_mesh_shaders, WN_ERROR_UNSUPPORTED,
             "mesh tasks must not be drawn with a view_mask: the device lacks multiviewMeshShader");
    WN_CHECK(&context->host, (uint64_t)views >> WN_MIN(context->max_mesh_views, 32) == 0,
             WN_ERROR_UNSUPPORTED, "view_mask (0x%x) must be within the mesh shaders' %u views",
             views, context->max_mesh_views);
    WN_CHECK(&context->host, !(views & 2U) || !pass->viewpoint.stereo || material->mesh_knows_view,
             WN_ERROR_INVALID_OPERATION,
             "the material's mesh shader must define WN_MESH_MULTIVIEW to draw the right eye");
    return WN_OK;
}

static wn_result bind_pipeline(wn_pass *pass, const wn_material *material, wn_variant variant)
{
    wn_bound *bound = &pass->bound;
    if (material != bound->material || !wn_same_variant(variant, bound->variant)) {
        bound->material = NULL;
        bound->variant = variant;
        VkPipeline pipeline;
        WN_TRY(check_multiview(pass, material, &bound->variant));
        WN_TRY(wn_material_pipeline(material, &bound->variant, pass->render_pass, &pipeline));
        pass->context->vk.CmdBindPipeline(pass->cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        bound->material = material;
    }
    return WN_OK;
}

static void bind_textures(wn_pass *pass, const wn_material *material, VkDescriptorSet textures)
{
    if (material->is_hosts) {
        pass->bound.textures = VK_NULL_HANDLE; /* The host may have bound its own. */
    } else if (material->texture_slots && textures != pass->bound.textures) {
        wn_cmd_bind_textures(pass->cmd, pass->context, VK_PIPELINE_BIND_POINT_GRAPHICS, textures);
        pass->bound.textures = textures;
    }
}

static void bind_vertices(wn_pass *pass, const wn_material *material, const wn_vertices *vertices)
{
    const wn_functions *vk = &pass->context->vk;
    if (vertices->slot_count > 0 && vertices != pass->bound.vertices) {
        vk->CmdBindVertexBuffers(pass->cmd, 0, vertices->slot_count, vertices->buffers,
                                 vertices->offsets);
        pass->bound.vertices = vertices;
    }
    if (material->inputs.any && !pass->bound.zeros) {
        vk->CmdBindVertexBuffers(pass->cmd, WN_ZERO_SLOT, 1, &pass->zeros.buffer,
                                 &pass->zeros.offset);
        pass->bound.zeros = true;
    }
}

static void bind_indices(wn_pass *pass, const wn_indices *indices)
{
    static const VkIndexType types[] = {[WN_INDEX_UINT16] = VK_INDEX_TYPE_UINT16,
                                        [WN_INDEX_UINT32] = VK_INDEX_TYPE_UINT32,
                                        [WN_INDEX_UINT8] = VK_INDEX_TYPE_UINT8_EXT};
    const wn_indices *bound = &pass->bound.indices;
    if (indices->buffer && (indices->buffer != bound->buffer || indices->first != bound->first ||
                            indices->format != bound->format)) {
        const VkDeviceSize offset = (VkDeviceSize)indices->first * wn_index_size(indices->format);
        pass->context->vk.CmdBindIndexBuffer(pass->cmd, indices->buffer, offset,
                                             types[indices->format]);
        pass->bound.indices = *indices;
    }
}

/* What the bound pipeline leaves to the fragment shader. */
static uint32_t facing_flags(const wn_pass *pass, const wn_material *material)
{
    static const uint32_t discards[] = {[WN_CULL_BACK] = WN_DRAW_DISCARD_BACK,
                                        [WN_CULL_FRONT] = WN_DRAW_DISCARD_FRONT,
                                        [WN_CULL_NONE] = 0};
    const wn_face_culling cull = material->is_hosts ? WN_CULL_NONE : material->desc.cull;
    return pass->bound.variant.facing == WN_FACING_MIXED ? WN_DRAW_MIXED_FACING | discards[cull]
                                                         : 0;
}

static uint32_t flags_of(const wn_pass *pass, const wn_material *material, const wn_call *call)
{
    const bool clamp =
        material->desc.depth_clamp && !(pass->context->features & WN_FEATURE_DEPTH_CLAMP);
    return (call->filter.ignore_shadows ? 0 : WN_DRAW_RECEIVES_SHADOWS) |
           (pass->viewpoint.shadow ? WN_DRAW_SHADOW_VIEW : 0) | (clamp ? WN_DRAW_CLAMP_DEPTH : 0) |
           (pass->viewpoint.stereo ? WN_DRAW_STEREO : 0) | facing_flags(pass, material);
}

/* The matrix goes once for each layout. After that it is mostly the properties alone. */
static void push_constants(wn_pass *pass, const wn_material *material, const wn_call *call,
                           uint32_t first_draw_id)
{
    WnDrawConstants *pushed = &pass->bound.constants;
    const VkDeviceAddress view = call->view ? call->view : pass->viewpoint.address;
    const uint32_t flags = flags_of(pass, material, call);
    const bool same_layout = material->layout == pass->bound.layout;
    pass->bound.layout = material->layout;
    const bool same_rest = same_layout && pushed->view == view && pushed->flags == flags &&
                           pushed->first_draw_id == first_draw_id;
    if (!material->layout || (same_rest && pushed->properties == call->properties.values)) {
        return;
    }
    pushed->properties = call->properties.values;
    pushed->view = view;
    pushed->flags = flags;
    pushed->first_draw_id = first_draw_id;

    const VkShaderStageFlags stages =
        material->is_hosts ? VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT
                           : wn_shader_stages(pass->context);
    const uint32_t start = same_layout ? offsetof(WnDrawConstants, properties) : 0;
    const uint32_t end = same_rest ? offsetof(WnDrawConstants, view) : sizeof *pushed;
    pass->context->vk.CmdPushConstants(pass->cmd, material->layout, stages, start, end - start,
                                       (char *)pushed + start);
}

static void draw_direct(wn_pass *pass, const wn_material *material, const wn_call *call)
{
    const wn_functions *vk = &pass->context->vk;
    const VkDrawIndexedIndirectCommand *d = &call->direct;
    push_constants(pass, material, call, 0);
    if (call->indices.buffer) {
        vk->CmdDrawIndexed(pass->cmd, d->indexCount, d->instanceCount, d->firstIndex,
                           d->vertexOffset, d->firstInstance);
    } else {
        vk->CmdDraw(pass->cmd, d->indexCount, d->instanceCount, d->firstIndex, d->firstInstance);
    }
}

/* Records that take several commands do without their count, as those past it have been zeroed.
 * A view's have not, but neither do they have draw ids. */
static void draw_records(wn_pass *pass, const wn_material *material, const wn_call *call)
{
    const wn_indirect *all = &call->records;
    const uint32_t at_once = call->view ? all->max_count : wn_records_at_once(material);
    if (all->max_count <= at_once) {
        push_constants(pass, material, call, 0);
        wn_cmd_indirect(pass->cmd, pass->context, all);
        return;
    }
    wn_indirect some = {.indexed = all->indexed, .commands = all->commands, .stride = all->stride};
    for (uint32_t first = 0; first < all->max_count; first += some.max_count) {
        some.max_count = WN_MIN(at_once, all->max_count - first);
        some.commands.offset = all->commands.offset + (VkDeviceSize)first * all->stride;
        push_constants(pass, material, call, first);
        wn_cmd_indirect(pass->cmd, pass->context, &some);
    }
}

wn_result wn_record(wn_pass *pass, const wn_call *call, const wn_vertices *vertices)
{
    const wn_material *material = wn_material_for(call->material, pass->viewpoint.shadow);
    const bool empty_range = call->indices.buffer && call->indices.count == 0;
    if (empty_range ||
        !wn_viewpoint_sees(&pass->viewpoint, &call->filter, material->desc.depth_clamp)) {
        return WN_OK;
    }
    WN_TRY(bind_pipeline(pass, material, variant_of(pass, call, vertices)));
    bind_textures(pass, material, call->properties.textures);
    bind_vertices(pass, material, vertices);
    bind_indices(pass, &call->indices);
    if (call->source == WN_SOURCE_DIRECT) {
        draw_direct(pass, material, call);
    } else if (call->source == WN_SOURCE_MESH_TASKS) {
        const wn_indirect *tasks = &call->records;
        push_constants(pass, material, call, 0);
        pass->context->vk.CmdDrawMeshTasksIndirectEXT(pass->cmd, tasks->commands.buffer,
                                                      tasks->commands.offset, tasks->max_count,
                                                      tasks->stride);
    } else {
        draw_records(pass, material, call);
    }
    return WN_OK;
}

wn_result wn_pass_rehearse(wn_pass *pass, const wn_call *call)
{
    if (pass->queue) {
        return wn_material_check(call->material, call->topology, call->facing);
    }
    const wn_variant variant = variant_of(pass, call, &pass->vertices);
    const wn_material *material = wn_material_for(call->material, pass->viewpoint.shadow);
    VkPipeline pipeline;
    WN_TRY(check_multiview(pass, material, &variant));
    return wn_material_pipeline(material, &variant, pass->render_pass, &pipeline);
}
