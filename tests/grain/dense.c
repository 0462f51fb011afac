#include "grain/dense.h"

enum { CELLS = 8, MESHLET_TRIANGLES = 12 };

/* Where a point of the cube's surface goes. */
typedef vec3 moulding(vec3 point);

static vec3 as_it_is(vec3 p)
{
    return p;
}

static vec3 flat(vec3 p)
{
    return xyz(p.x, p.y, 0);
}

static vec3 thin(vec3 p)
{
    return xyz(0.99 * p.x, 0.99 * p.x + 0.01 * p.y, 0.99 * p.x);
}

static vec3 lumpy(vec3 p)
{
    return scale(normalise(p), 0.8 + 0.2 * sin(3 * p.x) * cos(4 * p.y + 2 * p.z));
}

/* The first face is the one at z = 1. */
static vec3 on_face(uint32_t face, double u, double v)
{
    const double side = face < 3 ? 1 : -1;
    const double p[] = {u * side, v, side};
    return xyz(p[face % 3], p[(face + 1) % 3], p[(face + 2) % 3]);
}

static wn_bake_part mould(fixture *f, moulding *shaped, uint32_t faces, uint32_t cells,
                          uint32_t batch)
{
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const uint32_t count = faces * cells * cells * 6;
    float(*vertices)[3] = fixture_allocate(f, count, sizeof *vertices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i / 6 % cells + corners[i % 6][0];
        const uint32_t row = i / 6 / cells % cells + corners[i % 6][1];
        const uint32_t face = i / 6 / cells / cells;
        const vec3 p = shaped(on_face(face, 2.0 * column / cells - 1, 2.0 * row / cells - 1));
        vertices[i][0] = (float)p.x;
        vertices[i][1] = (float)p.y;
        vertices[i][2] = (float)p.z;
    }
    return (wn_bake_part){vertices, count, .index_count = count, .material = batch};
}

static const wn_asset *dense_shapes(fixture *f)
{
    const wn_bake_part square = mould(f, flat, 1, 2 * CELLS, BATCH_TWO_SIDED);
    const wn_bake_part cube = mould(f, as_it_is, 6, CELLS, BATCH_SOLID);
    const wn_bake_part lid = mould(f, as_it_is, 1, 2 * CELLS, BATCH_SOLID);
    /* Two-sided, since snapping does flip its slivers, and a cone is allowed to remove those. */
    const wn_bake_part needle = mould(f, thin, 1, CELLS, BATCH_TWO_SIDED);
    const wn_bake_part pane = mould(f, flat, 1, CELLS, BATCH_GLASS);
    const wn_bake_part lantern[] = {mould(f, normalise, 6, CELLS, BATCH_SOLID),
                                    mould(f, as_it_is, 6, CELLS / 4, BATCH_GLASS)};
    const wn_bake_part lumps[] = {mould(f, lumpy, 6, 2 * CELLS, BATCH_SOLID),
                                  mould(f, lumpy, 6, CELLS / 2, BATCH_SOLID)};
    const wn_bake_lod boulder[] = {{0, &lumps[0], 1}, {0.2F, &lumps[1], 1}};
    const wn_bake_mesh meshes[SHAPE_COUNT] = {
        [SQUARE] = {&(wn_bake_lod){0, &square, 1}, 1},
        [CUBE] = {&(wn_bake_lod){0, &cube, 1}, 1},
        [GEM] = {&(wn_bake_lod){0, lantern, 1}, 1},
        [LID] = {&(wn_bake_lod){0, &lid, 1}, 1},
        [NEEDLE] = {&(wn_bake_lod){0, &needle, 1}, 1},
        [BOULDER] = {boulder, LENGTH(boulder)},
        [PANE] = {&(wn_bake_lod){0, &pane, 1}, 1},
        [LANTERN] = {&(wn_bake_lod){0, lantern, LENGTH(lantern)}, 1},
    };
    return bake_for_stage(f, (wn_bake_desc){.vertex_stride = sizeof(float[3]),
                                            .meshes = meshes,
                                            .mesh_count = SHAPE_COUNT,
                                            .options.meshlet_triangles = MESHLET_TRIANGLES});
}

stage *stage_with_dense_shapes(fixture *f)
{
    return stage_with_asset(f, dense_shapes(f));
}
