#version 460
// A point on the pixel that its attributes name.

#include "../../support/sketch.h"

layout(location = 0) in vec2 pixel;
layout(location = 1) in uint ink;
layout(location = 3) in ivec2 shift;
layout(location = 4) in mat2 more;
layout(location = 6) in float yet_more[2];

layout(location = 0) flat out uint answer;

void main()
{
    vec2 at = pixel + shift + more[0] + more[1] + vec2(yet_more[0], yet_more[1]);
    gl_Position = vec4((at + 0.5) * 2 / EASEL_SIZE - 1, 0, 1);
    gl_PointSize = 1;
    answer = MARK_DRAWN | ink;
}
