/* The draw cases: what many one-triangle draws cost the CPU, against the plain Vulkan loop. */
#include "bench/case.h"
#include "bench/draws_layout.h"
#include "bench/plain_pipeline.h"
#include "bench/race.h"
#include "cli/print.h"

#include <stdlib.h>
#include <string.h>
#include <winnow/winnow.h>

static const uint32_t vertex_code[] =
#include "draws.vert.inc"
    ;
static const uint32_t plain_vertex_code[] =
#include "draws_plain.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "draws.frag.inc"
    ;

enum { OURS, THEIRS, SIDES, PIXELS = DRAWS_SIDE * DRAWS_SIDE, MOST_DRAWS = 1 << 24 };

typedef struct draws {
    wn_context *context;
    uint32_t count;
    bool queued;
    int32_t *counts, *offsets, *instance_counts;
    wn_buffer *indices, *records;
    wn_target *targets[SIDES];
    wn_readback *pictures[SIDES];

    wn_material *material;
    wn_properties *properties;
    wn_view *camera;
    wn_queue *queue;
    plain_pipeline plain;
} draws;

/* Each draw has a value of its own, bounds to test and an index range to check. */
static bool fill_queue(VkCommandBuffer cmd, const draws *d)
{
    const wn_procedural draw = {.material = d->material,
                                .properties = d->properties,
                                .visibility.bounds = {{-1, -1, 0}, {1, 1, 0}},
                                .index_buffer = d->indices,
                                .index_format = WN_INDEX_UINT32};
    wn_pass *queued;
    TRY(wn_begin_queue(d->queue, &queued));
    for (uint32_t i = 0; i < d->count; i++) {
        TRY(wn_properties_set(d->properties, offsetof(DrawValues, tint), &i, sizeof i));
        TRY(wn_draw_procedural_indirect(queued, &draw,
                                        &(wn_arguments){.buffer = d->records, .start_command = i}));
    }
    return wn_cmd_prepare_queue(cmd, d->queue) == WN_OK;
}

static bool multi_draw(wn_pass *pass, const draws *d)
{
    const size_t n = d->count;
    TRY(wn_set_material(pass, d->material, NULL));
    TRY(wn_set_index_buffer(pass, d->indices, WN_INDEX_UINT32, 0, WN_WHOLE_SIZE));
    TRY(wn_multi_draw_elements_instanced(pass, WN_TRIANGLES, (wn_list){d->counts, n, 0},
                                         WN_INDEX_UINT32, (wn_list){d->offsets, n, 0},
                                         (wn_list){d->instance_counts, n, 0}, (int32_t)n));
    return true;
}

static bool record_ours(VkCommandBuffer cmd, void *user)
{
    const draws *d = user;
    if (d->queued && !fill_queue(cmd, d)) {
        return false;
    }
    const wn_pass_desc desc = {.camera = d->camera, .target = d->targets[OURS]};
    wn_pass *pass;
    TRY(wn_cmd_begin_target(cmd, d->targets[OURS], &(wn_clear){0}));
    TRY(wn_begin_pass(cmd, d->context, &desc, &pass));
    const bool drawn = d->queued ? wn_draw_queue(pass, d->queue) == WN_OK : multi_draw(pass, d);
    TRY(wn_end_pass(pass));
    return wn_cmd_end_target(cmd, d->targets[OURS]) == WN_OK && drawn;
}

/* Through the driver's own entry points, as an engine with a loader such as volk has them. */
#define DRIVERS(d, name) ((PFN_##name)vkGetDeviceProcAddr((d)->plain.device, #name))

static bool record_theirs(VkCommandBuffer cmd, void *user)
{
    const draws *d = user;
    const PFN_vkCmdPushConstants push = DRIVERS(d, vkCmdPushConstants);
    TRY(wn_cmd_begin_target(cmd, d->targets[THEIRS], &(wn_clear){0}));
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, d->plain.pipeline);
    vkCmdBindIndexBuffer(cmd, wn_buffer_span(d->indices).buffer, 0, VK_INDEX_TYPE_UINT32);
    if (d->queued) {
        const PFN_vkCmdDrawIndexedIndirect draw = DRIVERS(d, vkCmdDrawIndexedIndirect);
        VkBuffer records = wn_buffer_span(d->records).buffer;
        for (uint32_t i = 0; i < d->count; i++) {
            push(cmd, d->plain.layout, PLAIN_STAGES, 0, sizeof i, &i);
            draw(cmd, records, i * sizeof(VkDrawIndexedIndirectCommand), 1, 0);
        }
    } else {
        const PFN_vkCmdDrawIndexed draw = DRIVERS(d, vkCmdDrawIndexed);
        push(cmd, d->plain.layout, PLAIN_STAGES, 0, sizeof(uint32_t), &(uint32_t){0});
        for (uint32_t i = 0; i < d->count; i++) {
            draw(cmd, (uint32_t)d->counts[i], (uint32_t)d->instance_counts[i],
                 (uint32_t)d->offsets[i] / sizeof(uint32_t), 0, 0);
        }
    }
    return wn_cmd_end_target(cmd, d->targets[THEIRS]) == WN_OK;
}

