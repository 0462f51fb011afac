#version 460

#include "push.h"

layout(push_constant) uniform Push { SkyPush push; };

layout(location = 0) out vec3 ray;

// One triangle that covers the screen, on the far plane.
void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    ray = push.forward + corner.x * push.right + corner.y * push.down;
    gl_Position = vec4(corner, 0.0, 1.0);
}
