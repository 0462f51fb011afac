/* A closed, bumpy torus of any density, with a UV seam around each of its circles. */
#ifndef WINNOW_BENCH_TORUS_H
#define WINNOW_BENCH_TORUS_H

#include <winnow/bake.h>

typedef struct torus_vertex {
    float position[3];
    float normal[3];
    float uv[2];
} torus_vertex;

/* `desc` bakes it. It points at `mesh`, and so on down, so a torus stays where it is made. */
typedef struct torus {
    torus_vertex *vertices;
    uint32_t *indices;
    wn_bake_part part;
    wn_bake_lod lod;
    wn_bake_mesh mesh;
    wn_bake_desc desc;
} torus;

/* Of 4 * rings * rings triangles, and about 3 units across. NULL if memory runs out. */
torus *torus_create(uint32_t rings);
void torus_destroy(torus *t);

#endif
