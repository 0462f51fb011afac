#version 460
// Lists the surviving meshlets, for mesh shaders or for the triangle test.

#include "internal/outputs.glsl"

// For each item of the tile.
shared uint survivors[THREADS];
shared WnTask first_tasks[THREADS];
shared bool is_drawn[THREADS];

void load_tile_item(uint i)
{
    Item item = load_item(job.items, i);
    WnExpandedDraw draw = job.draws.at[item.draw];
    bool two_sided = (draw.flags & WN_DRAW_TWO_SIDED) != 0;
    survivors[THREAD] = item.survivors;
    first_tasks[THREAD] = WnTask(item.position | (two_sided ? WN_TASK_TWO_SIDED : 0),
                                 (draw.first_bundle + item.bundle) * WN_BUNDLE);
    is_drawn[THREAD] = item.grain == WN_GRAIN_OF_MESH_TASKS && end_of_visit(i, item, draw) <= item_ledger.count &&
                       sum_before(item_ledger, end_of_visit(i, item, draw)).x <= room.meshlets;
}

void main()
{
    if (!take_tiles() || job.grain == WN_GRAIN_OF_MESHLETS) {
        return;
    }
    open_ledgers();
    WnTasks listed = job.listed;
    uint count = item_ledger.count;
    uint size = tile_size(count, THREADS);
    FOR_EACH_TILE(first, count, size) {
        barrier();
        tile_starts[THREAD] = sum_before(item_ledger, first + min(THREAD, size)).x;
        if (THREAD < size && first + THREAD < count) {
            load_tile_item(first + THREAD);
        }
        uint end = min(sum_before(item_ledger, first + size).x, room.meshlets);
        barrier();
        for (uint n = tile_starts[0] + THREAD; n < end; n += THREADS) {
            uint owner = owner_of(n);
            WnTask task = first_tasks[owner];
            task.meshlet += nth_set_bit(survivors[owner], n - tile_starts[owner]);
            wn_store_task(listed, n, task);
            if (is_drawn[owner]) {
                drawn.meshlets++;
                drawn.vertices.x += 3 * wn_load_meshlet(push.meshlets.meshlets, task.meshlet).triangle_count;
            }
        }
    }
    WnExpansionReport report = report_of_drawn();
    if (THREAD == 0) {
        job.reports.at[job.range_count + workgroups + gl_WorkGroupID.x] = report;
    }
}
