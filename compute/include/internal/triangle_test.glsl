// Tests one triangle against the samples of a view. It is dropped only if it could cover none,
// wherever rounding and the rasteriser's snapping put its corners.
#ifndef WINNOW_INTERNAL_TRIANGLE_TEST_GLSL
#define WINNOW_INTERNAL_TRIANGLE_TEST_GLSL

#include "internal/bounds.glsl"
#include "internal/expand.h"

shared WnRaster raster;

// From mesh space to the raster's screen, for one meshlet.
struct Projection {
    mat3x4 to_screen; // The rows for x, y and w.
    vec4 to_depth;
    vec4 error; // What rounding may add to each row, here and in a vertex shader together.
    float moved; // If nothing of the meshlet is clipped, how far that moves a corner; or else 0.
    float front; // The sign of the area that is drawn, or 0 for either.
};

float snapped(vec3 error)
{
    return max(error.x, error.y) + raster.screen.spread;
}

vec2 last_sample()
{
    return vec2(raster.screen.last_x, raster.screen.last_y);
}

// Clipping makes new corners, and snapping those could turn any piece of a triangle over.
bool is_unclipped(vec3 low, vec3 high, vec3 error)
{
    vec3 margin = vec3(vec2(snapped(error)), error.z);
    return all(greaterThanEqual(low - margin, vec3(-0.5, -0.5, raster.screen.farthest))) &&
           all(lessThanEqual(high + margin, vec3(last_sample() + 0.5, raster.nearest)));
}

Projection project(mat3x4 rows, vec4 sphere, float front)
{
    mat4x3 m = transpose(rows);
    mat4 matrix = mat3x4(raster.screen.to_screen[0], raster.screen.to_screen[1], raster.screen.to_screen[2]) * m;
    matrix[3] += raster.screen.to_screen[3];
    // Placing the vertex rounds half as much again as projecting it.
    float reach = sum_of(absolute(mat3(m)) * (abs(sphere.xyz) + sphere.w) + abs(m[3]));
    vec4 error = 1.5 * (raster.screen.error_per_unit * reach + raster.screen.error_at_origin);

    vec4 clip = matrix * vec4(sphere.xyz, 1);
    float least_w = least_w_of(mat3x4(matrix), clip, sphere.w) - error.w;
    vec3 low, high;
    project_sphere(mat3x4(matrix), clip, sphere.w, least_w, low, high);
    vec3 on_screen = screen_error(error, low, high, least_w);
    // Close to the eye, each triangle can do better than the meshlet's nearest point.
    bool is_simple = 2 * least_w > clip.w && least_w > 1e-18 && is_unclipped(low, high, on_screen);
    matrix = transpose(matrix);
    return Projection(mat3x4(matrix[0], matrix[1], matrix[3]), matrix[2], error,
                      is_simple ? snapped(on_screen) : 0, front);
}

vec3 apply(mat3x4 rows, vec3 p)
{
    mat4x3 m = transpose(rows);
    return fma(m[0], p.xxx, fma(m[1], p.yyy, fma(m[2], p.zzz, m[3])));
}

float cross_of(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

// For a triangle that is not clipped, with its corners at most `moved` from these.
bool may_cover_unclipped(vec2 a, vec2 b, vec2 c, float moved, float front, bool knows_samples)
{
    vec2 low = min(a, min(b, c)) - moved;
    vec2 high = max(a, max(b, c)) + moved;
    vec2 first = ceil(low);
    if (knows_samples && (first.x > high.x || first.y > high.y)) {
        return false;
    }
    // The most that moving each corner so far can change an area of this size, doubled.
    float doubt = 2 * moved * (high.x - low.x + high.y - low.y);
    if (!knows_samples || first.x + 1 <= high.x || first.y + 1 <= high.y) {
        return !(front * cross_of(b - a, c - a) < -doubt);
    }
    vec3 sides = vec3(cross_of(b - first, c - first), cross_of(c - first, a - first), cross_of(a - first, b - first));
    bool misses_if_positive = front < 0 || min(sides.x, min(sides.y, sides.z)) < -doubt;
    bool misses_if_negative = front > 0 || largest_of(sides) > doubt;
    return !(misses_if_positive && misses_if_negative);
}

const float KEPT = 0, DROPPED = -1;

// For a triangle that may be clipped, with its corners' screen positions in columns: KEPT, DROPPED,
// or else it is not clipped after all, and this is how far a corner may move.
float judge_clipping(mat3 corners, vec3 w, vec4 error)
{
    float least_w = min(w.x, min(w.y, w.z)) - error.w;
    if (!(least_w > 1e-18)) {
        return largest_of(w) + error.w < 0 ? DROPPED : KEPT; // It reaches round the eye.
    }
    vec3 low = min(corners[0], min(corners[1], corners[2]));
    vec3 high = max(corners[0], max(corners[1], corners[2]));
    vec3 on_screen = screen_error(error, low, high, least_w);
    float reach = snapped(on_screen) + 0.5;
    if (any(lessThan(high.xy + reach, vec2(0))) || any(greaterThan(low.xy - reach, last_sample())) ||
        high.z + on_screen.z < raster.screen.farthest ||
        (raster.depth_clamp == 0 && low.z - on_screen.z > raster.nearest)) {
        return DROPPED;
    }
    return is_unclipped(low, high, on_screen) ? snapped(on_screen) : KEPT;
}

#endif