static bool upload_geometry(const gpu *g, draws *d, uint32_t *indices,
                            VkDrawIndexedIndirectCommand *records)
{
    for (uint32_t i = 0; i < d->count; i++) {
        records[i] = (VkDrawIndexedIndirectCommand){3, 1 + i % 2, 3 * i, 0, 0};
        d->counts[i] = (int32_t)records[i].indexCount;
        d->offsets[i] = (int32_t)(records[i].firstIndex * sizeof *indices);
        d->instance_counts[i] = (int32_t)records[i].instanceCount;
    }
    for (uint32_t i = 0; i < 3 * d->count; i++) {
        indices[i] = i;
    }
    const wn_buffer_desc index_desc = {d->count * sizeof(uint32_t[3]), .usage = WN_BUFFER_INDEX};
    const wn_buffer_desc record_desc = {d->count * sizeof *records, .usage = WN_BUFFER_INDIRECT};
    VkCommandBuffer cmd;
    TRY(wn_buffer_create(d->context, &index_desc, &d->indices));
    TRY(wn_buffer_create(d->context, &record_desc, &d->records));
    TRY(wn_device_begin_frame(g->device, &cmd));
    TRY(wn_cmd_upload(cmd, d->indices, 0, indices, index_desc.size));
    TRY(wn_cmd_upload(cmd, d->records, 0, records, record_desc.size));
    return wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK;
}

static bool create_geometry(const gpu *g, draws *d)
{
    if (d->count > MOST_DRAWS) {
        return complain("a draw case makes at most %d draws", MOST_DRAWS);
    }
    uint32_t *indices = calloc(d->count, sizeof(uint32_t[3]));
    VkDrawIndexedIndirectCommand *records = calloc(d->count, sizeof *records);
    d->counts = calloc(d->count, sizeof *d->counts);
    d->offsets = calloc(d->count, sizeof *d->offsets);
    d->instance_counts = calloc(d->count, sizeof *d->instance_counts);
    const bool ok = indices && records && d->counts && d->offsets && d->instance_counts
                        ? upload_geometry(g, d, indices, records)
                        : complain("out of memory");
    free(indices);
    free(records);
    return ok;
}

static bool set_up(const gpu *g, draws *d)
{
    const wn_target_desc target = {DRAWS_SIDE, DRAWS_SIDE,
                                   .colour_format = VK_FORMAT_R8G8B8A8_UNORM};
    const wn_material_desc material = {
        .vertex = WN_SPIRV(vertex_code), .fragment = WN_SPIRV(fragment_code), .cull = WN_CULL_NONE};
    const wn_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                              .projection = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                              .width = DRAWS_SIDE,
                              .height = DRAWS_SIDE};
    TRY(wn_target_create(d->context, &target, &d->targets[OURS]));
    TRY(wn_target_create(d->context, &target, &d->targets[THEIRS]));
    TRY(wn_material_create(d->context, &material, &d->material));
    TRY(wn_properties_create(d->context, sizeof(DrawValues), &d->properties));
    TRY(wn_view_create_camera(d->context, NULL, &d->camera));
    TRY(wn_view_set_camera(d->camera, &camera));
    TRY(wn_queue_create(d->context, &d->queue));
    const plain_pipeline_desc plain = {WN_SPIRV(plain_vertex_code), WN_SPIRV(fragment_code),
                                       VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, d->targets[THEIRS],
                                       sizeof(uint32_t)};
    return vulkan_ok(plain_pipeline_create(g->handles->device, &plain, &d->plain),
                     "vkCreateGraphicsPipelines") &&
           create_geometry(g, d);
}

/* A fast wrong answer must not count: every draw has its pixel, the same on both sides. */
static bool verify(const gpu *g, draws *d, uint32_t *covered)
{
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(g->device, &cmd));
    for (int side = 0; side < SIDES; side++) {
        TRY(wn_cmd_read_colour(cmd, d->targets[side], &d->pictures[side]));
    }
    TRY(wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    TRY(wn_device_wait(g->device));
    const uint32_t *ours = wn_readback_data(d->pictures[OURS]);
    for (uint32_t i = 0; i < PIXELS; i++) {
        *covered += ours[i] != 0;
    }
    const bool same = !memcmp(ours, wn_readback_data(d->pictures[THEIRS]), PIXELS * sizeof *ours);
    return (same && *covered == (d->count < PIXELS ? d->count : PIXELS)) ||
           complain("%u draws covered %u pixels, and the baseline's picture %s", d->count, *covered,
                    same ? "is the same" : "differs");
}

static void tear_down(const draws *d)
{
    for (int side = 0; side < SIDES; side++) {
        wn_readback_destroy(d->pictures[side]);
        wn_target_destroy(d->targets[side]);
    }
    plain_pipeline_destroy(&d->plain);
    wn_queue_destroy(d->queue);
    wn_view_destroy(d->camera);
    wn_properties_destroy(d->properties);
    wn_material_destroy(d->material);
    wn_buffer_destroy(d->indices);
    wn_buffer_destroy(d->records);
    free(d->counts);
    free(d->offsets);
    free(d->instance_counts);
}

static bool run(const gpu *g, const bench_case *spec, race_rules rules, bool queued,
                bench_result *out)
{
    draws d = {.context = g->handles->context, .count = spec->instances, .queued = queued};
    contender sides[SIDES] = {{.record = record_ours, .user = &d},
                              {.record = record_theirs, .user = &d}};
    uint32_t covered = 0;
    const bool ok = set_up(g, &d) && race(g, rules, sides, SIDES) && verify(g, &d, &covered);
    *out = result_of(&sides[OURS], &sides[THEIRS]);
    out->instances = out->commands = d.count;
    out->drawn = covered;
    out->baseline_cpu_us = sides[THEIRS].cpu_us;
    tear_down(&d);
    return ok;
}

bool run_multi_draw(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, rules, false, out);
}

bool run_queued_draws(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, rules, true, out);
}
