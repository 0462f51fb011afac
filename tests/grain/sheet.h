/* A mesh on which every count can be worked out by hand: layers of unit squares, facing +Z, from
 * (0, 0) to (SHEET_CELLS, SHEET_CELLS). Each square is a meshlet, and they come row by row. */
#ifndef WINNOW_TESTS_GRAIN_SHEET_H
#define WINNOW_TESTS_GRAIN_SHEET_H

#include "support/stage.h"

enum {
    SHEET_CELLS = 40,
    SHEET_MESHLETS = SHEET_CELLS * SHEET_CELLS, /* In a layer, as are these two. */
    SHEET_INDICES = 6 * SHEET_MESHLETS,
    SHEET_VERTICES = (SHEET_CELLS + 1) * (SHEET_CELLS + 1),
    SHEET_LAYERS = 2,
    SHEET_GAP = 8 /* The first layer is at this z, and the second at 0. */
};

/* Copy it, and change its part and detail to make other meshes. */
typedef struct sheet {
    stage *stage;
    geometry shapes;
    wn_box bounds;
    wn_part part; /* The first layer, in BATCH_SOLID. */
    wn_part_detail detail;
} sheet;

/* On a stage of its own, with no meshes yet. Lasts until fixture_release. */
sheet sheet_create(fixture *f);

sheet sheet_in_batch(sheet s, uint32_t batch);
sheet sheet_with_both_layers(sheet s);

wn_result sheet_try_mesh(sheet s, wn_mesh_id *out);
wn_mesh_id sheet_mesh(sheet s);

/* An instance of a new mesh. */
wn_instance_id sheet_place(sheet s, wn_transform transform);

/* Orthographic, from the front. The sheet fills it, with three pixels to a square's side. */
camera_desc sheet_lens(void);

/* Whose camera knows its samples. */
shot sheet_shot(sheet s, wn_view_desc desc, camera_desc lens);

#endif
