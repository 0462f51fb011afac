#version 460

#include "surface.glsl"

layout(location = 2) flat in vec3 albedo;

layout(binding = 0) uniform sampler2DShadow map0;
layout(binding = 1) uniform sampler2DShadow map1;
layout(binding = 2) uniform sampler2DShadow map2;
layout(binding = 3) uniform sampler2DShadow map3;

// A surface that the sun only grazes counts as no steeper than this.
const float LEAST_COSINE = 0.1;

// Where a cascade has wholly given way: short of its side, to leave room for the filter.
const float FADE_END = 0.97;

// A tent filter of nine bilinear taps. `at` and the triangle's normal are in the map's space.
//
// No caster is biased, which would detach its shadow. Instead the point is lifted off its surface
// by just what one tap can see of that surface, and the other taps climb the surface's slope.
float filtered(sampler2DShadow map, vec3 at, vec3 face)
{
    float texel = 1.0 / float(textureSize(map, 0).x);
    at += face * texel * (0.25 + abs(face.x) + abs(face.y));
    vec2 slope = -face.xy / max(face.z, LEAST_COSINE);

    float sum = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        vec2 offset = vec2(tap % 3, tap / 3) - 1.0;
        vec2 weight = 0.5 - 0.25 * abs(offset);
        float climb = max(dot(slope, offset), 0.0);
        sum += weight.x * weight.y * textureLod(map, at + vec3(offset, climb) * texel, 0.0);
    }
    return sum;
}

// Gives a cascade its share of what the finer ones have left undecided.
void consult(sampler2DShadow map, int cascade, vec3 face, inout float undecided, inout float shadow)
{
    SurfaceValues values = wn_properties(SurfaceValues);
    mat4 to_map = mat4(values.to_map[cascade][0], values.to_map[cascade][1],
                       values.to_map[cascade][2], values.to_map[cascade][3]);
    vec3 at = (to_map * vec4(values.eye + from_eye, 1.0)).xyz;
    vec3 outward = abs(2.0 * at - 1.0);
    float fade = smoothstep(CASCADE_FADE_START, FADE_END, max(outward.x, max(outward.y, outward.z)));
    float share = undecided * (1.0 - fade);
    if (share > 0.0) {
        shadow += share * (1.0 - filtered(map, at, normalize(mat3(to_map) * face)));
        undecided -= share;
    }
}

// What the last cascade leaves undecided is lit, so shadows fade out with it.
float sunshine(vec3 face)
{
    float undecided = 1.0;
    float shadow = 0.0;
    consult(map0, 0, face, undecided, shadow);
    consult(map1, 1, face, undecided, shadow);
    consult(map2, 2, face, undecided, shadow);
    consult(map3, 3, face, undecided, shadow);
    return 1.0 - shadow;
}

void main()
{
    vec3 face = face_normal();
    vec3 normal = shading_normal(face);
    bool may_be_shadowed = world_normal.w > 0.5 && dot(normal, TO_SUN) > 0.0;
    colour = shade(albedo, normal, may_be_shadowed ? sunshine(face) : 1.0);
}
