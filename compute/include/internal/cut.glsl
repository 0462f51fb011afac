// Chooses the cut through a hierarchy of meshlets. A meshlet is drawn if the error of the group that
// it was made from is tolerable, and that of the group that replaces it is not. All meshlets of a
// group decide alike, bit for bit, which is what keeps the cut closed.
//
// Each bundle of a hierarchy has a twin in the meshlet tables, which holds the groups:
//
//                spheres             cones                  records and sources
//     meshlet    its own group's     its replacer's         both errors
//     bundle     around all those    the least own error and the greatest replacer's
#ifndef WINNOW_INTERNAL_CUT_GLSL
#define WINNOW_INTERNAL_CUT_GLSL

#include "internal/frustum.glsl"

// One instance's measure of error, in mesh units.
struct Tolerance {
    float per_distance;
    float anywhere; // The error of the whole LOD that the instance cull chose.
};

Tolerance tolerance_for(float packed_radius, float stretch, float anywhere)
{
    return Tolerance(lod_bias_of(packed_radius) * criteria.lod_scale / stretch, anywhere);
}

// The eye goes into the translation first, so that no rounding far from the origin sets a group
// apart from the one around it.
bool is_tolerable(Tolerance tolerance, mat3x4 rows, float stretch, vec4 sphere, float error)
{
    mat4x3 m = transpose(rows);
    precise vec3 sight = m[0] * sphere.x + m[1] * sphere.y + m[2] * sphere.z + (m[3] - criteria.eye);
    precise vec3 square = sight * sight;
    precise float distance = sqrt(square.x + square.y + square.z) - sphere.w * stretch;
    precise float allowed = foreshortening(distance) * tolerance.per_distance;
    return error <= tolerance.anywhere || error < allowed;
}

bool is_in_cut(WnMeshletTables tables, uint twin, Tolerance tolerance, mat3x4 rows, float stretch)
{
    vec2 errors = uintBitsToFloat(tables.meshlets.at[twin].xy);
    return is_tolerable(tolerance, rows, stretch, tables.spheres.at[twin], errors.x) &&
           !is_tolerable(tolerance, rows, stretch, tables.cones.at[twin], errors.y);
}

// Its own groups are judged from the far side of the bundle, and their replacers from the near one.
bool may_meet_cut(WnMeshletTables tables, uint twin, Tolerance tolerance, mat3x4 rows, float stretch)
{
    vec4 around = tables.bundle_spheres.at[twin];
    vec2 errors = tables.bundle_cones.at[twin].xy;
    return is_tolerable(tolerance, rows, stretch, vec4(around.xyz, -around.w), errors.x) &&
           !is_tolerable(tolerance, rows, stretch, around, errors.y);
}

#endif
