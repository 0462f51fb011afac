/* The single draws: direct and indirect, with a pass's state or procedural. */
#include "draw/pass.h"
#include "internal/prepare.h"

#include <winnow/procedural.h>

static wn_result submit_direct(wn_pass *pass, wn_call *call, const wn_vertices *vertices,
                               const VkDrawIndexedIndirectCommand *counts)
{
    const wn_host *host = &pass->context->host;
    const bool indexed = call->indices.buffer != VK_NULL_HANDLE;
    const uint32_t limit = indexed ? call->indices.count : vertices->vertex_limit;
    WN_CHECK(host, wn_fits(counts->firstIndex, counts->indexCount, limit),
             WN_ERROR_INVALID_OPERATION, "first (%u) + count (%u) must fit the %u bound %s",
             counts->firstIndex, counts->indexCount, limit, indexed ? "indices" : "vertices");
    WN_CHECK(host, wn_fits(counts->firstInstance, counts->instanceCount, vertices->instance_limit),
             WN_ERROR_INVALID_OPERATION,
             "first_instance (%u) + instance_count (%u) must fit the %u bound instances",
             counts->firstInstance, counts->instanceCount, vertices->instance_limit);

    if (wn_call_rewrite(pass->context, call) != WN_REWRITE_NONE) {
        const wn_lists one = {.counts = &counts->indexCount,
                              .firsts = &counts->firstIndex,
                              .instance_counts = &counts->instanceCount,
                              .first_instances = &counts->firstInstance,
                              .base_vertices = &counts->vertexOffset,
                              .draw_count = 1};
        return wn_submit_lists(pass, call, vertices, &one);
    }
    call->source = WN_SOURCE_DIRECT;
    call->direct = (VkDrawIndexedIndirectCommand){counts->indexCount, counts->instanceCount,
                                                  counts->firstIndex + call->indices.first,
                                                  counts->vertexOffset, counts->firstInstance};
    call->indices.first = 0;
    return wn_submit(pass, call, vertices);
}

static wn_result find_records(const wn_context *context, const wn_arguments *arguments,
                              bool indexed, wn_indirect *out)
{
    const wn_host *host = &context->host;
    const uint32_t size = wn_record_size(indexed);
    const uint32_t stride = arguments->stride ? arguments->stride : size;
    const uint32_t count = WN_MAX(arguments->command_count, 1);
    WN_TRY(wn_buffer_check(context, arguments->buffer, "arguments->buffer", WN_BUFFER_INDIRECT));
    WN_REQUIRE(host, stride % 4 == 0 && stride >= size,
               "arguments->stride (%u) must be a multiple of 4, and at least the record's %u bytes",
               stride, size);
    WN_REQUIRE(host, wn_fits(arguments->start_command, count, UINT32_MAX),
               "arguments->start_command + command_count must be below 2^32");

    const VkDeviceSize skipped = (VkDeviceSize)arguments->start_command * stride;
    const VkDeviceSize drawn = (VkDeviceSize)(count - 1) * stride + size;
    wn_span all;
    WN_TRY(wn_buffer_words(arguments->buffer, arguments->offset, skipped + drawn,
                           "arguments->offset", &all));
    out->indexed = indexed;
    out->commands = wn_subspan(all, skipped, drawn);
    out->stride = stride;
    out->max_count = count;
    out->count = (wn_span){0};
    if (!arguments->count_buffer) {
        return WN_OK;
    }
    WN_TRY(wn_buffer_check(context, arguments->count_buffer, "arguments->count_buffer",
                           WN_BUFFER_INDIRECT));
    return wn_buffer_words(arguments->count_buffer, arguments->count_offset, sizeof(uint32_t),
                           "arguments->count_offset", &out->count);
}

static wn_result submit_indirect(wn_pass *pass, wn_call *call, const wn_vertices *vertices,
                                 const wn_arguments *arguments)
{
    WN_REQUIRE(&pass->context->host, arguments, "arguments must not be null");
    const bool indexed = call->indices.buffer != VK_NULL_HANDLE;
    WN_TRY(find_records(pass->context, arguments, indexed, &call->records));
    call->source = WN_SOURCE_USER_RECORDS;
    call->max_vertices = arguments->max_vertices;
    return wn_submit(pass, call, vertices);
}

