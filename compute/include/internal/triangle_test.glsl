// Tests one triangle against the samples of a view. It is dropped only if it could cover none,
// wherever rounding and the rasteriser's snapping put its corners.
#ifndef WINNOW_INTERNAL_TRIANGLE_TEST_GLSL
#define WINNOW_INTERNAL_TRIANGLE_TEST_GLSL

#include "internal/bounds.glsl"
#include "internal/expand.h"

// From mesh space to a raster's screen.
struct Projection {
    mat4 matrix;
    vec4 error; // What rounding may add to each row, here and in a vertex shader together.
};

// For what lies in the sphere `around`.
Projection project(WnPyramid screen, mat3x4 rows, vec4 around)
{
    mat4x3 m = transpose(rows);
    mat3x4 linear = mat3x4(screen.to_screen[0], screen.to_screen[1], screen.to_screen[2]);
    mat4 matrix = linear * m;
    matrix[3] += screen.to_screen[3];
    // Placing the vertex rounds half as much again as projecting it.
    float reach = sum_of(absolute(mat3(m)) * (abs(around.xyz) + around.w) + abs(m[3]));
    return Projection(matrix, 1.5 * (screen.error_per_unit * reach + screen.error_at_origin));
}

float cross_of(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

// The corners are projected. `front` is the sign of the area that is drawn, or 0 for either.
bool may_cover(WnRaster raster, vec4 error, float front, vec4 clip_a, vec4 clip_b, vec4 clip_c)
{
    float least_w = min(clip_a.w, min(clip_b.w, clip_c.w)) - error.w;
    if (!(least_w > 1e-18)) {
        return !(max(clip_a.w, max(clip_b.w, clip_c.w)) + error.w < 0); // It reaches round the eye.
    }
    vec3 a = clip_a.xyz * (1 / clip_a.w);
    vec3 b = clip_b.xyz * (1 / clip_b.w);
    vec3 c = clip_c.xyz * (1 / clip_c.w);
    vec3 low = min(a, min(b, c));
    vec3 high = max(a, max(b, c));
    vec3 slack = (error.xyz + max(abs(low), abs(high)) * error.w) * (1 / least_w);
    float moved = max(slack.x, slack.y) + raster.screen.spread;

    vec2 last_sample = vec2(raster.screen.last_x, raster.screen.last_y);
    float reach = raster.knows_samples != 0 ? moved : moved + 0.5;
    vec2 first = max(ceil(low.xy - reach), 0);
    vec2 last = min(floor(high.xy + reach), last_sample);
    if (first.x > last.x || first.y > last.y || high.z + slack.z < raster.screen.farthest ||
        (raster.depth_clamp == 0 && low.z - slack.z > raster.nearest)) {
        return false;
    }
    // Clipping makes new corners, and snapping those could turn any piece of it over.
    if (any(lessThan(low.xy - moved, vec2(-0.5))) || any(greaterThan(high.xy + moved, last_sample + 0.5)) ||
        low.z - slack.z < raster.screen.farthest || high.z + slack.z > raster.nearest) {
        return true;
    }

    // The most that moving each corner so far can change an area of this size, doubled.
    vec2 size = high.xy - low.xy;
    float doubt = 2 * moved * (size.x + size.y + 4 * moved);
    if (raster.knows_samples == 0 || first != last) {
        return !(front * cross_of(b.xy - a.xy, c.xy - a.xy) < -doubt);
    }
    vec3 sides = vec3(cross_of(b.xy - first, c.xy - first), cross_of(c.xy - first, a.xy - first),
                      cross_of(a.xy - first, b.xy - first));
    bool misses_if_positive = front < 0 || min(sides.x, min(sides.y, sides.z)) < -doubt;
    bool misses_if_negative = front > 0 || largest_of(sides) > doubt;
    return !(misses_if_positive && misses_if_negative);
}

#endif
