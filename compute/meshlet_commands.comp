#version 460
// Writes a command for each run of surviving meshlets, or for the triangles that are left of them.

#include "internal/outputs.glsl"

WN_ARRAY(WordPairs, uvec2, 8)

const uint NO_ROOM = ~0u;

// For each item of the tile.
shared uvec4 tile_items[THREADS]; // Its survivors, command starts, bundle and list position.
shared uint tile_draws[THREADS];
shared uint first_words[THREADS]; // Of its first command, or NO_ROOM.

void load_tile_item(uint i, uint first_command)
{
    Item item = load_item(job.items, i);
    if (item.survivors == 0) {
        return;
    }
    WnExpandedDraw draw = job.draws.at[item.draw];
    WnExpandedRange range = job.ranges.at[draw.range];
    uint before = outputs_before(range).y;
    tile_items[THREAD] = uvec4(item.survivors, command_starts(job.items, i, item), item.bundle, item.position);
    tile_draws[THREAD] = item.draw;
    first_words[THREAD] = has_room(range, before, end_of_visit(i, item, draw))
                              ? range.first_command_word + (first_command - before) * WN_COMMAND_WORDS
                              : NO_ROOM;
}

// How many meshlets survive in a row, from bit `start` of item `i` on. `left` items may follow it.
uint run_length(uint i, uint left, uint survivors, uint start)
{
    uint length = 0;
    for (uint next = 1; next <= left && survivors >> start == ~0u >> start; next++) {
        length += WN_BUNDLE - start;
        survivors = job.items.at[i + next].x;
        start = 0;
    }
    return length + min(uint(findLSB(~(survivors >> start))), WN_BUNDLE);
}

void write_command(WnWords words, uint at, uint i, uint owner, uint number)
{
    uvec4 item = tile_items[owner];
    WnExpandedDraw draw = job.draws.at[tile_draws[owner]];
    uint left = min(bundles_of(draw) - 1, item.z | WN_BUNDLES_A_COMMAND - 1) - item.z;
    uint meshlets, first_triangle, end_triangle;
    if (draw.grain == WN_GRAIN_OF_MESHLETS) {
        uint start = nth_set_bit(item.y, number);
        uint first = (draw.first_bundle + item.z) * WN_BUNDLE + start;
        meshlets = run_length(i, left, item.x, start);
        WnMeshlet last = wn_load_meshlet(push.meshlets.meshlets, first + meshlets - 1);
        first_triangle = wn_load_meshlet(push.meshlets.meshlets, first).first_triangle;
        end_triangle = last.first_triangle + last.triangle_count;
    } else {
        uint first = sum_before(item_ledger, i).x;
        meshlets = sum_before(item_ledger, i + left + 1).x - first;
        first_triangle = sum_before(meshlet_ledger, first).x;
        end_triangle = sum_before(meshlet_ledger, first + meshlets).x;
        draw.first_index = 0;
    }
    uint indices = 3 * (end_triangle - first_triangle);
    WordPairs pairs = WordPairs(words);
    pairs.at[at / 2] = uvec2(indices, 1);
    pairs.at[at / 2 + 1] = uvec2(draw.first_index + 3 * first_triangle, draw.base_vertex);
    pairs.at[at / 2 + 2] = uvec2(item.w, first_triangle);
    drawn = Drawn(drawn.meshlets + meshlets, drawn.commands + 1, add_wide(drawn.vertices, uvec2(indices, 0)));
}

void main()
{
    if (!take_tiles()) {
        return;
    }
    open_ledgers();
    WnWords words = job.words;
    uint count = item_ledger.count;
    uint size = tile_size(count, THREADS);
    FOR_EACH_TILE(first, count, size) {
        barrier();
        uint first_command = sum_before(item_ledger, first + min(THREAD, size)).y;
        tile_starts[THREAD] = first_command;
        if (THREAD < size && first + THREAD < count) {
            load_tile_item(first + THREAD, first_command);
        }
        uint end = sum_before(item_ledger, first + size).y;
        barrier();
        for (uint n = tile_starts[0] + THREAD; n < end; n += THREADS) {
            uint owner = owner_of(n);
            uint number = n - tile_starts[owner];
            if (first_words[owner] != NO_ROOM) {
                write_command(words, first_words[owner] + number * WN_COMMAND_WORDS, first + owner, owner, number);
            }
        }
    }
    WnExpansionReport report = report_of_drawn();
    if (THREAD == 0) {
        job.reports.at[job.range_count + gl_WorkGroupID.x] = report;
    }
}
