// Builds all levels of a pyramid in one dispatch, a workgroup to a tile. The kernel defines read_depth.
#ifndef WINNOW_INTERNAL_REDUCE_GLSL
#define WINNOW_INTERNAL_REDUCE_GLSL

#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

#include "internal/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { WnPyramidPush push; };

WN_ARRAY(WnQuads, vec4, 16)
WN_ARRAY(WnInts, int, 4)

// The nearness of the pixel `first` and its neighbours up to `last`, row by row. `last` is one
// further each way, or at an edge the same.
vec4 read_depth(uvec2 first, uvec2 last);

uvec2 last_texel(uint level)
{
    return uvec2(push.last_x, push.last_y) >> level;
}

uint index_of(uint summit, uint level, uvec2 texel)
{
    return level_start(push.pitch, push.rows, summit, level) + texel.y * push.pitch + texel.x;
}

void store(uint level, uvec2 texel, float nearness)
{
    if (all(lessThanEqual(texel, last_texel(level)))) {
        push.texels.at[index_of(0, level, texel)] = floatBitsToUint(nearness);
    }
}

// Positive floats order as their bits do, and negative ones the other way round.
void lower_summit(uint level, float nearness)
{
    uvec2 texel = gl_WorkGroupID.xy >> level - WN_PYRAMID_TILE_LEVELS;
    uint at = index_of(push.summit, level, texel);
    if (floatBitsToInt(nearness) >= 0) {
        atomicMin(WnInts(push.texels).at[at], floatBitsToInt(nearness));
    } else {
        atomicMax(push.texels.at[at], floatBitsToUint(nearness));
    }
    if (texel << level - WN_PYRAMID_TILE_LEVELS == gl_WorkGroupID.xy) {
        push.texels.at[index_of(1 - push.summit, level, texel)] = WN_SUMMIT_RESET;
    }
}

shared float blocks[8][8];

// A thread has 4 by 4 pixels. Past the edge it repeats the last, which changes no minimum.
void reduce()
{
    uvec2 block = gl_GlobalInvocationID.xy;
    uvec2 edge = last_texel(0);
    vec4 quads[4];
    [[unroll]] for (uint q = 0; q < 4; q++) {
        uvec2 first = min(block * 4 + 2 * uvec2(q % 2, q / 2), edge);
        quads[q] = read_depth(first, min(first + 1, edge));
    }
    float least = 3e38;
    [[unroll]] for (uint q = 0; q < 4; q++) {
        float of_quad = min(min(quads[q].x, quads[q].y), min(quads[q].z, quads[q].w));
        store(1, block * 2 + uvec2(q % 2, q / 2), of_quad);
        least = min(least, of_quad);
        if (q % 2 == 1) {
            uint row = index_of(0, 0, block * 4 + uvec2(0, q - 1)) / 4;
            WnQuads(push.texels).at[row] = vec4(quads[q - 1].xy, quads[q].xy);
            WnQuads(push.texels).at[row + push.pitch / 4] = vec4(quads[q - 1].zw, quads[q].zw);
        }
    }
    store(2, block, least);

    uvec2 own = gl_LocalInvocationID.xy;
    blocks[own.y][own.x] = least;
    [[unroll]] for (uint step = 0; step < 3; step++) {
        barrier();
        uint half_size = 1u << step;
        if (own % (2 * half_size) == uvec2(0)) {
            uvec2 other = own + half_size;
            least = min(min(least, blocks[own.y][other.x]),
                        min(blocks[other.y][own.x], blocks[other.y][other.x]));
            blocks[own.y][own.x] = least;
            store(3 + step, block >> (step + 1), least);
        }
    }
    barrier();
    uint level = WN_PYRAMID_TILE_LEVELS + 1 + gl_LocalInvocationIndex;
    if (level <= push.top_level) {
        lower_summit(level, blocks[0][0]);
    }
}

#endif
