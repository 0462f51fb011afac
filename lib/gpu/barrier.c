#include "gpu/gpu.h"

enum {
    OUR_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
    OUR_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
    OUR_ACCESSES = OUR_WRITES | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,

    /* The host's side is "all commands": valid on any queue, and right for any shader stage. */
    ANY_STAGE = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
    ANY_ACCESS = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
};

static const struct {
    VkPipelineStageFlags from_stages;
    VkAccessFlags from_accesses;
    VkPipelineStageFlags to_stages;
    VkAccessFlags to_accesses;
} barriers[] = {
    [WN_BARRIER_ACQUIRE] = {ANY_STAGE, VK_ACCESS_MEMORY_WRITE_BIT, OUR_STAGES, OUR_ACCESSES},
    [WN_BARRIER_ACQUIRE_INDIRECT] = {ANY_STAGE, VK_ACCESS_MEMORY_WRITE_BIT,
                                     OUR_STAGES | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                                     OUR_ACCESSES | VK_ACCESS_INDIRECT_COMMAND_READ_BIT},
    [WN_BARRIER_INTERNAL] = {OUR_STAGES, OUR_WRITES, OUR_STAGES, OUR_ACCESSES},
    /* Leaving out indirect arguments and the host saves an H100 three microseconds. */
    [WN_BARRIER_RELEASE_TO_SHADERS] = {OUR_STAGES, OUR_WRITES, ANY_STAGE, OUR_ACCESSES},
    [WN_BARRIER_RELEASE_TO_GPU] = {OUR_STAGES, OUR_WRITES, ANY_STAGE, ANY_ACCESS},
    [WN_BARRIER_RELEASE] = {OUR_STAGES, OUR_WRITES, ANY_STAGE | VK_PIPELINE_STAGE_HOST_BIT,
                            ANY_ACCESS | VK_ACCESS_HOST_READ_BIT},
};

void wn_cmd_barrier(VkCommandBuffer cmd, const wn_context *context, wn_barrier barrier)
{
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = barriers[barrier].from_accesses,
                                    .dstAccessMask = barriers[barrier].to_accesses};
    context->vk.CmdPipelineBarrier(cmd, barriers[barrier].from_stages, barriers[barrier].to_stages,
                                   0, 1, &memory, 0, NULL, 0, NULL);
}
