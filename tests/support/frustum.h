/* Geometry in float64: what a camera sees of a transformed mesh's bounds. */
#ifndef WINNOW_TESTS_SUPPORT_FRUSTUM_H
#define WINNOW_TESTS_SUPPORT_FRUSTUM_H

#include "support/maths.h"

#include <winnow/view.h>

enum { PLANE_COUNT = 6 };

/* Inside where dot(normal, p) + offset >= 0. Not normalised: a far plane may be at infinity. */
typedef struct plane {
    vec3 normal;
    double offset;
    double error_per_unit, error; /* Bound how far from that sum a sound test may be. */
} plane;

typedef struct frustum {
    plane planes[PLANE_COUNT];
    vec3 eye;
    double pixels_per_unit; /* At a distance of 1, unless orthographic. */
    bool orthographic;
} frustum;

/* All that a mesh may fill: the points in both its box and its sphere. */
typedef struct solid {
    mat3 linear;
    vec3 centre; /* Transformed, and relative to the scene's origin. */
    vec3 extent; /* This and the radius are in mesh units. */
    double radius;
    double position_error; /* How far storing it in float32 may move it. */
} solid;

frustum frustum_of(const wn_camera *camera);
solid solid_of(const wn_mesh_desc *mesh, const wn_transform *transform, vec3 origin);

/* True only if some point of the solid is inside. */
bool frustum_sees(const frustum *f, const solid *s);

/* Whether a sphere at the solid's centre, or its box, is outside some plane beyond all doubt. */
bool frustum_excludes_sphere(const frustum *f, const solid *s, double radius);
bool frustum_excludes_box(const frustum *f, const solid *s);

#endif
