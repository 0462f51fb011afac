/* Draws meshes out of simple solids, level by level. Units are metres, and +Y is up. */
#ifndef WINNOW_TOOLS_SKETCH_H
#define WINNOW_TOOLS_SKETCH_H

#include "import/builder.h"

#include <cglm/struct.h>

static inline vec3s xyz(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

/* Set `out`, and free with sketch_free. */
typedef struct sketch {
    builder *out;
    uint32_t material; /* Of what is drawn next. */
    uint32_t turns;    /* Quarter turns about +Y, applied to what is drawn next. */

    struct sketch_triangle *triangles;
    size_t triangle_count, triangle_capacity;
    model_lod lods[WN_MAX_LODS];
    uint32_t lod_count;
} sketch;

void sketch_free(sketch *s);

/* Adds an opaque material, from 0xRRGGBB in sRGB. */
uint32_t sketch_add_colour(sketch *s, uint32_t srgb);

/* Makes what was drawn since the last level the next one, with a part for each material. */
void sketch_end_level(sketch *s, float error);

/* Makes the levels since the last mesh a mesh, and returns its index. */
uint32_t sketch_end_mesh(sketch *s);

/* Corners go counter-clockwise. */
void sketch_smooth_triangle(sketch *s, const vec3s positions[3], const vec3s normals[3]);
void sketch_triangle(sketch *s, vec3s a, vec3s b, vec3s c);
void sketch_quad(sketch *s, vec3s a, vec3s b, vec3s c, vec3s d);

/* Rectangles that face +Y and +Z. */
void sketch_floor(sketch *s, float x0, float z0, float x1, float z1, float y);
void sketch_panel(sketch *s, float x0, float y0, float x1, float y1, float z);

void sketch_box(sketch *s, vec3s min, vec3s max);

/* A box whose top is smaller than its base by `inset` on each side: x along X, y along Z. */
void sketch_tapered_box(sketch *s, vec3s min, vec3s max, vec2s inset);

/* A capped, smooth-sided cylinder or cone. */
void sketch_tube(sketch *s, vec3s from, float from_radius, vec3s to, float to_radius,
                 uint32_t sides);

typedef struct blob {
    vec3s centre;
    vec3s radii;
    float dent; /* How deep its hollows are, as a share of the radius. It never bulges. */
    float seed;
    bool faceted;
} blob;

/* A dented ellipsoid of 20 * frequency^2 triangles. */
void sketch_blob(sketch *s, blob shape, uint32_t frequency);

#endif
