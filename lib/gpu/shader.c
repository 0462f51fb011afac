#include "gpu/shader.h"

#include <string.h>

/* From the SPIR-V specification, sections 2.3 and 3. */
enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,

    OP_ENTRY_POINT = 15,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,

    MODEL_VERTEX = 0,
    MODEL_FRAGMENT = 4,
    MODEL_COMPUTE = 5,
    IMAGE_FOR_STORAGE = 2,
    CLASS_UNIFORM = 2,
    CLASS_STORAGE_BUFFER = 12,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
};

/* Just enough of a module to refuse one that the shared layout cannot serve, which a driver would
 * answer with a crash. */
typedef struct findings {
    bool has_main;
    bool has_other_descriptors;
    uint32_t texture_slots;
    uint32_t texture_types[WN_MAX_TEXTURES], texture_type_count;
} findings;

static void note(findings *found, const uint32_t *instruction, uint32_t length, uint32_t model)
{
    uint32_t word[8] = {0};
    memcpy(word, instruction, WN_MIN(length, WN_COUNT_OF(word)) * sizeof *word);
    switch (word[0] & 0xFFFFU) {
    case OP_ENTRY_POINT:
        found->has_main |= word[1] == model && memcmp(&word[3], "main", sizeof "main") == 0;
        break;
    case OP_TYPE_IMAGE:
        found->has_other_descriptors |= word[7] == IMAGE_FOR_STORAGE;
        break;
    case OP_TYPE_SAMPLER:
        found->has_other_descriptors = true;
        break;
    case OP_TYPE_SAMPLED_IMAGE:
        if (found->texture_type_count < WN_MAX_TEXTURES) {
            found->texture_types[found->texture_type_count++] = word[1];
        }
        break;
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
        for (uint32_t i = 0; i < found->texture_type_count; i++) {
            found->has_other_descriptors |= word[2] == found->texture_types[i];
        }
        break;
    case OP_VARIABLE:
        found->has_other_descriptors |= word[3] == CLASS_UNIFORM || word[3] == CLASS_STORAGE_BUFFER;
        break;
    case OP_DECORATE:
        if (word[2] == DECORATION_BINDING && word[3] < WN_MAX_TEXTURES) {
            found->texture_slots |= 1U << word[3];
        } else if (word[2] == DECORATION_BINDING || (word[2] == DECORATION_SET && word[3] != 0)) {
            found->has_other_descriptors = true;
        }
        break;
    default:
        break;
    }
}

wn_result wn_spirv_check(const wn_host *host, wn_spirv spirv, VkShaderStageFlagBits stage,
                         const char *name, uint32_t *texture_slots)
{
    const size_t count = spirv.size / sizeof *spirv.words;
    WN_REQUIRE(host,
               spirv.words && spirv.size % sizeof *spirv.words == 0 && count > HEADER_WORDS &&
                   spirv.words[0] == MAGIC,
               "%s must be SPIR-V, with its size in bytes", name);

    const bool vertex = stage == VK_SHADER_STAGE_VERTEX_BIT;
    const bool fragment = stage == VK_SHADER_STAGE_FRAGMENT_BIT;
    const uint32_t model = vertex ? MODEL_VERTEX : fragment ? MODEL_FRAGMENT : MODEL_COMPUTE;
    findings found = {0};
    for (size_t at = HEADER_WORDS; at < count;) {
        const uint32_t length = spirv.words[at] >> 16;
        WN_REQUIRE(host, length > 0 && length <= count - at,
                   "%s must be SPIR-V, but breaks off at word %zu", name, at);
        note(&found, &spirv.words[at], length, model);
        at += length;
    }
    WN_REQUIRE(host, found.has_main, "%s must have a %s entry point named main", name,
               vertex     ? "vertex"
               : fragment ? "fragment"
                          : "compute");
    WN_REQUIRE(
        host, !found.has_other_descriptors,
        "%s must have no descriptors but single combined image samplers at bindings 0 to %u of set "
        "0: buffers are reached by address",
        name, WN_MAX_TEXTURES - 1);
    *texture_slots |= found.texture_slots;
    return WN_OK;
}

wn_result wn_shader_module_create(const wn_context *context, wn_spirv spirv, VkShaderModule *out)
{
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = spirv.size,
                                           .pCode = spirv.words};
    return wn_vulkan(&context->host,
                     context->vk.CreateShaderModule(context->device, &info, NULL, out),
                     "vkCreateShaderModule");
}

VkSpecializationInfo wn_specialization(const uint32_t *constants, uint32_t count,
                                       VkSpecializationMapEntry entries[WN_MAX_CONSTANTS])
{
    const uint32_t each = sizeof *constants;
    for (uint32_t id = 0; id < count; id++) {
        entries[id] = (VkSpecializationMapEntry){id, id * each, each};
    }
    return (VkSpecializationInfo){count, entries, (size_t)count * each, constants};
}

wn_result wn_compute_pipeline_create(const wn_context *context, const wn_program_desc *desc,
                                     VkPipelineLayout layout, VkPipeline *out)
{
    VkSpecializationMapEntry entries[WN_MAX_CONSTANTS];
    const VkSpecializationInfo specialization =
        wn_specialization(desc->constants, desc->constant_count, entries);

    VkShaderModule module;
    WN_TRY(wn_shader_module_create(context, desc->shader, &module));
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = layout};
    const VkResult result = context->vk.CreateComputePipelines(
        context->device, context->pipeline_cache, 1, &info, NULL, out);
    context->vk.DestroyShaderModule(context->device, module, NULL);
    return wn_vulkan(&context->host, result, "vkCreateComputePipelines");
}
