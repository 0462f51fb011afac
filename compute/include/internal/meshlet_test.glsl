// Tests the sphere and the normal cone of a meshlet, or of a bundle of them, for one view.
#ifndef WINNOW_INTERNAL_MESHLET_TEST_GLSL
#define WINNOW_INTERNAL_MESHLET_TEST_GLSL

#include "internal/expansion.glsl"

#include "internal/frustum.glsl"
#include "internal/occlusion.glsl"
#include "winnow/instance.glsl"

shared WnOrigin origin;

// A barrier must follow before the first test.
void load_sight(WnCull cull)
{
    if (THREAD < WN_EYES) {
        frusta[THREAD] = cull.frusta[THREAD];
        origin = cull.origin;
        criteria = cull.criteria;
    }
    if (THREAD - THREADS / 2 < WN_EYES) {
        pyramids[THREAD - THREADS / 2] = cull.pyramids[THREAD - THREADS / 2];
    }
}

// ---- Cones. No affine map changes which side of a triangle the eye is on, so the eye is taken
// into mesh space, where the cone is exact under any stretch, shear or mirroring. ----

struct Apex {
    vec4 point; // Homogeneous, so that it also serves orthographic views and flattened instances.
    float slack;
};

const Apex NO_APEX = Apex(vec4(0), 1);

// For what lies in the sphere `around`.
Apex apex_in_mesh(mat3x4 rows, bool mirrored, vec4 eye, float eye_radius, vec4 around)
{
    mat4x3 m = transpose(rows);
    float scale = max(largest_of(max(abs(m[0]), max(abs(m[1]), abs(m[2])))), 1e-30);
    mat3 unit = mat3(m) * (1 / scale);
    mat3 cofactors = mat3(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1]));
    vec3 to_eye = eye.xyz - m[3] * eye.w;
    vec4 point = vec4(to_eye * cofactors, dot(unit[0], cofactors[0]) * scale * eye.w);

    // Had nothing cancelled, each cofactor would be at most this.
    vec3 sizes = vec3(1) * absolute(unit);
    float gain = dot(sizes, sizes.yzx);
    float reach = sum_of(abs(eye.xyz) + abs(m[3]) * eye.w) + scale * eye.w * reach_of(around) * sizes.x;
    float moved = gain * (16 * EPSILON * reach + eye_radius);
    return Apex(mirrored ? -point : point, 2 * moved + 1e-18);
}

bool faces_away(Apex apex, vec4 sphere, vec4 cone)
{
    vec3 sight = sphere.xyz * apex.point.w - apex.point.xyz;
    return dot(sight, cone.xyz) > cone.w * length(sight) + sphere.w * abs(apex.point.w) + apex.slack;
}

// ---- Spheres ----

struct Placement {
    mat3x4 rows;
    float stretch;
    float error; // How far rounding may move a point, here or in a vertex shader.
};

// For what lies in the sphere `around`.
Placement place(mat3x4 rows, vec4 around)
{
    mat4x3 m = transpose(rows);
    float stretch = largest_stretch(mat3(m));
    return Placement(rows, stretch, 16 * EPSILON * stretch * reach_of(around) + 4 * EPSILON * sum_of(abs(m[3])));
}

// The last frame's depth only guesses, and what it knows nothing of is drawn so that it occludes.
bool is_hidden(uint eye, vec3 centre, float radius)
{
    return has_flag(WN_EXPAND_TESTS_DEPTH) && (!has_flag(WN_EXPAND_LATE_FOLLOWS) || is_on_screen(eye, centre)) &&
           sphere_hidden_from(eye, centre, radius);
}

// `inside` tells that no plane can reject any of it, and is set if that turns out to be so.
bool sphere_shows(Placement placement, vec4 sphere, inout bool inside)
{
    vec3 centre = vec4(sphere.xyz, 1) * placement.rows;
    float radius = sphere.w * placement.stretch + placement.error;
    bool shows = false;
    for (uint eye = 0; eye < criteria.eye_count && !shows; eye++) {
        shows = (inside || sphere_in_frustum(eye, centre, radius, inside)) && !is_hidden(eye, centre, radius);
    }
    return shows;
}

#endif
