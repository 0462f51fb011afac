#version 460

#include "winnow/draw.glsl"

#include "sketch.h"

layout(constant_id = 0) const uint FIGURE = FIGURE_DOTS;
layout(location = 0) flat out uint answer;

// In pixels.
vec2 place(Sketch sketch)
{
    if (FIGURE == FIGURE_DOTS) {
        return vec2(gl_VertexIndex, gl_InstanceIndex + sketch.row) + 0.5;
    }
    if (FIGURE == FIGURE_WEB) {
        uint hash = (uint(gl_VertexIndex) * 977u + uint(gl_InstanceIndex) * 131u + 1u) * 2654435761u;
        hash = (hash ^ hash >> 15) * 2246822519u;
        return vec2(hash >> 24, hash >> 16 & 255u) * (EASEL_SIZE - 4) / 256 + 2.1;
    }
    vec2 corner = vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1) * 2 * EASEL_SIZE;
    return FIGURE == FIGURE_FRONT ? corner : corner.yx;
}

void main()
{
    Sketch sketch = wn_properties(Sketch);
    gl_Position = wn_clip_position(vec3(place(sketch) * 2 / EASEL_SIZE - 1, sketch.depth));
    gl_PointSize = 1;
    answer = FIGURE == FIGURE_WEB
                 ? 1
                 : MARK_DRAWN | sketch.ink | wn_draw_id() << MARK_DRAW_ID_SHIFT |
                       (wn_receives_shadows() ? MARK_RECEIVES_SHADOWS : 0) |
                       (wn_in_shadow_view() ? MARK_SHADOW_VIEW : 0);
}
