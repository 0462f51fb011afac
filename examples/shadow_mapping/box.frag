#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(binding = 0) uniform sampler2DShadow shadow_map;
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 colour;

mat4 matrix(vec4 columns[4])
{
    return mat4(columns[0], columns[1], columns[2], columns[3]);
}

void main()
{
    Values values = wn_properties(Values);
    mat4 light_view = matrix(values.light_view);
    vec4 seen = matrix(values.light_projection) * light_view * vec4(position, 1);
    float unshadowed = texture(shadow_map, vec3(seen.xy * 0.5 + 0.5, seen.z));

    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    float sun = max((mat3(light_view) * normal).z, 0) * (wn_receives_shadows() ? unshadowed : 1);
    colour = vec4(values.box.colour * (0.2 + 0.05 * normal.x + 0.8 * sun), 1);
}
