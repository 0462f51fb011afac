// What the fragment shaders of surfaces share.
#include "daylight.glsl"
#include "values.h"
#include "winnow/draw.glsl"

layout(constant_id = 1) const bool BLENDED = false;

layout(location = 0) in vec3 from_eye;
layout(location = 1) in vec4 world_normal; // w is 1 if it receives shadows.
layout(location = 7) flat in vec3 glazing; // Opacity, and 1 if it is one-sided and if mirrored.

layout(location = 0) out vec4 colour;

// The triangle's own normal, on the side that is seen.
vec3 face_normal()
{
    vec3 across = cross(normalize(dFdy(from_eye)), normalize(dFdx(from_eye)));
    return dot(across, across) > 0.0 ? normalize(across) : vec3(0.0, 1.0, 0.0);
}

// Double-sided materials show their backs, and some models have no normals.
vec3 shading_normal(vec3 face)
{
    vec3 given = world_normal.xyz;
    return dot(given, given) > 1e-6 ? faceforward(normalize(given), -face, given) : face;
}

// `sunshine` is the share of the sun that is not hidden.
vec4 shade(vec3 albedo, vec3 normal, float sunshine)
{
    // One pipeline draws all the glass, whichever sides it has.
    if (BLENDED && glazing.y != 0.0 && !wn_front_facing(glazing.z != 0.0)) {
        discard;
    }
    SurfaceValues values = wn_properties(SurfaceValues);
    float depth = max(length(from_eye) - values.haze_start, 0.0) / values.haze_depth;
    float haze = 1.0 - exp(-depth * sqrt(depth));
    vec3 lit = roll_off(albedo * light_on(normal, sunshine));
    return vec4(mix(lit, sky(normalize(from_eye)), haze), glazing.x);
}
