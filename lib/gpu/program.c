/* The host's compute programs. */
#include "gpu/properties.h"
#include "gpu/shader.h"

struct wn_program {
    wn_retiree retiree;
    wn_context *context;
    VkPipeline pipeline;
    uint32_t texture_slots;
};

wn_result wn_program_create(wn_context *context, const wn_program_desc *desc, wn_program **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &context->host;
    WN_REQUIRE(host, desc && out, "desc and out must not be null");
    WN_REQUIRE(host, desc->constants || desc->constant_count == 0,
               "desc->constants must not be null");
    WN_CHECK(host, desc->constant_count <= WN_MAX_CONSTANTS, WN_ERROR_LIMIT,
             "desc->constant_count (%u) must not pass WN_MAX_CONSTANTS", desc->constant_count);
    uint32_t slots = 0;
    WN_TRY(wn_spirv_check(host, desc->shader, VK_SHADER_STAGE_COMPUTE_BIT, "desc->shader", &slots));

    wn_program *program = wn_allocate(host, 1, sizeof *program);
    if (!program) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    *program = (wn_program){.context = context, .texture_slots = slots};
    const wn_result result =
        wn_compute_pipeline_create(context, desc, "program", NULL, &program->pipeline);
    if (result != WN_OK) {
        wn_free(host, program);
        return result;
    }
    *out = program;
    return WN_OK;
}

static void free_retired(wn_context *context, wn_retiree *self)
{
    context->vk.DestroyPipeline(context->device, ((wn_program *)self)->pipeline, NULL);
    wn_free(&context->host, self);
}

void wn_program_destroy(wn_program *program)
{
    if (program) {
        wn_retire(program->context, &program->retiree, free_retired);
    }
}

/* Records nothing if it fails. */
static wn_result bind(VkCommandBuffer cmd, const wn_program *program,
                      const wn_properties *properties)
{
    wn_context *context = program->context;
    WN_REQUIRE(&context->host, cmd, "cmd must not be null");
    wn_snapshot snapshot;
    WN_TRY(wn_properties_snapshot(context, &(wn_arena){0}, properties, NULL, program->texture_slots,
                                  &snapshot));
    context->vk.CmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    context->vk.CmdPushConstants(cmd, wn_shared_layout(context), wn_shader_stages(context), 0,
                                 sizeof snapshot.values, &snapshot.values);
    wn_cmd_bind_textures(cmd, context, VK_PIPELINE_BIND_POINT_COMPUTE, snapshot.textures);
    return WN_OK;
}

wn_result wn_cmd_dispatch(VkCommandBuffer cmd, const wn_program *program,
                          const wn_properties *properties, uint32_t x, uint32_t y, uint32_t z)
{
    if (!program) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = program->context;
    const uint32_t *most = context->properties.limits.maxComputeWorkGroupCount;
    WN_CHECK(&context->host, x <= most[0] && y <= most[1] && z <= most[2], WN_ERROR_UNSUPPORTED,
             "the workgroups (%u, %u, %u) must be within the device's (%u, %u, %u)", x, y, z,
             most[0], most[1], most[2]);
    WN_TRY(bind(cmd, program, properties));
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    context->vk.CmdDispatch(cmd, x, y, z);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}

wn_result wn_cmd_dispatch_indirect(VkCommandBuffer cmd, const wn_program *program,
                                   const wn_properties *properties, const wn_buffer *arguments,
                                   VkDeviceSize offset)
{
    if (!program) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = program->context;
    wn_span record;
    WN_TRY(wn_buffer_check(context, arguments, "arguments", WN_BUFFER_INDIRECT));
    WN_TRY(
        wn_buffer_words(arguments, offset, sizeof(VkDispatchIndirectCommand), "offset", &record));
    WN_TRY(bind(cmd, program, properties));
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE_INDIRECT);
    context->vk.CmdDispatchIndirect(cmd, record.buffer, record.offset);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}
