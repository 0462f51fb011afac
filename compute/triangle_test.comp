#version 460
// Tests the triangles of the listed meshlets, and leaves a bit for each and a count for each meshlet.
// A thread sets up each meshlet of a tile, and then a subgroup takes its triangles.

#include "internal/expansion.glsl"

#include "internal/geometry.glsl"
#include "internal/triangle_test.glsl"
#include "winnow/instance.glsl"

const uint TILE = THREADS / 4;

struct Source {
    uvec4 buffers; // The addresses of its indices and positions.
    uvec4 numbers; // Its first index, its count of triangles, and its first position and stride.
    uint format;
};

// For each meshlet of the tile.
shared Projection projections[TILE];
shared Source sources[TILE];

void set_up(WnTask task)
{
    uint entry = job.list.at[task.position & WN_ENTRY_INDEX_MASK];
    WnMeshlet meshlet = wn_load_meshlet(push.meshlets.meshlets, task.meshlet);
    WnPartSource source = wn_source_of(push.meshlets, task.meshlet);
    mat3x4 rows = wn_relative_transform(job.cull.origin, push.placements, entry & WN_ENTRY_INDEX_MASK);
    float front = (entry & WN_ENTRY_MIRRORED) != 0 ? -raster.front : raster.front;
    projections[THREAD] = project(rows, push.meshlets.spheres.at[task.meshlet],
                                  (task.position & WN_TASK_TWO_SIDED) != 0 ? 0 : front);
    sources[THREAD] = Source(uvec4(uvec2(source.indices), uvec2(source.positions)),
                             uvec4(source.first_index + 3 * meshlet.first_triangle, meshlet.triangle_count,
                                   source.first_byte, source.stride),
                             source.format);
}

// Returns how many survive, for this eye or an earlier one.
uint test_meshlet(uint meshlet, WnWords masks, uint first_word, bool first_eye)
{
    Source source = sources[meshlet];
    mat3x4 to_screen = projections[meshlet].to_screen;
    float usual_move = projections[meshlet].moved;
    float front = projections[meshlet].front;
    bool knows_samples = raster.knows_samples != 0;
    uint count = source.numbers.y;
    uint survivors = 0;
    uint word = 0;
    uvec3 ahead = load_triangle(WnWords(source.buffers.xy), source.format, source.numbers.x + 3 * min(LANE, count - 1));
    for (uint first = 0; first < count; first += LANES) {
        uint triangle = first + LANE;
        mat3 positions = load_positions(WnWords(source.buffers.zw), source.format, source.numbers.z + ahead * source.numbers.w);
        ahead = load_triangle(WnWords(source.buffers.xy), source.format, source.numbers.x + 3 * min(triangle + LANES, count - 1));
        mat3 corners;
        vec3 w;
        [[unroll]] for (uint i = 0; i < 3; i++) {
            vec3 clip = apply(to_screen, positions[i]);
            corners[i].xy = clip.xy * (1 / clip.z);
            w[i] = clip.z;
        }
        float moved = usual_move;
        if (moved == 0) {
            vec3 depths = (projections[meshlet].to_depth.xyz * positions + projections[meshlet].to_depth.w) / w;
            moved = judge_clipping(mat3(corners[0].xy, depths.x, corners[1].xy, depths.y, corners[2].xy, depths.z), w, projections[meshlet].error);
        }
        bool kept = moved == KEPT || (moved != DROPPED && may_cover_unclipped(corners[0].xy, corners[1].xy, corners[2].xy, moved, front, knows_samples));
        word |= ballot_word(kept && triangle < count, triangle);
        if (LANES >= 32 || (first + LANES) % 32 == 0 || first + LANES >= count) {
            if (LANE % 32 == 0 && triangle < count) {
                word |= first_eye ? 0 : masks.at[first_word + triangle / 32];
                masks.at[first_word + triangle / 32] = word;
                survivors += bitCount(word);
            }
            word = 0;
        }
    }
    return LANES > 32 ? subgroupAdd(survivors) : survivors;
}

void main()
{
    if (!take_tiles() || job.grain != WN_GRAIN_OF_TRIANGLES) {
        return;
    }
    uint count = min(total_of(open_ledger(job.item_ledger)).x, job.room.meshlets);
    uint size = tile_size(count, TILE);
    WnWords masks = job.triangle_masks;
    uint mask_words = job.mask_words;
    WnLedger counts = job.meshlet_ledger;
    for (uint eye = 0; eye < job.cull.criteria.eye_count; eye++) {
        barrier();
        if (THREAD == 0) {
            raster = job.rasters[eye];
        }
        FOR_EACH_TILE(first, count, size) {
            uint own = min(size, count - first);
            barrier();
            if (THREAD < own) {
                set_up(wn_load_task(job.listed, first + THREAD));
            }
            barrier();
            for (uint i = gl_SubgroupID; i < own; i += SUBGROUPS) {
                uint survivors = test_meshlet(i, masks, (first + i) * mask_words, eye == 0);
                if (LANE == 0) {
                    counts.before_entry[first + i] = uvec2(survivors, 0);
                }
            }
        }
    }
}
