#version 460
#include "winnow/draw.glsl"

/* Every triangle is empty, since only the recording is timed. */
void main()
{
    gl_Position = wn_clip_position(vec3(0));
}
