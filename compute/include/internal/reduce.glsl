// Reduces a tile of 32 by 32 texels through five levels of a pyramid. The kernel defines fetch.
#ifndef WINNOW_INTERNAL_REDUCE_GLSL
#define WINNOW_INTERNAL_REDUCE_GLSL

#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

#include "internal/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { WnPyramidPush push; };

WN_ARRAY(WnQuads, vec4, 16)

// The nearness of a texel at push.level.
float fetch(uvec2 texel);

uvec2 last_texel(uint level)
{
    return uvec2(push.last_x, push.last_y) >> level;
}

uint index_of(uint level, uvec2 texel)
{
    return level_start(push.pitch, push.rows, level) + texel.y * push.pitch + texel.x;
}

void store(uint levels_up, uvec2 texel, float nearness)
{
    uint level = push.level + levels_up;
    if (all(lessThanEqual(texel, last_texel(level)))) {
        push.texels.at[index_of(level, texel)] = floatBitsToUint(nearness);
    }
}

shared float blocks[8][8];

// A thread has 4 by 4 texels. Past the edge it repeats the last, which changes no minimum.
void reduce(bool keep_source)
{
    uvec2 block = gl_GlobalInvocationID.xy;
    mat4 rows;
    [[unroll]] for (uint i = 0; i < 16; i++) {
        rows[i / 4][i % 4] = fetch(min(block * 4 + uvec2(i % 4, i / 4), last_texel(push.level)));
    }
    float least = 3e38;
    [[unroll]] for (uint y = 0; y < 4; y++) {
        if (keep_source) {
            WnQuads(push.texels).at[index_of(0, block * 4 + uvec2(0, y)) / 4] = rows[y];
        }
        if (y % 2 == 1) {
            vec4 columns = min(rows[y - 1], rows[y]);
            vec2 pair = min(columns.xz, columns.yw);
            store(1, block * 2 + uvec2(0, y / 2), pair.x);
            store(1, block * 2 + uvec2(1, y / 2), pair.y);
            least = min(least, min(pair.x, pair.y));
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
}

#endif