/* ---- With the pass's state ---- */

static wn_result stateful_call(wn_pass *pass, bool indexed, wn_call *out)
{
    WN_TRY(wn_pass_call(pass, out));
    return indexed ? wn_indices_in(&pass->context->host, &pass->index_range, pass->index_format,
                                   &out->indices)
                   : WN_OK;
}

static wn_result draw_direct(wn_pass *pass, bool indexed,
                             const VkDrawIndexedIndirectCommand *counts)
{
    WN_TRY(wn_pass_status(pass));
    wn_call call;
    WN_TRY(wn_pass_outcome(pass, stateful_call(pass, indexed, &call)));
    return wn_pass_outcome(pass, submit_direct(pass, &call, &pass->vertices, counts));
}

static wn_result draw_indirect(wn_pass *pass, bool indexed, const wn_arguments *arguments)
{
    WN_TRY(wn_pass_status(pass));
    wn_call call;
    WN_TRY(wn_pass_outcome(pass, stateful_call(pass, indexed, &call)));
    return wn_pass_outcome(pass, submit_indirect(pass, &call, &pass->vertices, arguments));
}

wn_result wn_draw(wn_pass *pass, uint32_t vertex_count, uint32_t instance_count,
                  uint32_t first_vertex, uint32_t first_instance)
{
    const VkDrawIndexedIndirectCommand counts = {vertex_count, instance_count, first_vertex, 0,
                                                 first_instance};
    return draw_direct(pass, false, &counts);
}

wn_result wn_draw_indexed(wn_pass *pass, uint32_t index_count, uint32_t instance_count,
                          uint32_t first_index, int32_t base_vertex, uint32_t first_instance)
{
    const VkDrawIndexedIndirectCommand counts = {index_count, instance_count, first_index,
                                                 base_vertex, first_instance};
    return draw_direct(pass, true, &counts);
}

wn_result wn_draw_indirect(wn_pass *pass, const wn_arguments *arguments)
{
    return draw_indirect(pass, false, arguments);
}

wn_result wn_draw_indexed_indirect(wn_pass *pass, const wn_arguments *arguments)
{
    return draw_indirect(pass, true, arguments);
}

/* ---- Procedural ---- */

static wn_result procedural_call(wn_pass *pass, const wn_procedural *draw, wn_call *out)
{
    WN_TRY(wn_pass_status(pass));
    const wn_context *context = pass->context;
    WN_REQUIRE(&context->host, draw, "draw must not be null");
    WN_TRY(wn_check_enum(&context->host, draw->topology, WN_TOPOLOGY_COUNT, "draw->topology"));

    /* Member by member: zeroing the whole call first is a tenth of a draw's cost. */
    out->view = 0;
    out->topology = draw->topology;
    out->facing = WN_FACING_NORMAL;
    out->indices = (wn_indices){0};
    WN_TRY(wn_filter_of(context, &draw->visibility, &out->filter));
    if (draw->index_buffer) {
        wn_span range;
        WN_TRY(wn_index_range(context, draw->index_buffer, draw->index_format, draw->index_offset,
                              draw->index_size ? draw->index_size : WN_WHOLE_SIZE, &range));
        WN_TRY(wn_indices_in(&context->host, &range, draw->index_format, &out->indices));
    }
    return wn_call_shade(pass, draw->material, draw->properties, out);
}

wn_result wn_draw_procedural_indirect(wn_pass *pass, const wn_procedural *draw,
                                      const wn_arguments *arguments)
{
    wn_call call;
    WN_TRY(procedural_call(pass, draw, &call));
    return submit_indirect(pass, &call, &wn_no_vertices, arguments);
}

wn_result wn_draw_procedural(wn_pass *pass, const wn_procedural *draw, uint32_t count,
                             uint32_t instance_count)
{
    wn_call call;
    WN_TRY(procedural_call(pass, draw, &call));
    const VkDrawIndexedIndirectCommand counts = {.indexCount = count,
                                                 .instanceCount = instance_count};
    return submit_direct(pass, &call, &wn_no_vertices, &counts);
}
