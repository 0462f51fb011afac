/* In double precision, where no product of the coordinates allowed overflows or vanishes. */
#ifndef WINNOW_BAKE_VECTORS_H
#define WINNOW_BAKE_VECTORS_H

#include <float.h>
#include <math.h>

typedef struct wn_vector {
    double x, y, z;
} wn_vector;

static inline wn_vector wn_widen(const float v[3])
{
    return (wn_vector){v[0], v[1], v[2]};
}

static inline wn_vector wn_edge(const float from[3], const float to[3])
{
    return (wn_vector){(double)to[0] - from[0], (double)to[1] - from[1], (double)to[2] - from[2]};
}

/* a + b * scale */
static inline wn_vector wn_add_scaled(wn_vector a, wn_vector b, double scale)
{
    return (wn_vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline double wn_dot(wn_vector a, wn_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wn_vector wn_cross(wn_vector a, wn_vector b)
{
    return (wn_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double wn_length(wn_vector v)
{
    return sqrt(wn_dot(v, v));
}

/* A float above `distance` by enough to survive being measured again in single precision. */
static inline float wn_safely_above(double distance)
{
    return (float)(distance * (1 + 4.0 * FLT_EPSILON));
}

#endif
