#include "gpu/shader.h"

#include "gpu/bindings.h"
#include "gpu/spirv.h"

/* From the SPIR-V specification, section 3. */
enum {
    MODEL_VERTEX = 0,
    MODEL_FRAGMENT = 4,
    MODEL_COMPUTE = 5,
    MODEL_MESH = 5365,
    DIM_BUFFER = 5,
    CLASS_UNIFORM_CONSTANT = 0,
    CLASS_UNIFORM = 2,
    CLASS_STORAGE_BUFFER = 12,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    BUILT_IN_VIEW_INDEX = 4440,
};

/* Just enough of a module to refuse one that the shared layout cannot serve, which a driver would
 * answer with a crash. */
typedef struct findings {
    bool has_main;
    bool has_other_descriptors;
    uint32_t texture_slots;
    uint32_t texture_types[64], texture_type_count; /* More than GLSL has samplers. */
} findings;

static bool is_texture(const findings *found, uint32_t type)
{
    for (uint32_t i = 0; i < found->texture_type_count; i++) {
        if (found->texture_types[i] == type) {
            return true;
        }
    }
    return false;
}

static void note(findings *found, const wn_instruction *instruction, uint32_t model)
{
    const uint32_t *word = instruction->word;
    switch (instruction->opcode) {
    case OP_ENTRY_POINT:
        found->has_main |= word[1] == model && memcmp(&word[3], "main", sizeof "main") == 0;
        break;
    case OP_TYPE_IMAGE:
        found->has_other_descriptors |= word[3] == DIM_BUFFER;
        break;
    case OP_TYPE_SAMPLED_IMAGE:
        if (found->texture_type_count < WN_COUNT_OF(found->texture_types)) {
            found->texture_types[found->texture_type_count++] = word[1];
        }
        break;
    case OP_TYPE_POINTER:
        /* The class of every descriptor but a buffer block. */
        found->has_other_descriptors |=
            word[2] == CLASS_UNIFORM_CONSTANT && !is_texture(found, word[3]);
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
    WN_REQUIRE(host, (uintptr_t)spirv.words % sizeof *spirv.words == 0,
               "%s must be aligned to 4 bytes", name);
    WN_REQUIRE(host,
               spirv.words && spirv.size % sizeof *spirv.words == 0 && count > SPIRV_HEADER_WORDS &&
                   spirv.words[0] == SPIRV_MAGIC,
               "%s must be SPIR-V, with its size in bytes", name);

    static const struct model {
        VkShaderStageFlagBits stage;
        uint32_t number;
        const char *name;
    } models[] = {{VK_SHADER_STAGE_VERTEX_BIT, MODEL_VERTEX, "vertex"},
                  {VK_SHADER_STAGE_MESH_BIT_EXT, MODEL_MESH, "mesh"},
                  {VK_SHADER_STAGE_FRAGMENT_BIT, MODEL_FRAGMENT, "fragment"},
                  {VK_SHADER_STAGE_COMPUTE_BIT, MODEL_COMPUTE, "compute"}};
    const struct model *model = models;
    while (model->stage != stage) {
        model++;
    }
    findings found = {0};
    wn_instruction instruction = {0};
    while (wn_spirv_next(spirv, &instruction)) {
        note(&found, &instruction, model->number);
    }
    WN_REQUIRE(host, instruction.at == count, "%s must be SPIR-V, but breaks off at word %zu", name,
               instruction.at);
    WN_REQUIRE(host, found.has_main, "%s must have a %s entry point named main", name, model->name);
    WN_REQUIRE(
        host, !found.has_other_descriptors,
        "%s must have no descriptors but single combined image samplers at bindings 0 to %u of set "
        "0: buffers are reached by address",
        name, WN_MAX_TEXTURES - 1);
    *texture_slots |= found.texture_slots;
    return WN_OK;
}

bool wn_spirv_reads_view_index(wn_spirv spirv)
{
    bool found = false;
    wn_instruction instruction = {0};
    while (!found && wn_spirv_next(spirv, &instruction)) {
        found = instruction.opcode == OP_DECORATE && instruction.word[2] == DECORATION_BUILT_IN &&
                instruction.word[3] == BUILT_IN_VIEW_INDEX;
    }
    return found;
}

wn_result wn_shader_module_create(const wn_context *context, wn_spirv spirv, VkShaderModule *out)
{
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = spirv.size,
                                           .pCode = spirv.words};
    return WN_CREATE(context, ShaderModule, &info, out);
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
                                     const char *name, const wn_kernel_shape *shape,
                                     VkPipeline *out)
{
    VkSpecializationMapEntry entries[WN_MAX_CONSTANTS];
    const VkSpecializationInfo specialization =
        wn_specialization(desc->constants, desc->constant_count, entries);

    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT lanes = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = shape ? shape->lanes : 0};
    const VkPipelineShaderStageCreateFlags full =
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;

    VkShaderModule module;
    WN_TRY(wn_shader_module_create(context, desc->shader, &module));
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = shape && shape->pinned ? &lanes : NULL,
                  .flags = shape && shape->full ? full : 0,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = wn_shared_layout(context)};
    const VkResult result = context->vk.CreateComputePipelines(
        context->device, context->pipeline_cache, 1, &info, NULL, out);
    context->vk.DestroyShaderModule(context->device, module, NULL);
    WN_TRY(wn_vulkan(&context->host, result, "vkCreateComputePipelines"));
    WN_NAME(context, PIPELINE, *out, name);
    return WN_OK;
}
