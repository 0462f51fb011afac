/* A material's life, and its cache of pipelines. */
#include "draw/material.h"

#include "gpu/properties.h"
#include "gpu/shader.h"

#include <math.h>
#include <string.h>

typedef struct wn_cached_pipeline {
    wn_variant variant;
    VkPipeline pipeline;
} wn_cached_pipeline;

static bool has_host_pipelines(const wn_material_desc *desc)
{
    const VkPipeline *given = desc->host.facing;
    return given[WN_FACING_NORMAL] || given[WN_FACING_MIRRORED] || given[WN_FACING_BOTH] ||
           given[WN_FACING_MIXED];
}

/* Dual-source factors and the advanced operations need features, which are the host's to enable. */
static bool is_blend_state(const VkPipelineColorBlendAttachmentState *state)
{
    const uint32_t factors[] = {state->srcColorBlendFactor, state->dstColorBlendFactor,
                                state->srcAlphaBlendFactor, state->dstAlphaBlendFactor};
    const uint32_t operations[] = {state->colorBlendOp, state->alphaBlendOp};
    bool valid =
        state->blendEnable <= VK_TRUE && state->colorWriteMask < 2 * VK_COLOR_COMPONENT_A_BIT;
    for (size_t i = 0; i < WN_COUNT_OF(factors); i++) {
        valid &= factors[i] <= VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
    }
    for (size_t i = 0; i < WN_COUNT_OF(operations); i++) {
        valid &= operations[i] <= VK_BLEND_OP_MAX || wn_is_of_extension(operations[i]);
    }
    return valid;
}

static wn_result check_desc(const wn_context *context, const wn_material_desc *desc)
{
    const wn_host *host = &context->host;
    WN_REQUIRE(host, has_host_pipelines(desc) == !desc->vertex.words,
               "desc must have either a vertex shader or the host's pipelines");
    WN_CHECK(host, !desc->mesh.words || (context->features & WN_FEATURE_MESH_SHADER),
             WN_ERROR_UNSUPPORTED, "desc->mesh needs WN_FEATURE_MESH_SHADER");
    WN_REQUIRE(host, desc->constants || desc->constant_count == 0,
               "desc->constants must not be null");
    WN_CHECK(host, desc->constant_count <= WN_MAX_CONSTANTS, WN_ERROR_LIMIT,
             "desc->constant_count (%u) must not pass WN_MAX_CONSTANTS", desc->constant_count);
    WN_REQUIRE(host, isfinite(desc->depth_bias) && isfinite(desc->depth_bias_slope),
               "desc->depth_bias and desc->depth_bias_slope must be finite");
    WN_REQUIRE(host, !desc->shadow_caster || desc->shadow_caster->context == context,
               "desc->shadow_caster must belong to this context");
    WN_REQUIRE(host, wn_properties_are_of(context, desc->properties),
               "desc->properties must belong to this context");
    WN_CHECK(host, !desc->custom_blend || is_blend_state(desc->custom_blend), WN_ERROR_INVALID_ENUM,
             "desc->custom_blend must hold only Vulkan's enumerators and bits");
    WN_TRY(wn_check_enum(host, desc->cull, WN_CULL_NONE + 1, "desc->cull"));
    WN_TRY(wn_check_enum(host, desc->depth_test, WN_DEPTH_ALWAYS + 1, "desc->depth_test"));
    WN_TRY(wn_check_enum(host, desc->depth_write, WN_DEPTH_WRITE_OFF + 1, "desc->depth_write"));
    WN_TRY(wn_check_enum(host, desc->blend, WN_BLEND_MULTIPLY + 1, "desc->blend"));
    return wn_check_enum(host, desc->host.topology, WN_TOPOLOGY_COUNT, "desc->host.topology");
}

