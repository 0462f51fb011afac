#version 460

#include "daylight.glsl"
#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) in vec3 from_eye;
layout(location = 1) in vec3 world_normal;

layout(location = 0) out vec4 colour;

// The triangle's own normal, on the side that is seen.
vec3 face_normal()
{
    vec3 across = cross(normalize(dFdy(from_eye)), normalize(dFdx(from_eye)));
    return dot(across, across) > 0.0 ? normalize(across) : vec3(0.0, 1.0, 0.0);
}

void main()
{
    // Double-sided materials show their backs, and some models have no normals.
    vec3 face = face_normal();
    bool has_normal = dot(world_normal, world_normal) > 1e-6;
    vec3 normal = has_normal ? faceforward(normalize(world_normal), -face, world_normal) : face;

    SurfaceValues values = wn_properties(SurfaceValues);
    float depth = max(length(from_eye) - values.haze_start, 0.0) / values.haze_depth;
    float haze = 1.0 - exp(-depth * sqrt(depth));
    vec3 lit = roll_off(values.colour * light_on(normal));
    colour = vec4(mix(lit, sky(normalize(from_eye)), haze), 1.0);
}
