/* Checks the multi-draws by WebGL's rules. */
#include "draw/pass.h"

#include <winnow/multi_draw.h>

enum { COUNTS, FIRSTS, INSTANCE_COUNTS, BASE_INSTANCES, BASE_VERTICES, LIST_COUNT };

typedef struct request {
    wn_topology mode;
    const wn_index_format *type;      /* Null: not indexed. */
    const wn_list *lists[LIST_COUNT]; /* Null for those that this sibling does not take. */
    int32_t draw_count;
} request;

static const char *list_name(const request *r, int list)
{
    static const char *const names[] = {"counts", "firsts", "instance_counts", "base_instances",
                                        "base_vertices"};
    return list == FIRSTS && r->type ? "offsets" : names[list];
}

/* As unsigned values, of which the negative ones have the top bit. */
static const uint32_t *values_of(const request *r, int list)
{
    const wn_list *given = r->lists[list];
    return given ? (const uint32_t *)given->values + given->offset : NULL;
}

static wn_result check_lengths(const wn_host *host, const request *r)
{
    for (int i = 0; i < LIST_COUNT; i++) {
        const wn_list *list = r->lists[i];
        if (list) {
            const size_t length = list->values ? list->length : 0;
            WN_CHECK(host, wn_fits(list->offset, (uint64_t)r->draw_count, length),
                     WN_ERROR_INVALID_OPERATION,
                     "%s.offset (%zu) + draw_count (%d) must fit the list's length (%zu)",
                     list_name(r, i), list->offset, r->draw_count, length);
        }
    }
    return WN_OK;
}

/* What a call's draws have in common, so that checking ten thousand takes no branch for each. */
typedef struct extent {
    uint32_t first_bits, count_bits; /* ORed together. */
    uint32_t end;                    /* The largest first + count, if neither is negative. */
} extent;

static inline void include(extent *e, const uint32_t *firsts, uint32_t first_mask,
                           uint32_t first_shift, const uint32_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t first = firsts[i] & first_mask;
        const uint32_t end = (first >> first_shift) + counts[i];
        e->first_bits |= first;
        e->count_bits |= counts[i];
        e->end = WN_MAX(e->end, end);
    }
}

/* `firsts` may be NULL, for zeros. */
static extent measure(const uint32_t *firsts, uint32_t first_shift, const uint32_t *counts,
                      uint32_t draw_count)
{
    enum { BLOCK = 128 }; /* At -O2, GCC vectorises only a loop whose length it knows. */
    const uint32_t first_mask = firsts ? UINT32_MAX : 0;
    firsts = firsts ? firsts : counts;
    extent e = {0};
    size_t at = 0;
    for (; at + BLOCK <= draw_count; at += BLOCK) {
        include(&e, firsts + at, first_mask, first_shift, counts + at, BLOCK);
    }
    include(&e, firsts + at, first_mask, first_shift, counts + at, draw_count - at);
    return e;
}

static wn_result check_values(const wn_pass *pass, const request *r, const wn_call *call,
                              const wn_lists *lists)
{
    const wn_host *host = &pass->context->host;
    const extent elements =
        measure(lists->firsts, lists->first_shift, lists->counts, lists->draw_count);
    const extent instances =
        lists->instance_counts
            ? measure(lists->first_instances, 0, lists->instance_counts, lists->draw_count)
            : (extent){.end = 1};

    const uint32_t bits[] = {[COUNTS] = elements.count_bits,
                             [FIRSTS] = elements.first_bits,
                             [INSTANCE_COUNTS] = instances.count_bits,
                             [BASE_INSTANCES] = instances.first_bits};
    for (int i = COUNTS; i <= BASE_INSTANCES; i++) {
        WN_REQUIRE(host, bits[i] <= INT32_MAX, "%s must hold no negative value", list_name(r, i));
    }
    const uint32_t size = 1U << lists->first_shift;
    const uint32_t limit = r->type ? call->indices.count : pass->vertices.vertex_limit;
    WN_CHECK(host, elements.first_bits % size == 0, WN_ERROR_INVALID_OPERATION,
             "offsets must hold multiples of the type's size (%u)", size);
    WN_CHECK(host, elements.end <= limit, WN_ERROR_INVALID_OPERATION,
             "%s and counts reach to %u, but must fit the %u bound %s", list_name(r, FIRSTS),
             elements.end, limit, r->type ? "indices" : "vertices");
    WN_CHECK(host, instances.end <= pass->vertices.instance_limit, WN_ERROR_INVALID_OPERATION,
             "the draws reach to instance %u, but must fit the %u bound instances", instances.end,
             pass->vertices.instance_limit);
    return WN_OK;
}

