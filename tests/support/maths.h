/* Vectors and 3x3 matrices in float64. */
#ifndef WINNOW_TESTS_SUPPORT_MATHS_H
#define WINNOW_TESTS_SUPPORT_MATHS_H

#include <math.h>
#include <winnow/scene.h>

#define PI 3.14159265358979323846

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct mat3 {
    vec3 rows[3];
} mat3;

static inline vec3 xyz(double x, double y, double z)
{
    return (vec3){x, y, z};
}

static inline vec3 widen(const float v[3])
{
    return xyz(v[0], v[1], v[2]);
}

static inline vec3 add(vec3 a, vec3 b)
{
    return xyz(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline vec3 subtract(vec3 a, vec3 b)
{
    return xyz(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline vec3 scale(vec3 v, double factor)
{
    return xyz(v.x * factor, v.y * factor, v.z * factor);
}

static inline vec3 absolute(vec3 v)
{
    return xyz(fabs(v.x), fabs(v.y), fabs(v.z));
}

static inline double dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b)
{
    return xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(vec3 v)
{
    return sqrt(dot(v, v));
}

static inline vec3 normalise(vec3 v)
{
    return scale(v, 1 / length(v));
}

static inline vec3 apply(mat3 m, vec3 v)
{
    return xyz(dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v));
}

mat3 diagonal(vec3 scales);
mat3 transpose(mat3 m);
mat3 multiply(mat3 a, mat3 b);
double determinant(mat3 m);

/* The x for which apply(m, x) is v. */
vec3 solve(mat3 m, vec3 v);

/* The rotation that takes `forward` to -Z, and `up` towards +Y. */
mat3 look_along(vec3 forward, vec3 up);

/* The largest singular value: the most that `m` lengthens any vector. */
double largest_stretch(mat3 m);

wn_transform transform_of(mat3 linear, vec3 position);
mat3 linear_part(const wn_transform *transform);
vec3 position_of(const wn_transform *transform);

/* A translation. */
wn_transform at(double x, double y, double z);

#endif
