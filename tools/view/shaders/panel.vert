#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) out vec2 uv;

// A strip of two triangles.
void main()
{
    vec4 area = wn_properties(PanelValues).area;
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(mix(area.xy, area.zw, uv), 0.0, 1.0);
}
