#version 460

#include "draws_layout.h"
#include "winnow/draw.glsl"

void main()
{
    emit_vertex(wn_properties(DrawValues).tint);
}
