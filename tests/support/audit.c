#include "support/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAULT_SIZE = 160 };

typedef struct auditor {
    const expectation *expected;
    const outputs *found;
    char *fault;
} auditor;

/* A run of list entries with one mesh, LOD and facing. */
typedef struct group {
    const world_mesh *mesh;
    uint32_t lod;
    wn_facing facing;
    uint32_t first, count;
} group;

#define REQUIRE(a, condition, ...)                                                                 \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)snprintf((a)->fault, FAULT_SIZE, __VA_ARGS__);                                   \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

static void *scratch(const auditor *a, size_t count, size_t size)
{
    return fixture_allocate(a->expected->fixture, count, size);
}

static bool check_entry(auditor *a, wn_list_entry entry)
{
    const uint32_t index = entry.index;
    REQUIRE(a, index < a->expected->index_count, "instance %u does not exist", index);
    const expected_instance *e = &a->expected->instances[index];
    REQUIRE(a, e->kept != NEVER, "instance %u should have been culled", index);
    REQUIRE(a, entry.lod <= e->coarsest_lod, "instance %u is too coarse: LOD %u for %u", index,
            entry.lod, e->coarsest_lod);
    REQUIRE(a, entry.lod >= e->finest_lod, "instance %u is too fine: LOD %u for %u", index,
            entry.lod, e->finest_lod);
    REQUIRE(a, e->mirrored != (entry.mirrored ? NEVER : ALWAYS),
            "instance %u has the wrong handedness", index);
    REQUIRE(a, entry.receives_shadows == e->receives_shadows,
            "instance %u has the wrong shadow flag", index);
    return true;
}

static bool check_list(auditor *a)
{
    const outputs *found = a->found;
    bool *listed = scratch(a, a->expected->index_count, sizeof *listed);
    for (uint32_t i = 0; i < found->list_length; i++) {
        const wn_list_entry entry = wn_list_entry_decode(found->list[i]);
        if (!check_entry(a, entry)) {
            return false;
        }
        REQUIRE(a, !listed[entry.index], "instance %u is listed twice", entry.index);
        listed[entry.index] = true;
    }

    const uint32_t dropped = found->stats.dropped;
    uint32_t missing = 0;
    uint32_t droppable = 0;
    for (uint32_t i = 0; i < a->expected->index_count; i++) {
        const verdict kept = listed[i] ? NEVER : a->expected->instances[i].kept;
        missing += kept == ALWAYS;
        droppable += kept != NEVER;
        REQUIRE(a, missing <= dropped, "instance %u is visible, and was lost", i);
    }
    REQUIRE(a, dropped <= droppable, "%u dropped, of at most %u", dropped, droppable);

    const uint32_t capacity = a->expected->view.capacity ? a->expected->view.capacity : UINT32_MAX;
    REQUIRE(a, dropped > 0 ? found->list_length == capacity : found->list_length <= capacity,
            "%u listed and %u dropped, with room for %u", found->list_length, dropped, capacity);
    return true;
}

static int compare_groups(const void *first, const void *second)
{
    const group *a = first;
    const group *b = second;
    if (a->mesh != b->mesh) {
        return a->mesh->id < b->mesh->id ? -1 : 1;
    }
    return (int)(a->lod * WN_FACING_COUNT + a->facing) -
           (int)(b->lod * WN_FACING_COUNT + b->facing);
}

static uint32_t find_groups(const auditor *a, group *groups)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->found->list_length; i++) {
        const wn_list_entry entry = wn_list_entry_decode(a->found->list[i]);
        const expected_instance *e = &a->expected->instances[entry.index];
        const wn_facing side = entry.mirrored ? WN_FACING_MIRRORED : WN_FACING_NORMAL;
        const group own = {e->mesh, entry.lod, e->two_sided ? WN_FACING_BOTH : side, i, 0};
        if (count == 0 || compare_groups(&own, &groups[count - 1]) != 0) {
            groups[count++] = own;
        }
        groups[count - 1].count++;
    }
    return count;
}

static uint32_t write_commands(const wn_view_desc *view, const group *g, command *commands)
{
    const wn_lod *lod = &g->mesh->desc.lods[g->lod];
    uint32_t count = 0;
    for (uint32_t i = 0; i < lod->part_count; i++) {
        const wn_part *part = &lod->parts[i];
        const uint32_t batch =
            part->batch < view->batch_map_count ? view->batch_map[part->batch] : part->batch;
        const wn_index_binding whole = {.buffer = part->indices.buffer, .type = part->indices.type};
        const uint32_t index_size = whole.type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
        const uint32_t first = part->first + (uint32_t)part->indices.offset / index_size;
        if (batch != WN_NO_BATCH) {
            commands[count++] = (command){batch,       g->facing, whole,
                                          part->count, first,     part->base_vertex,
                                          g->first,    g->count,  WN_GRAIN_INSTANCES};
        }
    }
    return count;
}

/* Exactly one command for each part of each group. */
static bool check_commands(auditor *a)
{
    const outputs *found = a->found;
    group *groups = scratch(a, found->list_length, sizeof *groups);
    const uint32_t group_count = find_groups(a, groups);
    qsort(groups, group_count, sizeof *groups, compare_groups);

    size_t room = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        REQUIRE(a, i == 0 || compare_groups(&groups[i - 1], &groups[i]) != 0,
                "the entries at %u and %u belong together", groups[i - 1].first, groups[i].first);
        room += groups[i].mesh->desc.lods[groups[i].lod].part_count;
    }
    command *wanted = scratch(a, room, sizeof *wanted);
    uint32_t count = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        count += write_commands(&a->expected->view, &groups[i], &wanted[count]);
    }
    REQUIRE(a, found->command_count == count, "%u commands for %u parts", found->command_count,
            count);

    command *written = scratch(a, count, sizeof *written);
    memcpy(written, found->commands, count * sizeof *written);
    qsort(written, count, sizeof *written, compare_commands);
    qsort(wanted, count, sizeof *wanted, compare_commands);
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(a, compare_commands(&written[i], &wanted[i]) == 0,
                "wrong command in batch %u for the %u entries from %u", wanted[i].batch,
                wanted[i].instance_count, wanted[i].first_instance);
    }
    return true;
}

static bool check_stats(auditor *a)
{
    const outputs *found = a->found;
    const wn_view_stats *stats = &found->stats;
    uint64_t vertices = 0;
    for (uint32_t i = 0; i < found->command_count; i++) {
        vertices += (uint64_t)found->commands[i].count * found->commands[i].instance_count;
    }
    REQUIRE(a, stats->instances == a->expected->live_count, "statistics: %u instances for %u",
            stats->instances, a->expected->live_count);
    REQUIRE(a, stats->commands == found->command_count, "statistics: %u commands for %u",
            stats->commands, found->command_count);
    REQUIRE(a, stats->vertices == vertices, "statistics: %" PRIu64 " vertices for %" PRIu64,
            stats->vertices, vertices);
    return true;
}

const char *audit(const expectation *expected, const outputs *found)
{
    auditor a = {expected, found, fixture_allocate(expected->fixture, FAULT_SIZE, 1)};
    if (check_list(&a) && check_commands(&a)) {
        check_stats(&a);
    }
    return a.fault;
}
