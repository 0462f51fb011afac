#version 460
#include "winnow/draw.glsl"

layout(location = 0) out vec2 motion;
invariant gl_Position;

void main()
{
    const vec3 arrow[] = {{1, 0, 0}, {-0.6, 0.6, 0}, {-0.6, -0.6, 0}};
    vec3 corner = arrow[gl_VertexIndex];

    WnInstance now = wn_drawn_instance();
    WnInstance before = wn_previous(wn_draw.view.scene, now);
    motion = (wn_position(now, corner) - wn_position(before, corner)).xy;
    gl_Position = wn_clip_position(wn_position(now, corner));
}
