/* The append cases: reset a counter, append, and copy the count into a draw's arguments. */
#include "bench/append_layout.h"
#include "bench/case.h"
#include "bench/kernel.h"
#include "bench/race.h"
#include "cli/print.h"

#include <winnow/compute.h>

static const uint32_t append_code[] =
#include "append.comp.inc"
    ;
static const uint32_t plain_code[] =
#include "append_plain.comp.inc"
    ;

enum { COUNT_OFFSET = offsetof(VkDrawIndirectCommand, instanceCount) };

typedef struct output {
    wn_buffer *kept, *arguments;
    wn_readback *kept_copy, *arguments_copy;
} output;

typedef struct appenders {
    uint32_t item_count, workgroups;
    VkBool32 by_workgroup;
    output ours, theirs;
    wn_program *program;
    wn_properties *properties;
    kernel plain;
    wn_buffer *plain_count;
} appenders;

static bool record_ours(VkCommandBuffer cmd, void *user)
{
    const appenders *a = user;
    const VkExtent2D grid = grid_of(a->workgroups);
    TRY(wn_cmd_set_counter(cmd, a->ours.kept, 0));
    TRY(wn_cmd_dispatch(cmd, a->program, a->properties, grid.width, grid.height, 1));
    TRY(wn_cmd_copy_count(cmd, a->ours.kept, a->ours.arguments, COUNT_OFFSET));
    return true;
}

static bool record_theirs(VkCommandBuffer cmd, void *user)
{
    const appenders *a = user;
    const wn_span count = wn_buffer_span(a->plain_count);
    const PlainAppendPush push = {wn_buffer_span(a->theirs.kept).address, count.address,
                                  a->item_count, a->item_count};
    vkCmdFillBuffer(cmd, count.buffer, 0, count.size, 0);
    memory_barrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    kernel_dispatch(cmd, &a->plain, &push, a->workgroups);
    memory_barrier(cmd, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdCopyBuffer(cmd, count.buffer, wn_buffer_span(a->theirs.arguments).buffer, 1,
                    &(VkBufferCopy){.dstOffset = COUNT_OFFSET, .size = count.size});
    memory_barrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT);
    return true;
}

static bool output_create(wn_context *context, uint32_t capacity, output *o)
{
    const wn_buffer_desc kept = {capacity * sizeof(uint32_t), WN_BUFFER_APPEND, sizeof(uint32_t)};
    const wn_buffer_desc arguments = {sizeof(VkDrawIndirectCommand), WN_BUFFER_INDIRECT, 0};
    TRY(wn_buffer_create(context, &kept, &o->kept));
    TRY(wn_buffer_create(context, &arguments, &o->arguments));
    return true;
}

static void output_destroy(const output *o)
{
    wn_buffer_destroy(o->kept);
    wn_buffer_destroy(o->arguments);
    wn_readback_destroy(o->kept_copy);
    wn_readback_destroy(o->arguments_copy);
}

static bool set_up(const gpu *g, appenders *a)
{
    wn_context *context = g->handles->context;
    if (!output_create(context, a->item_count, &a->ours) ||
        !output_create(context, a->item_count, &a->theirs)) {
        return false;
    }
    TRY(wn_program_create(context, &(wn_program_desc){WN_SPIRV(append_code), &a->by_workgroup, 1},
                          &a->program));
    TRY(wn_properties_create(context, sizeof(AppendValues), &a->properties));
    TRY(wn_properties_set_counted_buffer(a->properties, offsetof(AppendValues, kept),
                                         a->ours.kept));
    TRY(wn_properties_set(a->properties, offsetof(AppendValues, item_count), &a->item_count,
                          sizeof a->item_count));
    TRY(wn_buffer_create(context, &(wn_buffer_desc){.size = sizeof(uint32_t)}, &a->plain_count));
    return kernel_create(g->handles->device,
                         &(kernel_desc){.code = {plain_code, sizeof plain_code},
                                        .push_size = sizeof(PlainAppendPush)},
                         &a->plain);
}

/* A fast wrong answer must not count. The order is free, so the items are compared by their sum. */
static bool verify(const gpu *g, uint32_t item_count, const char *name, output *o, uint32_t *count)
{
    VkCommandBuffer cmd;
    wn_context *context = g->handles->context;
    TRY(wn_device_begin_frame(g->device, &cmd));
    TRY(wn_cmd_read_back(cmd, context, wn_buffer_span(o->kept), &o->kept_copy));
    TRY(wn_cmd_read_back(cmd, context, wn_buffer_span(o->arguments), &o->arguments_copy));
    TRY(wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    TRY(wn_device_wait(g->device));

    const uint32_t *kept = wn_readback_data(o->kept_copy);
    const VkDrawIndirectCommand *arguments = wn_readback_data(o->arguments_copy);
    uint64_t difference = 0;
    *count = 0;
    for (uint32_t item = 0; item < item_count; item++) {
        if (IS_KEPT(item)) {
            difference += (uint64_t)item - kept[(*count)++];
        }
    }
    return (arguments->instanceCount == *count && difference == 0) ||
           complain("%s appended the wrong items: %u where %u are due", name,
                    arguments->instanceCount, *count);
}

static bool run(const gpu *g, const bench_case *spec, race_rules rules, bool by_workgroup,
                bench_result *out)
{
    appenders a = {.item_count = spec->instances,
                   .workgroups = (spec->instances - 1) / APPEND_THREADS + 1,
                   .by_workgroup = by_workgroup};
    contender contenders[] = {{.record = record_ours, .user = &a},
                              {.record = record_theirs, .user = &a}};
    uint32_t count = 0;
    const bool ok = set_up(g, &a) && race(g, rules, contenders, COUNT_OF(contenders)) &&
                    verify(g, a.item_count, "Winnow", &a.ours, &count) &&
                    verify(g, a.item_count, "the baseline", &a.theirs, &count);
    *out = result_of(&contenders[0], &contenders[1]);
    out->instances = a.item_count;
    out->drawn = count;
    out->commands = 1;
    output_destroy(&a.ours);
    output_destroy(&a.theirs);
    wn_program_destroy(a.program);
    wn_properties_destroy(a.properties);
    wn_buffer_destroy(a.plain_count);
    kernel_destroy(&a.plain);
    return ok;
}

bool run_append(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, rules, false, out);
}

bool run_workgroup_append(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, rules, true, out);
}
