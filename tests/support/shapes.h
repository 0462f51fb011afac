/* A stage with a few simple meshes, each within the cube from -1 to 1. */
#ifndef WINNOW_TESTS_SUPPORT_SHAPES_H
#define WINNOW_TESTS_SUPPORT_SHAPES_H

#include "support/stage.h"

typedef enum shape {
    SQUARE,  /* At z = 0, and two-sided. */
    CUBE,    /* Closed, with its backs culled. */
    GEM,     /* An octahedron, whose sphere is tighter than its box. */
    LID,     /* The cube's face at z = 1 alone: off-centre, and one-sided. */
    NEEDLE,  /* A sliver along the cube's diagonal. */
    BOULDER, /* The cube, then the gem, then the square, as its LODs. */
    PANE,    /* The square, in glass. */
    LANTERN, /* The gem inside a glass cube. */
    SHAPE_COUNT
} shape;

stage *stage_with_shapes(fixture *f);

wn_mesh_id shape_mesh(const stage *s, shape which);

/* Stretched to the given half-sizes, along the axes. */
wn_instance_id place_shape(const stage *s, shape which, vec3 centre, vec3 half_size);

/* With the same half-size every way. */
wn_instance_id place_sized(const stage *s, shape which, vec3 centre, double half_size);

#endif
