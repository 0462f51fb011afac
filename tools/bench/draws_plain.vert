#version 460

#include "draws_layout.h"

layout(push_constant) uniform Push { uint tint; };

void main()
{
    emit_vertex(tint);
}
