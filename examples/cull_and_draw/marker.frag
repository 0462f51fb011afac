#version 460

layout(location = 0) in vec2 corner;
layout(location = 1) flat in uint lod;
layout(location = 0) out vec4 colour;

void main()
{
    const vec3 by_lod[] = {{1, 0.6, 0.1}, {0.1, 0.7, 0.4}, {0.1, 0.3, 0.9}};
    colour = vec4(by_lod[lod], 1 - smoothstep(0.7, 0.95, length(corner)));
}