static VkPipelineColorBlendAttachmentState blend_state(wn_blend blend)
{
    static const struct {
        VkBlendFactor source, source_alpha, destination;
    } factors[] = {
        [WN_BLEND_ALPHA] = {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE,
                            VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
        [WN_BLEND_PREMULTIPLIED] = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE,
                                    VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
        [WN_BLEND_ADDITIVE] = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE},
        [WN_BLEND_MULTIPLY] = {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_DST_ALPHA,
                               VK_BLEND_FACTOR_ZERO},
    };
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != WN_BLEND_OPAQUE,
        .srcColorBlendFactor = factors[blend].source,
        .dstColorBlendFactor = factors[blend].destination,
        .srcAlphaBlendFactor = factors[blend].source_alpha,
        .dstAlphaBlendFactor = factors[blend].destination,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

static wn_result load_shaders(wn_material *material, const wn_material_desc *desc)
{
    const wn_context *context = material->context;
    WN_TRY(wn_spirv_check(&context->host, desc->vertex, VK_SHADER_STAGE_VERTEX_BIT, "desc->vertex",
                          &material->texture_slots));
    WN_TRY(wn_vertex_module_create(context, desc->vertex, &material->inputs, &material->vertex));
    if (desc->mesh.words) {
        WN_TRY(wn_spirv_check(&context->host, desc->mesh, VK_SHADER_STAGE_MESH_BIT_EXT,
                              "desc->mesh", &material->texture_slots));
        material->mesh_knows_view = wn_spirv_reads_view_index(desc->mesh);
        WN_CHECK(&context->host, !material->mesh_knows_view || context->multiview_mesh_shaders,
                 WN_ERROR_UNSUPPORTED,
                 "desc->mesh must not define WN_MESH_MULTIVIEW or read gl_ViewIndex: the device "
                 "lacks multiviewMeshShader");
        WN_TRY(wn_shader_module_create(context, desc->mesh, &material->mesh));
    }
    if (desc->fragment.words) {
        WN_TRY(wn_spirv_check(&context->host, desc->fragment, VK_SHADER_STAGE_FRAGMENT_BIT,
                              "desc->fragment", &material->texture_slots));
        WN_TRY(wn_shader_module_create(context, desc->fragment, &material->fragment));
        material->blend = desc->custom_blend ? *desc->custom_blend : blend_state(desc->blend);
    }
    if (desc->constant_count > 0) {
        memcpy(material->constants, desc->constants, desc->constant_count * sizeof(uint32_t));
    }
    return WN_OK;
}

static void free_material(wn_context *context, wn_retiree *self)
{
    wn_material *material = (wn_material *)self;
    wn_pipeline_cache *cache = material->pipelines;
    for (size_t i = 0; i < cache->count; i++) {
        context->vk.DestroyPipeline(context->device, cache->entries[i].pipeline, NULL);
    }
    context->vk.DestroyShaderModule(context->device, material->vertex, NULL);
    context->vk.DestroyShaderModule(context->device, material->mesh, NULL);
    context->vk.DestroyShaderModule(context->device, material->fragment, NULL);
    wn_lock_destroy(&cache->lock);
    wn_free(&context->host, cache->entries);
    wn_free(&context->host, material);
}

wn_result wn_material_create(wn_context *context, const wn_material_desc *desc, wn_material **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, desc && out, "desc and out must not be null");
    WN_TRY(check_desc(context, desc));
    wn_material *material =
        wn_allocate(&context->host, 1, sizeof *material + sizeof(wn_pipeline_cache));
    if (!material) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    material->context = context;
    material->desc = *desc;
    material->is_hosts = has_host_pipelines(desc);
    material->layout = material->is_hosts ? desc->host.layout : wn_shared_layout(context);
    material->pipelines = (wn_pipeline_cache *)(material + 1);
    wn_lock_create(&material->pipelines->lock);
    const wn_result result = material->is_hosts ? WN_OK : load_shaders(material, desc);
    if (result != WN_OK) {
        free_material(context, &material->retiree);
        return result;
    }
    *out = material;
    return WN_OK;
}

void wn_material_destroy(wn_material *material)
{
    if (material) {
        wn_retire(material->context, &material->retiree, free_material);
    }
}

uint32_t wn_material_pipeline_count(const wn_material *material)
{
    if (!material) {
        return 0;
    }
    wn_lock_acquire(&material->pipelines->lock);
    const size_t count = material->pipelines->count;
    wn_lock_release(&material->pipelines->lock);
    return (uint32_t)count;
}

wn_result wn_material_check(const wn_material *material, wn_topology topology, wn_facing facing)
{
    static const char *const facing_names[] = {"NORMAL", "MIRRORED", "BOTH", "MIXED"};
    if (material->is_hosts) {
        const wn_host *host = &material->context->host;
        const wn_host_pipelines *given = &material->desc.host;
        WN_CHECK(host, wn_drawn_topology(given->topology) == wn_drawn_topology(topology),
                 WN_ERROR_INVALID_OPERATION,
                 "the draw's topology must be the material's host.topology");
        WN_CHECK(host, given->facing[facing], WN_ERROR_INVALID_OPERATION,
                 "the material's host.facing[WN_FACING_%s] must not be null: the draw faces so",
                 facing_names[facing]);
    }
    return WN_OK;
}

static wn_result find_or_build(const wn_material *material, const wn_variant *variant,
                               VkRenderPass render_pass, VkPipeline *out)
{
    wn_pipeline_cache *cache = material->pipelines;
    for (size_t i = 0; i < cache->count; i++) {
        if (wn_same_variant(cache->entries[i].variant, *variant)) {
            *out = cache->entries[i].pipeline;
            return WN_OK;
        }
    }
    WN_TRY(WN_RESERVE(&material->context->host, cache->entries, cache->capacity, cache->count + 1));
    WN_TRY(wn_pipeline_build(material, variant, render_pass, out));
    cache->entries[cache->count++] = (wn_cached_pipeline){*variant, *out};
    return WN_OK;
}

wn_result wn_material_pipeline(const wn_material *material, const wn_variant *variant,
                               VkRenderPass render_pass, VkPipeline *out)
{
    if (material->is_hosts) {
        *out = material->desc.host.facing[variant->facing];
        return wn_material_check(material, variant->topology, variant->facing);
    }
    wn_variant needed = *variant;
    needed.layout = material->inputs.any && !variant->mesh_tasks ? variant->layout : NULL;

    /* Building under the lock makes a second thread wait for the pipeline, not build its twin. */
    wn_lock_acquire(&material->pipelines->lock);
    const wn_result result = find_or_build(material, &needed, render_pass, out);
    wn_lock_release(&material->pipelines->lock);
    return result;
}
