#version 460
// Tests the triangles of the listed meshlets, and leaves a bit for each and a count for each meshlet.
// A thread sets up each meshlet of a tile, and then a subgroup takes its triangles.

#include "internal/expansion.glsl"

#include "internal/geometry.glsl"
#include "internal/triangle_test.glsl"
#include "winnow/instance.glsl"

const uint TILE = THREADS / 4;
const uint SPAN = LANES > 32 ? LANES : 32; // Triangles that make whole words for a subgroup.

struct Setup {
    Projection projection;
    uvec4 buffers; // The addresses of its indices and positions.
    uvec4 numbers; // Its first index, its count of triangles, and its first position and stride.
    uint format;
    float front;
};

shared Setup setups[TILE];
shared WnRaster raster;

Setup set_up(WnTask task)
{
    uint entry = job.list.at[task.position & WN_ENTRY_INDEX_MASK];
    WnMeshlet meshlet = wn_load_meshlet(push.meshlets.meshlets, task.meshlet);
    WnPartSource source = wn_source_of(push.meshlets, task.meshlet);
    mat3x4 rows = wn_relative(job.cull.origin, push.instances.transforms.at[entry & WN_ENTRY_INDEX_MASK]);
    float front = (entry & WN_ENTRY_MIRRORED) != 0 ? -raster.front : raster.front;
    return Setup(project(raster.screen, rows, push.meshlets.spheres.at[task.meshlet]),
                 uvec4(uvec2(source.indices), uvec2(source.positions)),
                 uvec4(source.first_index + 3 * meshlet.first_triangle, meshlet.triangle_count,
                       source.first_byte, source.stride),
                 source.format, (task.position & WN_TASK_TWO_SIDED) != 0 ? 0 : front);
}

bool test_triangle(Setup setup, uint triangle)
{
    uvec3 corners = load_triangle(WnWords(setup.buffers.xy), (setup.format & WN_INDICES_NARROW) != 0,
                                  setup.numbers.x + 3 * min(triangle, setup.numbers.y - 1));
    mat3x4 clip;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        vec3 position = load_position(WnWords(setup.buffers.zw), setup.format & ~WN_INDICES_NARROW,
                                      setup.numbers.z + corners[i] * setup.numbers.w);
        clip[i] = setup.projection.matrix * vec4(position, 1);
    }
    return triangle < setup.numbers.y && may_cover(raster, setup.projection.error, setup.front, clip[0], clip[1], clip[2]);
}

// Returns how many survive, for this eye or an earlier one.
uint test_meshlet(Setup setup, WnWords masks, uint first_word, bool first_eye)
{
    uint survivors = 0;
    for (uint first = 0; first < setup.numbers.y; first += SPAN) {
        uint word = 0;
        [[unroll]] for (uint lanes = 0; lanes < SPAN; lanes += LANES) {
            word |= ballot_word(test_triangle(setup, first + lanes + LANE), lanes + LANE);
        }
        if (LANE % 32 == 0 && first + LANE < setup.numbers.y) {
            uint at = first_word + (first + LANE) / 32;
            word |= first_eye ? 0 : masks.at[at];
            masks.at[at] = word;
            survivors += bitCount(word);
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
                setups[THREAD] = set_up(wn_load_task(job.listed, first + THREAD));
            }
            barrier();
            for (uint i = gl_SubgroupID; i < own; i += SUBGROUPS) {
                uint survivors = test_meshlet(setups[i], masks, (first + i) * mask_words, eye == 0);
                if (LANE == 0) {
                    counts.before_entry[first + i] = uvec2(survivors, 0);
                }
            }
        }
    }
}
