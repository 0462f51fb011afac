#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) out vec3 ray;

// One triangle that covers the screen, on the far plane.
void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    SkyValues sky = wn_properties(SkyValues);
    ray = sky.forward + corner.x * sky.right + corner.y * sky.down;
    gl_Position = vec4(corner, 0.0, 1.0);
}
