/* Turns arguments on the CPU into records, so that any number of draws is one Vulkan command. */
#include "draw/pass.h"
#include "internal/prepare.h"

/* Indices that take the place of quads or loops that had none. */
typedef struct borrowed {
    uint32_t rewrite;
    uint32_t *loop_indices; /* Mapped: where the next loop's go. */
    uint32_t next_index;    /* The same place, in its VkBuffer. */
} borrowed;

static inline VkDrawIndexedIndirectCommand record_at(const wn_lists *lists, uint32_t i,
                                                     uint32_t first)
{
    return (VkDrawIndexedIndirectCommand){
        .indexCount = lists->counts[i],
        .instanceCount = lists->instance_counts ? lists->instance_counts[i] : 1,
        .firstIndex = first + (lists->firsts[i] >> lists->first_shift),
        .vertexOffset = lists->base_vertices ? lists->base_vertices[i] : 0,
        .firstInstance = lists->first_instances ? lists->first_instances[i] : 0};
}

static VkDrawIndexedIndirectCommand with_indices(VkDrawIndexedIndirectCommand record, borrowed *b)
{
    const uint32_t count = record.indexCount;
    record.vertexOffset = (int32_t)record.firstIndex;
    record.firstIndex = b->next_index;
    if (b->rewrite == WN_REWRITE_PATTERN) {
        record.indexCount = count / 4 * 6;
    } else if (count > 1) {
        for (uint32_t i = 0; i < count; i++) {
            *b->loop_indices++ = i;
        }
        *b->loop_indices++ = 0;
        record.indexCount++;
        b->next_index += record.indexCount;
    } else {
        record.indexCount = 0;
    }
    return record;
}

/* Sizes the new indices and, for a call that has none to read, provides them. */
static wn_result plan_rewrite(wn_context *context, wn_call *call, const wn_lists *lists,
                              borrowed *b)
{
    uint64_t total = 0;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < lists->draw_count; i++) {
        total += lists->counts[i];
        longest = WN_MAX(longest, lists->counts[i]);
    }
    WN_CHECK(&context->host,
             (b->rewrite == WN_REWRITE_PATTERN ? longest : total) <= WN_MAX_REWRITTEN_VERTICES,
             WN_ERROR_LIMIT, "the draws' counts must not pass WN_MAX_REWRITTEN_VERTICES");
    if (call->indices.buffer) {
        call->max_vertices = (uint32_t)WN_MAX(total, 1);
        return WN_OK;
    }
    wn_transient indices = {0};
    if (b->rewrite == WN_REWRITE_PATTERN) {
        WN_TRY(wn_quad_pattern(context, longest, &indices.span));
    } else {
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_PARAMETERS,
                                     (total + lists->draw_count) * sizeof(uint32_t), &indices));
    }
    b->loop_indices = indices.mapped;
    b->next_index = (uint32_t)(indices.span.offset / sizeof(uint32_t));
    call->topology = wn_drawn_topology(call->topology);
    call->indices =
        (wn_indices){.buffer = indices.span.buffer, .format = WN_INDEX_UINT32, .count = UINT32_MAX};
    return WN_OK;
}

/* Writes each byte once and in order, as the memory may be write-combined. */
static void write_records(void *to, wn_lists lists, const wn_indices *indices, borrowed b)
{
    VkDrawIndexedIndirectCommand *indexed = to;
    VkDrawIndirectCommand *plain = to;
    if (indices->buffer) {
        const uint32_t first = indices->first;
        for (uint32_t i = 0; i < lists.draw_count; i++) {
            indexed[i] = record_at(&lists, i, first);
        }
        return;
    }
    for (uint32_t i = 0; i < lists.draw_count; i++) {
        const VkDrawIndexedIndirectCommand r = record_at(&lists, i, 0);
        if (b.rewrite == WN_REWRITE_NONE) {
            plain[i] = (VkDrawIndirectCommand){r.indexCount, r.instanceCount, r.firstIndex,
                                               r.firstInstance};
        } else {
            indexed[i] = with_indices(r, &b);
        }
    }
}

wn_result wn_submit_lists(wn_pass *pass, wn_call *call, const wn_vertices *vertices,
                          const wn_lists *lists)
{
    wn_context *context = pass->context;
    const wn_indices given = call->indices;
    borrowed b = {.rewrite = wn_call_rewrite(context, call)};
    if (b.rewrite != WN_REWRITE_NONE) {
        WN_TRY(plan_rewrite(context, call, lists, &b));
    }
    const bool indexed = call->indices.buffer != VK_NULL_HANDLE;
    const uint32_t stride = wn_record_size(indexed);
    wn_transient records;
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_PARAMETERS,
                                 (VkDeviceSize)lists->draw_count * stride, &records));
    write_records(records.mapped, *lists, &given, b);

    call->indices.first = 0;
    call->source = WN_SOURCE_OWN_RECORDS;
    call->records = (wn_indirect){.indexed = indexed,
                                  .commands = records.span,
                                  .stride = stride,
                                  .max_count = lists->draw_count};
    return wn_submit(pass, call, vertices);
}
