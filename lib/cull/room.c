/* Room for a view's meshlets and triangles. Room for the worst case would be instances times
 * meshlets, so it follows what earlier frames asked for instead, up to the view's budget. */
#include "cull/view.h"

#include <math.h>
#include <string.h>

/* What a view starts with, if its scene could use that much. */
enum { FIRST_ITEMS = 1 << 17, FIRST_MESHLETS = 1 << 18, FIRST_TRIANGLES = 1 << 21 };
enum { FIRST_COMMANDS = 1 << 16, LEAST_ITEMS = 1 << 8 };

/* Each thing's share of the budget, as a divisor. */
enum { ITEM_SHARE = 8, MESHLET_SHARE = 8, COMMAND_SHARE = 4, TRIANGLE_SHARE = 2 };

enum { WORD_SIZE = sizeof(uint32_t), TRIANGLE_BYTES = 4 * WORD_SIZE };

static VkDeviceSize budget_of_a_set(const wn_view *view)
{
    const wn_context *context = view->context;
    VkDeviceSize largest_heap = 0;
    for (uint32_t i = 0; i < context->memory.memoryHeapCount; i++) {
        if (context->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) {
            largest_heap = WN_MAX(largest_heap, context->memory.memoryHeaps[i].size);
        }
    }
    const VkDeviceSize given = view->desc.expansion_bytes;
    const VkDeviceSize budget = given > 0 ? given : WN_MIN(largest_heap / 16, 1U << 30);
    return WN_MIN(budget, WN_MIN(context->max_allocation, 1U << 31)) / wn_set_count(view);
}

static uint32_t mask_words_for(const wn_view *view)
{
    const uint32_t triangles = view->scene->published.most_meshlet_triangles;
    return view->desc.grain == WN_GRAIN_TRIANGLES ? wn_divide_up(triangles, 32) : 0;
}

static WnRoom room_limit(const wn_view *view)
{
    const VkDeviceSize budget = budget_of_a_set(view);
    const bool tests = view->desc.grain == WN_GRAIN_TRIANGLES;
    const VkDeviceSize meshlet_bytes =
        sizeof(WnTask) + (tests ? WN_LEDGER_ENTRY_BYTES + mask_words_for(view) * WORD_SIZE : 0);
    const VkDeviceSize most_meshlets = tests ? WN_MAX_TESTED_MESHLETS : WN_MAX_TASKS;
    const VkDeviceSize items = budget / ITEM_SHARE / (WN_ITEM_BYTES + WN_LEDGER_ENTRY_BYTES);
    const VkDeviceSize meshlets = WN_MIN(budget / MESHLET_SHARE / meshlet_bytes, most_meshlets);
    return (WnRoom){.items = (uint32_t)WN_MIN(items, WN_MAX_ITEMS),
                    .meshlets =
                        wn_expansion_grain(view) == WN_GRAIN_MESHLETS ? 0 : (uint32_t)meshlets,
                    .triangles = tests ? (uint32_t)(budget / TRIANGLE_SHARE / TRIANGLE_BYTES) : 0};
}

uint32_t wn_command_limit(const wn_view *view)
{
    const VkDeviceSize fit = budget_of_a_set(view) / COMMAND_SHARE / WN_COMMAND_WORDS / WORD_SIZE;
    return (uint32_t)(fit - fit / 9); /* The table may have WN_AMPLE room for them. */
}

uint32_t wn_commands_wanted(const wn_view *view, uint32_t batch, uint64_t weight,
                            uint64_t total_weight)
{
    const uint64_t first = weight + FIRST_COMMANDS * weight / total_weight;
    const uint64_t asked = batch < view->demand.batch_count ? view->demand.commands[batch] : 0;
    const uint32_t most = view->context->properties.limits.maxDrawIndirectCount;
    return (uint32_t)WN_MIN(WN_MAX(first, asked), most);
}

/* It grows before it is full, so that a camera that moves smoothly never meets the end. */
static bool raise_mark(uint32_t *mark, uint32_t wanted, uint32_t room, uint32_t limit)
{
    const uint32_t ample = (uint32_t)WN_MIN((uint64_t)wanted + wanted / 2, limit);
    const bool raises = wanted > room - room / 8 && wanted > *mark - *mark / 8 && ample > *mark;
    *mark = raises ? ample : *mark;
    return raises;
}

static wn_result heed_set(wn_view *view, const wn_report *report, uint32_t set)
{
    wn_demand *demand = &view->demand;
    const WnExpansionReports *asked = wn_expansion_reports(report, set);
    const WnRoom limit = room_limit(view);
    WnRoom *marks = &demand->rooms[set];
    raise_mark(&marks->items, asked->wanted.items, asked->room.items, limit.items);
    raise_mark(&marks->meshlets, asked->wanted.meshlets, asked->room.meshlets, limit.meshlets);
    raise_mark(&marks->triangles, asked->wanted.triangles, asked->room.triangles, limit.triangles);

    const uint32_t most_commands = wn_command_limit(view);
    for (uint32_t i = 0; i < report->expanded_range_count; i++) {
        const WnExpansionReport *range = &asked->at[i];
        WN_TRY(WN_RESERVE(&view->context->host, demand->commands, demand->batch_capacity,
                          range->batch + 1));
        while (demand->batch_count <= range->batch) {
            demand->commands[demand->batch_count++] = 0;
        }
        demand->version += raise_mark(&demand->commands[range->batch], range->commands_wanted,
                                      range->room, most_commands);
    }
    return WN_OK;
}

