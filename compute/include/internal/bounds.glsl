// An instance's world bounds, widened so that rounding never makes them too small.
#ifndef WINNOW_INTERNAL_BOUNDS_GLSL
#define WINNOW_INTERNAL_BOUNDS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "internal/tree.h"

const float EPSILON = 1.0 / 8388608.0; // The spacing of floats at 1.

float sum_of(vec3 v)
{
    return v.x + v.y + v.z;
}

float largest_of(vec3 v)
{
    return max(v.x, max(v.y, v.z));
}

// A transformed box: its centre, and the vectors from there to three of its faces.
struct Box {
    vec3 centre;
    mat3 axes;
    vec3 error; // How far rounding may move any point of it, here or in a vertex shader.
};

mat3 absolute(mat3 m)
{
    return mat3(abs(m[0]), abs(m[1]), abs(m[2]));
}

// A bound on how far it gets from the origin, summed over the axes.
float reach_of(Box box)
{
    return sum_of(abs(box.centre) + absolute(box.axes) * vec3(1));
}

float reach_of(vec4 sphere)
{
    return sum_of(abs(sphere.xyz)) + 2 * sphere.w;
}

Box transform_box(mat3x4 rows, WnMeshBounds mesh)
{
    mat4x3 m = transpose(rows);
    Box box;
    precise vec3 offset = mat3(m) * mesh.centre;
    precise vec3 centre = offset + m[3];
    box.centre = centre;
    box.axes = mat3(m[0] * mesh.extent.x, m[1] * mesh.extent.y, m[2] * mesh.extent.z);
    // Adding the translation errs by half a step of the sum, but never by more than the offset.
    box.error = 8 * EPSILON * (absolute(mat3(m)) * (abs(mesh.centre) + mesh.extent)) +
                min(EPSILON * abs(centre), abs(offset));
    return box;
}

// Bounds a sphere after a projection whose linear part is `linear`, and which takes its centre to
// `clip`. No point of it has a w below `least_w`.
void project_sphere(mat3x4 linear, vec4 clip, float radius, float least_w, out vec3 low, out vec3 high)
{
    // A step d from the centre moves the screen position by (d_xyz - screen * d_w) / w.
    vec3 screen = clip.xyz * (1 / clip.w);
    vec3 squares = vec3(0);
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        vec3 step = (linear[axis].xyz - screen * linear[axis].w) * (radius / least_w);
        squares += step * step;
    }
    low = screen - sqrt(squares);
    high = screen + sqrt(squares);
}

float least_w_of(mat3x4 linear, vec4 clip, float radius)
{
    return clip.w - radius * length(vec3(linear[0].w, linear[1].w, linear[2].w));
}

// How far `error` in clip coordinates may move a point between `low` and `high` on the screen.
vec3 screen_error(vec4 error, vec3 low, vec3 high, float least_w)
{
    return (error.xyz + max(abs(low), abs(high)) * error.w) / least_w;
}

mat3x4 rows_of(WnTransform transform)
{
    return mat3x4(transform.rows[0], transform.rows[1], transform.rows[2]);
}

// A bound on how much `m` can lengthen a vector: Gershgorin's, on its Gram matrix. It is exact when
// the rows or the columns are at right angles, so for all but a shear.
float largest_stretch(mat3 m)
{
    float scale = largest_of(max(abs(m[0]), max(abs(m[1]), abs(m[2]))));
    if (scale < 1e-30) {
        return 3 * scale;
    }
    m /= scale;
    float by_columns = largest_of(absolute(transpose(m) * m) * vec3(1));
    float by_rows = largest_of(absolute(m * transpose(m)) * vec3(1));
    return scale * sqrt(min(by_columns, by_rows));
}

float pack_radius(float radius, uint bias)
{
    // Never denormal, or a device that flushes those would lose the bias.
    uint bits = floatBitsToUint(max(radius, 1e-30));
    return uintBitsToFloat(((bits | WN_BIAS_MASK) + 1) | bias);
}

uint bias_of(float radius)
{
    return floatBitsToUint(radius) & WN_BIAS_MASK;
}

#endif
