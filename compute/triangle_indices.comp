#version 460
// Copies the surviving triangles' indices side by side, and notes which triangle each was.

#include "internal/outputs.glsl"

#include "internal/geometry.glsl"

// For each meshlet of the tile.
shared uvec4 sources[THREADS]; // The address of its indices, its part's first, and their format.
shared uint first_triangles[THREADS];

void load_tile_meshlet(uint i)
{
    uint meshlet = wn_load_task(job.listed, i).meshlet;
    WnPartSource source = wn_source_of(push.meshlets, meshlet);
    sources[THREAD] = uvec4(uvec2(source.indices), source.first_index, source.format);
    first_triangles[THREAD] = wn_load_meshlet(push.meshlets.meshlets, meshlet).first_triangle;
}

uint nth_survivor(WnWords masks, uint first_word, uint n)
{
    uint word = 0;
    uint bits = masks.at[first_word];
    while (n >= bitCount(bits)) {
        n -= bitCount(bits);
        bits = masks.at[first_word + ++word];
    }
    return 32 * word + nth_set_bit(bits, n);
}

void main()
{
    if (!take_tiles()) {
        return;
    }
    open_ledgers();
    WnWords masks = job.triangle_masks;
    uint mask_words = job.mask_words;
    WnWords indices = job.indices;
    WnWords source_triangles = job.source_triangles;
    uint count = meshlet_ledger.count;
    uint size = tile_size(count, THREADS);
    FOR_EACH_TILE(first, count, size) {
        barrier();
        tile_starts[THREAD] = sum_before(meshlet_ledger, first + min(THREAD, size)).x;
        if (THREAD < size && first + THREAD < count) {
            load_tile_meshlet(first + THREAD);
        }
        uint end = min(sum_before(meshlet_ledger, first + size).x, room.triangles);
        barrier();
        for (uint n = tile_starts[0] + THREAD; n < end; n += THREADS) {
            uint owner = owner_of(n);
            uvec4 source = sources[owner];
            uint triangle = first_triangles[owner] + nth_survivor(masks, (first + owner) * mask_words, n - tile_starts[owner]);
            uvec3 corners = load_triangle(WnWords(source.xy), source.w, source.z + 3 * triangle);
            indices.at[3 * n] = corners.x;
            indices.at[3 * n + 1] = corners.y;
            indices.at[3 * n + 2] = corners.z;
            source_triangles.at[n] = triangle;
        }
    }
}