wn_result wn_heed_demand(wn_view *view)
{
    const wn_report *report = wn_newest_completed(view);
    for (uint32_t set = 0; report && report->expanded_range_count > 0 && set < report->sets;
         set++) {
        WN_TRY(heed_set(view, report, set));
    }
    return WN_OK;
}

static WnRoom first_room(const wn_published *scene)
{
    const double items = fmax((double)scene->instance_count * scene->bundle_count, LEAST_ITEMS);
    return (WnRoom){.items = (uint32_t)fmin(items, FIRST_ITEMS),
                    .meshlets = (uint32_t)fmin(items * WN_BUNDLE, FIRST_MESHLETS),
                    .triangles = (uint32_t)fmin(items * WN_BUNDLE * scene->most_meshlet_triangles,
                                                FIRST_TRIANGLES)};
}

/* By doubling, so that a scene that grows a little each frame seldom replaces the pool. */
static uint32_t caught_up(uint32_t room, uint32_t first, uint32_t most_at_first)
{
    return room < first ? WN_MAX(first, WN_MIN(2 * room, most_at_first)) : room;
}

/* A cut that finds no room changes the picture, so with hierarchies a view does not wait to be
 * asked for the room that a new one would start with. */
static WnRoom least_room(const wn_pool *pool, const wn_published *scene)
{
    const WnRoom room = pool->room;
    const WnRoom first = !pool->buffer || scene->has_hierarchy ? first_room(scene) : room;
    return (WnRoom){caught_up(room.items, first.items, FIRST_ITEMS),
                    caught_up(room.meshlets, first.meshlets, FIRST_MESHLETS),
                    caught_up(room.triangles, first.triangles, FIRST_TRIANGLES)};
}

static WnRoom room_wanted(const wn_view *view, uint32_t set)
{
    const WnRoom least = least_room(&view->pools[set], &view->scene->published);
    const WnRoom *marks = &view->demand.rooms[set];
    const WnRoom limit = room_limit(view);
    return (WnRoom){WN_MIN(WN_MAX(least.items, marks->items), limit.items),
                    WN_MIN(WN_MAX(least.meshlets, marks->meshlets), limit.meshlets),
                    WN_MIN(WN_MAX(least.triangles, marks->triangles), limit.triangles)};
}

wn_result wn_pool_grow(const wn_view *view, uint32_t set, wn_pool *out)
{
    const wn_pool *pool = &view->pools[set];
    const WnRoom room = room_wanted(view, set);
    const uint32_t mask_words = mask_words_for(view);
    if (pool->buffer && memcmp(&room, &pool->room, sizeof room) == 0 &&
        mask_words == pool->mask_words) {
        return WN_OK;
    }
    const VkDeviceSize tested = mask_words > 0 ? room.meshlets : 0;
    const uint32_t per_workgroup = wn_workgroup_size(view->context) * WN_MAX_TILES_PER_WORKGROUP;
    const uint32_t needed = wn_divide_up(WN_MAX(room.items, (uint32_t)tested), per_workgroup);
    *out = (wn_pool){.room = room,
                     .mask_words = mask_words,
                     .workgroups = WN_MAX(wn_workgroups_to_fill(view->context), needed)};
    wn_span *arrays = out->arrays;
    arrays[WN_POOL_INDICES].size = (VkDeviceSize)room.triangles * 3 * WORD_SIZE;
    arrays[WN_POOL_SOURCE_TRIANGLES].size = (VkDeviceSize)room.triangles * WORD_SIZE;
    arrays[WN_POOL_ITEMS].size = (VkDeviceSize)room.items * WN_ITEM_BYTES;
    arrays[WN_POOL_ITEM_LEDGER].size = wn_ledger_size(room.items);
    arrays[WN_POOL_LISTED].size = room.meshlets * sizeof(WnTask);
    arrays[WN_POOL_MASKS].size = tested * mask_words * WORD_SIZE;
    arrays[WN_POOL_MESHLET_LEDGER].size = wn_ledger_size(tested);
    WN_TRY(
        wn_arrays_allocate(view->context, WN_BUFFER_INDEX, arrays, WN_POOL_ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "view meshlets and triangles");
    return WN_OK;
}

void wn_cmd_init_ledger(VkCommandBuffer cmd, const wn_context *context, wn_span ledger)
{
    wn_cmd_clear(cmd, context, wn_subspan(ledger, 0, wn_ledger_size(0)));
}

void wn_cmd_init_pool(VkCommandBuffer cmd, const wn_context *context, const wn_pool *pool)
{
    wn_cmd_init_ledger(cmd, context, pool->arrays[WN_POOL_ITEM_LEDGER]);
    wn_cmd_init_ledger(cmd, context, pool->arrays[WN_POOL_MESHLET_LEDGER]);
}
