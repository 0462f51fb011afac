#include "draw/prepare.h"

#include "draw/commons.h"
#include "gpu/kernels.h"

#include <string.h>

enum {
    RECORDS_PER_JOB = 256,  /* Where they need not be placed in order. */
    INDICES_PER_THREAD = 8, /* When a record is worth several workgroups. */
    MOST_WORDS = 1 << 30,

    /* The defaults that wn_arguments.max_vertices describes. */
    EXTRA_INDEX_ROOM = 1 << 20,
    LOOP_ROOM = 1 << 16,
    QUAD_ROOM = 1 << 22,
};

bool wn_needs_preparation(const wn_context *context, const wn_call *call,
                          const wn_vertices *vertices)
{
    if (call->source == WN_SOURCE_DIRECT) {
        return false;
    }
    const bool checkable = call->indices.buffer || call->records.count.buffer || vertices->layout;
    return (call->source == WN_SOURCE_USER_RECORDS && checkable) ||
           wn_call_rewrite(context, call) != WN_REWRITE_NONE;
}

static uint32_t room_for(const wn_call *call, uint32_t rewrite)
{
    if (rewrite == WN_REWRITE_NONE) {
        return UINT32_MAX;
    }
    if (call->max_vertices > 0) {
        return call->max_vertices;
    }
    if (!call->indices.buffer) {
        return rewrite == WN_REWRITE_PATTERN ? QUAD_ROOM : LOOP_ROOM;
    }
    const uint64_t range = call->indices.count;
    const uint64_t room = WN_MIN(range * call->records.max_count, range + EXTRA_INDEX_ROOM);
    return (uint32_t)WN_MIN(room, WN_MAX_REWRITTEN_VERTICES);
}

/* All but its records' range, and where its results go. */
static void describe(const wn_context *context, const wn_call *call, const wn_vertices *vertices,
                     WnPrepareJob *job)
{
    const wn_indirect *records = &call->records;
    const wn_indices *indices = &call->indices;
    const uint32_t rewrite = wn_call_rewrite(context, call);
    const uint32_t element_limit = indices->buffer ? indices->count : vertices->vertex_limit;
    const VkDeviceAddress readable = records->commands.address;
    job->records = readable;
    job->count = records->count.buffer ? records->count.address : readable;
    job->indices = indices->buffer && rewrite != WN_REWRITE_NONE ? indices->address : readable;
    job->stride = records->stride / 4;
    job->max_count = records->max_count;
    job->counted = records->count.buffer != VK_NULL_HANDLE;
    job->index_size = indices->buffer ? wn_index_size(indices->format) : 0;
    job->first_index = indices->first;
    job->element_limit = call->source == WN_SOURCE_USER_RECORDS ? element_limit : UINT32_MAX;
    job->instance_limit = vertices->instance_limit;
    job->rewrite = rewrite;
    job->restarts = wn_topology_restarts(call->topology);
    job->room = room_for(call, rewrite);
    job->new_stride = wn_record_size(indices->buffer || rewrite != WN_REWRITE_NONE) / 4;
    job->unused = 0;
}

static void redirect(wn_call *call, const WnPrepareJob *job, VkBuffer pattern)
{
    wn_indirect *records = &call->records;
    if (job->rewrite != WN_REWRITE_NONE) {
        call->indices =
            (wn_indices){.buffer = pattern, .format = WN_INDEX_UINT32, .count = UINT32_MAX};
        records->indexed = true;
    }
    call->indices.first = 0;
    call->topology = wn_drawn_topology(call->topology);
    call->source = job->rewrite >= WN_REWRITE_WIDEN ? WN_SOURCE_REWRITTEN : WN_SOURCE_CHECKED;
    records->stride = job->new_stride * 4;
    records->commands.offset = job->new_records * sizeof(uint32_t);
    records->count.offset = records->commands.offset - sizeof(uint32_t);
}

void wn_preparation_point(const wn_preparation *preparation, wn_call *call)
{
    VkBuffer scratch = preparation->scratch ? preparation->scratch->span.buffer : VK_NULL_HANDLE;
    if (call->source == WN_SOURCE_CHECKED || call->source == WN_SOURCE_REWRITTEN) {
        call->records.commands.buffer = scratch;
        call->records.count.buffer = call->records.count.size > 0 ? scratch : VK_NULL_HANDLE;
    }
    if (call->source == WN_SOURCE_REWRITTEN) {
        call->indices.buffer = scratch;
    }
}

