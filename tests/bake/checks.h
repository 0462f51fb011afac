/* Bakes, and reads the result as a renderer would. */
#ifndef WINNOW_TESTS_BAKE_CHECKS_H
#define WINNOW_TESTS_BAKE_CHECKS_H

#include "torus.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A torus of this many rings is cut into three pieces. */
enum { RINGS_OF_THREE_PIECES = 130 };

typedef struct baked {
    wn_asset *asset;
    const wn_asset_contents *file;
} baked;

/* Fails the test with the baker's own words if it refuses. */
baked bake(const wn_bake_desc *desc);

/* A torus in which no two corners share a vertex, and which has no indices. */
torus *loose_torus(uint32_t rings);

uint32_t index_of(baked b, const wn_asset_part *part, uint32_t corner);

/* For assets whose vertices are a torus's. */
const torus_vertex *vertex_of(baked b, const wn_asset_part *part, uint32_t index);

typedef struct triangle {
    torus_vertex corners[3];
} triangle;

/* All of a LOD's, for the caller to free. */
triangle *triangles_of(baked b, uint32_t lod, uint32_t *count);

double distance(const float a[3], const float b[3]);

/* Each edge is used exactly once in each direction. */
void assert_closed(const triangle *all, uint32_t count);

void assert_within_uv_seams(const triangle *all, uint32_t count);

#endif
