/* Random sequences of every kind of change to a world. */
#ifndef WINNOW_TESTS_SUPPORT_EDITOR_H
#define WINNOW_TESTS_SUPPORT_EDITOR_H

#include "support/random.h"
#include "support/world.h"

typedef struct editor {
    world *world;
    rng rng;
    double half_size;     /* Of the cube about the origin that it puts instances in. */
    uint32_t most_a_call; /* Instances. */

    /* For a stage with shapes: it keeps to the meshes and the origin that it is given, and its
     * bounds enclose those meshes. */
    bool is_drawn;

    wn_instance_id stale[64]; /* Some of the ids that were removed. */
    uint32_t removals;
    wn_mesh_id stale_mesh;
} editor;

/* Up to `*count` distinct live ids, with room for one more. */
wn_instance_id *pick_live(editor *e, uint32_t *count);
wn_transform *pick_transforms(editor *e, uint32_t count);

void edit_at_random(editor *e);

#endif
