/* Statistics: the GPU writes them straight to mapped memory, to be read once the frame is over. */
#include "cull/view.h"

static void free_report(wn_context *context, wn_retiree *self)
{
    wn_report *report = (wn_report *)self;
    context->vk.DestroyQueryPool(context->device, report->stamps, NULL);
    wn_buffer_free(report->ranges);
    wn_free(&context->host, report);
}

void wn_report_destroy(wn_context *context, wn_report *report)
{
    for (; report; report = report->older) {
        wn_retire(context, &report->retiree, free_report);
    }
}

wn_report *wn_newest_completed(const wn_view *view)
{
    wn_report *report = view->reports;
    while (report && !wn_frame_completed(view->context, report->frame)) {
        report = report->older;
    }
    return report;
}

static wn_result equip(const wn_view *view, wn_report *report, const wn_draw_table *table,
                       const wn_pool pools[WN_SETS])
{
    wn_context *context = view->context;
    report->range_count = wn_gpu_range_count(table);
    report->expanded_range_count = table->expanded_range_count;
    VkDeviceSize size = wn_set_count(view) * sizeof(WnRangeReport) * report->range_count;
    wn_span places[WN_SETS] = {0};
    for (uint32_t set = 0; set < wn_set_count(view) && table->expanded_range_count > 0; set++) {
        const size_t writers = wn_expansion_grain(view) == WN_GRAIN_MESHLETS ? 1 : 2;
        const size_t records = table->expanded_range_count + writers * pools[set].workgroups;
        places[set].size = sizeof(WnExpansionReports) + records * sizeof(WnExpansionReport);
        places[set].offset = wn_place(&size, places[set].size);
    }
    if (wn_buffer_span(report->ranges).size < size) {
        size = report->ranges ? WN_AMPLE(size) : size;
        wn_buffer_free(report->ranges);
        report->ranges = NULL;
        WN_TRY(wn_buffer_allocate(context, size, 0, WN_MEMORY_READBACK, &report->ranges));
    }
    if (view->desc.time_passes && !report->stamps) {
        const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                            .queryCount = WN_SETS * WN_STAMPS};
        WN_TRY(WN_CREATE(context, QueryPool, &info, &report->stamps));
    }
    for (uint32_t set = 0; set < WN_SETS; set++) {
        report->expansions[set] =
            wn_subspan(report->ranges->span, places[set].offset, places[set].size);
    }
    return WN_OK;
}

wn_result wn_report_acquire(wn_view *view, const wn_draw_table *table, const wn_pool pools[WN_SETS],
                            wn_report **out)
{
    /* Any report older than the one that wn_view_get_stats would read is free. */
    wn_report *current = wn_newest_completed(view);
    wn_report *report = current ? current->older : NULL;
    if (report) {
        current->older = report->older;
        report->older = NULL;
    } else {
        report = wn_allocate(&view->context->host, 1, sizeof *report);
    }
    *out = report;
    return report ? equip(view, report, table, pools) : WN_ERROR_OUT_OF_MEMORY;
}

void wn_report_push(wn_view *view, wn_report *report)
{
    report->frame = view->context->frame;
    report->instances = view->scene->published.instance_count;
    report->capacity = wn_list_capacity(view->list);
    report->older = view->reports;
    view->reports = report;
}

VkDeviceAddress wn_range_reports(const wn_report *report, uint32_t set)
{
    return report->ranges->span.address + set * sizeof(WnRangeReport) * report->range_count;
}

static wn_result read_times(const wn_context *context, VkQueryPool pool, uint32_t set,
                            wn_view_stats *stats)
{
    /* A timestamp may have as few as 36 bits, but differences of the low 32 are always right. */
    uint64_t ticks[WN_STAMPS];
    const VkResult result =
        context->vk.GetQueryPoolResults(context->device, pool, set * WN_STAMPS, WN_STAMPS,
                                        sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    WN_TRY(wn_vulkan(&context->host, result, "vkGetQueryPoolResults"));
    if (result == VK_NOT_READY) {
        return WN_NOT_READY;
    }
    const float tick_us = context->properties.limits.timestampPeriod / 1000;
    float *const times[] = {&stats->cull_us, &stats->group_us, &stats->meshlet_us,
                            &stats->triangle_us};
    for (size_t i = 0; i < WN_COUNT_OF(times); i++) {
        *times[i] += (float)(uint32_t)(ticks[i + 1] - ticks[i]) * tick_us;
    }
    return WN_OK;
}

const WnExpansionReports *wn_expansion_reports(const wn_report *report, uint32_t set)
{
    return (const void *)((char *)report->ranges->allocation.mapped +
                          report->expansions[set].offset);
}

static void add_expansion(const wn_report *report, uint32_t set, wn_view_stats *stats)
{
    const WnExpansionReports *all = wn_expansion_reports(report, set);
    const size_t count = (report->expansions[set].size - sizeof *all) / sizeof *all->at;
    for (const WnExpansionReport *r = all->at; r < all->at + count; r++) {
        stats->meshlets_drawn += r->meshlets;
        stats->fallbacks += r->fallbacks;
        stats->commands += r->commands;
        stats->vertices += (uint64_t)r->vertices_high << 32 | r->vertices_low;
    }
}

static void add_counts(const wn_report *report, uint32_t set, wn_view_stats *stats)
{
    const WnRangeReport *ranges = report->ranges->allocation.mapped;
    ranges += (size_t)set * report->range_count;
    const uint32_t drawn = WN_MIN(ranges->survivors, report->capacity - stats->instances_drawn);
    stats->instances_drawn += drawn;
    stats->instances_late = set == WN_LATE_SET ? drawn : 0;
    stats->dropped += ranges->survivors - drawn;
    for (uint32_t i = 0; i < report->range_count; i++) {
        stats->commands += ranges[i].commands;
        stats->vertices += (uint64_t)ranges[i].vertices_high << 32 | ranges[i].vertices_low;
    }
}

wn_result wn_view_get_stats(const wn_view *view, wn_view_stats *out)
{
    if (!view) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&view->context->host, out, "out must not be null");
    const wn_report *report = wn_newest_completed(view);
    if (!report) {
        return WN_NOT_READY;
    }
    wn_view_stats stats = {.frame = report->frame, .instances = report->instances};
    for (uint32_t set = 0; set < report->sets; set++) {
        add_counts(report, set, &stats);
        if (report->expanded_range_count > 0) {
            add_expansion(report, set, &stats);
        }
        if (report->stamps) {
            WN_TRY(read_times(view->context, report->stamps, set, &stats));
        }
    }
    *out = stats;
    return WN_OK;
}