static wn_result multi_draw(wn_pass *pass, const request *r)
{
    WN_TRY(wn_pass_status(pass));
    const wn_host *host = &pass->context->host;
    WN_TRY(wn_check_enum(host, r->mode, WN_TOPOLOGY_COUNT, "mode"));
    if (r->type) {
        WN_TRY(wn_check_enum(host, *r->type, WN_INDEX_UINT8 + 1, "type"));
    }
    WN_REQUIRE(host, r->draw_count >= 0, "draw_count (%d) must not be negative", r->draw_count);
    WN_TRY(check_lengths(host, r));
    if (r->draw_count == 0) {
        return WN_OK;
    }

    wn_call call;
    WN_TRY(wn_pass_call(pass, &call));
    call.topology = r->mode;
    if (r->type) {
        WN_TRY(wn_indices_in(host, &pass->index_range, *r->type, &call.indices));
    }
    const wn_lists lists = {.counts = values_of(r, COUNTS),
                            .firsts = values_of(r, FIRSTS),
                            .instance_counts = values_of(r, INSTANCE_COUNTS),
                            .first_instances = values_of(r, BASE_INSTANCES),
                            .base_vertices = (const int32_t *)values_of(r, BASE_VERTICES),
                            .first_shift = r->type ? wn_index_shift(*r->type) : 0,
                            .draw_count = (uint32_t)r->draw_count};
    WN_TRY(check_values(pass, r, &call, &lists));
    return wn_submit_lists(pass, &call, &pass->vertices, &lists);
}

wn_result wn_multi_draw_arrays(wn_pass *pass, wn_topology mode, wn_list firsts, wn_list counts,
                               int32_t draw_count)
{
    return multi_draw(pass, &(request){mode, NULL, {&counts, &firsts}, draw_count});
}

wn_result wn_multi_draw_arrays_instanced(wn_pass *pass, wn_topology mode, wn_list firsts,
                                         wn_list counts, wn_list instance_counts,
                                         int32_t draw_count)
{
    const request r = {mode, NULL, {&counts, &firsts, &instance_counts}, draw_count};
    return multi_draw(pass, &r);
}

wn_result wn_multi_draw_arrays_instanced_base_instance(wn_pass *pass, wn_topology mode,
                                                       wn_list firsts, wn_list counts,
                                                       wn_list instance_counts,
                                                       wn_list base_instances, int32_t draw_count)
{
    const request r = {
        mode, NULL, {&counts, &firsts, &instance_counts, &base_instances}, draw_count};
    return multi_draw(pass, &r);
}

wn_result wn_multi_draw_elements(wn_pass *pass, wn_topology mode, wn_list counts,
                                 wn_index_format type, wn_list offsets, int32_t draw_count)
{
    return multi_draw(pass, &(request){mode, &type, {&counts, &offsets}, draw_count});
}

wn_result wn_multi_draw_elements_instanced(wn_pass *pass, wn_topology mode, wn_list counts,
                                           wn_index_format type, wn_list offsets,
                                           wn_list instance_counts, int32_t draw_count)
{
    const request r = {mode, &type, {&counts, &offsets, &instance_counts}, draw_count};
    return multi_draw(pass, &r);
}

wn_result wn_multi_draw_elements_instanced_base_vertex_base_instance(
    wn_pass *pass, wn_topology mode, wn_list counts, wn_index_format type, wn_list offsets,
    wn_list instance_counts, wn_list base_vertices, wn_list base_instances, int32_t draw_count)
{
    const request r = {mode,
                       &type,
                       {&counts, &offsets, &instance_counts, &base_instances, &base_vertices},
                       draw_count};
    return multi_draw(pass, &r);
}
