#ifndef WINNOW_TOOLS_ISOSURFACE_H
#define WINNOW_TOOLS_ISOSURFACE_H

#include "import/scenes/sketch.h"

/* Roughly the distance to a surface, and negative inside it. */
typedef float distance_field(vec3s point);

/* Draws the surface, which must lie within the box, with quads about `cell_size` across. */
void sketch_isosurface(sketch *s, distance_field *field, vec3s min, vec3s max, float cell_size);

#endif