wn_result wn_preparation_add(wn_context *context, wn_preparation *preparation, wn_call *call,
                             const wn_vertices *vertices)
{
    const wn_host *host = &context->host;
    const uint32_t max_count = call->records.max_count;
    WN_TRY(WN_RESERVE(host, preparation->jobs, preparation->job_capacity,
                      preparation->job_count + wn_divide_up(max_count, RECORDS_PER_JOB)));
    WnPrepareJob *job = &preparation->jobs[preparation->job_count];
    describe(context, call, vertices, job);
    WN_REQUIRE(host, job->records && job->count && job->indices,
               "a buffer that a queue checks or rewrites must have an address: wrap it with "
               "WN_BUFFER_RAW as well");
    WN_CHECK(host, job->rewrite == WN_REWRITE_NONE || job->room <= WN_MAX_REWRITTEN_VERTICES,
             WN_ERROR_LIMIT, "arguments->max_vertices must not pass WN_MAX_REWRITTEN_VERTICES");

    const bool new_indices = job->rewrite >= WN_REWRITE_WIDEN;
    const uint64_t records = preparation->words + 1;
    const uint64_t indices = records + (uint64_t)max_count * job->new_stride;
    const uint64_t end = indices + (new_indices ? job->room * WN_REWRITE_GROWTH(job->rewrite) : 0);
    WN_CHECK(host, end <= MOST_WORDS && call->records.commands.size / 4 <= MOST_WORDS,
             WN_ERROR_LIMIT, "a queue's arguments and rewritten indices must not pass 4 GiB");
    wn_span pattern = {0};
    if (job->rewrite == WN_REWRITE_PATTERN) {
        WN_TRY(wn_quad_pattern(context, job->room, &pattern));
    }

    job->new_records = (uint32_t)records;
    job->new_indices = (uint32_t)indices;
    job->first_record = 0;
    job->end_record = new_indices ? max_count : WN_MIN(max_count, RECORDS_PER_JOB);
    redirect(call, job, pattern.buffer);
    wn_preparation_point(preparation, call);
    for (; job->end_record < max_count; job++) {
        job[1] = job[0];
        job[1].first_record = job->end_record;
        job[1].end_record = WN_MIN(job->end_record + RECORDS_PER_JOB, max_count);
    }
    preparation->job_count = (size_t)(job + 1 - preparation->jobs);
    preparation->words = (uint32_t)end;
    preparation->rewrites |= new_indices;
    return WN_OK;
}

static wn_result reserve_scratch(wn_context *context, wn_preparation *preparation)
{
    const VkDeviceSize needed = preparation->words * sizeof(uint32_t);
    const VkDeviceSize size = wn_buffer_span(preparation->scratch).size;
    if (size < needed) {
        wn_buffer *larger;
        WN_TRY(wn_buffer_allocate(context, WN_MAX(needed, size + size / 2),
                                  WN_BUFFER_INDIRECT | WN_BUFFER_INDEX, WN_MEMORY_DEVICE, &larger));
        wn_name_buffer(larger, "queue commands");
        wn_buffer_destroy(preparation->scratch);
        preparation->scratch = larger;
    }
    return WN_OK;
}

static void rewrite_indices(VkCommandBuffer cmd, const wn_context *context, const WnPrepareJob *job,
                            WnPreparePush push)
{
    /* A loop is closed in order, so one workgroup has all of it. */
    const uint32_t share = wn_divide_up(job->room / job->max_count + 1, INDICES_PER_THREAD);
    const uint32_t rows =
        job->rewrite == WN_REWRITE_LOOPS
            ? 1
            : WN_MIN(wn_workgroups_for(context, share), wn_workgroups_to_fill(context));
    wn_cmd_kernel(cmd, context, WN_KERNEL_DRAW_INDICES, &push, sizeof push,
                  WN_MIN(job->max_count, WN_MAX_DISPATCH), rows);
}

static void run_jobs(VkCommandBuffer cmd, const wn_context *context,
                     const wn_preparation *preparation, VkDeviceAddress jobs)
{
    const uint32_t count = (uint32_t)preparation->job_count;
    const uint32_t subgroups = wn_workgroup_size(context) / context->shape.lanes;
    WnPreparePush push = {jobs, wn_buffer_span(preparation->scratch).address, count};
    wn_cmd_kernel(cmd, context, WN_KERNEL_DRAW_ARGUMENTS, &push, sizeof push,
                  WN_MIN(wn_divide_up(count, subgroups), WN_MAX_DISPATCH), 1);
    if (preparation->rewrites) {
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        for (uint32_t i = 0; i < count; i++, push.jobs += sizeof(WnPrepareJob)) {
            if (preparation->jobs[i].rewrite >= WN_REWRITE_WIDEN) {
                rewrite_indices(cmd, context, &preparation->jobs[i], push);
            }
        }
    }
}

wn_result wn_cmd_run_preparation(VkCommandBuffer cmd, wn_context *context,
                                 wn_preparation *preparation)
{
    wn_transient jobs = {0};
    if (preparation->job_count > 0) {
        WN_TRY(wn_kernels_load(context, WN_KERNEL_DRAW_ARGUMENTS, WN_KERNEL_DRAW_INDICES));
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_PARAMETERS,
                                     preparation->job_count * sizeof(WnPrepareJob), &jobs));
        WN_TRY(reserve_scratch(context, preparation)); /* Last, as calls point into it. */
        memcpy(jobs.mapped, preparation->jobs, jobs.span.size);
    }
    /* Even with no jobs, so that whether the host needs a barrier never depends on the draws. */
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    run_jobs(cmd, context, preparation, jobs.span.address);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}

void wn_preparation_clear(wn_preparation *preparation)
{
    preparation->job_count = 0;
    preparation->words = 0;
    preparation->rewrites = false;
}

void wn_preparation_destroy(wn_context *context, const wn_preparation *preparation)
{
    wn_buffer_destroy(preparation->scratch);
    wn_free(&context->host, preparation->jobs);
}
