#include "support/shapes.h"

/* clang-format off */
static const float VERTICES[][3] = {
    {-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
    {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1},
    {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1},
    {-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0},
    {1, 0.96F, 1},
};

enum { CUBE_AT = 0, GEM_AT = 36, SQUARE_AT = 60, NEEDLE_AT = 66 };

static const uint32_t INDICES[] = {
    [CUBE_AT] = 4, 5, 7,  4, 7, 6,  1, 0, 2,  1, 2, 3,  5, 1, 3,  5, 3, 7,
                0, 4, 6,  0, 6, 2,  6, 7, 3,  6, 3, 2,  0, 1, 5,  0, 5, 4,
    [GEM_AT] = 9, 11, 13,  11, 8, 13,  8, 10, 13,  10, 9, 13,
               11, 9, 12,  8, 11, 12,  10, 8, 12,  9, 10, 12,
    [SQUARE_AT] = 14, 15, 17,  14, 17, 16,
    [NEEDLE_AT] = 0, 7, 18,
};
/* clang-format on */

static wn_part part_of(const stage *s, uint32_t batch, uint32_t first, uint32_t triangles)
{
    return (wn_part){batch, s->indices, 3 * triangles, first,
                     .no_depth_write = batch == BATCH_GLASS};
}

static void add_shapes(const stage *s)
{
    const wn_part square = part_of(s, BATCH_TWO_SIDED, SQUARE_AT, 2);
    const wn_part cube = part_of(s, BATCH_SOLID, CUBE_AT, 12);
    const wn_part gem = part_of(s, BATCH_SOLID, GEM_AT, 8);
    const wn_part lid = part_of(s, BATCH_SOLID, CUBE_AT, 2);
    const wn_part needle = part_of(s, BATCH_TWO_SIDED, NEEDLE_AT, 1);
    const wn_part pane = part_of(s, BATCH_GLASS, SQUARE_AT, 2);
    const wn_part lantern[] = {gem, part_of(s, BATCH_GLASS, CUBE_AT, 12)};

    const wn_box whole = {{-1, -1, -1}, {1, 1, 1}};
    const wn_box flat = {{-1, -1, 0}, {1, 1, 0}};
    const wn_box top = {{-1, -1, 1}, {1, 1, 1}};
    const wn_lod boulder[] = {
        {0, &cube, 1, whole}, {0.1F, &gem, .part_count = 1}, {0.4F, &square, 1, flat}};
    const wn_mesh_desc meshes[SHAPE_COUNT] = {
        [SQUARE] = {flat, .lods = &(wn_lod){.parts = &square, .part_count = 1}, .lod_count = 1},
        [CUBE] = {whole, .lods = &(wn_lod){.parts = &cube, .part_count = 1}, .lod_count = 1},
        [GEM] = {whole, .radius = 1, .lods = &(wn_lod){.parts = &gem, .part_count = 1},
                 .lod_count = 1},
        [LID] = {top, .lods = &(wn_lod){.parts = &lid, .part_count = 1}, .lod_count = 1},
        [NEEDLE] = {whole, .lods = &(wn_lod){.parts = &needle, .part_count = 1}, .lod_count = 1},
        [BOULDER] = {whole, .lods = boulder, .lod_count = LENGTH(boulder)},
        [PANE] = {flat, .lods = &(wn_lod){.parts = &pane, .part_count = 1}, .lod_count = 1},
        [LANTERN] = {whole, .lods = &(wn_lod){.parts = lantern, .part_count = LENGTH(lantern)},
                     .lod_count = 1},
    };
    for (uint32_t i = 0; i < SHAPE_COUNT; i++) {
        world_add_mesh(s->world, &meshes[i]);
    }
}

stage *stage_with_shapes(fixture *f)
{
    stage *s = stage_create(
        f, (geometry){VERTICES, LENGTH(VERTICES), sizeof *VERTICES, INDICES, LENGTH(INDICES)});
    add_shapes(s);
    return s;
}

wn_mesh_id shape_mesh(const stage *s, shape which)
{
    return s->world->meshes[which]->id;
}

wn_instance_id place_shape(const stage *s, shape which, vec3 centre, vec3 half_size)
{
    return world_place(s->world, shape_mesh(s, which), transform_of(diagonal(half_size), centre));
}

wn_instance_id place_sized(const stage *s, shape which, vec3 centre, double half_size)
{
    return place_shape(s, which, centre, xyz(half_size, half_size, half_size));
}
