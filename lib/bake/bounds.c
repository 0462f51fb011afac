/* meshoptimizer proposes a centre and an axis. The radius and the spread are then measured from
 * those very floats in double precision, and rounded outwards. */
#include "bake/bounds.h"

#include "bake/vectors.h"

#include <meshoptimizer.h>
#include <string.h>

/* Added to a cone's sine, for the rounding in a shader's test. */
static const double CONE_SLACK = 1e-5;

/* An upper bound on the sine of the angle between `axis` and the triangle's normal. */
static double sine_from_axis(wn_vector axis, const float *a, const float *b, const float *c,
                             double tolerance)
{
    const wn_vector u = wn_edge(a, b);
    const wn_vector v = wn_edge(a, c);
    const wn_vector w = wn_edge(b, c);
    const wn_vector normal = wn_cross(u, v);
    const double area = wn_length(normal);

    /* Without area it is never drawn, and corners that coincide are quantized alike. */
    if (area == 0) {
        const bool may_open = tolerance > 0 && wn_dot(u, u) * wn_dot(v, v) * wn_dot(w, w) > 0;
        return may_open ? 1 : 0;
    }
    const double cosine = wn_dot(normal, axis) / area;
    if (cosine <= 0) {
        return 1;
    }
    const double sine = sqrt(fmax(0, 1 - cosine * cosine));
    if (tolerance == 0) {
        return sine;
    }
    /* Moving one corner changes the cross product by at most that much of the opposite edge. */
    const double perimeter = wn_length(u) + wn_length(v) + wn_length(w);
    const double tilt = tolerance * (perimeter + 3 * tolerance) / area;
    return tilt >= cosine ? 1 : sine * sqrt(1 - tilt * tilt) + cosine * tilt;
}

static void fit_cone(wn_meshlet *meshlet, const wn_piece *piece, const uint32_t *vertices,
                     const uint8_t *corners, const float proposed_axis[3], float tolerance)
{
    memset(meshlet->cone_axis, 0, sizeof meshlet->cone_axis);
    meshlet->cone_cutoff = 1;
    wn_vector axis = wn_widen(proposed_axis);
    const double length = wn_length(axis);
    if (!(fabs(length - 1) < CONE_SLACK / 4)) {
        return;
    }
    axis = (wn_vector){axis.x / length, axis.y / length, axis.z / length};

    double sine = 0;
    for (uint32_t t = 0; t < meshlet->triangle_count; t++, corners += 3) {
        const double own = sine_from_axis(axis, piece->positions[vertices[corners[0]]],
                                          piece->positions[vertices[corners[1]]],
                                          piece->positions[vertices[corners[2]]], tolerance);
        sine = WN_MAX(sine, own);
    }
    if (sine + 2 * CONE_SLACK < 1) {
        memcpy(meshlet->cone_axis, proposed_axis, sizeof meshlet->cone_axis);
        meshlet->cone_cutoff = (float)(sine + CONE_SLACK);
    }
}

void wn_bound_meshlet(wn_meshlet *meshlet, const wn_piece *piece, const uint32_t *vertices,
                      const uint8_t *corners, float tolerance)
{
    const struct meshopt_Bounds proposed =
        meshopt_computeMeshletBounds(vertices, corners, meshlet->triangle_count,
                                     piece->positions[0], piece->vertex_count, sizeof(float[3]));

    /* It proposes nothing for triangles without area. */
    const bool usable = proposed.radius > 0 && isfinite(proposed.radius);
    memcpy(meshlet->centre, usable ? proposed.center : piece->positions[vertices[0]],
           sizeof meshlet->centre);
    double farthest = 0;
    for (uint32_t v = 0; v < meshlet->vertex_count; v++) {
        const wn_vector out = wn_edge(meshlet->centre, piece->positions[vertices[v]]);
        farthest = WN_MAX(farthest, wn_dot(out, out));
    }
    meshlet->radius = wn_safely_above(sqrt(farthest) + tolerance);
    fit_cone(meshlet, piece, vertices, corners, proposed.cone_axis, tolerance);
}

wn_box wn_bound_piece(const wn_piece *piece)
{
    wn_box box = WN_EMPTY_BOX;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        wn_box_add(&box, piece->positions[v], piece->positions[v]);
    }
    return box;
}

wn_box wn_bound_runs(const wn_run *runs, uint32_t count, float tolerance)
{
    if (count == 0) {
        return (wn_box){0};
    }
    wn_box box = WN_EMPTY_BOX;
    for (uint32_t r = 0; r < count; r++) {
        for (uint32_t p = 0; p < runs[r].patch_count; p++) {
            wn_box_add(&box, runs[r].patches[p].bounds.min, runs[r].patches[p].bounds.max);
        }
    }
    for (int axis = 0; tolerance > 0 && axis < 3; axis++) {
        box.min[axis] = nextafterf(box.min[axis] - tolerance, -INFINITY);
        box.max[axis] = nextafterf(box.max[axis] + tolerance, INFINITY);
    }
    return box;
}
